"""The tables behind the pocket page, and how far following them falls short of `advise`."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.scoring import ShortCrib, short_crib_of
from napoleon_sim.analysis.values.call_values import CallValues, call_values_of
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.analysis.values.leads import leads_by_class, top_of_run
from napoleon_sim.analysis.values.limits import chip_limits
from napoleon_sim.analysis.values.sure_tricks import (
    is_proved,
    sure_tricks,
)
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import cards_by_place, classes_of
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, SPADES, Cards, each, joker_naming
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.pack import FULL_SIZE
from napoleon_sim.strategies import STRONGEST

GROUPS = 3000
"""The most groups of hands that the page tells apart."""
POCKET_DEALS = 1_200_000
"""The calls are valued on this many deals. The other steps' deals are in proportion to it."""
_PROFILING_FACTOR = 5
_LEADING_FACTOR = 3
_DEALS_A_CRIB_DEAL = 6
_DEALS_A_CHECK = 5000
_FEWEST_CHECKS = 8
_MOST_FIGURES = 1_000_000
"""Past so many, rarer auctions share a page, so that the file stays small."""


class PocketTables(NamedTuple):
    keys: Array
    """Each class's key, ascending, shape (classes,). Its cards' positions are the digits."""
    groups: Array
    """Each key's group, shape (classes,)."""
    leads: Array
    """The lead's place in the hand, from its lowest card, shape (bids, classes)."""
    is_proved: Array
    """Whether the trumps settle the bid with that lead, shape (bids, classes)."""
    limits: dict[tuple[Call, ...], Array]
    """For each auction so far, the least and the most chips, shape (legal calls, 2, 2).

    The middle axis is whether the bid is proved. Rounding, a group's other hands or a page that is
    shared could each take a figure past these.
    """
    pages: dict[tuple[Call, ...], int]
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


def pocket_of(setup: Setup, deals: int) -> PocketContents:
    [best] = entrants_for(setup, [STRONGEST])
    values = call_values_of(setup, best, _PROFILING_FACTOR * deals, deals, GROUPS)
    crib = short_crib_of(setup, best, values, deals // _DEALS_A_CRIB_DEAL)
    return pocket_from(setup, best, values, crib, deals)


def pocket_from(
    setup: Setup, best: Entrant, values: CallValues, crib: ShortCrib, deals: int
) -> PocketContents:
    """Make the page's contents from calls that have been valued on `deals` deals."""
    keys = keys_for(classes_of(setup.rules.pack).hands)
    order = np.argsort(keys)
    leads, proved = _with_proofs(setup.rules, leads_by_class(setup, best, _LEADING_FACTOR * deals))
    by_key = keys[order], values.of_class[order], leads[:, order], proved[:, order]
    tables = PocketTables(*by_key, _limits(setup), *_pages(setup, values))
    checks = max(deals // _DEALS_A_CHECK, _FEWEST_CHECKS)
    return PocketContents(tables, _accuracy(setup, best, tables, checks), crib)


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
    cards[cards == JOKER] = joker_naming(SPADES)  # as the page has it name the best suit
    leads, proved = leads.copy(), np.zeros(leads.shape, bool)
    for at, bid in enumerate(rules.ladder):
        by_tricks = np.array([is_proved(bid, sure) for sure in range(HAND_SIZE + 1)])
        by_place = by_tricks[sure_tricks(rules.pack, bid, hands, cards)]
        proved[at] = by_place[leads[at], np.arange(len(hands))]
        if bid.target:
            highest = HAND_SIZE - 1 - by_place[::-1].argmax(axis=0)
            leads[at] = np.where(by_place.any(axis=0) & ~proved[at], highest, leads[at])
            proved[at] = by_place.any(axis=0)
    return leads, proved


def _limits(setup: Setup) -> dict[tuple[Call, ...], Array]:
    rules = setup.rules
    unproved, made, lost = (chip_limits(rules, setup.players, end) for end in (None, True, False))
    # A pass plays for the lowest bid, if it is forced to. Only a Misère is ever proved lost.
    takes_tricks = [bid.target > 0 for bid in (rules.ladder[0], *rules.ladder)]
    both = np.array([unproved, np.where(takes_tricks, made, lost)]).transpose(2, 3, 0, 1)
    return {
        before: both[node, rules.legal_calls(before)].astype(int)
        for before, node in auction_tree(rules, setup.players).nodes.items()
    }


def _pages(setup: Setup, values: CallValues) -> tuple[dict[tuple[Call, ...], int], list[Array]]:
    """Give a page to the commonest auction of each seat and bid to beat, then to all that fit."""
    auctions = list(auction_tree(setup.rules, setup.players).nodes)
    common = np.argsort(-values.turns, kind="stable")
    firsts = {values.spots[node]: node for node in common[::-1]}
    own, chips, figures = dict[int, int](), list[Array](), 0
    for node in dict.fromkeys([*firsts.values(), *common]):
        if len(own) < len(firsts) or figures < _MOST_FIGURES:
            own[node] = len(chips)
            chips.append(values.chips[node][:, setup.rules.legal_calls(auctions[node])].T)
            figures += chips[-1].size
    pages = {
        before: own.get(node, own[firsts[values.spots[node]]])
        for node, before in enumerate(auctions)
    }
    return pages, chips


def look_up(
    tables: PocketTables, rules: Rules, hand: Cards, before: tuple[Call, ...]
) -> tuple[Option, float]:
    """Give the page's advice for a class's own example, and the chips that it shows for that."""
    at = np.searchsorted(tables.keys, keys_for(np.array([hand])))[0]
    legal = rules.legal_calls(before)
    proved = [int(tables.is_proved[max(call, 1) - 1, at]) for call in legal]
    least, most = tables.limits[before][range(len(legal)), proved].T
    chips = tables.chips[tables.pages[before]][:, tables.groups[at]].clip(least, most)
    call = legal[chips.argmax()]
    lead = list(each(hand))[::-1][tables.leads[call - 1, at]] if call else 0
    return Option((*before, call), lead), float(chips.max())


def _accuracy(setup: Setup, best: Entrant, tables: PocketTables, turns: int) -> Accuracy:
    """Set the page against `advise` at so many fresh turns.

    `advise` picks its call on some deals, and the two are compared on others.
    """
    advisor = Advisor(setup, [best], best.player, Effort(precision=0.1))
    classes = classes_of(setup.rules.pack)
    played = transcribe(setup.table([best]), Block.CONFIRMING, turns)

    def check(deal: int) -> tuple[float, float]:
        seat = deal % setup.players
        before = () if played.is_forced[deal] else tuple(played.calls[deal, :seat].tolist())
        hand = int(classes.hands[classes.of_hands(played.hands[deal, seat:][:1])[0]])
        own, chips = look_up(tables, setup.rules, hand, before)
        verdict = advisor.calls(advisor.setup.deal_for(len(before), hand, before))
        own = own._replace(
            lead=top_of_run(verdict.suits.inside(own.lead), verdict.suits.inside(hand))
        )
        cost = (
            0.0 if own == verdict.best else verdict.judge.costs(verdict.best, [own], deal)[0].value
        )
        return cost, abs(chips - verdict.values[verdict.best].chips.value)

    costs, errors = np.array(setup.runner.each(check, range(turns), turns, "Checking it")).T
    setup.runner.raise_if_stopped()
    thousandths = np.rint(costs * 1000).astype(np.int64)
    cost = stats.mean(
        thousandths.sum(), (thousandths**2).sum(), turns, 1000 * setup.most_chips, step=200
    )
    return Accuracy(cost.scaled(1 / 1000), float(np.median(errors)), turns)
