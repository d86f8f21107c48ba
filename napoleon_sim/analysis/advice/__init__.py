"""Advice: which call, which lead and which card."""
