"""The short crib: its size, and that its card, its chart and its example all say the same."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.survey.crib.scoring import CribDeals, short_crib_for, short_crib_of
from napoleon_sim.analysis.survey.crib.short_search import Problem, best_count, best_needs
from napoleon_sim.analysis.survey.leads import HABITS
from napoleon_sim.analysis.values.call_values import call_values_of, coarse_groups
from napoleon_sim.analysis.values.leads import declared_deals
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.present.display import abbreviated, csv_text
from napoleon_sim.present.plots.cribs import card as picture_of
from napoleon_sim.present.short_crib import short_card
from napoleon_sim.rules.cards import names, pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.strategies import as_strategies
from tests.possible import possible_chips

OWN_BIDS = {
    "pack": 28,
    "dealer_sits_out": 4,
    "ladder": [3, "nullo", 4, "nap", "garnet"],
    "contracts": {
        "nullo": {"tricks": 0, "draw": 2, "win": 3, "lose": 3, "trumps": False},
        "4": {"lead": "lowest"},
        "garnet": {"tricks": 5, "draw": 5, "win": 10, "lose": 10, "final": True},
    },
}
TABLES = {
    "standard": (4, {}),
    "every bid there is": (3, {"base": "foster", "pack": 32, "joker": True}),
    "every bidder": (3, {"base": "baxter-wray", "pack": 28, "settle": "every-bidder"}),
    "only misere": (2, {"pack": 24, "ladder": ["misere"]}),
    "a peep": (3, {"base": "floater"}),
    "bids of its own": (4, OWN_BIDS),
}
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "Joker"]


def careful(hands, auction):
    """A bidder whose call goes by the widow, so that a peep is worth something."""
    calls = [call for call in auction.rules.calls if "without" not in call]
    return np.array(calls)[np.digitize(hands.strength, (33, 43, 50))]


def fitted_to(players, document):
    """`chances` stands in for `solved`, which would have to be solved first."""
    with setting_up({"players": players, "rules": from_document(document, "club")}) as setup:
        [field] = entrants_for(setup, as_strategies("chances"))
        if setup.rules.peep:
            [field] = entrants_for(setup, as_strategies(careful))
        groups = coarse_groups(setup, field, 60_000, 600)
        values = call_values_of(setup, field, groups, 10_000, 600)
        deals = CribDeals(costing=20_000, choosing_maxims=500, scoring_maxims=50)
        return setup, values, short_crib_of(setup, field, values, deals)


@pytest.fixture(scope="module", params=TABLES)
def fitted(request):
    return fitted_to(*TABLES[request.param])


def test_every_value_of_a_call_is_possible_for_every_hand_and_auction(fitted):
    setup, values, _ = fitted
    if setup.rules.has_pool or setup.dealt_in < setup.players:
        pytest.skip("The plain count knows neither a pool nor a dealer who sits out")
    for before, node in auction_tree(setup.rules, setup.players).nodes.items():
        for call in setup.rules.legal_calls(before):
            least, most = possible_chips(setup.rules, setup.players, (*before, call))
            assert least <= values.chips[node, :, call].min()
            assert values.chips[node, :, call].max() <= most


def test_it_has_few_numbers(fitted):
    rows = fitted[2].rows
    if "has_peeped" in rows:  # which adds numbers of its own
        rows = rows[rows.has_peeped.isna() & rows.up_to.isna()]
    for count, own in rows.groupby("count"):
        worths = {(card[:-2], worth) for card, worth in own[["card", "worth"]].dropna().values}
        needs = set(map(tuple, own[["bid", "needs"]].dropna().values))
        assert 0 < len(worths) + len(needs) <= {"points": 20, "misere": 8}[count]


class Reader:
    """Bids from the card's words and tables alone, as a person would."""

    def __init__(self, card, rules):
        self.rules, self.text = rules, " ".join(each for each in card if isinstance(each, str))
        tables = [each for each in card if isinstance(each, pd.DataFrame)]
        self.tables = {
            name: pd.concat([each for each in tables if each.index.name == name], axis=1)
            for name in {each.index.name for each in tables}
        }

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
        second = sorted(trumps + [13] * ("JK" in hand))[-2]
        extras = re.findall(r"(\d+)(?: more)? if (?:your second trump|it) is (\w+) or", self.text)
        points += sum(int(extra) for extra, rank in extras if second >= RANKS.index(rank))
        return points + (int(pair[1]) if pair and any(len(suit) > 1 for suit in side) else 0)

    def has_enough_for_misere(self, hand, to_beat):
        said = re.search(r"Bid it (.*?)(, unless|\.)", self.text)
        ways = re.findall(r"with (any|\d+) \w+(?: over (\w+))?", said[1]) if said else []
        needs = [need for need, over in ways if over in ("", titled(to_beat))]
        points = said and sum(
            self.worth("Lowest of a suit" if rank == suit[-1] else "Each other card", rank)
            for suit in self.suits(hand)
            for rank in suit
        )
        return any(need == "any" or points >= int(need) for need in needs)

    def is_just_below(self, to_beat, bid):
        said = re.search(rf"([^.]*) are \w+ just below {titled(bid)}\.", self.text)
        if said:
            return titled(to_beat) in re.split(", | and ", said[1].strip())
        return to_beat == self.rules.calls[self.rules.calls.index(bid) - 1] != "pass"

    def lacks_trumps(self, hand, bid, is_next, unseen):
        said = re.search(
            r"With no side A, K or Q([^.]*?)(?:except for ([^.]*) over.*?)?\.", self.text
        )
        if (
            not said
            or unseen > 0
            or (is_next and titled(bid.name) in (said[2] or "").split(" or "))
        ):
            return False
        trumps, *side = self.suits(hand)
        is_high = any(suit[0] >= RANKS.index("Q") for suit in side)
        return not is_high and len(trumps) + ("JK" in hand) < bid.target

    def has_enough(self, hand, bid, to_beat, sight):
        if bid.is_misere:
            return self.has_enough_for_misere(hand, to_beat)
        barred = re.search(r"among them, don't bid ([^.]*)", self.text)
        if sight is Sight.OF_USE and barred and titled(bid.name) in re.split(", | or ", barred[1]):
            return False
        if abbreviated(bid.name) not in self.tables.get("Bid", ()):
            return False
        needs, has_peeped = self.tables["Bid"][abbreviated(bid.name)], sight > Sight.CHOOSING
        is_next = self.is_just_below(to_beat, bid.name)
        need = needs[needs.index.str.contains("eep") == has_peeped].iloc[-1 if is_next else 0]
        if self.lacks_trumps(hand, bid, is_next, bid.draw - has_peeped):
            return False
        return need == "any" or (need not in ("no", "") and self.points(hand) >= int(need))

    def peeps(self, hand, to_beat):
        head = "None" if to_beat == "pass" else abbreviated(to_beat)
        if head not in self.tables["Bid to beat"]:
            return False
        least, most = map(int, re.findall(r"\d+", self.tables["Bid to beat"][head].item()))
        return least <= self.points(hand) <= most

    def call(self, hand, to_beat, sight=Sight.BLIND):
        legal = self.rules.legal_calls([self.rules.calls.index(to_beat)])[1:]
        bids = map(self.rules.contract, legal)
        return ["pass", *(bid.name for bid in bids if self.has_enough(hand, bid, to_beat, sight))][
            -1
        ]


def test_a_person_who_reads_the_card_bids_as_its_chart_does(fitted, tmp_path):
    setup, _, crib = fitted
    rules, chart = setup.rules, tmp_path / "short-crib.csv"
    chart.write_text(csv_text(crib.rows))
    reader, dice = Reader(short_card(crib.counting, rules), rules), Random(1)
    [entrant] = entrants_for(setup, as_strategies([chart]))
    hands = [dice.sample(names(rules.pack.cards), 5) for _ in range(60)]
    hands += [["AS", "KS", "QS", low, "9H"] for low in ("JS", "TH", "QD", "AD")]
    masks, seen = np.array([sum(parse_cards(hand)) for hand in hands]), set()
    for node, (sight, before) in enumerate(auction_tree(rules, setup.players).points):
        to_beat, calls = (
            rules.calls[max(before, default=0)],
            entrant.bids.by_hand(node, masks).argmax(1),
        )
        if (sight, to_beat) in seen:
            continue
        seen.add((sight, to_beat))
        if sight is Sight.CHOOSING:
            assert (calls == LOOK).tolist() == [reader.peeps(hand, to_beat) for hand in hands]
        else:
            read = [
                "pass"
                if rules.peep and not sight and reader.peeps(hand, to_beat)  # it isn't asked
                else reader.call(hand, to_beat, sight)
                for hand in hands
            ]
            assert [rules.calls[call] for call in calls] == read


def test_it_says_what_to_throw_and_where_to_lead_low_by_each_bids_own_terms(fitted):
    rules = fitted[0].rules
    text = Reader(short_card(fitted[2].counting, rules), rules).text
    assert ("After a draw, keep your longest suit" in text) == bool(rules.stock_size)
    assert ("After a peep, count the five" in text) == bool(rules.peep)
    for words in ("For Nullo,", "keep your five lowest", "At 4 you must open with the lowest"):
        assert (words in text) == ("nullo" in rules.calls)


@pytest.mark.parametrize("rules", [{"base": "floater"}, OWN_BIDS])
def test_the_lead_that_was_made_gains_nothing_on_itself(rules):
    with setting_up({"players": 4, "rules": from_document(rules, "club")}) as setup:
        eager = lambda hands, auction: "peep" if auction.may_peep else 3 + (hands.aces > 1)  # noqa: E731
        deals = declared_deals(setup.table(entrants_for(setup, as_strategies(eager))), 0, 300)
    leads = deals.played.plays[:, 0]
    assert (leads & deals.hands).all()
    assert (deals.as_allowed(leads) == leads).all()
    assert not deals.gains_by_leading(leads).any()


def test_its_example_adds_up_and_follows_the_card(fitted):
    setup, _, crib = fitted
    reader = Reader(short_card(crib.counting, setup.rules), setup.rules)
    if "Bid" not in reader.tables:
        assert reader.text.startswith("For Misère")
        return
    cards, parts, total, bid, lead = re.search(
        r"Example: (.*) counts (\S+) = (\d+)\. "
        r"Speaking first, (?:bid )?([^.]+?)(?: and lead (\S+))?\.",
        reader.text,
    ).groups()
    hand = names(sum(parse_cards(cards)))
    assert sum(map(int, parts.split("+"))) == int(total) == reader.points(hand)
    call = "peep" if setup.rules.peep and reader.peeps(hand, "pass") else reader.call(hand, "pass")
    assert titled(call) == bid
    plain = [own.name for own in setup.rules.ladder if not (own.draw or own.leads_lowest)]
    assert lead == (pretty(hand[0]) if call in plain else None)


def test_nothing_in_its_picture_runs_off_the_card(fitted):
    picture = picture_of("Title", "Caption", short_card(fitted[2].counting, fitted[0].rules), 4)
    picture.png()
    for text in picture.axes[0].texts:
        assert (
            picture.bbox.count_contains(text.get_window_extent().corners()) == 4
            or not text.get_text()
        )


@pytest.mark.slow
def test_at_four_players_it_costs_little_and_blunders_with_no_kind_of_hand():
    with setting_up({}) as setup:
        [best] = entrants_for(setup, as_strategies("solved"))
        crib, groups = short_crib_for(setup, best, CribDeals(choosing_maxims=500))
        fresh = call_values_of(replace(setup, seed=2), best, groups, 100_000, 3000)
        [entrant] = entrants_for(setup, as_strategies([crib.rows]))
    assert (
        -nap.compare([crib.rows], field="solved", deals=1e6, seed=2).pairs.chips_per_deal[0] < 0.04
    )
    kinds, weights = hand_kinds(setup.rules.pack)[0], classes_of(setup.rules.pack).weights
    tree, costs, turns = auction_tree(setup.rules, 4), np.zeros((6, kinds.max() + 1)), np.zeros(6)
    for before, node in tree.nodes.items():
        chips, calls = fresh.chips[node], entrant.bids.cells[node][entrant.bids.groups]
        lost = chips.max(axis=1)[fresh.of_class] - chips[fresh.of_class, calls]
        costs[max(before, default=0)] += fresh.turns[node] * np.bincount(kinds, lost * weights)
        turns[max(before, default=0)] += fresh.turns[node]
    assert (costs / turns[:, None] / np.bincount(kinds, weights)).max() < 3
    reader = Reader(short_card(crib.counting, setup.rules), setup.rules)
    assert reader.call(["AS", "KS", "QS", "3H", "4H"], "3") == "pass"
    assert reader.call(["AS", "KS", "QS", "JS", "2H"], "pass") == "4"


def test_where_no_bid_pays_it_says_to_pass():
    stakes = {bid: {"win": 0, "lose": 9} for bid in ("4", "5")}
    setup, _, crib = fitted_to(3, {"pack": 24, "min_bid": 5, "contracts": stakes})
    assert short_card(crib.counting, setup.rules) == ["Always pass: under these rules no bid pays."]


def test_each_habit_leads_the_card_that_it_names():
    hands = np.array([sum(parse_cards(hand)) for hand in ("KS 9S 3S AH 5D", "QH 4H JC 6C 8D")])
    assert {
        habit: [names(int(card))[0] for card in lead(hands)] for habit, lead in HABITS.items()
    } == {
        "Top trump": ["KS", "QH"],
        "Second trump": ["9S", "4H"],
        "Lowest trump": ["3S", "4H"],
        "Best side card": ["AH", "JC"],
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
