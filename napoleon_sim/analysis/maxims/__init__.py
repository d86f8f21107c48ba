"""A crib for the play: a few maxims in order, and what each gains."""
