"""DataFrames in, figures out, in one style."""
