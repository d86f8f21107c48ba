"""Where does a player lose chips in the card play?

At each turn with a choice, every other legal card is tried. A leak is a rule: a role and a stage of
the trick, up to four facts, and a way to name a card. A beam search finds the rule that gains most,
less three standard errors, and then the best for the turns that are left. Each is costed on other
deals, and left out if it then gains nothing. A cost counts a standing pool as an equal share to
each, and leaves out the peeps. As many deals as are costed, up to 2 million, are for choosing.
"""
