"""The finished deals in the store, and their grades."""

import json
from typing import Any, NamedTuple

from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.practice.coach import Grade, coaching
from napoleon_sim.practice.progress import Totals, progress_of
from napoleon_sim.practice.schema import Database, reading_a_row

_STANDARD = load_rules()
_TO_GRADE = "id, line, opponents, hinted"


class StoredDeal(NamedTuple):
    key: int
    deal: Recalled
    seat: int
    """Your seat, counted from 1."""
    opponents: tuple[str, ...]
    hinted: list[int]
    """The steps at which a hint was given."""

    @classmethod
    def read(cls, key: int, line: str, opponents: str, hinted: str) -> "StoredDeal":
        with reading_a_row():
            [(_, deal)] = read_log(line.encode(), _STANDARD, [])
            seat = range(1, deal.known.players + 1).index(json.loads(line)["you"]) + 1
            if not (line.endswith("\n") and deal.known.is_over):
                raise ValueError("The deal is cut short.")
            names, steps = map(str, json.loads(opponents)), map(int, json.loads(hinted))
            return cls(key, deal, seat, tuple(names), list(steps))


def read_grades(stored: str) -> list[Grade]:
    """Read one deal's grades, and raise `Damaged` unless the coach and the totals can use them."""
    with reading_a_row():
        grades: list[Grade] = json.loads(stored)
        coaching([grades], 0, False)
        Totals.none().plus(grades)
        return grades


def history(database: Database) -> str:
    """Give every finished deal, as a deal log."""
    rows = database.execute(f"SELECT {_TO_GRADE} FROM deals ORDER BY id").fetchall()
    return "".join(row[1] for row in rows if StoredDeal.read(*row))


def deals_of(database: Database, match: str) -> dict[int, tuple[int, list[Grade] | None]]:
    """Give, by its round from 0, each stored deal's key, and its grades if it has them yet."""
    rows = database.execute("SELECT round, id, grades FROM deals WHERE match = ?", [match])
    return {
        number - 1: (key, None if grades is None else read_grades(grades))
        for number, key, grades in rows
    }


def first_ungraded(database: Database) -> int | None:
    [(key,)] = database.execute("SELECT min(id) FROM deals WHERE grades IS NULL")
    return None if key is None else int(key)


def load_ungraded(database: Database, key: int) -> StoredDeal | None:
    """Load a deal to grade, or give `None` if it has been graded or deleted meanwhile."""
    row = database.execute(
        f"SELECT {_TO_GRADE} FROM deals WHERE id = ? AND grades IS NULL", [key]
    ).fetchone()
    return StoredDeal.read(*row) if row else None


def keep_grades(database: Database, key: int, grades: list[Grade]) -> bool:
    """Store a deal's grades, and say whether the deal was still there to take them."""
    update = "UPDATE deals SET grades = ? WHERE id = ? AND grades IS NULL"
    return bool(database.execute(update, (json.dumps(grades), key)).rowcount)


def add_to_totals(database: Database, most: int) -> int:
    """Carry the running totals on by up to `most` deals, and say by how many.

    They take the deals in order, and so stop at one that isn't graded yet.
    """
    number, last = _last_counted(database)
    totals, added = _totals_after(database, number), 0
    rows = "SELECT id, grades FROM deals WHERE id > ? ORDER BY id LIMIT ?"
    for key, grades in database.execute(rows, (last, most)).fetchall():
        if grades is None:
            break
        with reading_a_row():
            totals = totals.plus(json.loads(grades))
        added += 1
        database.execute(
            "INSERT INTO totals VALUES (?, ?, ?)", (number + added, key, totals.to_json())
        )
    return added


def progress(database: Database) -> dict[str, Any]:
    """Give your figures, from a few rows of the running totals however long the history is."""
    counted, _ = _last_counted(database)
    return progress_of(counted, lambda deals: _totals_after(database, deals))


def count_waiting(database: Database) -> int:
    """Count the finished deals that are not yet graded and in the totals."""
    _, last = _last_counted(database)
    return int(database.execute("SELECT count(*) FROM deals WHERE id > ?", [last]).fetchone()[0])


def _last_counted(database: Database) -> tuple[int, int]:
    """Say how many deals the totals count, and the key of the last of them."""
    last = database.execute("SELECT number, deal FROM totals ORDER BY number DESC").fetchone()
    return last or (0, 0)


def _totals_after(database: Database, deals: int) -> Totals:
    if not deals:
        return Totals.none()
    row = database.execute("SELECT sums FROM totals WHERE number = ?", [deals]).fetchone()
    with reading_a_row():
        return Totals.from_json(row[0])
