"""A module for each question. Each returns a `Result` made of DataFrames."""
