"""A seat declares whatever it is dealt, nobody overcalls, and its tricks are counted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.glimpses import Glimpses
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.kinds import HandKind
from napoleon_sim.analysis.seating import check_opponents, entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.judges import LARGEST_BATCH, Effort, Judge
from napoleon_sim.analysis.values.leads import top_of_run
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.analysis.values.sure_tricks import (
    sure_by_class,
)
from napoleon_sim.errors import NapError, option
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import TRICK_COUNTS, Cards, lowest, suit_of
from napoleon_sim.rules.contracts import NUMBERS, PASS, Call, Contract, Rules, as_typed
from napoleon_sim.strategies import Strategy, load_player

USUAL_DEALS = 200_000
STAGES = np.outer(10 ** np.arange(1, 13), (1, 2, 5)).ravel()
"""The numbers of deals at which a running count is noted: 10, 20, 50, 100 and so on."""

Sorter = Callable[[Array, int], Array]
"""A function that gives each deal's bin, from the declarer's hands and the first deal's number."""


class Question(NamedTuple):
    kind: HandKind
    before: tuple[Call, ...]
    """The calls before the declarer's, which tell of those seats' hands."""
    bid: Contract | None
    """The bid to play for. Without one, each number of tricks is played for."""
    lead: Cards
    player: Player
    defenders: Sequence[Strategy]
    """There is one strategy for all the defenders, or one for each."""
    effort: Effort
    glimpses: Glimpses = Glimpses()
    drawn: tuple[Cards, ...] = ()
    """The cards that the declarer draws, if those are known."""

    @property
    def suits(self) -> SuitNames:
        return SuitNames(self.kind.held, [self.lead])


class Declaration(NamedTuple):
    """A question, made ready for one size of table."""

    judge: Judge
    options: dict[Contract, Option]
    """The bids that are played for, in order of their tricks."""
    notes: list[Note]

    def deals_for(self, effort: Effort, wanted: int = USUAL_DEALS) -> int:
        return effort.deals or min(wanted, self.judge.affordable)

    def by_stage(self, effort: Effort) -> tuple[Array, int]:
        """Count the tricks, with shape (stages, bids, tricks), and say over how many deals.

        Where every deal that fits is played, there is one stage, and its counts are weights.
        """
        if self.judge.is_exact:
            values = list(self.judge.score(list(self.options.values())).values())
            return np.array([[value.outcomes.sum(axis=0) for value in values]]), values[0].deals
        return self.by_bin(_stage_of, len(STAGES), self.deals_for(effort))

    def by_bin(self, sorter: Sorter, bins: int, deals: int) -> tuple[Array, int]:
        """Count sampled tricks, with shape (bins, bids, tricks), and say over how many deals."""
        job = partial(_count, self.judge.trial, list(self.options.values()), sorter, bins)
        total = self.judge.setup.runner.total(job, deals, largest=LARGEST_BATCH)
        return total.sums["tricks"].astype(np.int64), total.deals

    def sure_by_class(self) -> Array:
        """Count the sure tricks, with shape (bids, classes), or (bids, 1) if all are alike."""
        trial = self.judge.trial
        return np.array([sure_by_class(trial, own, bid) for bid, own in self.options.items()])

    def rows(self, counts: Array, sure: Array, is_exact: bool) -> list[dict[str, Any]]:
        """Give a row for each number of tricks.

        `counts` has shape (bids, tricks), and the `sure` tricks have shape (bids,).
        """
        whole, targets = counts[0].sum(), [bid.target for bid in self.options]
        # Both sides play to the bid, so each row counts the deals of the lowest bid that needs it.
        own_bids = np.searchsorted(targets, range(TRICK_COUNTS)).clip(max=len(targets) - 1)
        by_own_bid = [counts[at, tricks:].sum() for tricks, at in enumerate(own_bids)]
        reached = np.maximum.accumulate(by_own_bid[::-1])[::-1]  # so that no `exactly` is below 0
        proved = max(tricks for tricks, at in enumerate(own_bids) if tricks <= sure[at])
        return [
            {"tricks": tricks, "exactly": stats.rate(count - beyond, whole).value}
            | stats.share(count, whole, is_exact or tricks <= proved).named("at_least")
            for tricks, (count, beyond) in enumerate(zip(reached, [*reached[1:], 0], strict=True))
        ]


def declaration_of(setup: Setup, question: Question, weights: Array | None = None) -> Declaration:
    """Make a question ready to play. Any `weights`, shape (classes,), draw the declarer's hands."""
    check_opponents(question.defenders, setup.players)
    before, suits = question.before, question.suits
    if before:
        bids = [question.bid] if question.bid else _numbers_over(setup.rules, before)
        defenders = entrants_for(setup, question.defenders)
    else:
        # With no call to read, no bidder is needed, and any number of tricks may be played for.
        bids = [question.bid] if question.bid else _every_number(setup.rules)
        ladder = tuple(replace(bid, only_over=None) for bid in bids)
        setup = replace(setup, rules=replace(setup.rules, ladder=ladder, peep=0))
        silent = passing(setup.rules, setup.players)
        defenders = [
            Entrant(str(each), silent, load_player(each.player)) for each in question.defenders
        ]
    _check_draws(question, bids)

    later, own = setup.dealt_in - len(before) - 1, question.kind.clue(suits)
    own = own if weights is None else own._replace(chances=weights)
    deal = setup.deal_for(len(before), question.kind.held, before, stock=question.drawn)
    question.glimpses.check(deal)
    advisor = Advisor(
        setup, defenders, question.player, question.effort, glimpses=question.glimpses
    )
    judge, notes = advisor.judge(deal.renamed(suits.inside), suits, 1, own)
    lead = suits.inside(top_of_run(question.lead, question.kind.held))
    options = {
        bid: Option((*before, setup.rules.calls.index(bid.name), *[PASS] * later), lead)
        for bid in bids
    }
    return Declaration(judge, options, notes)


def _every_number(rules: Rules) -> list[Contract]:
    """List a bid for each number of tricks, with the draw and the lead that the rules give it."""
    own = {bid.name: bid for bid in rules.ladder}
    likes = [own.get(name, Contract(name, 0, 0, 0, draw=rules.ladder[0].draw)) for name in NUMBERS]
    return [
        Contract(like.name, int(like.name), 1, 1, draw=like.draw, leads_lowest=like.leads_lowest)
        for like in likes
    ]


def _check_draws(question: Question, bids: list[Contract]) -> None:
    lead, held = question.lead, question.kind.held
    for bid in bids:
        if question.drawn and bid.draw != len(question.drawn):
            raise NapError(
                f"A bid of {as_typed(bid.name)} draws {bid.draw or 'nothing'}, not "
                f"{len(question.drawn)}: check {option('drawn')}, or name the {option('bid')}."
            )
        if lead and bid.draw:
            raise NapError(f"The lead is chosen after the draw: leave out {option('lead')}.")
        if lead and bid.leads_lowest and lead != lowest(held & suit_of(lead)):
            raise NapError(
                f"A bid of {as_typed(bid.name)} must lead the lowest card of a suit: "
                f"change {option('lead')}."
            )


def _numbers_over(rules: Rules, before: tuple[Call, ...]) -> list[Contract]:
    """List the bids to take tricks that may be made after these calls."""
    bids = (rules.contract(call) for call in rules.legal_calls(before) if call != PASS)
    lowest_for = {bid.target: bid for bid in reversed(list(bids)) if bid.target}
    if not (numbers := [lowest_for[target] for target in sorted(lowest_for)]):
        raise NapError(
            f"No number of tricks beats the {as_typed(rules.calls[max(before)])} in "
            f"{option('bids')}, so you can't declare one: change the calls."
        )
    return numbers


def _stage_of(hands: Array, first: int) -> Array:
    return np.searchsorted(STAGES, np.arange(first, first + len(hands)), side="right")


def _count(
    trial: Trial, options: Sequence[Option], sorter: Sorter, bins: int, first: int, count: int
) -> Sums:
    hands, _ = trial.sampler.draw(trial.table.seed, first, count)
    starts = sorter(hands[trial.seat], first) * TRICK_COUNTS
    by_option = [
        np.bincount(starts + outcomes % TRICK_COUNTS, minlength=bins * TRICK_COUNTS)
        for outcomes in trial.worths_with(options, hands, first)[1]
    ]
    return {"tricks": np.stack([counts.reshape(bins, -1) for counts in by_option], axis=1)}
