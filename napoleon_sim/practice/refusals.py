"""Why practice may refuse a request that is well formed."""

from napoleon_sim.errors import NapError


class Gone(NapError):
    """The match or puzzle has been deleted, or never was."""


class MovedOn(NapError):
    """The turn has been answered already, perhaps in another tab."""


class NoRoom(NapError):
    """As many matches are in play as may be kept."""


class Unavailable(NapError):
    """The practice file can't be used for now. The same request will work once it can."""
