"""Figures as people read them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from napoleon_sim.errors import printable
from napoleon_sim.rules.contracts import titled

Block = list[str] | pd.DataFrame
"""Lines that belong together, or a table of text."""


def percent(chance: float, digits: int = 0) -> str:
    """Write a chance as a percentage, never rounded to a certainty that it isn't."""
    if math.isnan(chance):
        return ""
    step = 0.01 / 10**digits
    if 0 < chance < step:
        return f"<{step:.{digits}%}"
    if 1 - step < chance < 1:
        return f">{1 - step:.{digits}%}"
    return f"{chance:.{digits}%}"


def hedged(chance: float, low: float, high: float) -> float:
    """What never or always happened in a sample isn't thereby impossible or certain."""
    return chance if low == high else min(max(chance, 1e-9), 1 - 1e-9)


def percents(frame: pd.DataFrame, column: str, prefix: str = "") -> list[str]:
    return [percent(hedged(*row)) for row in _with_interval(frame, column, prefix)]


def _supported(digits: int, margin: float) -> int:
    """Limit the decimals to those that reach the margin's first digit."""
    return min(digits, max(0, math.ceil(-math.log10(margin / 0.95)))) if margin > 0 else digits


def plus_minus(value: float, low: float, high: float, digits: int = 2, sign: str = "+") -> str:
    """Write a value with its margin, as in `+6.10 ±0.02` or `+6.1 ±0.3`."""
    if math.isnan(value):
        return ""
    margin = max(value - low, high - value)
    digits = _supported(digits, margin)
    return f"{value:{sign}z.{digits}f}" + _margin(margin, digits)


def figures(frame: pd.DataFrame, column: str, digits: int = 2, prefix: str = "") -> list[str]:
    rows = _with_interval(frame, column, prefix)
    return [plus_minus(value, low, high, digits) for value, low, high in rows]


def chances(frame: pd.DataFrame, column: str, prefix: str = "") -> list[str]:
    return [_chance(*row) for row in _with_interval(frame, column, prefix)]


def _chance(value: float, low: float, high: float) -> str:
    """Write `85.3% ±0.1`, or `100% (72 to 100)` where few trials make the interval lopsided."""
    if abs(high + low - 2 * value) > 0.01:
        return f"{percent(hedged(value, low, high))} ({100 * low:.0f} to {100 * high:.0f})"
    margin = 100 * max(value - low, high - value)
    digits = _supported(1, margin)
    text = percent(hedged(value, low, high), digits)
    return text if text[:1] in "<>" else text + _margin(margin, digits)


def _margin(margin: float, digits: int) -> str:
    """Write a margin. An exact value has none, and a sampled one never shows zero."""
    return f" ±{max(margin, 10**-digits):.{digits}f}" if margin > 0 else ""


def _with_interval(frame: pd.DataFrame, column: str, prefix: str) -> list[list[float]]:
    rows: list[list[float]] = frame[[column, f"{prefix}low", f"{prefix}high"]].values.tolist()
    return rows


def table(columns: Mapping[str, Iterable[Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {printable(head): [printable(cell) for cell in cells] for head, cells in columns.items()}
    )


def initials(calls: Iterable[str]) -> dict[str, str]:
    """Give each of a table's calls the first letters of its words, unless two would share them."""
    short = {call: "".join(word[0] for word in titled(call).split()).capitalize() for call in calls}
    short["pass"] = "-"
    taken = list(short.values())
    return {call: own if taken.count(own) == 1 else titled(call) for call, own in short.items()}


def key_to(short: dict[str, str]) -> str:
    """Say what each short form of a call stands for."""
    meanings = (f"{own} is {titled(call)}" for call, own in short.items() if own != titled(call))
    return f"{', '.join(meanings)}."


def abbreviated(call: str) -> str:
    """Shorten a call's name for a narrow column."""
    return {"misere": "Mis.", "wellington": "Well.", "blucher": "Blü."}.get(call, titled(call))


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def csv_text(frame: pd.DataFrame) -> str:
    """Write cSV in which a spreadsheet can't take anyone's text for a formula."""

    def as_text(cell: Any) -> Any:
        if isinstance(cell, list):
            cell = " ".join(map(str, cell))
        if not isinstance(cell, str):
            return cell
        text = printable(cell)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    return str(
        frame.astype(object)
        .map(as_text)
        .rename(columns=as_text)
        .to_csv(index=False, lineterminator="\n")
    )
