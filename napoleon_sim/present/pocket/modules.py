"""The page's modules, put inside one file as they are."""

import base64
import re
from pathlib import Path

FRONT = Path(__file__).resolve().parents[2] / "front"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";$)', re.MULTILINE)


def import_map(*entries: str) -> dict[str, dict[str, str]]:
    """Give an import map that holds these modules and all that they import, as data addresses."""
    found, wanted = dict[str, str](), list(entries)
    while wanted:
        if (name := wanted.pop()) not in found:
            source, imported = _with_whole_names(FRONT / name)
            found[name] = (
                f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
            )
            wanted += imported
    return {"imports": found}


def _with_whole_names(module: Path) -> tuple[str, list[str]]:
    """Give a module's text and what it imports. Nothing can be relative to a data address."""

    def whole(relative: str) -> str:
        return (module.parent / relative).resolve().relative_to(FRONT).as_posix()

    source = module.read_text("utf-8")
    imported = [*map(whole, _IMPORT.findall(source))]
    return _IMPORT.sub(lambda found: whole(found[0]), source), imported
