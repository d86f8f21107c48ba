"""The kernel's only doors: typed arguments in, integer sums out."""
