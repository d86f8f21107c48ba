"""Asking a strategy for one move."""

from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.players import PlayerFault
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.deal import Deal, Move, Phase
from napoleon_sim.strategies.faults import error_for


def move_at(table: Table, deal: Deal) -> Move:
    """Give the move of the table's strategy for the seat to move, unless it has no choice."""
    if deal.phase is not Phase.DISCARDING and len(legal := deal.legal) == 1:
        return legal[0]
    try:
        return next_move(table, deal)
    except PlayerFault as fault:
        raise error_for(fault) from fault.__cause__
