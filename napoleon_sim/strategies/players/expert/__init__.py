"""The default player: a small network, trained by self-play, scores each card that it may play.

analyses/train_expert.py makes the weights.
"""

import io
from pathlib import Path

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.players import InVectors, Network, Player
from napoleon_sim.strategies.players.expert.discards import discard
from napoleon_sim.strategies.players.expert.features import SHAPE, expert

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


def with_weights(weights: Array) -> Player:
    """Make `expert` with these weights, whose shape is `SHAPE.of_weights`."""
    return Player(
        "expert",
        InVectors(expert),
        Network(SHAPE, weights),
        discard=discard,
        description="A small network trained by self-play: strong at every contract, and fast.",
        is_random=False,
        reads_calls=False,
        cost=15,
    )


EXPERT = with_weights(np.load(io.BytesIO(WEIGHTS_FILE.read_bytes()))["weights"])
