"""Messages as the page should show them, where there is no command line."""

import re

_CURES = {
    "add --joker": "set Joker to Yes",
    "type some, or write some with `nap simulate --log`": "type or upload some",
    "leave out --pool": "leave the pool empty",
    "--where is about the hand alone: for the size of the table, use --players": (
        "A condition is about the hand alone: for the size of the table, set Players"
    ),
    "list them in --bids": "give each seat's call",
    "name it with --seat": "choose one kind for them all",
    "--score needs --rounds-left": "The score needs the number of rounds left",
    "--rounds-left needs the score: add --score, with": "The rounds left need the score: give",
}
_FLAG = re.compile(r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)|(\B'[^']*')")
"""A flag, or else a quotation of the user's own text, which stays as it is."""


def without_flags(message: str) -> str:
    for cure, on_the_page in _CURES.items():
        message = message.replace(cure, on_the_page)
    return _FLAG.sub(lambda found: found[2] or found[1].replace("-", " "), message)
