"""Making a player of a user's plain function."""

from napoleon_sim.kernel.engine.plain_players import fields_read
from napoleon_sim.kernel.functions import is_repeatable, is_repeatable_in_python
from napoleon_sim.kernel.players import Choose, InPython, Player


def compile_plain(name: str, choose: Choose) -> Player:
    """Compile a plain function as a player, which counts as random unless it provably isn't."""
    is_random = "random" in fields_read(choose) or not is_repeatable(choose)
    return Player(name, choose, is_random=is_random)


def in_python(name: str, choose: Choose, parcel: bytes | None) -> Player:
    """Make a player of any callable, which is run as it is. `parcel` is any pickle of it."""
    return Player(name, InPython(choose, parcel), is_random=not is_repeatable_in_python(choose))
