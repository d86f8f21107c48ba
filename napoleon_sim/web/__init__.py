"""`nap serve`: requests in, results out, and no logic. docs/server.md lists the routes."""
