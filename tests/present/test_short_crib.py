"""The short crib: its size, and that its card, its chart and its example all say the same."""

import re
from random import Random

import numpy as np
import pandas as pd
import pytest

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.survey.crib.scoring import short_crib_of
from napoleon_sim.analysis.survey.crib.short_search import Problem, best_count, best_needs
from napoleon_sim.analysis.survey.leads import HABITS
from napoleon_sim.analysis.values.call_values import call_values_of
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.present.display import abbreviated, csv_text
from napoleon_sim.present.plots.cribs import card as picture_of
from napoleon_sim.present.short_crib import short_card
from napoleon_sim.rules.cards import names, pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.strategies import as_strategies
from tests.possible import possible_chips

TABLES = {
    "standard": (4, {}),
    "every bid there is": (3, {"base": "foster", "pack": 32, "joker": True}),
    "every bidder": (3, {"base": "baxter-wray", "pack": 28, "settle": "every-bidder"}),
    "only misere": (2, {"pack": 24, "ladder": ["misere"]}),
}
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "Joker"]


def fitted_to(players, document):
    """`chances` stands in for `solved`, which would have to be solved first."""
    with setting_up({"players": players, "rules": from_document(document, "club")}) as setup:
        [field] = entrants_for(setup, as_strategies("chances"))
        values = call_values_of(setup, field, 60_000, 10_000, 600)
        return setup, values, short_crib_of(setup, field, values, 20_000)


@pytest.fixture(scope="module", params=TABLES)
def fitted(request):
    return fitted_to(*TABLES[request.param])


def test_every_value_of_a_call_is_possible_for_every_hand_and_auction(fitted):
    setup, values, _ = fitted
    for before, node in auction_tree(setup.rules, setup.players).nodes.items():
        for call in setup.rules.legal_calls(before):
            least, most = possible_chips(setup.rules, setup.players, (*before, call))
            assert least <= values.chips[node, :, call].min()
            assert values.chips[node, :, call].max() <= most


def test_it_has_few_numbers(fitted):
    rows = fitted[2].rows
    for count, own in rows.groupby("count"):
        worths = {(card[:-2], worth) for card, worth in own[["card", "worth"]].dropna().values}
        needs = set(map(tuple, own[["bid", "needs"]].dropna().values))
        assert 0 < len(worths) + len(needs) <= {"points": 20, "misere": 8}[count]


class Reader:
    """Bids from the card's words and tables alone, as a person would."""

    def __init__(self, card, rules):
        self.rules, self.text = rules, " ".join(each for each in card if isinstance(each, str))
        self.tables = {each.index.name: each for each in card if isinstance(each, pd.DataFrame)}

    def worth(self, kind, rank):
        for band, [points] in self.tables[kind].items():
            ends = [RANKS.index(end) for end in re.split(", | to ", band)]
            if min(ends) <= rank <= max(ends):
                return int(points)
        raise AssertionError(f"{kind} has no {RANKS[rank]}")

    def suits(self, hand):
        ranks = [
            sorted(("23456789TJQKA".index(c[0]) for c in hand if c[1] == suit), reverse=True)
            for suit in "SHDC"
        ]
        return sorted(filter(None, ranks), key=lambda own: (len(own), own), reverse=True)

    def points(self, hand):
        trumps, *side = self.suits(hand)
        points = sum(self.worth("Each trump", rank) for rank in trumps + [13] * ("JK" in hand))
        points += sum(self.worth("Each side card", rank) for suit in side for rank in suit)
        pair = re.search(r"Add (\d+) if two side cards", self.text)
        return points + (int(pair[1]) if pair and any(len(suit) > 1 for suit in side) else 0)

    def has_enough(self, hand, bid, to_beat):
        if bid == "misere":
            said = re.search(r"Bid it (.*?)(, unless|\. Lead)", self.text)
            ways = re.findall(r"with (any|\d+) \w+(?: over (\w+))?", said[1]) if said else []
            needs = [need for need, over in ways if over in ("", titled(to_beat))]
            points = said and sum(
                self.worth("Lowest of a suit" if rank == suit[-1] else "Each other card", rank)
                for suit in self.suits(hand)
                for rank in suit
            )
            return any(need == "any" or points >= int(need) for need in needs)
        if abbreviated(bid) not in self.tables.get("Bid", ()):
            return False
        below = self.rules.calls[self.rules.calls.index(bid) - 1]
        is_next = (
            to_beat == below != "pass"
            or f"{to_beat} and Misère are both just below {bid}" in self.text
        )
        need = self.tables["Bid"][abbreviated(bid)].iloc[-1 if is_next else 0]
        return need == "any" or (need != "no" and self.points(hand) >= int(need))

    def call(self, hand, to_beat):
        legal = self.rules.legal_calls([self.rules.calls.index(to_beat)])[1:]
        bids = [self.rules.calls[call] for call in legal]
        return ["pass", *(bid for bid in bids if self.has_enough(hand, bid, to_beat))][-1]


def test_a_person_who_reads_the_card_bids_as_its_chart_does(fitted, tmp_path):
    setup, _, crib = fitted
    rules, chart = setup.rules, tmp_path / "short-crib.csv"
    chart.write_text(csv_text(crib.rows))
    reader, dice = Reader(short_card(crib, rules), rules), Random(1)
    [entrant] = entrants_for(setup, as_strategies([chart]))
    hands = [dice.sample(names(rules.pack.cards), 5) for _ in range(150)]
    masks, seen = np.array([sum(parse_cards(hand)) for hand in hands]), set()
    for before, node in auction_tree(rules, setup.players).nodes.items():
        if (to_beat := rules.calls[max(before, default=0)]) not in seen:
            seen.add(to_beat)
            calls = [rules.calls[call] for call in entrant.bids.by_hand(node, masks).argmax(axis=1)]
            assert calls == [reader.call(hand, to_beat) for hand in hands]


def test_its_example_adds_up_and_follows_the_card(fitted):
    setup, _, crib = fitted
    reader = Reader(short_card(crib, setup.rules), setup.rules)
    if "Bid" not in reader.tables:
        assert reader.text.startswith("For Misère")
        return
    cards, parts, total, bid, lead = re.search(
        r"Example: (.*) counts (\S+) = (\d+)\. Speaking first, bid (\S+) and lead (\S+)\.",
        reader.text,
    ).groups()
    hand = names(sum(parse_cards(cards)))
    assert sum(map(int, parts.split("+"))) == int(total) == reader.points(hand)
    assert titled(reader.call(hand, "pass")) == bid
    assert "Lead your top trump." in reader.text
    assert lead == pretty(hand[0])


def test_nothing_in_its_picture_runs_off_the_card(fitted):
    picture = picture_of("Title", "Caption", short_card(fitted[2], fitted[0].rules), 4)
    picture.png()
    for text in picture.axes[0].texts:
        assert (
            picture.bbox.count_contains(text.get_window_extent().corners()) == 4
            or not text.get_text()
        )


def test_where_no_bid_pays_it_says_to_pass():
    stakes = {bid: {"win": 0, "lose": 9} for bid in ("4", "5")}
    setup, _, crib = fitted_to(3, {"pack": 24, "min_bid": 5, "contracts": stakes})
    assert short_card(crib, setup.rules) == ["Always pass: under these rules no bid pays."]


def test_each_habit_leads_the_card_that_it_names():
    hands = np.array([sum(parse_cards(hand)) for hand in ("KS 9S 3S AH 5D", "QH 4H JC 6C 8D")])
    assert {
        habit: [names(int(card))[0] for card in lead(hands)] for habit, lead in HABITS.items()
    } == {
        "Top trump": ["KS", "QH"],
        "Second trump": ["9S", "4H"],
        "Lowest trump": ["3S", "4H"],
        "Best side card": ["AH", "JC"],
        "Lowest card": ["3S", "4H"],
        "Lowest of the shortest suit": ["5D", "8D"],
    }


def test_the_search_comes_close_to_a_count_that_was_planted():
    terms = np.random.default_rng(1).multinomial(5, np.ones(6) / 6, 4000).astype(np.float32)
    is_worth_it = terms @ [0, 0, 2, 2, 3, 7] >= 14
    losses = np.stack([is_worth_it, ~is_worth_it], axis=1)[:, None].astype(np.float32) / 4000
    problem = Problem(
        terms, [slice(0, 6)], losses, [1], np.ones((1, 2), bool), np.zeros((1, 2), bool)
    )
    start = np.array([0, 1, 1, 1, 4, 4])
    found = best_count(problem, start, most_numbers=3)
    assert best_needs(problem, start[None])[0] > 0.1
    assert best_needs(problem, found[None])[0] < 0.02
