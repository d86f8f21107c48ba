"""Studies, benchmarks and the makers of shipped data. Run as `python -m analyses.NAME`."""
