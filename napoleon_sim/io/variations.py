"""What `--vary` asks for: keys of a rule file, each with the values to try."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from napoleon_sim.errors import NapError, option, quoted, unknown
from napoleon_sim.io.rule_checks import Settings
from napoleon_sim.io.rule_file import RulesLike, labels_of, load_rules
from napoleon_sim.io.rule_keys import KEYS, checked
from napoleon_sim.rules.contracts import Rules, titled

VaryLike = str | Iterable[str] | Mapping[str, Any]
"""Text such as `misere.win=1,2,3`, a list of such texts, or a dict from keys to their values."""

MAX_TABLES = 40
_TABLES = ("contracts", "pool")
_KEYS = [name for name, key in KEYS.items() if (key.value_in or key.flag) and name not in _TABLES]
_STAKES = ["nap.win", "nap.lose", "misere.win", "misere.lose", "pool.ante", "pool.failed_nap"]
"""Examples for a message: any terms of a bid or of the pool may be varied."""


def read_vary(vary: VaryLike | None) -> dict[str, list[Any]]:
    """Give the values to try for each key, which may be `players`. They are checked when used."""
    found = {}
    for written, values in vary.items() if isinstance(vary, Mapping) else _pairs(vary):
        key = str(written).strip().lower().replace("-", "_").removeprefix("contracts.")
        if "." not in key and key not in (*_KEYS, "players"):
            raise unknown("key to vary", written, [*_KEYS, "players", *_STAKES])
        if key in found:
            raise NapError(f"{quoted(key)} is varied twice: give all its values together.")
        found[key] = values_in(values)
        if not found[key]:
            raise NapError(f"{quoted(key)} has no values to try: write it like pack=28,52.")
    return found


def values_in(values: Any) -> list[Any]:
    """List the values of one key, from a list, from text with commas, or from one alone."""
    if isinstance(values, str):
        return split_values(values)
    if not isinstance(values, Iterable):
        return [values]
    return list(itertools.islice(values, MAX_TABLES + 1))


def split_values(given: str) -> list[str]:
    """Split text at its commas or semicolons, and refuse it if one may be inside a number."""
    text = unicodedata.normalize("NFKC", given)
    may_be_thousands = re.search(r"\d,0\d\d\b|(?<![\d.])[1-9],\d{3}\b", text)
    if may_be_thousands or (";" in text and re.search(r"\d,\d", text)):
        raise NapError(
            f"The values {quoted(given)} can be read in two ways: "
            'put no comma inside a number, and a space after each comma, as in "1, 500, 1500".'
        )
    return [part.strip() for part in re.split("[,;]", text) if part.strip()]


def _pairs(vary: str | Iterable[str] | None) -> Iterator[tuple[str, str]]:
    is_many = isinstance(vary, Iterable) and not isinstance(vary, str)
    for text in vary if is_many and vary else [vary] if vary else []:
        key, equals, values = str(text).partition("=")
        if not equals:
            raise NapError(f"Can't vary {quoted(text)}: write it like misere.win=1,2,3.")
        yield key, values


def check_size(*counts: int) -> None:
    if math.prod(counts) > MAX_TABLES:
        raise NapError(f"That makes more than {MAX_TABLES} tables to solve: give fewer values.")


def variations(source: RulesLike, flags: Settings, vary: Mapping[str, list[Any]]) -> list[Rules]:
    """Make one set of rules, with the flags on top, for every combination of the values."""
    for key in vary.keys() & {key for key, value in flags.items() if value is not None}:
        raise NapError(f"{key} is both set and varied: leave out {option(key)}.")
    name, found = load_rules(source, **flags).name, []
    for values in itertools.product(*vary.values()):
        changes = _document(dict(zip(vary, values, strict=True)))
        rules = load_rules(source, **flags | changes)
        for bid in changes.get("contracts", {}).keys() - set(rules.calls):
            raise NapError(
                f"{quoted(rules.name)} rules have no bid of {titled(bid)} to vary: name rules that "
                "do, such as foster."
            )
        found.append(replace(rules, name=", ".join([name, *labels_of(changes)])))
    return found


def _document(values: Mapping[str, Any]) -> Settings:
    """Write one value of each key as a rule file would hold them, and check them."""
    document: Settings = {}
    for key, value in values.items():
        if isinstance(value, str) and re.fullmatch("[0-9]{1,9}", value):
            value = int(value)
        bid, dot, term = key.partition(".")
        if dot and bid == "pool":
            document.setdefault("pool", {})[term] = value
        elif dot:
            document.setdefault("contracts", {}).setdefault(bid, {})[term] = value
        elif key == "ladder" and not isinstance(value, list):
            document[key] = str(value).split()
        else:
            document[key] = value
    return checked(document)
