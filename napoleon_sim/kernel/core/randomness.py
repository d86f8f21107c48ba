"""Randomness as a hash of the seed, the deal's number and a purpose.

No thread owns a stream, any deal can be redealt from its number, and a random strategy never
disturbs the cards. The hash is the finaliser of SplitMix64.
"""

from numba import int64, uint64

from napoleon_sim.kernel.core.jit import inline

# Purposes. Each is followed by one for every seat, or for every card played.
DEALING, CALLING, PLAYING, GUESSING = 0, 8, 16, 48
_PURPOSES = 64
_GOLDEN = 0x9E3779B97F4A7C15


@inline
def scramble(value: int) -> int:
    bits = uint64(value)
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    mixed: int = int64(bits ^ bits >> uint64(31))
    return mixed


@inline
def following(state: int, steps: int) -> int:
    """A later state of the stream whose random numbers are `scramble(state)`."""
    later: int = int64(uint64(state) + uint64(steps) * uint64(_GOLDEN))
    return later


@inline
def random_bits(seed: int, number: int, purpose: int) -> int:
    """64 random bits."""
    return scramble(following(scramble(seed), number * _PURPOSES + purpose))


@inline
def scaled(bits: int, limit: int) -> int:
    """Random bits as a whole number under `limit`, which is at most 2**23."""
    return (bits & (1 << 40) - 1) * limit >> 40
