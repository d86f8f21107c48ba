"""Commands that are shown for a user to paste."""

import shlex
import sys

import mslex


def shell_word(text: str) -> str:
    """Quote the text as one argument, for cmd on Windows and for sh anywhere else."""
    return mslex.quote(text) if sys.platform == "win32" else shlex.quote(text)
