"""What each class of hand takes when one seat declares alone, with whatever it is dealt."""

from dataclasses import replace
from functools import partial

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.tally import first_seat_tricks
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import Contract, Rules
from napoleon_sim.runner import Runner
from napoleon_sim.strategies.unshuffled import model_for


def tricks_by_class(
    runner: Runner,
    rules: Rules,
    players: int,
    seed: int,
    player: Player,
    bid: Contract,
    numbers: range,
    declarer: int = 0,
) -> Array:
    """Count the tricks that the first seat takes when `declarer` bids `bid` on every deal.

    The counts have shape (classes, tricks), by the class of the first seat's hand.
    """
    alone = replace(rules, ladder=(bid,), peep=0)
    entrants = [Entrant("", passing(alone, players), player)]
    table = Table(alone, players, seed, entrants, model=model_for(rules, players, entrants))
    calls = [int(seat == declarer) for seat in range(rules.dealt_in(players))]
    job = partial(first_seat_tricks, table, calls, numbers.start)
    counts = np.zeros((len(classes_of(alone.pack).hands), TRICK_COUNTS), np.int64)
    for _, found in runner.batches(job, range(len(numbers)), "Sizing up hands"):
        np.add.at(counts.reshape(-1), found, 1)
    return counts


def times_made(bid: Contract, counts: Array) -> Array:
    """Sum the counts in which `bid` is made. The last axis of `counts` is the tricks taken."""
    made: Array = counts @ [bid.is_made(tricks) for tricks in range(TRICK_COUNTS)]
    return made
