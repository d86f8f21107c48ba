"""What the compiler can prove of a user's player."""

from napoleon_sim.kernel.engine.compiling import is_never_random
from napoleon_sim.kernel.players import Choose, Player


def compile_plain(name: str, choose: Choose) -> Player:
    """A player from a plain function, which is taken to be random unless it provably isn't."""
    return Player(name, choose, is_random=not is_never_random(choose))
