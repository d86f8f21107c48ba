"""The crib: a point count by which a person can bid at the table, nearly as well as `solved`."""
