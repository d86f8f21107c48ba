"""The built-in strategies and rule sets."""

import pandas as pd

from napoleon_sim.analysis.figures import Result, figures
from napoleon_sim.io.rule_file import BUILT_IN, description_of, load_rules, to_document
from napoleon_sim.strategies.bidders import BIDDERS
from napoleon_sim.strategies.players import PLAYERS


@figures
class Catalogue(Result):
    built_in: pd.DataFrame


def built_ins() -> Catalogue:
    rows = [(name, "bidder", bidder.description) for name, bidder in BIDDERS.items()]
    rows += [(name, "player", player.description) for name, player in PLAYERS.items()]
    rows += [(name, "rules", description_of(name)) for name in BUILT_IN]
    built_in = pd.DataFrame(rows, columns=["name", "kind", "description"])
    return Catalogue(built_in=built_in, rule_file=to_document(load_rules()))
