"""The flags that commands share. Values stay text: the API checks them, for Python callers too."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import click

from napoleon_sim.io.rule_keys import FLAGS, Flag

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def flag(name: str, metavar: str, text: str, default: str | None = None, **how: Any) -> Decorator:
    """Make a flag that takes a value. Unless it is `multiple`, it may be given only once."""
    if how.get("multiple"):
        return click.option(name, metavar=metavar, help=text, **how)
    once = partial(_only_value, default)
    return click.option(name, metavar=metavar, help=text, multiple=True, callback=once, **how)


def list_flag(name: str, metavar: str, text: str) -> Decorator:
    """Make a flag whose value is a list with commas, which adds up if the flag is repeated."""
    return flag(name, metavar, text, multiple=True, callback=_joined)


def _only_value(default: Any, context: click.Context, option: click.Option, given: Any) -> Any:
    if len(given) > 1:
        name = "/".join([*option.opts, *option.secondary_opts])
        raise click.UsageError(f"{name} is given {len(given)} times: give it once.", context)
    return given[0] if given else default


def opponents_flag(text: str) -> Decorator:
    """Make the `--opponents` flag, which may be repeated, with this help."""
    return flag(
        "--opponents",
        "STRATEGY",
        text,
        multiple=True,
        callback=lambda context, option, given: list(given),
    )


def _joined(context: click.Context, option: click.Option, given: tuple[str, ...]) -> str | None:
    return ",".join(given) if given else None


def together(*flags: Decorator) -> Decorator:
    return lambda command: reduce(lambda so_far, add: add(so_far), reversed(flags), command)


def _rule_flag(key: str, about: Flag) -> Decorator:
    name = key.replace("_", "-")
    if about.metavar is None:
        once = partial(_only_value, None)
        return click.option(
            f"--{name}/--no-{name}", multiple=True, default=(), callback=once, help=about.help
        )
    return flag(f"--{name}", about.metavar, about.help)


DEALS = flag("--deals", "N", "How many deals: 50000, 1e6, 1,000,000 or 2M.")
PLAY = flag("--play", "PLAYER", "Who plays your cards: a built-in, or file.py:function.")
LEAD = flag("--lead", "CARD", "Your opening lead, which names the trumps.")
BIDS = list_flag("--bids", "CALLS", "The calls before yours, such as pass,2.")
WHERE = flag(
    "--where",
    "CONDITIONS",
    'Only hands such as "trumps>=4, side_aces=1". In a hand, ? is any card.',
    multiple=True,
)
OPPONENTS = opponents_flag("How the others bid and play: once for all, or once for each.")
EXACT = click.option("--exact", is_flag=True, help="Two players: try every opposing hand.")
DETAILS = click.option("--details", is_flag=True, help="Add the rest of the reasons.")
KNOWN_CARDS = together(
    list_flag("--drawn", "CARDS", "What you draw as the declarer, under rules with a draw."),
    list_flag("--dead", "CARDS", "Cards that you know to be out of play."),
    flag("--holds", "SEAT:CARDS", "Cards known to be in a hand. May be repeated.", multiple=True),
)
PLAYERS = flag("--players", "N", "2 to 7. The default is 4, or one for each strategy given.")
RULES = together(
    flag("--rules", "NAME_OR_FILE", "A rule set from `nap list`, or your own TOML file."),
    *(_rule_flag(key, about) for key, about in FLAGS.items()),
)
RUNNING = together(
    flag("--seed", "N", "The same seed gives the same figures. The default is 1.", default="1"),
    flag("--threads", "N", "The default is one for each core."),
    flag("--scheduler", "ADDRESS", "Run on the Dask cluster with this scheduler."),
)
PLOT = flag("--plot", "FILE", "Draw the result, as .png, .svg or .pdf.")
SAMPLED = together(PLAYERS, RULES, RUNNING, PLOT)
FORMAT = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    multiple=True,
    callback=partial(_only_value, "table"),
    help="How to print the result.",
)
