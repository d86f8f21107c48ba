"""The default player: a small network, trained by self-play, scores each card that it may play.

analyses/train_expert.py makes the weights.

It has one hidden layer of 16 units, and is all integers, so every machine plays the same cards. It
has separate weights for each aim (declaring, defending, an overcalled bid, and each at Misère), for
a declarer who needs every trick that is left and the defence to that, for each part of a trick, and
for two players. It doesn't read the overcalled bids, unless they are settled.

Rules cut down its choices first. It considers one card of each run, and in following suit only the
lowest that does the same to the trick, unless high cards are a burden. It takes a trick that is
sure to make or defeat the contract, and leads the best trump of three or more. Between two players,
it also leads its top trump for a high bid, and whenever it needs every trick. Once no bid is at
stake, it plays as `greedy`.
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
