"""Telling the user where the web page is."""

import io
import sys

import click
import segno

from napoleon_sim.cli.terminal import encodable, say, warn

_HALF_BLOCKS = "▀▄█"


def announce(own: str, for_phones: list[str], wants_phone: bool) -> None:
    say(f"Nap is at {own} (Ctrl-C stops it)\n")
    if not for_phones:
        if wants_phone:
            warn(
                "This computer is on no local network, so no phone can reach it. Join the phone's "
                "Wi-Fi or hotspot, and start again."
            )
        return
    likeliest, *others = for_phones
    say(f"\nOn a phone that is on the same network, scan this code or open\n{likeliest}\n\n")
    _show_code(likeliest)
    if others:
        say("\nIf that isn't the phone's network, try\n" + "".join(f"{each}\n" for each in others))
    say(
        "\nThe connection isn't encrypted, so use it only on a network that you trust.\n"
        "Anyone who has this address can use the page, and see or delete your practice.\n"
    )


def _show_code(address: str) -> None:
    """Print a QR code, in its own colours so that it scans on a light or a dark terminal."""
    code = segno.make_qr(address)
    if encodable(_HALF_BLOCKS, sys.stdout) == _HALF_BLOCKS:
        code.terminal(drawn := io.StringIO(), compact=True)
        for line in drawn.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black")
        return
    # segno's own squares take the terminal's colours, and so are inverted on a light one.
    dark, light = click.style("  ", bg="black"), click.style("  ", bg="bright_white")
    for row in code.matrix_iter():
        click.echo("".join(dark if is_dark else light for is_dark in row), color=True)
