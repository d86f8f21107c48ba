"""What a call, a lead or a card is worth, and sampling until that is clear."""
