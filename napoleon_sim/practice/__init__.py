"""Practice: matches, the coach, puzzles and progress, kept in one SQLite file."""
