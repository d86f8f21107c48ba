"""The keys of a rule file: what each may hold, and the rules that they add up to.

`KEYS` is the one list of them. Files, logs, the command line's flags, the Python options and the
names of kept solves all follow from it.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.ladder_keys import (
    GARNET,
    checked_contracts,
    checked_draw,
    checked_ladder,
    ladder_of,
    terms_of,
)
from napoleon_sim.io.rule_checks import (
    Check,
    Settings,
    checked_table,
    explained,
    key_name,
    one_of,
    stake,
    text,
)
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, Rules
from napoleon_sim.rules.pack import SIZES, Pack
from napoleon_sim.rules.pool import Pool

VERSION = 2
_SAID_OTHERWISE = {
    **dict.fromkeys(("widow", "floater"), "for a widow of one card, write draw = 1"),
    **dict.fromkeys(("kitty", "ante"), "for a pool, write [pool], and then ante = 1"),
    **dict.fromkeys(
        ("garnet", "sir_garnet"), f'add "garnet" to the ladder, and under [contracts] {GARNET}'
    ),
    **dict.fromkeys(
        ("bids", "nap", "misere", "wellington", "blucher"),
        'list the bids as in ladder = [3, 4, "nap"], and give their terms under [contracts]',
    ),
    "players": "the rules serve any size of table, so give the players with each question",
}
"""What players write for a rule that has another key, or none, and the cure."""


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
    for written in document:
        if cure := _SAID_OTHERWISE.get(key_name(written)):
            raise NapError(f"Unknown key {quoted(written)}: {cure}.")
    return checked_table(document, {name: key.check for name, key in KEYS.items()}, prefix="")


def to_rules(settings: Settings) -> Rules:
    """Make the rules that checked settings describe. Every key must be there."""
    rules = Rules(
        settings["name"],
        ladder_of(settings),
        Pack(settings["pack"], settings["joker"]),
        settings["all_pass"],
        settings["settle"],
        peep=settings["peep"],
        dealer_sits_out=settings["dealer_sits_out"] or None,
        shuffle=settings["shuffle"],
        pool=Pool(**settings["pool"]),
    )
    if any(rules.pool) and not rules.takes_pool(len(rules.ladder)):
        raise NapError("Only Nap takes the pool, and the ladder has none: add it, or drop [pool].")
    if rules.peep and not any(bid.draw == 1 for bid in rules.ladder):
        raise NapError("peep is a look at a one-card widow, and no bid draws one: add draw = 1.")
    if rules.dealer_sits_out and rules.all_pass == "dealer":
        raise NapError(
            "A dealer who sits out has no cards to play when all pass: "
            'set all_pass to "eldest" or "void".'
        )
    return rules


def settings_of(rules: Rules) -> Settings:
    """Give all that bears on the game under these rules, and so not their name."""
    return {name: key.value_in(rules) for name, key in KEYS.items() if key.value_in}


def _version(key: str, value: Any) -> Any:
    if isinstance(value, int) and value > VERSION:
        raise NapError(f"{key} {value} is from a newer napoleon-sim: upgrade to read it.")
    return one_of(*range(1, VERSION + 1))(key, value)


def _failed_nap(key: str, value: Any) -> int | str:
    if not isinstance(value, str) or value.isdigit():
        return stake(key, value)
    if value.lower() != "doubles":
        raise NapError(f'{key} can\'t be {quoted(value)}: use "doubles", or a number of chips.')
    return "doubles"


def _pool(key: str, value: Any) -> Settings:
    if not isinstance(value, dict):
        raise NapError(f"{key} must be a table: write [pool], and then a line such as ante = 1.")
    if not value:
        raise NapError(f"{key} has nothing to fill it: add a line such as ante = 1.")
    checks = {"ante": stake, "dealer": stake, "failed_nap": _failed_nap}
    return checked_table(value, checks, f"{key}.", KEYS)


KEYS: dict[str, Key] = {
    "version": Key(_version),
    "name": Key(text),
    "description": Key(text),
    "base": Key(text),
    "pack": Key(
        one_of(*SIZES),
        lambda rules: rules.pack.size,
        Flag("N", f"{SIZES[0]} to {SIZES[-1]} cards, in steps of four.", "{} cards"),
    ),
    "joker": Key(
        one_of(True, False),
        lambda rules: rules.pack.joker,
        Flag(None, "Add a joker, the highest trump."),
    ),
    "min_bid": Key(  # it only cuts the ladder
        one_of(1, 2, 3, 4, 5), flag=Flag("N", "The lowest bid allowed.", "lowest bid {}")
    ),
    "all_pass": Key(
        one_of("void", "double", "dealer", "eldest"),
        lambda rules: rules.all_pass,
        Flag("WHO", "If all pass: void, double, or dealer or eldest must play.", "all-pass {}"),
    ),
    "settle": Key(
        one_of("declarer", "every-bidder"),
        lambda rules: rules.settle,
        Flag("WAY", "declarer (the default) or every-bidder."),
    ),
    "draw": Key(checked_draw, lambda rules: rules.ladder[0].draw),
    "peep": Key(explained(stake, "the price of a look, in chips"), lambda rules: rules.peep),
    "dealer_sits_out": Key(
        explained(
            one_of(*range(MIN_PLAYERS + 1, MAX_PLAYERS + 1), False),
            "the fewest players with whom the dealer sits out",
        ),
        lambda rules: rules.dealer_sits_out or False,
    ),
    "shuffle": Key(one_of("always", "after-nap"), lambda rules: rules.shuffle),
    "pool": Key(_pool, lambda rules: rules.pool._asdict()),
    "ladder": Key(checked_ladder, lambda rules: [bid.name for bid in rules.ladder]),
    "contracts": Key(
        lambda key, value: checked_contracts(key, value, KEYS),
        lambda rules: {bid.name: terms_of(bid, rules.ladder[0].draw) for bid in rules.ladder},
    ),
}
FLAGS = {name: key.flag for name, key in KEYS.items() if key.flag}
