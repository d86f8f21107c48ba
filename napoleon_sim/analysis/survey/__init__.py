"""Questions about the game as a whole, which the report answers."""
