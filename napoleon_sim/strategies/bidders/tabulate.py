"""Turning a bidder that is a function into the kernel's table of calls."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import NapError, quoted, summary_of
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, LOOK, AuctionTree, BidTable, Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.players import stop_if_debugger_quit
from napoleon_sim.kernel.purity import generator_states, reach_of
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Rules
from napoleon_sim.strategies.bidders.answers import Answer, out_of_certain, read_answer, renumbered
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.faults import place_of

_COPIES_ON_WRITE = not pd.__version__.startswith("2.")
MAX_CELLS = 100_000_000
MAX_MIXES = 4_000_000
_RECHECKS = 32
"""A bidder that may be fickle must repeat this many of its answers once its table is made."""


class RulesSeen(NamedTuple):
    """The rules, as a bidder sees them."""

    name: str
    pack: int
    settle: str
    all_pass: str
    calls: tuple[str, ...]
    joker: bool


class Auction:
    """The auction so far, as a bidder sees it. docs/strategies.md explains each field."""

    def __init__(
        self, rules: Rules, players: int, calls: tuple[Call, ...], sight: Sight = Sight.BLIND
    ) -> None:
        self.rules = RulesSeen(
            rules.name, rules.pack.size, rules.settle, rules.all_pass, rules.calls, rules.pack.joker
        )
        self._rules, self.players, self._calls = rules, rules.dealt_in(players), calls
        self._sight = sight
        self._read: set[str] = set()

    @property
    def seat(self) -> int:
        self._read.add("seat")
        return len(self._calls) + 1

    @property
    def calls(self) -> tuple[str, ...]:
        self._read.add("calls")
        return tuple(self.rules.calls[call] for call in self._calls)

    @property
    def legal(self) -> tuple[str, ...]:
        self._read.add("legal")
        return tuple(self.rules.calls[call] for call in self._rules.legal_calls(self._calls))

    @property
    def has_peeped(self) -> bool:
        self._read.add("has_peeped")
        return self._sight > Sight.CHOOSING

    @property
    def may_peep(self) -> bool:
        return self._rules.peep > 0 and not self.has_peeped

    @property
    def widow_helps(self) -> bool:
        self._read.add("widow_helps")
        return self._sight is Sight.OF_USE

    @property
    def to_beat(self) -> str:
        self._read.add("to_beat")
        return self.rules.calls[max(self._calls, default=PASS)]

    @property
    def high_bid(self) -> int:
        self._read.add("high_bid")
        beaten = self._rules.ladder[: max(self._calls, default=PASS)]
        return max((contract.target for contract in beaten), default=0)

    def __repr__(self) -> str:
        return f"Auction(seat={self.seat}, players={self.players}, calls={self.calls})"


Bidder = Callable[[pd.DataFrame, Auction], Any]
TableMaker = Callable[[Rules, int], BidTable]


def tabulate(
    choose_calls: Callable[[Auction], Array], kinds: Array, rules: Rules, players: int
) -> BidTable:
    """Build the table of a bidder's calls at every node of the auction.

    `choose_calls` gives a call for each kind of hand, shape (kinds,), or each move's chance out of
    `CERTAIN`, shape (kinds, moves). `kinds` is the kind of each hand class, shape (classes,). The
    function is asked again only where a field that it read has changed, so most bidders are asked
    a handful of times, and not at each of several hundred nodes.
    """
    tree = auction_tree(rules, players)
    answers: list[Answer] = []
    known: dict[tuple[str, ...], dict[tuple[Any, ...], int]] = {}
    answer_at = []
    for sight, calls in tree.points:
        asking = partial(Auction, rules, players, calls, sight)
        probe = asking()
        for fields, by_values in known.items():
            if (answer := by_values.get(_values(probe, fields))) is not None:
                break
        else:
            auction, answer = asking(), len(answers)
            answers.append(Answer.of(choose_calls(auction)))
            _check_mixes(sum(len(each.mixes) for each in answers))
            fields = tuple(sorted(auction._read))
            known.setdefault(fields, {})[_values(probe, fields)] = answer
        answer_at.append(answer)

    groups = np.zeros(len(answers[0].picks), np.int64)
    for each in answers:
        groups = renumbered(groups * len(each.mixes) + each.picks)
    examples = np.zeros(groups.max() + 1, np.int64)
    examples[groups] = np.arange(len(groups))
    if len(examples) * len(answer_at) > MAX_CELLS:
        raise NapError(
            f"A bidder treats {len(examples):,} groups of hands differently at {len(answer_at):,} "
            f"points of the auction, over the limit of {MAX_CELLS:,} cells: make it simpler."
        )
    by_group = [each._replace(picks=each.picks[examples]) for each in answers]
    return _laid_out(by_group, answer_at, tree, rules, groups.astype(np.uint32)[kinds])


def _laid_out(
    answers: list[Answer], answer_at: list[int], tree: AuctionTree, rules: Rules, groups: Array
) -> BidTable:
    """Put each answer at its nodes. Those with the same sight and legal calls share its mixes."""
    first_mix: dict[tuple[int, Sight, bytes], int] = {}
    mixes, total = [], 0
    cells = np.empty((len(answer_at), len(answers[0].picks)), np.uint32)
    for node, ((sight, _), legal) in enumerate(zip(tree.points, tree.legal, strict=True)):
        answer, spot = answers[answer_at[node]], (answer_at[node], sight, legal.tobytes())
        if spot not in first_mix:
            first_mix[spot], total = total, total + len(answer.mixes)
            _check_mixes(total)
            mixes.append(_chances_at(answer, sight, legal))
        cells[node] = answer.picks + np.uint32(first_mix[spot])
    listed = BidTable.mixed(rules.pack, groups, np.vstack(mixes)[None], CERTAIN)
    return replace(listed, cells=listed.cells[0].take(cells))


def _chances_at(answer: Answer, sight: Sight, legal: Array) -> Array:
    """Give each mix's chances at one node, shape (mixes, calls). An illegal call is a pass."""
    calls, peeps = answer.mixes[:, :PEEP].astype(np.int64), answer.mixes[:, PEEP]
    if sight > Sight.CHOOSING and peeps[answer.picks].any():
        raise NapError("A bidder peeps twice: where auction.has_peeped, have it return a call.")
    if sight is Sight.CHOOSING:
        chances = np.zeros_like(calls)
        chances[:, LOOK] = peeps
    else:
        chances = out_of_certain(calls)  # given that it doesn't peep
    chances *= legal
    chances[:, PASS] += CERTAIN - chances.sum(axis=1)
    return chances.astype(np.uint16)


def _check_mixes(mixes: int) -> None:
    if mixes > MAX_MIXES:
        raise NapError(
            f"A bidder has over {MAX_MIXES:,} different sets of chances: have it tell fewer "
            "hands apart, or go by auction.to_beat and not by the seat or all the calls."
        )


def _values(auction: Auction, fields: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(getattr(auction, field) for field in fields)


def table_of(bidder: Bidder, name: str, rules: Rules, players: int) -> BidTable:
    """Make the table of a bidder that is a function of the hands and the auction."""
    kinds = np.arange(len(features_of(rules.pack)))
    return tabulate(partial(_calls_of, bidder, name, rules), kinds, rules, players)


def checked_table_of(bidder: Bidder, name: str, rules: Rules, players: int) -> BidTable:
    """Do the same for a user's function, and refuse it if its answers can change.

    One answer stands for every deal, so a coin would be tossed only once. A function that may be
    fickle is therefore asked each question twice, and the first ones again at the end.
    """
    reach = reach_of(bidder)
    if not (reach.draws or reach.has_state):
        return table_of(bidder, name, rules, players)
    ask = partial(_calls_of, bidder, name, rules)
    asked: list[tuple[Auction, Array]] = []

    def asked_twice(auction: Auction) -> Array:
        calls, states = ask(auction), generator_states()
        # The generators end in the same state only if it leaves them alone, or seeds them itself.
        if not np.array_equal(ask(auction), calls) or generator_states() != states:
            raise _fickle(bidder, name)
        if len(asked) < _RECHECKS:
            asked.append((auction, calls))
        return calls

    table = tabulate(asked_twice, np.arange(len(features_of(rules.pack))), rules, players)
    for auction, calls in itertools.islice(itertools.cycle(asked), _RECHECKS):
        if not np.array_equal(ask(auction), calls):
            raise _fickle(bidder, name)
    return table


def _fickle(bidder: Bidder, name: str) -> NapError:
    return NapError(
        f"Bidder {quoted(name)}{place_of(bidder)} can answer one question in two ways, but it is "
        "asked once for all deals: to vary a call, return its chances, as "
        'pd.DataFrame({"2": [0.5], "pass": [0.5]}) bids 2 half the time.'
    )


def _calls_of(bidder: Bidder, name: str, rules: Rules, auction: Auction) -> Array:
    """Ask a bidder one question, and give its calls or its chances, as `tabulate` takes them."""
    hands = features_of(rules.pack).assign(cards=classes_of(rules.pack).hands)
    try:
        chosen = bidder(hands.copy(deep=not _COPIES_ON_WRITE), auction)
    except (Exception, SystemExit) as error:
        stop_if_debugger_quit(error)
        place, cause = place_of(bidder, error), _explained(error, hands)
        raise NapError(f"Bidder {quoted(name)}{place} {cause} {_position(auction)}") from error
    try:
        return read_answer(chosen, hands.index, rules)
    except NapError as error:
        raise NapError(f"Bidder {quoted(name)}{place_of(bidder)} {error}") from None


def _position(auction: Auction) -> str:
    return f"It was asked at seat {auction.seat}, after {','.join(auction.calls) or 'no calls'}."


def _explained(error: BaseException, hands: pd.DataFrame) -> str:
    """Say what a user's bidder raised, and the likely cure."""
    if "truth value" in str(error):
        return (
            "treats the hands as one, but it sees them all at once: "
            "use np.where(test, a, b) for `if`, & for `and`, and .clip() for min and max."
        )
    if isinstance(error, KeyError) or "'DataFrame' object has no attribute" in str(error):
        return f"raised {summary_of(error)}. The hands' columns are {', '.join(hands.columns)}."
    if "takes 1 positional argument" in str(error):
        return "takes one argument, as a card player does: name a bidder too, as in counter+PLAYER."
    return f"raised {summary_of(error)}. A bidder takes (hands, auction) and returns the bids."
