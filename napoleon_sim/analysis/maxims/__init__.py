"""A crib for the play: a few maxims in order, and what each gains.

At every turn of 400,000 hands at a table of `solved+expert`, each other card is tried. A beam
search then finds the list, and the order, whose cards would have gained most, and a maxim must gain
about 0.0005 chips a deal to be kept. Each card is judged as if `expert` played the rest, so the
search may miss the best list. The gains and the cost come from playing the list on other deals, so
a small gain's interval may include zero. A report scores its other sizes of table on a quarter as
many.
"""
