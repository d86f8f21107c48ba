"""Remake the tables of measurements in reports/measurements.md.

    python -m analyses.measure [TABLE...]

With no table named it remakes them all, in about a quarter of an hour on two cores.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from analyses import (
    coverage,
    play_strength,
    pool_checks,
    safer_cards,
    solver_checks,
    unshuffled_model,
)
from analyses.tables import markdown_of, method_of, replace_section

_OPENING = """# Measurements

These tables say how far the answers can be trusted, and ± is a 95% interval. [Speed](speed.md) has
the benchmarks, and [the findings](README.md) are about the game itself.
"""


class Measurement(NamedTuple):
    heading: str
    print_rows: Callable[[], None]
    """It prints a table's heading row and its other rows. Its docstring gives the method."""


TABLES = {
    "expert": Measurement("The strength of expert", play_strength.expert_table),
    "search": Measurement("The strength of search", play_strength.search_table),
    "maxims": Measurement("What the maxims give up", play_strength.maxims_table),
    "open_cards": Measurement("With open cards", play_strength.open_cards_table),
    "shipped": Measurement("The shipped solves", solver_checks.shipped),
    "by_hand": Measurement("The shipped solves, hand by hand", solver_checks.by_hand),
    "first_use": Measurement("The solves of first use", solver_checks.first_use),
    "rivals": Measurement("Solved against the other bidders", solver_checks.rivals),
    "flaw": Measurement("A planted flaw", solver_checks.flaw),
    "pool": Measurement("Bidding for a pool", pool_checks.table),
    "unshuffled": Measurement("The model of an unshuffled pack", unshuffled_model.table),
    "safer_cards": Measurement("Safer cards than the one advised", safer_cards.table),
    "coverage": Measurement("The coverage of the intervals", coverage.table),
}


def remake(name: str) -> None:
    heading, print_rows = TABLES[name]
    method = f"{method_of(print_rows)} `python -m analyses.measure {name}` makes this table."
    text, order = f"{method}\n\n{markdown_of(print_rows)}", (own for own, _ in TABLES.values())
    replace_section("measurements.md", _OPENING, heading, text, order)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_DATA_HOME"] = empty  # so that no solve of the maker's own is used
        for table in sys.argv[1:] or TABLES:
            remake(table)
