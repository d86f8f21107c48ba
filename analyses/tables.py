"""Pages in reports/ whose sections are tables, each of which is remade by itself."""

import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path

from napoleon_sim.io.files import replace_together

REPORTS = Path(__file__).parents[1] / "reports"


def markdown_of(print_rows: Callable[[], None]) -> str:
    """Give the tables that a function prints, with a rule under the first row of each."""
    with redirect_stdout(io.StringIO()) as printed:
        print_rows()
    tables = (table.splitlines() for table in printed.getvalue().strip().split("\n\n"))
    return "\n\n".join(
        "\n".join([head, "|---" * (head.count("|") - 1) + "|", *rows]) for head, *rows in tables
    )


def method_of(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split())


def replace_section(page: str, opening: str, heading: str, text: str, order: Iterable[str]) -> None:
    """Print a section, and put it in its place among the others. `order` has all their headings."""
    path, section = REPORTS / page, f"{heading}\n\n{text}\n"
    print(section, flush=True)
    old = path.read_text("utf-8").split("\n## ")[1:] if path.exists() else []
    sections = {own.partition("\n")[0]: own for own in (*old, section)}
    in_order = (sections[each] for each in order if each in sections)
    replace_together({path: "\n## ".join([opening, *in_order]).encode()})
