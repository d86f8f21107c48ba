"""The probability report: its figures, its page and its folder."""
