"""The keys of a rule file: what each may hold, and the rules that they add up to.

`KEYS` is the one list of them. Files, logs, the command line's flags, the Python options and the
names of kept solves all follow from it.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError, listed, quoted, unknown
from napoleon_sim.rules.contracts import NUMBERS, ONLY_OVER, Contract, Rules, as_typed, call_name
from napoleon_sim.rules.pack import SIZES, Pack

Settings = dict[str, Any]
Check = Callable[[str, Any], Any]
"""Given a key's name and its value as written, it returns the value in its one form, or raises."""

VERSION = 1
MAX_STAKE = 1000


class Flag(NamedTuple):
    """How a key is given on the command line, on top of a rule set."""

    metavar: str | None
    """What stands for its value in the help. A key that is true or false has none."""
    help: str
    label: str = "{}"
    """How a value shows in the name of the rules."""


class Key(NamedTuple):
    check: Check
    value_in: Callable[[Rules], Any] | None = None
    """Reads the key back from finished rules. A key that leaves no trace of its own has none."""
    flag: Flag | None = None


def checked(document: Mapping[str, Any]) -> Settings:
    """Put each setting in its one form, or raise an error that names the key at fault."""
    _version("version", document.get("version", VERSION))  # first: it may explain unknown keys
    return _table(document, {name: key.check for name, key in KEYS.items()}, prefix="")


def to_rules(settings: Settings) -> Rules:
    """Make the rules that checked settings describe. Every key must be there."""
    ladder, min_bid = settings["ladder"], settings["min_bid"]
    too_low = [bid for bid in ladder if bid in NUMBERS and int(bid) < min_bid]
    if too_low:
        # The lowest bid cuts the ladder, and takes a Misère that ranks below it too.
        high_enough = [bid for bid in ladder if bid in NUMBERS and bid not in too_low]
        if not high_enough:
            raise NapError(f"min_bid is {min_bid}, above every bid on the ladder: lower it.")
        ladder = ladder[ladder.index(high_enough[0]) :]
    contracts = tuple(Contract(bid, **settings["contracts"][bid]) for bid in ladder)
    return Rules(
        settings["name"],
        contracts,
        Pack(settings["pack"], settings["joker"]),
        settings["all_pass"],
        settings["settle"],
    )


def settings_of(rules: Rules) -> Settings:
    """Give all that bears on the game under these rules, and so not their name."""
    return {name: key.value_in(rules) for name, key in KEYS.items() if key.value_in}


def _table(document: Mapping[str, Any], checks: dict[str, Check], prefix: str) -> Settings:
    result = {}
    for written, value in document.items():
        key = str(written).lower().replace("-", "_")
        if key not in checks:
            if prefix and key in KEYS:
                raise NapError(f"{key} is under [{prefix[:-1]}]: move it to the top of the file.")
            raise unknown("key", f"{prefix}{written}", (prefix + known for known in checks))
        if key in result:
            raise NapError(f"{prefix}{key} is given twice: keep one.")
        result[key] = checks[key](prefix + key, value)
    return result


def _one_of(*choices: object) -> Check:
    def check(key: str, value: Any) -> Any:
        for choice in choices:
            if str(value).lower().replace("_", "-") == str(choice).lower():
                return choice
        allowed = listed(str(choice).lower() for choice in choices)
        raise NapError(f"{key} can't be {quoted(value)}: use {allowed}.")

    return check


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise NapError(f"{key} must be text: put it in quotes.")
    return value


def _version(key: str, value: Any) -> Any:
    if isinstance(value, int) and value > VERSION:
        raise NapError(f"{key} {value} is from a newer napoleon-sim: upgrade to read it.")
    return _one_of(VERSION)(key, value)


def _stake(key: str, value: Any) -> int:
    if isinstance(value, bool) or value not in range(MAX_STAKE + 1):
        raise NapError(
            f"{key} can't be {quoted(value)}: a stake is a whole number from 0 to {MAX_STAKE}."
        )
    return int(value)


def _bid(key: str, value: Any) -> str:
    try:
        bid = call_name(value)
    except NapError as error:
        raise NapError(f"{key}: {error.marked}") from None
    if bid == "pass":
        raise NapError(f"{key} lists bids, and a pass isn't one: take it out.")
    return bid


def _ladder(key: str, value: Any) -> list[str]:
    if not isinstance(value, list) or not value:
        raise NapError(f'{key} needs at least one bid: write it like [2, 3, "misere", 4, "nap"].')
    ladder = [_bid(key, bid) for bid in value]
    for rung, bid in enumerate(ladder):
        if bid in ladder[:rung]:
            raise NapError(f"{key} has {as_typed(bid)} twice: keep one.")
        if bid in ONLY_OVER and ONLY_OVER[bid] not in ladder[:rung]:
            raise NapError(
                f"{key} has {bid} with no {as_typed(ONLY_OVER[bid])} before it: add one."
            )
    numbers = [bid for bid in ladder if bid in NUMBERS]
    if numbers != sorted(numbers):
        raise NapError(f"{key} has its numbers out of order: list them from the lowest up.")
    return ladder


def _contracts(key: str, value: Any) -> Settings:
    if not isinstance(value, dict):
        raise NapError(f"{key} must be a table: write [contracts], then nap = {{ win = 5 }}.")
    contracts = {}
    for written, terms in value.items():
        if str(written).lower().replace("-", "_") in KEYS:
            raise NapError(f"{written} is under [{key}]: move it to the top of the file.")
        bid = _bid(key, written)
        if bid in contracts:
            raise NapError(f"{key} has {as_typed(bid)} twice: keep one.")
        if not isinstance(terms, dict):
            raise NapError(
                f"{key}.{as_typed(bid)} must be a table, such as {{ win = 5, lose = 5 }}."
            )
        contracts[bid] = _table(terms, _TERMS, prefix=f"{key}.{as_typed(bid)}.")
    return contracts


def _terms_by_bid(rules: Rules) -> Settings:
    return {bid.name: {term: getattr(bid, term) for term in _TERMS} for bid in rules.ladder}


_TERMS: dict[str, Check] = {"win": _stake, "lose": _stake, "trumps": _one_of(True, False)}
KEYS = {
    "version": Key(_version),
    "name": Key(_text),
    "description": Key(_text),
    "base": Key(_text),
    "pack": Key(
        _one_of(*SIZES),
        lambda rules: rules.pack.size,
        Flag("N", f"{SIZES[0]} to {SIZES[-1]} cards, in steps of four.", "{} cards"),
    ),
    "joker": Key(
        _one_of(True, False),
        lambda rules: rules.pack.joker,
        Flag(None, "Add a joker, the highest trump."),
    ),
    "min_bid": Key(  # it only cuts the ladder
        _one_of(1, 2, 3, 4, 5), flag=Flag("N", "The lowest bid allowed.", "lowest bid {}")
    ),
    "all_pass": Key(
        _one_of("void", "dealer", "eldest"),
        lambda rules: rules.all_pass,
        Flag("WHO", "If all pass: void, or dealer or eldest must play.", "all-pass {}"),
    ),
    "settle": Key(
        _one_of("declarer", "every-bidder"),
        lambda rules: rules.settle,
        Flag("WAY", "declarer (the default) or every-bidder."),
    ),
    "ladder": Key(_ladder, lambda rules: [bid.name for bid in rules.ladder]),
    "contracts": Key(_contracts, _terms_by_bid),
}
FLAGS = {name: key.flag for name, key in KEYS.items() if key.flag}
