from dataclasses import replace

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.jobs.tally import first_seat_tricks
from napoleon_sim.kernel.jobs.transcripts import next_move, transcribe
from napoleon_sim.kernel.players import InVectors
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import each, highest, lowest, name
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import view_of
from napoleon_sim.strategies.players import PLAYERS
from napoleon_sim.strategies.players.baselines import GREEDY
from napoleon_sim.strategies.players.expert import EXPERT, with_weights
from napoleon_sim.strategies.players.search import SEARCH
from tests.reference import STANDARD, chips_of, deal_of, table_of


def kernel_card(player, deal):
    """The card that the kernel's player chooses in this position."""
    return name(next_move(table_of(f"counter+{player}", deal.players, deal.rules), deal))


def positions(rules, players, deals):
    for hands, calls, plays, *_ in zip(
        *transcribe(table_of("random+random", players, rules), 0, deals), strict=True
    ):
        deal = Deal(rules, hands.tolist(), calls.tolist())
        while not deal.is_over and deal.trick < 4:
            yield deal
            deal.apply(int(plays[len(deal.plays)]))


@pytest.mark.parametrize("player", PLAYERS)
def test_a_card_does_not_change_when_the_hidden_cards_are_swapped(player):
    generator, swapped = np.random.default_rng(1), 0
    for deal in positions(load_rules(), 4, 4):
        hands, free = (
            list(deal.hands),
            deal.rules.pack.cards & ~deal.played & ~deal.hands[deal.to_move],
        )
        for seat in set(range(4)) - {deal.to_move}:
            pool, needed = list(each(free & ~deal.voids[seat])), 5 - deal.shown[seat].bit_count()
            hands[seat] = deal.shown[seat] | int(
                generator.choice(pool, needed, replace=False).sum()
            )
            free &= ~hands[seat]
        twin = Deal(deal.rules, hands, deal.calls)
        for card in deal.plays:
            twin.apply(card)
        assert view_of(twin) == view_of(deal)
        assert kernel_card(player, twin) == kernel_card(player, deal)
        swapped += hands != deal.hands
    assert swapped > 40


OTHERS = ["3H 4H 5H 6H 7H", "3D 4D 5D 6D 7D", "3C 4C 5C 6C 7C", "8H 9H 8D 9D 8C", "TH JH TD JD TC"]


@pytest.mark.parametrize("player", ["sense", "expert", "search"])
class TestProvablePositions:
    @pytest.mark.parametrize("players", range(2, 7))
    def test_in_nap_with_four_top_trumps_the_two_is_not_led_first(self, player, players):
        deal = deal_of(["AS KS QS JS 2S", *OTHERS[: players - 1]], ["nap"] + ["p"] * (players - 1))
        assert kernel_card(player, deal) != "2S"

    def test_the_last_defender_takes_the_trick_that_defeats_the_contract(self, player):
        hands = ["KS QS JS TS 9S", "3H 4H 5H 6H 7H", "AS 2S 5D 6D 7D"]
        assert kernel_card(player, deal_of(hands, "nap p p", "KS 3H")) == "AS"

    def test_the_last_defender_ruffs_to_defeat_nap(self, player):
        hands = ["AS KS AH KH QH", "3H 4H 5H 6H 7H", "2S 3S 4S 6D 7D"]
        deal = deal_of(hands, "nap p p", "AS 3H 2S KS 4H 3S AH 5H")
        assert kernel_card(player, deal) == "4S"

    def test_a_misere_declarer_ducks(self, player):
        hands = ["2S 3H KH 2D 3D", "5S 9H 4C 5C 6C"]
        deal = deal_of(hands, "misere p", "2S 5S 9H", load_rules("foster"))
        assert kernel_card(player, deal) == "3H"

    def test_a_defender_lets_a_misere_declarer_win(self, player):
        hands = ["5S 2H 3H 2D 3D", "4S AS 4C 5C 6C"]
        assert kernel_card(player, deal_of(hands, "misere p", "5S", load_rules("foster"))) == "4S"


def test_an_overcalled_bidder_takes_a_partners_trick_only_when_its_bid_is_settled():
    hands, plays = ["AS 2S 5D 6D 7D", "4S 5S 6S 7S 8S", "KS 4H 5H 6H 7H"], "8S KS"
    for settle, card in (("declarer", "2S"), ("every-bidder", "AS")):
        assert (
            kernel_card("sense", deal_of(hands, "1 2 p", plays, load_rules(settle=settle))) == card
        )


@pytest.mark.parametrize("pack", [24, 52])
def test_expert_draws_trumps_with_the_joker(pack):
    odds = nap.odds("JK AS 9S KH QC", players=3, pack=pack, joker=True, bid=3, deals=5000)
    assert odds.tricks.at_least[3] > 0.96  # leading the nine makes 57% and 90%


@pytest.mark.parametrize(("players", "least"), [(2, 0.07), (4, 0.25), (6, 0.28)])
def test_expert_wins_what_is_promised_from_greedy(players, least):
    duel = nap.compare(["counter+expert"], field="counter+greedy", players=players, deals=600_000)
    assert duel.pairs.low[0] > least


@pytest.mark.parametrize(
    "rules", [{}, {"settle": "every-bidder"}, {"rules": "foster", "pack": 28}], ids=str
)
def test_expert_beats_sense_and_sense_beats_greedy(rules):
    players = ["counter+expert", "counter+sense", "counter+greedy"]
    result = nap.compare(players, deals=30_000, **rules)
    assert result.ranking.strategy.tolist() == players
    assert result.gaps.real.all()


HIGH = True


def moody(view):
    return _end(view.legal)


def _end(cards):
    return highest(cards) if HIGH else lowest(cards)


def test_a_player_is_compiled_with_its_helpers_and_globals_as_they_are_now(monkeypatch):
    def run():
        return chips_of(nap.simulate(("counter", moody), deals=2000))

    before = run()
    monkeypatch.setitem(globals(), "HIGH", False)
    assert run() != before


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return lowest(view.hand)", r"line 2\) returned \w\w at trick .*Hands: .*Calls: "),
        ("return view.legal", r"returned \w\w \w\w"),
        ("return view.tricks[view.seat + 3] + lowest(view.legal)", r"line 3\) raised IndexError"),
        ("return lowest(view.legal) if view.trick else None", r"returned no card at trick 1"),
    ],
)
def test_a_faulty_player_is_named_with_its_line(tmp_path, body, cause):
    source = f"from napoleon_sim.cards import lowest\ndef play(view):\n    {body}\n"
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(nap.NapError, match=cause) as error:
        nap.simulate(f"counter+{tmp_path}/mine.py:play", deals=5000)
    assert "\n" not in str(error.value)
    assert "mine.py, line" in str(error.value)


def test_a_lone_card_after_a_whole_suit_is_gone_gets_advice():
    played = "AS 3H KS 4H QS 5H JS 6H TS"
    advice = nap.advise("3H 4H 5H 6H 7H", bids="nap,pass", seat=2, played=played)
    assert (advice.best, advice.options.chips[0]) == ("7H", -10)


def _roll(seen):
    return seen[25]


def by_index(view):
    return highest(view.legal) if _roll(view) & 1 else lowest(view.legal)


def by_unpacking(view):
    coin = 0
    for _ in range(2):
        coin ^= _roll(view) >> coin
    return highest(view.legal) if coin & 2 else lowest(view.legal)


def by_numpy(view):
    return highest(view.legal) if np.random.random() < 0.5 else lowest(view.legal)


@pytest.mark.parametrize("player", [by_index, by_unpacking, by_numpy, moody])
def test_only_a_player_that_provably_uses_no_chance_is_called_exact(player):
    odds = nap.odds("AS KS 9S TH JD", players=2, pack=24, play="greedy", opponents=player)
    assert odds.exact == (player is moody)


def contrary():
    """`expert` with its output layer turned round, so that it picks the worst card."""
    weights = EXPERT.network.weights.copy()
    weights[:, -1] *= -1
    return with_weights(weights)


def test_players_are_the_same_only_if_their_weights_are():
    weights = EXPERT.network.weights
    assert with_weights(weights.copy()) == EXPERT != contrary()
    with pytest.raises(ValueError, match="no use for"):
        with_weights(weights[1:])
    seats = [Entrant("", passing(STANDARD, 2), each) for each in (EXPERT, contrary())]
    mixed, alike = (Table(STANDARD, 2, 1, each) for each in (seats, seats[:1]))
    tricks = [first_seat_tricks(each, [3, 0], 0, 0, 2000) % 6 for each in (mixed, alike)]
    assert tricks[0].mean() > tricks[1].mean() + 0.05


def test_an_error_while_a_player_thinks_is_raised():
    def think(table, deal, usual):
        raise ZeroDivisionError

    seat = table_of("counter", 2).entrants[0]._replace(player=replace(SEARCH, think=think))
    with pytest.raises(ZeroDivisionError):
        transcribe(Table(STANDARD, 2, 1, [seat]), 0, 5)


def test_search_overrules_a_poor_first_thought_and_gains_by_it():
    poor = table_of("counter", 2).entrants[0]._replace(player=contrary())
    thinking = poor._replace(player=replace(poor.player, think=SEARCH.think))
    before, after = (
        transcribe(Table(STANDARD, 2, 1, [one, poor]), 0, 60) for one in (poor, thinking)
    )
    assert after.chips[:, 0].mean() > before.chips[:, 0].mean() + 0.5


def test_two_vector_players_of_one_name_play_their_own_cards():
    def playing(end):
        def choose(turn, stage):
            return getattr(turn.hand.following(turn.led), end)

        choose.__module__, choose.__qualname__ = GREEDY.code.choose.__module__, "greedy"
        return replace(GREEDY, code=InVectors(choose))

    deal = deal_of(["AS KS 9S 4H 2D", OTHERS[2]], "3 p")
    seat = table_of("counter+greedy", 2).entrants[0]
    seats = [seat._replace(player=playing(end)) for end in ("lowest", "highest")] + [seat]
    leads = [name(next_move(Table(STANDARD, 2, 1, [each]), deal)) for each in seats]
    assert leads == ["2D", "AS", "AS"]
