"""The tricks that a declarer's trumps must take, however the other cards lie and are played."""

import numpy as np

from napoleon_sim.analysis.kinds import HandKind
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.transcripts import own_leads
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, count, suit_of, sure_trump_tricks
from napoleon_sim.rules.contracts import Contract
from napoleon_sim.rules.pack import Pack


def is_proved(bid: Contract, sure: int) -> bool:
    """Say whether so many sure tricks settle the bid: that it is made, or at Misère lost."""
    return bid.is_made(sure) == bid.is_made(HAND_SIZE)


def sure_tricks(pack: Pack, bid: Contract, hands: Array, leads: Array) -> Array:
    """Count each hand's sure tricks with its opening lead. The result has the shape of `leads`."""
    suits = np.bitwise_count(leads - 1).astype(np.int64) & 3
    trumps = np.where(bid.trumps, CLUBS << suits, 0) | JOKER
    holdings, places = np.unique((hands & trumps).ravel(), return_inverse=True)
    sure = [
        sure_trump_tricks(held, (suit_of(held & ~JOKER) | JOKER) & pack.cards & ~held)
        for held in holdings.tolist()
    ]
    return np.array(sure)[places].reshape(leads.shape)


def sure_tricks_of(trial: Trial, option: Option, bid: Contract) -> int:
    """Count the tricks that the advised seat is sure of, if its call wins the auction."""
    return int(sure_by_class(trial, option, bid).min())


def sure_by_class(trial: Trial, option: Option, bid: Contract) -> Array:
    """Count the same for each class of hand; shape (classes,), or (1,) if that serves for all.

    A class that the seat can't hold counts as five, so that it lowers no minimum.
    """
    table, clue = trial.table, trial.sampler.clues[trial.seat]
    pack, held = table.rules.pack, np.array([trial.hand_after(option)])
    if bid.draw and not option.discards:
        return np.zeros(1, np.int64)  # as nothing is proved of a hand that may yet change
    if option.lead:
        return sure_tricks(pack, bid, held, np.array([option.lead]))
    is_one_hand = count(clue.held) == HAND_SIZE
    if table.seats[trial.seat].player.is_random or (table.is_slow and not is_one_hand):
        return np.zeros(1, np.int64)  # as the leads can't be known, or would take too long to ask
    if is_one_hand:
        return sure_tricks(pack, bid, held, own_leads(table, option.calls, trial.seat, held))
    may_hold = HandKind(pack, clue.held).by_class > 0
    if clue.chances is not None:
        may_hold &= clue.chances > 0
    hands, sure = classes_of(pack).hands[may_hold], np.full(len(may_hold), HAND_SIZE)
    leads = own_leads(table, option.calls, trial.seat, hands)
    sure[may_hold] = sure_tricks(pack, bid, hands, leads)
    return sure
