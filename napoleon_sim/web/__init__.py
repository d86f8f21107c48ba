"""`nap serve`: requests in, results out, and no logic. docs/formats.md lists the routes."""
