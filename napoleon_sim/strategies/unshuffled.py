"""Whose play the model of an unshuffled table remembers, as the tricks are what sort the pack."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.run_model import RunModel
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import NUMBERS, Contract, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.baselines import counter
from napoleon_sim.strategies.bidders.tabulate import table_of
from napoleon_sim.strategies.players import EXPERT, GREEDY, RANDOM, SENSE

_SEED = 34_211
"""It is fixed, so that the model is the same whatever a command's seed."""
_QUICK = (EXPERT, SENSE, GREEDY, RANDOM)
"""The players that are quick enough to play for a model. The first stands in for any other."""


def model_for(rules: Rules, players: int, seated: Iterable[Player] = ()) -> RunModel | None:
    """Give the model in which the commonest of these players plays, unless the table shuffles."""
    if rules.always_shuffles:
        return None
    seats = Counter(player if player in _QUICK else EXPERT for player in seated)
    return _model(rules.pack, rules.dealt_in(players), max(_QUICK, key=seats.__getitem__))


def class_weights(rules: Rules, players: int) -> Array:
    """Give how often each class is dealt, shape (classes,), out of as many as there are hands."""
    return (model_for(rules, players) or classes_of(rules.pack)).weights


@lru_cache(maxsize=8)
def _model(pack: Pack, hands: int, player: Player) -> RunModel:
    """Its ladder is the plain one, so that a question about one bid meets the same packs."""
    ladder = tuple(Contract(name, int(name), 1, 1) for name in NUMBERS)
    rules = Rules("", ladder, pack, "void", "declarer", shuffle="after-nap")
    bids = table_of(counter, "counter", rules, hands)
    return RunModel(Table(rules, hands, _SEED, [Entrant("", bids, player)]))
