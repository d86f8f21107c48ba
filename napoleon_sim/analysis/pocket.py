"""The tables behind the pocket page, and how far following them falls short of `advise`.

Hands are sorted into up to 3,000 groups. The page holds each hand's group and lead, and what each
call earns for each group at each point of the auction. The lead is `expert`'s, but where a stripped
pack has few classes, a clearly better one replaces it. Auctions that `solved` seldom has are valued
at a more timid table. If there isn't room for all, a rare one shares the figures of the commonest
with the same seat and bid to beat.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.scoring import GROUPS, CribDeals, ShortCrib, short_crib_for
from napoleon_sim.analysis.values.call_values import CallValues, call_values_of, coarse_groups
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.analysis.values.leads import leads_by_class, low_leads, top_of_run
from napoleon_sim.analysis.values.limits import chip_limits
from napoleon_sim.analysis.values.sure_tricks import (
    is_proved,
    sure_tricks,
)
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.kernel.classes import cards_by_place, classes_of
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, SPADES, Cards, best_five, joker_naming
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pack import FULL_SIZE
from napoleon_sim.strategies import STRONGEST

POCKET_DEALS = 1_200_000
"""The calls are valued on this many deals. The other steps' deals are in proportion to it."""
_PROFILING_FACTOR = 5
_LEADING_FACTOR = 3
_DEALS_A_CHECK = 5000
_FEWEST_CHECKS = 8
_MOST_FIGURES = 1_000_000
"""Past so many, rarer auctions share a page, so that the file stays small."""


Point = tuple[Sight, tuple[Call, ...]]
"""A seat's sight of the widow, and the calls before its own."""


class PocketTables(NamedTuple):
    keys: Array
    """Each class's key, ascending, shape (classes,). Its cards' positions are the digits."""
    groups: Array
    """Each key's group, shape (classes,)."""
    leads: Array
    """The lead's place in the hand, from its lowest card, shape (bids, classes)."""
    is_proved: Array
    """Whether the trumps settle the bid with that lead, shape (bids, classes)."""
    limits: dict[Point, Array]
    """For each auction so far, the least and the most chips, shape (legal calls, 2, 2).

    The middle axis is whether the bid is proved. Rounding, a group's other hands or a page that is
    shared could each take a figure past these.
    """
    pages: dict[Point, int]
    """For each auction so far, its page of `chips`. A rare one shares that of a like one."""
    chips: list[Array]
    """The pages, each of shape (legal calls, groups)."""


class Accuracy(NamedTuple):
    """How far following the page falls short of `advise`."""

    cost: Estimate
    """The chips a deal that following the page gives up."""
    error: float
    """The median error of the chips shown for the best call."""
    turns: int


class PocketContents(NamedTuple):
    tables: PocketTables
    accuracy: Accuracy
    crib: ShortCrib


def pocket_of(setup: Setup, deals: int, opponents: Sequence[Entrant] = ()) -> PocketContents:
    """Make the contents for a table of the strongest strategy, or else of these `opponents`."""
    [best] = entrants_for(setup, [STRONGEST])
    crib_deals = CribDeals().shared_by(max(POCKET_DEALS / deals, 1))
    crib, _ = short_crib_for(setup, best, crib_deals, opponents)
    groups = coarse_groups(setup, best, _PROFILING_FACTOR * deals, GROUPS)
    values = call_values_of(setup, best, groups, deals, GROUPS, opponents)
    return pocket_from(setup, best, values, crib, deals, opponents)


def pocket_from(
    setup: Setup,
    best: Entrant,
    values: CallValues,
    crib: ShortCrib,
    deals: int,
    opponents: Sequence[Entrant] = (),
) -> PocketContents:
    """Make the page's contents from calls that have been valued on `deals` deals."""
    keys = keys_for(classes_of(setup.rules.pack).hands)
    order = np.argsort(keys)
    leads, proved = _with_proofs(setup.rules, leads_by_class(setup, best, _LEADING_FACTOR * deals))
    by_key = keys[order], values.of_class[order], leads[:, order], proved[:, order]
    tables = PocketTables(*by_key, _limits(setup), *_pages(setup, values))
    checks = max(deals // _DEALS_A_CHECK, _FEWEST_CHECKS)
    accuracy = _accuracy(setup, setup.table([best, *opponents]), tables, checks)
    return PocketContents(tables, accuracy, crib)


def keys_for(hands: Array) -> Array:
    """Give each hand the number by which the page finds it; shape (hands,)."""
    keys, left = np.zeros(len(hands), np.int64), hands.copy()
    for place in range(HAND_SIZE):
        keys += np.bitwise_count((left & -left) - 1).astype(np.int64) * (FULL_SIZE + 1) ** place
        left &= left - 1
    return keys


def _with_proofs(rules: Rules, leads: Array) -> tuple[Array, Array]:
    """Prefer any lead that is sure to make the bid, and say where the lead proves the result.

    All three arrays have shape (bids, classes).
    """
    hands = classes_of(rules.pack).hands
    cards = cards_by_place(hands)
    is_lowest = low_leads(hands, cards) == cards
    cards[cards == JOKER] = joker_naming(SPADES)  # as the page has it name the best suit
    leads, proved = leads.copy(), np.zeros(leads.shape, bool)
    for at, bid in enumerate(rules.ladder):
        by_tricks = np.array([is_proved(bid, sure) for sure in range(HAND_SIZE + 1)])
        by_place = by_tricks[sure_tricks(rules.pack, bid, hands, cards)]
        by_place &= is_lowest | (not bid.leads_lowest)
        proved[at] = by_place[leads[at], np.arange(len(hands))]
        if bid.target:
            highest = HAND_SIZE - 1 - by_place[::-1].argmax(axis=0)
            leads[at] = np.where(by_place.any(axis=0) & ~proved[at], highest, leads[at])
            proved[at] = by_place.any(axis=0)
        proved[at] &= not bid.draw  # as the hand may yet change
    return leads, proved


def _limits(setup: Setup) -> dict[Point, Array]:
    rules, tree = setup.rules, auction_tree(setup.rules, setup.players)
    unproved, made, lost = (chip_limits(rules, setup.players, end) for end in (None, True, False))
    # A pass plays for the lowest bid, if it is forced to. Only a Misère is ever proved lost.
    takes_tricks = [bid.target > 0 for bid in (rules.ladder[0], *rules.ladder)]
    both = np.array([unproved, np.where(takes_tricks, made, lost)]).transpose(2, 3, 0, 1)
    return {
        point: both[node, np.flatnonzero(tree.legal[node])].astype(float).round(2)
        for node, point in enumerate(tree.points)
    }


def _pages(setup: Setup, values: CallValues) -> tuple[dict[Point, int], list[Array]]:
    """Give a page to the commonest auction of each seat and bid to beat, then to all that fit."""
    tree = auction_tree(setup.rules, setup.players)
    common = np.argsort(-values.turns, kind="stable")
    firsts = {values.spots[node]: node for node in common[::-1]}
    own, chips, figures = dict[int, int](), list[Array](), 0
    for node in dict.fromkeys([*firsts.values(), *common]):
        if len(own) < len(firsts) or figures < _MOST_FIGURES:
            own[node] = len(chips)
            chips.append(values.chips[node][:, np.flatnonzero(tree.legal[node])].T)
            figures += chips[-1].size
    pages = {
        point: own.get(node, own[firsts[values.spots[node]]])
        for node, point in enumerate(tree.points)
    }
    return pages, chips


def look_up(tables: PocketTables, deal: Deal) -> dict[Call, tuple[float, Cards]]:
    """Give the chips and the lead that the page has for each move of the seat that is to call.

    A lead is 0 where there is none, or where a draw comes first.
    """
    rules, before, hand = deal.rules, deal.spoken, deal.hand
    classes, has_peeped = classes_of(rules.pack), deal.to_move in deal.peeps
    kept = best_five(hand | deal.stock[0]) if has_peeped else hand

    def place_of(cards: Cards) -> int:
        example = classes.hands[classes.of_hands(np.array([cards]))]
        return int(np.searchsorted(tables.keys, keys_for(example))[0])

    def page_for(sight: Sight, at: int) -> Array:
        return tables.chips[tables.pages[sight, before]][:, tables.groups[at]]

    found = {}
    for row, call in enumerate(rules.legal_calls(before)):
        bid = rules.contract(max(call, 1))
        cards = hand if call and not bid.draw else kept  # only a draw brings the widow in
        sight = Sight.OF_USE if cards != hand else Sight.NO_USE if has_peeped else Sight.BLIND
        at = place_of(cards)
        limits = tables.limits[sight, before][row, int(tables.is_proved[max(call, 1) - 1, at])]
        lead = cards_by_place(np.array([hand]))[tables.leads[call - 1, at], 0]
        chips = float(page_for(sight, at)[row].clip(*limits))
        found[call] = chips, int(lead) if call and not bid.draw else 0
    if PEEP in deal.legal and len(found) > 1:
        choices = page_for(Sight.CHOOSING, place_of(hand))
        found[PEEP] = max(found.values())[0] + float(choices[LOOK] - choices[PASS]), 0
    return found


def _accuracy(setup: Setup, table: Table, tables: PocketTables, turns: int) -> Accuracy:
    """Set the page against `advise` at so many fresh turns, each with its call after any peep.

    `advise` picks its call on some deals, and the two are compared on others.
    """
    advisors, by_seat = [], []
    for seat in range(setup.dealt_in):
        seated = [table.entrants[at] for at in table.around(seat)]
        by_seat.append(transcribe(table.seating(seated), Block.CONFIRMING, turns))
        you = seated.pop(seat)
        advisors.append(Advisor(setup, seated, you.player, Effort(precision=0.1)))

    def follow(deal: Deal, sample: int) -> tuple[Call, float, float]:
        """Give the page's move, what that costs, and the error in the chips that it shows."""
        shown, verdict = look_up(tables, deal), advisors[deal.to_move].calls(deal)
        move = max(shown, key=lambda each: shown[each][0])
        chips, lead = shown[move]
        own, lead = verdict.option_for(move), verdict.suits.inside(lead)
        if lead:
            is_forced_low = setup.rules.contract(move).leads_lowest
            own = own._replace(lead=lead if is_forced_low else top_of_run(lead, verdict.deal.hand))
        error = abs(chips - verdict.values[verdict.best].chips.value)
        if own == verdict.best:
            return move, 0.0, error
        return move, verdict.judge.costs(verdict.best, [own], sample)[0].value, error

    def check(number: int) -> tuple[float, float]:
        seat = number % setup.dealt_in
        played = by_seat[seat]
        before = () if played.is_forced[number] else tuple(played.calls[number, :seat].tolist())
        widow = played.stock[number, :1].tolist()
        deal = setup.deal_for(len(before), int(played.hands[number, seat]), before, widow)
        move, cost, error = follow(deal, 2 * number)
        if move == PEEP:
            cost += follow(deal.after(PEEP), 2 * number + 1)[1]
        return cost, error

    costs, errors = np.array(setup.runner.each(check, range(turns), turns, "Checking it")).T
    setup.runner.raise_if_stopped()
    thousandths = np.rint(costs * 1000).astype(np.int64)
    cost = stats.mean(
        thousandths.sum(), (thousandths**2).sum(), turns, 1000 * setup.most_chips, step=200
    )
    return Accuracy(cost.scaled(1 / 1000), float(np.median(errors)), turns)
