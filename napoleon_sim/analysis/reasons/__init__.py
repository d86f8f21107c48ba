"""Why a bid is made or lost, and why one call, lead or card is better than another."""
