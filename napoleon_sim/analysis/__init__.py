"""A module for each question. Each returns a record of figures, made mostly of DataFrames."""
