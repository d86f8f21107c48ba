"""The built-in players."""

from napoleon_sim.kernel.players import Player
from napoleon_sim.strategies.players.baselines import greedy, random
from napoleon_sim.strategies.players.sense import sense

DEFAULT_PLAYER = "sense"
PLAYERS = {
    player.name: player
    for player in (
        Player("sense", sense, built_in=True, cost=2),
        Player("greedy", greedy, built_in=True, cost=1),
        Player("random", random, built_in=True, cost=1),
    )
}
