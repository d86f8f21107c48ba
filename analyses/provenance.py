"""A digest of what the shipped weights are made from.

It is of behaviour on fixed deals, so that tidying the code doesn't make anything stale.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from analyses.lessons import lessons
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.bidders.fingerprint import fingerprint_of
from napoleon_sim.strategies.players.expert import EXPERT, with_weights
from napoleon_sim.strategies.players.expert.features import SHAPE


def digest_of_features() -> str:
    """What `expert`'s network is told. The weights are made from that."""
    blank = with_weights(np.zeros(SHAPE.of_weights, np.int16))
    varied = load_rules("foster", pack=28, joker=True, settle="every-bidder")
    tables = (_table(*each, blank) for each in ((load_rules(), 2), (load_rules(), 6), (varied, 4)))
    return _digest(lessons(table, SHAPE, 0, 500)[:3] for table in tables)


def digest_of_play() -> str:
    """How `expert` plays its cards. The worths of its discards are made from that."""
    return fingerprint_of(EXPERT, load_rules("foster"), 4)


def _table(rules: Rules, players: int, player: Player) -> Table:
    return Table(rules, players, 1, [Entrant("", load_bidder("random", rules, players), player)])


def _digest(results: Iterable[Iterable[Array]]) -> str:
    data = b"".join(array.astype("<i8").tobytes() for arrays in results for array in arrays)
    return hashlib.sha256(data).hexdigest()[:16]
