"""A player as the kernel knows it: its code, its weights, and what it declares of itself."""

import bdb
import hashlib
import reprlib
import traceback
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from napoleon_sim.errors import NapError, summary_of
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.simd import Buffer, Value, Vector, aligned_zeros
from napoleon_sim.kernel.turn import Hand, Stage, Turn
from napoleon_sim.rules.cards import HAND_SIZE, Cards, best_five
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import Draw, View

Choose = Callable[[View], Cards]
"""A plain function, which numba compiles."""
Discard = Callable[[Draw], Cards]
"""A plain function that gives the cards to throw after a draw."""


def throw_the_least(draw: Draw) -> Cards:
    """Keep the best suit from its top, and fill up with the highest other cards."""
    return draw.hand ^ best_five(draw.hand)


class Choices(NamedTuple):
    """What vector code returns in order to have a `Network` pick the card."""

    options: Hand
    situation: Vector
    shared: Sequence[Value]
    """The features that are the same for every card."""
    held: Sequence[Value]
    """A feature for each card of the hand, which also counts for every card. They share weights."""
    own: Sequence[Sequence[Value]]
    """The features of each card of the hand, as the one to be played."""


@dataclass(frozen=True)
class InVectors:
    """A player in vector code, which gives a card or leaves the choice to its `Network`."""

    choose: Callable[[Turn, Stage], Vector | Choices]


@dataclass(frozen=True)
class Traced:
    """A player in traced code, which gives a mask from one turn's `View` and a list of numbers.

    The list is data, so players that differ only in it are compiled once for all.
    """

    choose: Callable[[View, Buffer], Vector]
    fields: tuple[str, ...]
    """The fields of the view that it reads."""
    numbers: tuple[int, ...]


@dataclass(eq=False)
class InPython:
    """A function that numba can't compile, which is run as it is. It may keep state of its own."""

    choose: Callable[[Any], Cards]
    parcel: bytes | None = None
    """It and all that it uses, pickled for another process, if they can be."""
    is_seeded: bool = False
    """Whether the shared generators are seeded before each of its turns."""
    slowdown: int = 0
    """See `kernel.pace`, which measures it when it is first needed."""

    def __reduce__(self) -> tuple[Any, ...]:
        if self.parcel is None:
            raise NapError(
                "A player that uses an open file, a lock or the like can't be sent to a worker: "
                "run it on this machine, or open that inside the function."
            )
        return _in_python, (self.parcel, self.is_seeded)


def _in_python(parcel: bytes, is_seeded: bool) -> InPython:
    return InPython(cloudpickle.loads(parcel), parcel, is_seeded)


def stop_if_debugger_quit(error: BaseException) -> None:
    """Stop the run as Ctrl-C would, if a player raised this because the user quit the debugger.

    pdb quits by raising `BdbQuit`, or from Python 3.14 by calling `sys.exit`.
    """
    *_, (innermost, _) = traceback.walk_tb(error.__traceback__)
    is_exit = isinstance(error, SystemExit) and innermost.f_globals.get("__name__") == "pdb"
    if is_exit or isinstance(error, bdb.BdbQuit):
        raise KeyboardInterrupt from None


HALT: ContextVar[list[BaseException]] = ContextVar("halt")
"""The threads of one run share this list. Once it has an error, their players in Python raise that
in place of playing on, so that none prints, or stops at a breakpoint, after the run has ended."""


class Shape(NamedTuple):
    """The sizes of a `Network`, whose features are those of `Choices`."""

    situations: int
    shared: int
    own: int
    values: int
    """Every feature is a whole number under this."""
    units: int

    @property
    def of_weights(self) -> tuple[int, ...]:
        """The shape (situations, features, values, units). The last feature is the output layer."""
        return self.situations, self.shared + 1 + self.own + 1, self.values, self.units

    @property
    def common(self) -> list[int]:
        """For each of the shared and held features, where its weights are."""
        return [*range(self.shared), *[self.shared] * HAND_SIZE]

    @property
    def written(self) -> int:
        """How many features a turn has in all."""
        return len(self.common) + HAND_SIZE * self.own


class Network:
    """To score a card, it adds a row of weights for each feature, and weighs the positive units.

    It is all 16-bit integers, so every machine plays the same cards.
    """

    def __init__(self, shape: Shape, weights: Array) -> None:
        if weights.shape != shape.of_weights or weights.dtype != np.int16:
            raise ValueError(f"{shape} has no use for {weights.dtype} weights of {weights.shape}.")
        self.shape, self._digest = shape, hashlib.sha256(weights.tobytes()).digest()
        self.weights = aligned_zeros(weights.nbytes).view(np.int16).reshape(weights.shape)
        self.weights[:] = weights

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.shape, self.weights)


@dataclass(frozen=True)
class Player:
    """Two are the same player if their code and weights are. What isn't declared is assumed."""

    name: str = field(compare=False)
    code: Choose | InVectors | Traced | InPython
    network: Network | None = None
    think: Callable[[Any, Deal, Cards], Cards] | None = None
    """A search in Python, given a `Table`, the deal as the seat sees it, and `code`'s card."""
    discard: Discard | InPython = throw_the_least
    description: str = field(default="", compare=False)
    is_random: bool = field(default=True, compare=False)
    has_state: bool = field(default=False, compare=False)
    """Whether it may keep state of its own, so that a seed doesn't fix its cards."""
    reads_calls: bool = field(default=True, compare=False)
    """Whether more of the auction than the settled bids may change its cards."""
    cost: int = field(default=50, compare=False)
    """Roughly how many of the cheapest player's deals take as long as one of its own."""

    @property
    def is_slow(self) -> bool:
        """Whether it runs in Python, so that even a few deals make a long batch."""
        return self.think is not None or isinstance(self.code, InPython) or self.discards_slowly

    @property
    def discards_slowly(self) -> bool:
        return isinstance(self.discard, InPython)


class Outcome(NamedTuple):
    """What a plain function did, in a form that a worker can send back."""

    answer: int | str | None
    """A whole number, or the text of anything else that it returned."""
    error: str
    frames: list[traceback.FrameSummary]
    """The calls that led to the error, from the function's own."""

    @classmethod
    def of_answer(cls, answer: object) -> "Outcome":
        if isinstance(answer, Integral) and not isinstance(answer, bool):
            return cls(int(answer), "", [])
        return cls(None if answer is None else " ".join(reprlib.repr(answer).split()), "", [])

    @classmethod
    def of_error(cls, error: BaseException) -> "Outcome":
        """The error must have been caught where the function was called."""
        return cls(None, summary_of(error), traceback.extract_tb(error.__traceback__)[1:])


class PlayerFault(Exception):
    """A player raised, or made a move that the rules forbid."""

    def __init__(self, player: Player, *position: Any) -> None:
        self.player, self._position = player, position

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle can't send a user's function back from a worker."""
        return _fault, (type(self), cloudpickle.dumps((self.player, *self._position)))


class IllegalCard(PlayerFault):
    """A player raised, or chose a card that it may not play, when it saw `view_of(deal, random)`.

    Only a player in Python has an `outcome`.
    """

    def __init__(
        self, player: Player, deal: Deal, random: int, outcome: Outcome | None = None
    ) -> None:
        super().__init__(player, deal, random, outcome)
        self.deal, self.random, self.outcome = deal, random, outcome


class IllegalDiscard(PlayerFault):
    """A player raised, or didn't throw as many of its cards as it drew."""

    def __init__(self, player: Player, draw: Draw, outcome: Outcome) -> None:
        super().__init__(player, draw, outcome)
        self.draw, self.outcome = draw, outcome


def _fault(kind: type[PlayerFault], parcel: bytes) -> PlayerFault:
    return kind(*cloudpickle.loads(parcel))
