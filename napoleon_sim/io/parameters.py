"""What `--param` asks for: keyword parameters of a user's function, and the values to try.

A value is a number, `true`, `false`, `none`, or else text. Where the parameter's default is text,
so is every word. Where it is a truth, `yes`, `no`, `on` and `off` are truths too, and any other
word is refused.
"""

import ast
import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from napoleon_sim.errors import NapError, listed, option, printable, quoted
from napoleon_sim.io.variations import split_values

MAX_POINTS = 1000
Grid = Mapping[str, Any] | str | Sequence[str]
"""Each parameter's values, or as on the command line, `NAME=V1,V2`."""

_TAKEN = ("chips_per_deal", "low", "high")
_CONSTANTS = {"true": True, "false": False, "none": None}
_SWITCHES = {"yes": True, "no": False, "on": True, "off": False}
"""These words may as well be names of modes, so they are truths only where the default is one."""


class _Word(str):
    """A value that was typed without quotes and isn't a number, and so may not be meant as text."""


def read_grid(param: Grid) -> dict[str, list[Any]]:
    """Give the values to try for each parameter, which `fitted_to` then finishes reading."""
    if isinstance(param, Mapping):
        pairs = [(str(name), _values_of(values)) for name, values in param.items()]
    else:
        parts = (
            str(text).partition("=") for text in ([param] if isinstance(param, str) else param)
        )
        pairs = [(name.strip(), _values_of(values)) for name, _, values in parts]
    grid = dict(pairs)
    if not grid or not all(name and values for name, values in pairs):
        raise NapError(f"A sweep needs values for a parameter: write {option('param')} NAME=1,2,3.")
    if len(grid) < len(pairs) or grid.keys() & _TAKEN:
        raise NapError(f"Each parameter needs a name of its own, other than {listed(_TAKEN)}.")
    if (points := math.prod(map(len, grid.values()))) > MAX_POINTS:
        raise NapError(
            f"The grid has {points:,} points, over the limit of {MAX_POINTS:,}: try fewer."
        )
    return grid


def fitted_to(
    function: Callable[..., Any], name: str, grid: Mapping[str, list[Any]], arguments: int = 2
) -> dict[str, list[Any]]:
    """Check that a function takes these parameters, and read each word by its parameter's default.

    They follow so many `arguments`: a bidder's two, or a card player's one.
    """
    signature = inspect.signature(function)
    try:
        signature.bind(*range(arguments), **grid)
    except TypeError as error:
        raise NapError(
            f"{printable(f'{name}{signature}')} doesn't fit those parameters ({error}): "
            f"check {option('param')}."
        ) from None
    defaults = {key: parameter.default for key, parameter in signature.parameters.items()}
    return {
        key: [_meaning(each, key, defaults.get(key)) for each in values]
        for key, values in grid.items()
    }


def _values_of(given: Any) -> list[Any]:
    if isinstance(given, str):
        return [_value_of(text) for text in split_values(given)]
    values = itertools.islice(given, MAX_POINTS + 1) if isinstance(given, Iterable) else [given]
    return [each.item() if isinstance(each, np.generic) else each for each in values]


def _value_of(text: str) -> Any:
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        literal = ast.literal_eval(text)
        if isinstance(literal, int | float | str) and literal not in (math.inf, -math.inf):
            return literal
    if not set(text).isdisjoint("()[]{}"):
        raise NapError(
            f"Can't read {quoted(text)} as a value: give numbers or words, or sweep from Python."
        )
    return _Word(text)


def _meaning(value: Any, key: str, default: Any) -> Any:
    if not isinstance(value, _Word):
        return value
    word = value.lower()
    if isinstance(default, str):
        return str(value)
    if word in _CONSTANTS:
        return _CONSTANTS[word]
    if isinstance(default, bool) and word in _SWITCHES:
        return _SWITCHES[word]
    if isinstance(default, bool) or word in _SWITCHES:
        raise NapError(
            f"{printable(key)} can't be {quoted(value)}, which as text is always true: "
            "write true or false, or give the parameter a default that is text."
        )
    return str(value)
