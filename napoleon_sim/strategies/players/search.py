"""The player that looks ahead."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from napoleon_sim.kernel.core.lanes import LANES_TYPE, Lanes, new_lanes
from napoleon_sim.kernel.lookahead import WORK_SHAPE, look_ahead
from napoleon_sim.kernel.players import Player, Seated


@dataclass(frozen=True)
class Search(Player):
    """Improves on the player that its fields describe, which also finishes each sampled deal."""

    @property
    def description(self) -> str:
        return "Tries each card on sampled deals that fit what it has seen; slow."

    @property
    def uses_luck(self) -> bool:
        return True

    @property
    def reads_auction(self) -> bool:
        return True

    def seated(self, table: Any) -> Seated:
        """It needs the table's bidders, so it goes through Python: once a turn, for all lanes."""
        base = super().seated(table)
        addresses, bidding = np.array(base[:2]), table.bidding
        rules, players = table.rules, table.players

        def choose(lanes: Lanes) -> None:
            worlds, branch = (new_lanes(rules, players, 0) for _ in range(2))
            look_ahead(lanes, worlds, branch, bidding, addresses, np.zeros(WORK_SHAPE, np.int64))

        def choose_at(address: int) -> None:
            memory = (ctypes.c_char * LANES_TYPE.itemsize).from_address(address)
            choose(np.frombuffer(memoryview(memory), LANES_TYPE)[0])

        choose(new_lanes(rules, players, 0))  # compile now, and not in the middle of a batch
        callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(choose_at)
        return Seated(ctypes.cast(callback, ctypes.c_void_p).value or 0, 0, (callback, base))
