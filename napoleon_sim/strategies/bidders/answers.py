"""Reading what a bidder returns: a call for each hand, or each call's chance."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Rules, as_typed, call_name, spelling

_MOVES = PEEP + 1
_ROUNDING = 1e-4
"""How far from 1 a hand's chances may add up to."""


class Answer(NamedTuple):
    """What a bidder does at one point of the auction. A call is a mix with one certain move."""

    mixes: Array
    """Each move's chance out of `CERTAIN`, with shape (mixes, moves). The last move is `PEEP`."""
    picks: Array
    """The mix of each kind of hand, with shape (kinds,)."""

    @classmethod
    def of(cls, chosen: Array) -> "Answer":
        """Take calls with shape (kinds,), or chances with shape (kinds, moves)."""
        if chosen.ndim == 1:
            return cls(CERTAIN * np.eye(_MOVES, dtype=np.uint16), chosen.astype(np.uint8))
        picks = np.zeros(len(chosen), np.int64)
        for chances in chosen.T[chosen.any(axis=0)]:
            picks = renumbered(picks * (CERTAIN + 1) + chances)
        mixes = np.zeros((picks.max() + 1, _MOVES), np.uint16)
        mixes[picks] = chosen
        return cls(mixes, picks.astype(np.uint32))


def renumbered(codes: Array) -> Array:
    """Replace each code by its rank among the distinct codes, so that they count from 0."""
    return np.asarray(pd.factorize(codes, sort=True)[0])


def out_of_certain(weights: Array) -> Array:
    """Scale each row to whole numbers that add up to `CERTAIN`. A row of zeros stays so."""
    running = weights.cumsum(axis=1)
    totals = np.where(running[:, -1:] > 0, running[:, -1:], 1)
    return np.asarray(np.diff(np.rint(running / totals * CERTAIN).astype(np.int64), prepend=0))


def read_answer(chosen: Any, index: pd.Index, rules: Rules) -> Array:
    """Give calls, shape (classes,), or from a DataFrame chances, shape (classes, moves)."""
    if isinstance(chosen, pd.Series | pd.DataFrame) and chosen.index.sort_values().equals(index):
        chosen = chosen.sort_index()
    if isinstance(chosen, pd.DataFrame):
        return np.broadcast_to(_as_chances(chosen, len(index), rules), (len(index), _MOVES))
    if isinstance(chosen, dict):
        raise NapError("returned a dict: for chances, return a DataFrame of them.")
    return _as_calls(chosen, len(index), rules)


def _as_calls(chosen: Any, hands: int, rules: Rules) -> Array:
    if isinstance(chosen, pd.Categorical) and len(chosen) == hands and chosen.notna().all():
        distinct_calls = _as_calls(chosen.categories, len(chosen.categories), rules)
        return np.asarray(distinct_calls.take(chosen.codes))
    cure = "return 0 to 5, or a call's name, for each hand."
    try:
        values = np.asarray(chosen)
    except ValueError:
        raise NapError(f"returned a ragged list: {cure}") from None
    if values.shape not in ((), (hands,)):
        size = " by ".join(f"{side:,}" for side in values.shape)
        raise NapError(f"returned {size} values for {hands:,} hands: {cure}")
    try:
        codes, distinct = pd.factorize(values.reshape(-1), use_na_sentinel=False)
    except TypeError:
        raise NapError(f"returned {quoted(values.flat[0])}: {cure}") from None
    calls = []
    for value in distinct:
        try:
            calls.append(_move_called(_word_for(value, rules), rules))
        except NapError:
            raise NapError(f"returned {'None' if chosen is None else value}: {cure}") from None
    return np.broadcast_to(np.array(calls)[codes], (hands,))


def _as_chances(frame: pd.DataFrame, hands: int, rules: Rules) -> Array:
    """Give each move's chance out of `CERTAIN`, with shape (rows, moves)."""
    if len(frame) not in (1, hands):
        raise NapError(
            f"returned {len(frame):,} rows of chances for {hands:,} hands: "
            "return a row for each, or one for them all."
        )
    chances, seen = np.zeros((len(frame), _MOVES)), set()
    for heading, column in frame.items():
        try:
            word = _word_for(heading, rules)
        except NapError as error:
            raise NapError(f"returned chances for what isn't a call. {error}") from None
        if word in seen:
            raise NapError(f"returned two columns of chances for {as_typed(word)}: keep one.")
        seen.add(word)
        chances[:, _move_called(word, rules)] += _numbers_in(column, word)
    totals = chances.sum(axis=1)
    if len(wrong := np.flatnonzero(abs(totals - 1) > _ROUNDING)):
        raise NapError(
            f"returned chances that add up to {totals[wrong[0]]:.6g} in row {wrong[0]:,}: "
            'make each row add up to 1, counting a column for "pass".'
        )
    return out_of_certain(chances).astype(np.uint16)


def _numbers_in(column: pd.Series, word: str) -> Array:
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    if len(wrong := np.flatnonzero(~(abs(numbers - 0.5) <= 0.5 + _ROUNDING))):
        raise NapError(
            f"returned {quoted(column.iloc[wrong[0]])} as the chance of {as_typed(word)} in row "
            f"{wrong[0]:,}: return a number from 0 to 1."
        )
    return np.asarray(numbers.clip(min=0))


def _word_for(value: Any, rules: Rules) -> str:
    if spelling(value) == "peep":
        return "peep"
    return call_name(abs(value) if value == 0 else value, rules.calls)


def _move_called(word: str, rules: Rules) -> Call:
    """A move that the rules lack is a pass."""
    if word == "peep" and rules.peep:
        return PEEP
    return rules.calls.index(word) if word in rules.calls else PASS
