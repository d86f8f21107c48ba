"""Checking one value of a rule file, or one table of them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from napoleon_sim.errors import NapError, listed, quoted, unknown

Settings = dict[str, Any]
Check = Callable[[str, Any], Any]
"""Given a key's name and its value as written, it returns the value in its one form, or raises."""

MAX_STAKE = 1000


def key_name(written: object) -> str:
    return str(written).lower().replace("-", "_")


def checked_table(
    table: Mapping[str, Any], checks: Mapping[str, Check], prefix: str, outer: Collection[str] = ()
) -> Settings:
    """Check each key of a table. The keys in `outer` belong at the top of the file."""
    result = {}
    for written, value in table.items():
        key = key_name(written)
        if key not in checks:
            if key in outer:
                raise NapError(f"{key} is under [{prefix[:-1]}]: move it to the top of the file.")
            raise unknown("key", written, checks, prefix)
        if key in result:
            raise NapError(f"{prefix}{key} is given twice: keep one.")
        result[key] = checks[key](prefix + key, value)
    return result


def one_of(*choices: object) -> Check:
    def check(key: str, value: Any) -> Any:
        for choice in choices:
            if str(value).lower().replace("_", "-") == str(choice).lower():
                return choice
        allowed = listed(str(choice).lower() for choice in choices)
        raise NapError(f"{key} can't be {quoted(value)}: use {allowed}.")

    return check


def explained(check: Check, meaning: str) -> Check:
    """Add to a check's refusal what its number means, for a key that looks like a yes or no."""

    def explaining(key: str, value: Any) -> Any:
        try:
            return check(key, value)
        except NapError as error:
            raise NapError(f"{error} It is {meaning}.") from None

    return explaining


def text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise NapError(f"{key} must be text: put it in quotes.")
    return value


def stake(key: str, value: Any) -> int:
    if isinstance(value, str) and value.isdigit():
        raise NapError(f"{key} can't be the text {quoted(value)}: take off its quotes.")
    if isinstance(value, bool) or value not in range(MAX_STAKE + 1):
        raise NapError(
            f"{key} can't be {quoted(value)}: a stake is a whole number from 0 to {MAX_STAKE}."
        )
    return int(value)
