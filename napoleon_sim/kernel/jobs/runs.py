"""The deals of a table as they really follow one another.

Where the pack isn't shuffled, each deal is dealt from the one before. So that many can still be
played at once, and on any number of threads, they come in *runs*, each with a pack of its own.

A run of 2,000 deals starts with a shuffle and 100 that aren't counted, so its figures are those of
a long evening. Neighbouring deals are related, so an interval is widened by how far its figure
varies between stretches of 200 deals. A seat's bids are widened as that bid is for the whole table.
"""

import numpy as np

from napoleon_sim.kernel.engine import Deals, Script, new_packs
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcribe, transcripts_of
from napoleon_sim.kernel.table import Table

RUN = 2000
"""How many deals of a run are counted."""
WARM_UP = 100
"""A run starts with a shuffle, which would flatter it, so this many deals go uncounted first."""
STRETCH = 200
"""Deals this far apart are all but unrelated, so intervals take such a stretch as a sample."""
_SIDE_BY_SIDE = 64
"""This many runs fill the widest vector."""


def runs_of(table: Table, first: int, count: int) -> list[Deals]:
    """Give the whole runs among these deals, and then any last part. `first` must start a run."""
    assert first % RUN == 0
    (whole, rest), step = divmod(count, RUN), WARM_UP + RUN
    start, stop = first // RUN * step, (first // RUN + whole) * step
    parts = [(range(start, stop, step), RUN)] + [(range(stop, stop + 1), rest)] * (rest > 0)
    return [
        Deals(numbers, packs=new_packs(table, len(numbers)), rounds=WARM_UP + rounds)
        for numbers, rounds in parts
    ]


def batch_unit(table: Table, is_narrow: bool = False) -> int:
    """Give the number of deals of which a batch has a multiple, so that no run is split."""
    if table.rules.always_shuffles:
        return 1
    return RUN if is_narrow or table.is_slow else RUN * _SIDE_BY_SIDE


def transcribe_in_turn(table: Table, first: int, count: int) -> Transcripts:
    if table.rules.always_shuffles:
        return transcribe(table, first, count)
    parts = []
    for runs in runs_of(table, first, count):
        places = np.arange(len(runs.numbers) * runs.rounds).reshape(-1, runs.rounds)
        counted = places[:, WARM_UP:].ravel()
        parts.append([column[counted] for column in transcripts_of(table, runs, Script())])
    return Transcripts._make(map(np.concatenate, zip(*parts, strict=True)))
