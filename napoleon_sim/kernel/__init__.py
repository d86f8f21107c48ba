"""Rules, strategies and deal numbers in, integer sums out. docs/architecture.md is the guide."""
