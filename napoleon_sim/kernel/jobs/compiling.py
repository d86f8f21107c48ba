"""Making a player of a user's plain function."""

from napoleon_sim.kernel.engine.plain_players import fields_read
from napoleon_sim.kernel.functions import is_repeatable
from napoleon_sim.kernel.players import Choose, Player


def compile_plain(name: str, choose: Choose) -> Player:
    """Compile a plain function as a player, which counts as random unless it provably isn't."""
    is_random = "random" in fields_read(choose) or not is_repeatable(choose)
    return Player(name, choose, is_random=is_random)
