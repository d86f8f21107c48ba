"""`nap serve`: requests in, results out, and no logic. docs/web.md lists the routes and limits."""
