"""The built-in players."""

from dataclasses import replace

from napoleon_sim.kernel.players import Player
from napoleon_sim.strategies.players import baselines, expert, search, sense

DEFAULT_PLAYER = "expert"

_EXPERT = Player(
    "expert",
    expert.expert,
    built_in=True,
    cost=20,
    in_lanes=expert.expert_in_lanes,
    weights=expert.shipped_weights,
    is_read=True,
)
PLAYERS = {
    player.name: player
    for player in (
        _EXPERT,
        search.Search(**vars(replace(_EXPERT, name="search", cost=200_000))),
        Player("sense", sense.sense, built_in=True, cost=5, is_read=True),
        Player("greedy", baselines.greedy, built_in=True, cost=1),
        Player("random", baselines.random, built_in=True, cost=1),
    )
}
