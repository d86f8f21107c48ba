"""Randomness as a hash of the seed, the deal's number and a purpose.

No thread owns a stream, any deal can be redealt from its number, and a random strategy never
disturbs the cards. The hash is the finaliser of SplitMix64.
"""

from typing import TypeVar

from numba import int64, uint64

from napoleon_sim.kernel.functions import make_compilable
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.kernel.simd import Value, Vector

Number = TypeVar("Number", int, Vector)

# The purposes. Each is the first of a run, which has one for every seat or for every step.
# The stock is dealt as an eighth seat. The last trick has no choice, so the play needs 28 steps.
DEALING = 0
SHUFFLING, CUTTING = DEALING, DEALING + 1  # in its place, where the pack goes from deal to deal
CALLING = 8
PLAYING = 16
GUESSING = 48
PEEPING = 56
_PURPOSES = 64
RANDOM_IN_VIEW = (1 << 31) - 1
"""The bits of a view's `random`."""
# The constants of SplitMix64
_GOLDEN = 0x9E3779B97F4A7C15
_MIX = 0xBF58476D1CE4E5B9
_REMIX = 0x94D049BB133111EB


@inline
def scramble(value: int) -> int:
    bits = uint64(value)
    bits = (bits ^ bits >> uint64(30)) * uint64(_MIX)
    bits = (bits ^ bits >> uint64(27)) * uint64(_REMIX)
    mixed: int = int64(bits ^ bits >> uint64(31))
    return mixed


@inline
def following(state: int, steps: int) -> int:
    """Give a later state of the stream whose random numbers are `scramble(state)`."""
    later: int = int64(uint64(state) + uint64(steps) * uint64(_GOLDEN))
    return later


@inline
def random_bits(seed: int, number: int, purpose: int) -> int:
    """Give the 64 random bits that a deal has for one purpose."""
    return scramble(following(scramble(seed), number * _PURPOSES + purpose))


def scaled(bits: Number, limit: Number | int) -> Number:
    """Turn random bits into a whole number under `limit`, which is at most 2**23."""
    return (bits & (1 << 40) - 1) * limit >> 40


make_compilable(scaled)


@kernel
def random_in_play(seed: int, number: int, step: int) -> int:
    """Give the `random` of the view at one step of a deal."""
    return random_bits(seed, number, PLAYING + step) & RANDOM_IN_VIEW


def vector_bits(seed: Vector, numbers: Vector, purpose: Value) -> Vector:
    """In vector code, give the same bits as `random_bits`."""

    def scrambled(bits: Vector) -> Vector:
        bits = (bits ^ bits >> 30) * _MIX
        bits = (bits ^ bits >> 27) * _REMIX
        return bits ^ bits >> 31

    return scrambled(
        numbers * (_PURPOSES * _GOLDEN % 2**64) + (scrambled(seed) + purpose * _GOLDEN)
    )
