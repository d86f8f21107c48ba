"""Whose run the model of an unshuffled table remembers, as the bids and tricks sort the pack.

The run has the table's pack, the standard ladder and no draw, and the table's commonest bidder and
player. `expert` stands in for `search` and for a user's player. For any bidder but `counter` and
the three books, the stand-in is `chances` with a third off its odds, which bids much as `solved`
does.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.run_model import RunModel
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.players import PLAYERS

Part = TypeVar("Part", bound=Hashable)

_SEED = 34_211
"""It is fixed, so that the model is the same whatever a command's seed."""
_BIDDERS = ("wary", "counter", "foster", "hoffmann", "baxter-wray")
"""The first stands in for any other, such as `solved`, whose own solve needs the model."""
_PLAYERS = [PLAYERS[name] for name in ("expert", "sense", "greedy", "random")]
"""The players that are quick enough. The first stands in for any other."""


def model_for(rules: Rules, players: int, entrants: Sequence[Entrant] = ()) -> RunModel | None:
    """Give the model with the entrants' commonest bidder and player, unless the table shuffles."""
    if rules.always_shuffles:
        return None
    bidder = _commonest((each.name.partition("+")[0] for each in entrants), _BIDDERS)
    player = _commonest((each.player for each in entrants), _PLAYERS)
    return _model(rules.pack, rules.dealt_in(players), bidder, player)


def _commonest(seated: Iterable[Part], known: Sequence[Part]) -> Part:
    seats = Counter(each if each in known else known[0] for each in seated)
    return max(known, key=seats.__getitem__)


@lru_cache(maxsize=8)
def _model(pack: Pack, hands: int, bidder: str, player: Player) -> RunModel:
    return RunModel(pack, hands, partial(_table, pack, hands, bidder, player))


def _table(pack: Pack, hands: int, bidder: str, player: Player) -> Table:
    """Its ladder is the standard one, so that a question about one bid meets the same packs."""
    # Some bidders are made by playing deals, which at such a table come from a model.
    from napoleon_sim.strategies.bidders import built_in_table, chances

    rules = replace(load_rules(), pack=pack)
    bids = chances.wary(rules, hands) if bidder == "wary" else built_in_table(bidder, rules, hands)
    return Table(replace(rules, shuffle="after-nap"), hands, _SEED, [Entrant("", bids, player)])
