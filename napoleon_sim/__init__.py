"""An analyser for the card game Napoleon: what to bid, which strategy is better, and the odds.

The names here, and `napoleon_sim.cards`, are the public API. Each loads when first used, so that
`nap --help` imports neither numba nor pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from napoleon_sim.analysis.advice import advise
    from napoleon_sim.analysis.chart import chart
    from napoleon_sim.analysis.compare import compare
    from napoleon_sim.analysis.double_dummy import double_dummy
    from napoleon_sim.analysis.match import match
    from napoleon_sim.analysis.odds import odds
    from napoleon_sim.analysis.review import review
    from napoleon_sim.analysis.simulate import simulate
    from napoleon_sim.analysis.solver.exploit import exploit
    from napoleon_sim.analysis.solver.solve import solve
    from napoleon_sim.errors import Interrupted, NapError
    from napoleon_sim.present.report.page import report
    from napoleon_sim.rules.game import View
    from napoleon_sim.strategies import Strategy

# `list` is public too, but a star import mustn't hide the built-in of that name.
__all__ = [
    "Interrupted",
    "NapError",
    "Strategy",
    "View",
    "advise",
    "chart",
    "compare",
    "double_dummy",
    "exploit",
    "match",
    "odds",
    "report",
    "review",
    "simulate",
    "solve",
]

_HOMES = {
    "Interrupted": "errors.Interrupted",
    "NapError": "errors.NapError",
    "Strategy": "strategies.Strategy",
    "View": "rules.game.View",
    "advise": "analysis.advice.advise",
    "chart": "analysis.chart.chart",
    "compare": "analysis.compare.compare",
    "list": "analysis.catalogue.catalogue",
    "match": "analysis.match.match",
    "odds": "analysis.odds.odds",
    "double_dummy": "analysis.double_dummy.double_dummy",
    "review": "analysis.review.review",
    "exploit": "analysis.solver.exploit.exploit",
    "solve": "analysis.solver.solve.solve",
    "report": "present.report.page.report",
    "simulate": "analysis.simulate.simulate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, attribute = _HOMES[name].rpartition(".")
    return getattr(import_module(f"{__name__}.{module}"), attribute)


def __dir__() -> list[str]:
    return sorted(_HOMES)
