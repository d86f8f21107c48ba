"""A deal one move at a time, for programs that learn to play or that ask a strategy."""
