"""The flags that commands share. Values stay text: the API checks them, for Python callers too."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from napoleon_sim.io.rule_keys import FLAGS, Flag

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def flag(name: str, metavar: str, text: str, **how: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=text, **how)


def together(*flags: Decorator) -> Decorator:
    return lambda command: reduce(lambda so_far, add: add(so_far), reversed(flags), command)


def _rule_flag(key: str, about: Flag) -> Decorator:
    name = key.replace("_", "-")
    if about.metavar is None:
        return click.option(f"--{name}/--no-{name}", default=None, help=about.help)
    return flag(f"--{name}", about.metavar, about.help)


DEALS = flag("--deals", "N", "How many deals: 50000, 1e6, 1,000,000 or 2M.")
PLAY = flag("--play", "PLAYER", "Who plays your cards: a built-in, or file.py:function.")
LEAD = flag("--lead", "CARD", "Your opening lead, which names the trumps.")
BIDS = flag("--bids", "CALLS", "The calls before yours, such as pass,2.")
WHERE = flag(
    "--where",
    "CONDITIONS",
    'Only hands such as "trumps>=4, side_aces=1". In a hand, ? is any card.',
    multiple=True,
)
OPPONENTS = flag(
    "--opponents",
    "STRATEGY",
    "How the others bid and play: once for all, or once for each.",
    multiple=True,
    callback=lambda context, option, given: list(given),
)
EXACT = click.option("--exact", is_flag=True, help="Two players: try every opposing hand.")
PLAYERS = flag("--players", "N", "2 to 6. The default is 4, or one for each strategy given.")
RULES = together(
    flag("--rules", "NAME_OR_FILE", "A rule set from `nap list`, or your own TOML file."),
    *(_rule_flag(key, about) for key, about in FLAGS.items()),
)
RUNNING = together(
    flag("--seed", "N", "The same seed gives the same figures. The default is 1."),
    flag("--threads", "N", "The default is one for each core."),
    flag("--scheduler", "ADDRESS", "Run on the Dask cluster with this scheduler."),
)
PLOT = flag("--plot", "FILE", "Draw the result, as .png, .svg or .pdf.")
SAMPLED = together(PLAYERS, RULES, RUNNING, PLOT)
FORMAT = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    help="How to print the result.",
)
