"""The matches in the store. A move is stored before it is answered."""

import json
import secrets
import time

from napoleon_sim.practice.match import PracticeMatch
from napoleon_sim.practice.refusals import Gone, NoRoom
from napoleon_sim.practice.schema import Database, reading_a_row

MAX_MATCHES = 200
"""The store keeps at most this many matches."""
IDLE_SECONDS = 3600
"""A match that is left for this long may be dropped to make room for another."""


def add_match(database: Database, match: PracticeMatch) -> str:
    """Store a new match, and give its key.

    If the store is full, a match that is over or long idle makes room. Its deals stay in the
    history.
    """
    if database.execute("SELECT count(*) FROM matches").fetchone()[0] >= MAX_MATCHES:
        spare = (
            "SELECT id FROM matches WHERE is_over OR used < ? ORDER BY is_over DESC, used LIMIT 1"
        )
        if not database.execute(
            f"DELETE FROM matches WHERE id = ({spare})", [time.time() - IDLE_SECONDS]
        ).rowcount:
            raise NoRoom(f"{MAX_MATCHES} matches are in play: finish one first.")
    save_match(database, key := secrets.token_hex(12), match)
    return key


def load_match(database: Database, key: str) -> PracticeMatch:
    stored = database.execute("SELECT state FROM matches WHERE id = ?", [key]).fetchone()
    if stored is None:
        raise Gone("That match has ended or been deleted: start a new one.")
    return read_match(stored[0])


def read_match(state: str) -> PracticeMatch:
    with reading_a_row():
        return PracticeMatch.from_json(state)


def save_match(database: Database, key: str, match: PracticeMatch) -> None:
    """Store a match, and add its latest deal to the history if that is over and not replayed."""
    row = (key, time.time(), match.phase == "over", match.to_json())
    database.execute("REPLACE INTO matches VALUES (?, ?, ?, ?)", row)
    if match.deal.is_over and not match.played[-1].replayed:
        lists = map(json.dumps, (match.opponents, match.played[-1].hinted))
        database.execute(
            "INSERT OR IGNORE INTO deals (match, round, line, opponents, hinted) VALUES (?, "
            "?, ?, ?, ?)",
            (key, match.finished, match.log_line(match.finished - 1), *lists),
        )


def drop_match(database: Database, key: str) -> None:
    database.execute("DELETE FROM matches WHERE id = ?", [key])
