"""Turning a bidder that is a function into the kernel's table of calls."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import NapError, quoted, summary_of
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable, Sight, auction_tree
from napoleon_sim.kernel.players import stop_if_debugger_quit
from napoleon_sim.kernel.purity import generator_states, reach_of
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Rules, call_name, spelling
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.faults import place_of

_COPIES_ON_WRITE = not pd.__version__.startswith("2.")
MAX_CELLS = 100_000_000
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

    `choose_calls` gives a call for each kind of hand, shape (kinds,), and `kinds` is the kind of
    each hand class, shape (classes,). The function is asked again only where a field that it read
    has changed, so most bidders are asked a handful of times, and not at each of several hundred
    nodes.
    """
    tree = auction_tree(rules, players)
    answers: list[Array] = []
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
            answers.append(choose_calls(auction).astype(np.uint8))
            fields = tuple(sorted(auction._read))
            known.setdefault(fields, {})[_values(probe, fields)] = answer
        answer_at.append(answer)

    groups = np.zeros(len(answers[0]), np.int64)
    for chosen in answers:
        groups = _renumbered(groups * (PEEP + 1) + chosen)
    examples = np.zeros(groups.max() + 1, np.int64)
    examples[groups] = np.arange(len(groups))
    if len(examples) * len(answer_at) > MAX_CELLS:
        raise NapError(
            f"A bidder treats {len(examples):,} groups of hands differently at {len(answer_at):,} "
            f"points of the auction, over the limit of {MAX_CELLS:,} cells: make it simpler."
        )
    cells = np.stack([chosen[examples] for chosen in answers])[answer_at]
    sights = np.array([[sight] for sight, _ in tree.points])
    if (cells[sights[:, 0] > Sight.CHOOSING] == PEEP).any():
        raise NapError("A bidder peeps twice: where auction.has_peeped, have it return a call.")
    cells = np.where(sights == Sight.CHOOSING, cells == PEEP, np.where(cells == PEEP, PASS, cells))
    cells *= np.take_along_axis(tree.legal, cells, axis=1)
    return BidTable.pure(rules.pack, groups.astype(np.uint32)[kinds], cells)


def _values(auction: Auction, fields: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(getattr(auction, field) for field in fields)


def _renumbered(codes: Array) -> Array:
    """Replace each code by its rank among the distinct codes, so that they count from 0."""
    numbers: Array = np.cumsum(np.bincount(codes) > 0) - 1
    return numbers[codes]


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
        "asked once for all deals: to vary a call, go by the cards, as "
        "np.where(hands.points % 2, 2, 0) bids 2 with about half of all hands."
    )


def _calls_of(bidder: Bidder, name: str, rules: Rules, auction: Auction) -> Array:
    """Ask a bidder one question, and give its call for each class of hand, shape (classes,)."""
    hands = features_of(rules.pack)
    try:
        chosen = bidder(hands.copy(deep=not _COPIES_ON_WRITE), auction)
    except (Exception, SystemExit) as error:
        stop_if_debugger_quit(error)
        place, cause = place_of(bidder, error), _explained(error, hands)
        raise NapError(f"Bidder {quoted(name)}{place} {cause}") from error
    try:
        return _as_calls(chosen, hands.index, rules)
    except NapError as error:
        raise NapError(f"Bidder {quoted(name)}{place_of(bidder)} {error}") from None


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


def _as_calls(chosen: Any, index: pd.Index, rules: Rules) -> Array:
    """Turn a bidder's answer into calls, shape (classes,). A bid that the rules lack is a pass."""
    if isinstance(chosen, pd.Series) and chosen.index.sort_values().equals(index):
        chosen = chosen.sort_index()
    if isinstance(chosen, pd.Categorical) and len(chosen) == len(index) and chosen.notna().all():
        distinct_calls = _as_calls(chosen.categories, pd.RangeIndex(len(chosen.categories)), rules)
        return np.asarray(distinct_calls.take(chosen.codes))
    cure = "return 0 to 5, or a call's name, for each hand."
    try:
        values = np.asarray(chosen)
    except ValueError:
        raise NapError(f"returned a ragged list: {cure}") from None
    if values.shape not in ((), index.shape):
        size = " by ".join(f"{side:,}" for side in values.shape)
        raise NapError(f"returned {size} values for {len(index):,} hands: {cure}")
    try:
        codes, distinct = pd.factorize(values.reshape(-1), use_na_sentinel=False)
    except TypeError:
        raise NapError(f"returned {quoted(values.flat[0])}: {cure}") from None
    calls = []
    for value in distinct:
        if spelling(value) == "peep":
            calls.append(PEEP if rules.peep else PASS)
            continue
        try:
            word = call_name(abs(value) if value == 0 else value, rules.calls)
        except NapError:
            raise NapError(f"returned {'None' if chosen is None else value}: {cure}") from None
        calls.append(rules.calls.index(word) if word in rules.calls else PASS)
    return np.broadcast_to(np.array(calls)[codes], index.shape)
