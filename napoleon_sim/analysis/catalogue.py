"""The built-in strategies and rule sets."""

import pandas as pd

from napoleon_sim.io.rule_file import BUILT_IN, description_of
from napoleon_sim.present import display
from napoleon_sim.present.result import Result, result
from napoleon_sim.strategies import as_strategy
from napoleon_sim.strategies.bidders import BIDDERS
from napoleon_sim.strategies.players import PLAYERS


@result
class Catalogue(Result):
    built_in: pd.DataFrame

    _main_table = "built_in"

    def _headline(self) -> str:
        return "A strategy is BIDDER+PLAYER, or BIDDER alone for the default player."

    def _body(self) -> list[display.Block]:
        return [display.table({head.title(): cells for head, cells in self.built_in.items()})]

    def _footer(self) -> str:
        return f"The defaults are {as_strategy(None)} and the standard rules."


def catalogue() -> Catalogue:
    """The built-in bidders, players and rule sets, a row for each."""
    rows = [(name, "bidder", bidder.description) for name, bidder in BIDDERS.items()]
    rows += [(name, "player", player.description) for name, player in PLAYERS.items()]
    rows += [(name, "rules", description_of(name)) for name in BUILT_IN]
    return Catalogue(built_in=pd.DataFrame(rows, columns=["name", "kind", "description"]))
