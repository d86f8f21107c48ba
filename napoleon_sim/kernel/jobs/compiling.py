"""Making a player of a user's plain function."""

from dataclasses import replace

from napoleon_sim.kernel.engine.plain_players import fields_read
from napoleon_sim.kernel.functions import names_used
from napoleon_sim.kernel.players import Choose, Discard, InPython, Player
from napoleon_sim.kernel.purity import reach_of


def compile_plain(name: str, choose: Choose) -> Player:
    """Compile a plain function as a player. Only by calling out to Python can it keep state."""
    has_state = "objmode" in names_used(choose)
    is_random = "random" in fields_read(choose) or has_state
    return Player(name, choose, is_random=is_random, has_state=has_state)


def with_discard(player: Player, discard: Discard, parcel: bytes | None) -> Player:
    """Give a player its own way to discard, which is run as it is. `parcel` is any pickle of it."""
    reach = reach_of(discard)
    code = InPython(discard, parcel, is_seeded=reach.draws or reach.has_state)
    is_random, has_state = player.is_random or code.is_seeded, player.has_state or reach.has_state
    return replace(player, discard=code, is_random=is_random, has_state=has_state)


def in_python(name: str, choose: Choose, parcel: bytes | None) -> Player:
    """Make a player of any callable, which is run as it is. `parcel` is any pickle of it."""
    reach = reach_of(choose)
    code = InPython(choose, parcel, is_seeded=reach.draws or reach.has_state)
    is_random = code.is_seeded or reach.names_random
    return Player(name, code, is_random=is_random, has_state=reach.has_state)
