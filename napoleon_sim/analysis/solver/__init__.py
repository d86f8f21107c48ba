"""Solving the auction, and measuring how far a bidder is from solved. See docs/solver.md."""
