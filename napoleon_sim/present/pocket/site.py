"""The pocket page as a static site, which a phone can install and then open with no network.

A browser keeps a site only from an https address or from `localhost`. The copy is in the site's own
service worker, so it stays when another site on the host clears the caches. A phone fetches a new
one when it next opens the page with a network, and shows it the time after.
"""

import base64
import io
import json
from pathlib import Path

from PIL import Image, ImageDraw

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.present.pages import TEMPLATES

_FELT = "#17533f"
"""The green of the icon and of the browser's bar."""
_PAPER = "#f6f4ee"
"""The colour behind the page while it loads."""
_ICON_SIZES = (180, 192, 512)
"""In pixels. iPhones use the first, and the manifest lists the others."""
_TYPES = {".html": "text/html; charset=utf-8", ".json": "application/json", ".png": "image/png"}


def site_files(setup: Setup, page: bytes) -> dict[str, bytes]:
    """Give every file by its name. All links are relative, so the site works in any folder."""
    manifest = {
        "name": f"Pocket Nap: {setup.rules.name} rules, {setup.players} players",
        "short_name": f"Nap for {setup.players}",
        "start_url": "./",
        "display": "standalone",
        "theme_color": _FELT,
        "background_color": _PAPER,
        "icons": [
            {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
            for size in _ICON_SIZES[1:]
        ],
    }
    files = {f"icon-{size}.png": _icon(size) for size in _ICON_SIZES}
    files |= {"manifest.json": json.dumps(manifest, indent=2).encode(), "index.html": page}
    held = [
        {"name": name, "type": _TYPES[Path(name).suffix], "base64": base64.b64encode(data).decode()}
        for name, data in files.items()
    ]
    worker = TEMPLATES.get_template("pocket/worker.js").render(files=held)
    return files | {"worker.js": worker.encode()}


def _icon(size: int) -> bytes:
    """Draw a white spade on green, inside the circle that a phone may crop the icon to."""
    picture, png = Image.new("RGB", (1000, 1000), _FELT), io.BytesIO()
    pen = ImageDraw.Draw(picture)
    pen.polygon([(500, 210), (721, 459), (500, 600), (279, 459)], "white")
    pen.ellipse((245, 415, 510, 680), "white")
    pen.ellipse((490, 415, 755, 680), "white")
    pen.polygon([(500, 540), (580, 780), (420, 780)], "white")
    picture.resize((size, size), Image.Resampling.LANCZOS).save(png, "png")
    return png.getvalue()
