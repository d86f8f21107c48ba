"""The game in plain Python: cards, the pack, contracts and stakes, and one deal."""
