"""A hint's lesson is the crib's or the maxims' own, and a habit has a drill."""

import random
import re

import pytest

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.survey import primer as primers
from napoleon_sim.analysis.survey.crib.fitting import fit_short_count
from napoleon_sim.analysis.survey.crib.reading import reading_of
from napoleon_sim.analysis.survey.crib.scoring import CribDeals, entrant_of, values_for_crib
from napoleon_sim.analysis.survey.crib.short import chart_rows
from napoleon_sim.analysis.survey.primer import Primer
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_card, parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.practice.habits import habit_of
from napoleon_sim.practice.trainer import Trainer
from napoleon_sim.present.how_to_play import bid_in_words, how_to_play
from napoleon_sim.present.lessons import lesson_at
from napoleon_sim.rules.cards import each, union
from napoleon_sim.rules.contracts import PASS, PEEP, titled
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.strategies import as_strategies
from napoleon_sim.strategies.players.maxims.catalogue import MAXIMS
from tests.web.client import server

HOUSE = {"pack": 28, "joker": True, "draw": 1, "peep": 1, "base": "pub"}


def test_a_hand_is_counted_to_the_call_that_the_cribs_chart_makes():
    dice, made = random.Random(1), set()
    with setting_up({"rules": HOUSE, "players": 3}) as setup:
        [field] = entrants_for(setup, as_strategies(["counter+greedy"]))
        crib = fit_short_count(setup, values_for_crib(setup, field, CribDeals().shared_by(20))[0])
        table = setup.table([entrant_of(setup, chart_rows(setup.rules, crib))])
        for _ in range(150):
            cards = dice.sample([*each(setup.rules.pack.cards)], 16)
            deal = Deal(setup.rules, [union(cards[at:15:3]) for at in range(3)], stock=cards[15:])
            while deal.phase is Phase.BIDDING:
                seen = deal.seen_by(deal.to_move)
                move = reading_of(crib, seen).move
                assert move == next_move(table, seen)
                lesson = lesson_at(Primer(crib, {}), seen, PASS)
                assert lesson.agrees == (move == PASS) == ("hint differs" not in lesson.lines[-1])
                *parts, total = map(int, re.findall(r"(\d+) (?:for|points)", lesson.lines[0]))
                assert sum(parts) == total
                made.add(move)
                deal.apply(dice.choice([move, move, *deal.legal[:2]]))
    assert len(made) >= 5
    assert PEEP in made


def test_a_card_is_given_its_maxim_and_a_hint_that_differs_is_said_to():
    hands = [parse_hand("AS KS 9S 4H 2D"), None]
    deal = Deal(load_rules(), hands, [3, PASS])
    equal, other = (
        lesson_at(Primer(None, {MAXIMS[0]: None}), deal, parse_card(card)) for card in ("KS", "9S")
    )
    named = "Maxim 1: “Open with the top of your longest suit.” That gives A♠"
    assert equal == ([f"{named}, and K♠ comes to the same."], "AS", True)
    assert (other.lines[0], other.agrees) == (f"{named}.", False)
    assert other.lines[1].startswith("The hint differs")
    assert lesson_at(Primer(None, {}), deal, parse_card("2D")).lines == [
        "No maxim fits, so play your lowest card, and a trump last. That gives 2♦."
    ]


def test_a_primer_is_made_once(monkeypatch):
    monkeypatch.setattr(primers, "_DEALS", CribDeals().shared_by(200))
    with setting_up({"players": 2}) as setup:
        first = primers.primer_for(setup)
        monkeypatch.delattr(primers, "fit_short_count")
        again = primers.primer_for(setup)
    assert (again.counting, [*again.maxims]) == (first.counting, [*first.maxims])


@pytest.mark.parametrize("habit", ["overbid", "trump suit"])
def test_a_habits_drill_offers_that_mistake(habit):
    trainer = Trainer(None, lambda names: as_strategies(["solved"]), lambda *told: None)
    puzzle = trainer.drill(load_rules(), 2, habit)
    hands = [parse_hand(" ".join(puzzle.hand)), None]
    seat = next(iter(puzzle.answers.values()))["seat"]
    now = Deal(load_rules(), hands if seat == 1 else hands[::-1], puzzle.calls)
    wrong = [own for own in puzzle.answers.values() if own["grade"]]
    assert habit in {habit_of(now, own["chosen"], own["best"]) for own in wrong}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("pub", "28 cards. Each suit runs from the ace down to the 8."),
        ("foster", "If all pass, the dealer must play for 1."),
        ("foster", "Misère: no trick, without trumps"),
        ("foster", "Wellington: all five tricks, only over Nap"),
        ("baxter-wray", "The dealer sits out, and the other 5 get five cards each."),
        ("peep", "pay 1 chip into the pool to peep"),
        ("pool", "everyone puts in 1 chip when it is empty"),
        ("sir-garnet", "drawing 5 cards, and nothing is bid over it"),
        ("unshuffled", "shuffled after a Nap is made"),
    ],
)
def test_the_rules_are_told_as_the_table_plays_them(name, said):
    def told(rules):
        bids = [f"{titled(bid.name)}: {bid_in_words(bid)}" for bid in rules.ladder]
        return " ".join([*how_to_play(rules, max(rules.sizes[:5])).values(), *bids])

    assert said in told(load_rules(name))
    assert said not in told(load_rules())


def test_a_lesson_on_no_move_and_a_table_too_large_are_refused(tmp_path):
    client = server(tmp_path)
    match = client.post("/api/matches", json={"players": 2}).json()
    for asked in (f"matches/{match['id']}/lesson?hinted=peep", "how-to-play?players=9"):
        assert client.get(f"/api/{asked}").status_code == 400
