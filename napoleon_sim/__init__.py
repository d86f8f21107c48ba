"""An analyser for the card game Napoleon: what to bid, which strategy is better, and the odds.

The names here, and `napoleon_sim.cards`, are the public API. Each loads when first used, so that
`nap --help` imports neither numba nor pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from napoleon_sim.api.advice import advise, odds
    from napoleon_sim.api.agents import choose, env
    from napoleon_sim.api.bidders import chart, exploit, solve
    from napoleon_sim.api.contests import compare, match, simulate
    from napoleon_sim.api.deals import double_dummy, review
    from napoleon_sim.api.lab import deals, fit
    from napoleon_sim.api.pocket import pocket
    from napoleon_sim.api.position import view
    from napoleon_sim.api.report import report
    from napoleon_sim.api.rule_sets import compare_rules
    from napoleon_sim.api.sweep import sweep
    from napoleon_sim.errors import Interrupted, NapError
    from napoleon_sim.rules.view import View
    from napoleon_sim.strategies import Strategy

# `list` is public too, but a star import mustn't hide the built-in of that name.
__all__ = [
    "Interrupted",
    "NapError",
    "Strategy",
    "View",
    "advise",
    "chart",
    "choose",
    "compare",
    "compare_rules",
    "deals",
    "double_dummy",
    "env",
    "exploit",
    "fit",
    "match",
    "odds",
    "pocket",
    "report",
    "review",
    "simulate",
    "solve",
    "sweep",
    "view",
]

_HOMES = {
    "errors": ("Interrupted", "NapError"),
    "rules.view": ("View",),
    "strategies": ("Strategy",),
    "api.advice": ("advise", "odds"),
    "api.agents": ("choose", "env"),
    "api.bidders": ("chart", "exploit", "list", "solve"),
    "api.contests": ("compare", "match", "simulate"),
    "api.deals": ("double_dummy", "review"),
    "api.rule_sets": ("compare_rules",),
    "api.lab": ("deals", "fit"),
    "api.sweep": ("sweep",),
    "api.pocket": ("pocket",),
    "api.position": ("view",),
    "api.report": ("report",),
}


def __getattr__(name: str) -> Any:
    if name == "cards":
        return import_module(f"{__name__}.cards")
    for module, names in _HOMES.items():
        if name in names:
            home = import_module(f"{__name__}.{module}")
            return getattr(home, "catalogue" if name == "list" else name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, "cards", "list"])
