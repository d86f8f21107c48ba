"""Telling whether a player still plays as it did when something was made for it."""

import hashlib
from functools import lru_cache

from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.bidders.baselines import random

_DEALS = 5000
_DEALS_IF_IT_THINKS = 2
"""A player that looks ahead takes thousands of times as long."""


@lru_cache(maxsize=64)
def fingerprint_of(player: Player, rules: Rules, players: int) -> str:
    """Give a digest of the cards that a player plays on fixed deals, in every contract.

    Tidying its code, or running it on another machine, changes nothing.
    """
    table = Table(rules, players, 1, [Entrant("", random(rules, players), player)])
    played = transcribe(table, 0, _DEALS_IF_IT_THINKS if player.think else _DEALS)
    declared = played.plays[played.calls.any(axis=1)]
    return hashlib.sha256(declared.astype("<i8").tobytes()).hexdigest()[:16]
