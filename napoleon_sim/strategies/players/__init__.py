"""The built-in players."""

from napoleon_sim.strategies.players.baselines import GREEDY, RANDOM
from napoleon_sim.strategies.players.expert import EXPERT
from napoleon_sim.strategies.players.search import SEARCH
from napoleon_sim.strategies.players.sense import SENSE

DEFAULT_PLAYER = EXPERT.name
PLAYERS = {player.name: player for player in (EXPERT, SEARCH, SENSE, GREEDY, RANDOM)}
