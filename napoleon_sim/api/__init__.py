"""The public functions. Each reads its arguments, runs an analysis, and attaches the wording."""
