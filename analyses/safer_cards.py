"""Is a card ever advised, or ranked, above one that any player can see is safer?

"Plainly safer" is here four maxims of the card table, which share no code with the advice.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, Cards, each, highest, name, names
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.strategies import as_strategies, load_entrants

TABLES = (("standard", 4), ("pub", 3), ("standard", 2), ("pub", 5))
OPPONENTS = "chances+expert"
_DEALS_A_POSITION = 8


def maxim_for(deal: Deal, safer: Cards, other: Cards) -> str | None:
    """Name the maxim by which one card is safer than another, where neither takes this trick."""
    if not deal.table or (safer | other) & deal.beating or len(deal.settled) > 1:
        return None
    suit, needed = deal.suit_of(safer), deal.bid.target - deal.tricks[deal.declarer]
    if deal.to_move == deal.declarer:
        if not deal.bid.target:
            return "In Misère, shed the higher" if other & suit and safer > other else None
        is_lower = needed == 1 and other & suit and safer < other
        return "Needing one trick, keep the higher" if is_lower else None
    if needed < HAND_SIZE - deal.trick:  # one trick wouldn't beat the bid
        return None
    if other & suit:
        return "In defence, keep the higher" if safer < other else None
    unseen = deal.rules.pack.cards & suit & ~(deal.hand | deal.played)
    top = highest(deal.hand & suit)
    is_idle = safer < top > unseen or safer & deal.voids[deal.declarer]
    return "In defence, throw an idle card" if is_idle and not deal.hand & deal.trumps else None


def safer_pairs(deal: Deal) -> Iterator[tuple[Cards, Cards, str]]:
    """Yield each card that is plainly safer than another, with that other and the maxim."""
    for safer, other in permutations(each(deal.playable), 2):
        if not safer & deal.equals(other) and (maxim := maxim_for(deal, safer, other)):
            yield safer, other, maxim


def positions(table: Table, most: int) -> Iterator[tuple[str, Deal]]:
    """Yield up to so many positions for each maxim, from deals that the table plays."""
    played, found = transcribe(table, 0, _DEALS_A_POSITION * most), Counter[str]()
    for index in np.flatnonzero(played.calls.any(axis=1)).tolist():
        whole = played.deal(table, index)
        now = whole.before(0)
        for move in whole.moves:
            if now.phase is Phase.PLAYING and now.table:
                wanted = [maxim for *_, maxim in safer_pairs(now) if found[maxim] < most]
                if wanted and not (seen := now.seen_by(now.to_move)).is_decided:
                    maxim = min(wanted, key=found.__getitem__)
                    found[maxim] += 1
                    yield maxim, seen
            now.apply(move)


def faults_in(deal: Deal, ranking: Sequence[tuple[str, float]]) -> set[str]:
    """Say how a ranking of cards, each with its cost and the advised one first, breaks a maxim."""
    costs, found = dict(ranking), set()
    for safer, other, _ in safer_pairs(deal):
        if costs[name(safer)] > costs[name(other)]:
            found |= {"ranked", "advised"} if name(other) == ranking[0][0] else {"ranked"}
    return found


def question(deal: Deal) -> dict[str, Any]:
    """Give the arguments of `advise` for a position."""
    return {
        "hand": names(deal.dealt[deal.to_move] or 0),
        "bids": [deal.rules.calls[call] for call in deal.spoken],
        "seat": deal.to_move + 1,
        "played": [*map(name, deal.plays)],
        "players": deal.players,
        "rules": deal.rules.name,
        "opponents": OPPONENTS,
    }


def searched(each_kind: int, seed: int) -> Iterator[tuple[str, Deal]]:
    """Yield up to so many positions of each kind at each table."""
    for rule_set, players in TABLES:
        rules = load_rules(rule_set)
        entrants = load_entrants(as_strategies(OPPONENTS), rules, players)
        yield from positions(Table(rules, players, seed, entrants * players), each_kind)


def table(each_kind: int = 200, seed: int = 1) -> None:
    """The advice is checked against four plain maxims that name a card which can't be worse, in
    positions that are drawn with seed 1.
    """
    tally = Counter[tuple[str, str]]()
    for kind, deal in searched(each_kind, seed):
        options = nap.advise(**question(deal), threads=1).options
        faults = faults_in(deal, list(zip(options.card, options.cost, strict=True)))
        tally.update((kind, key) for key in ("positions", *faults))
    print("| Kind | Positions | A safer card beats the advice | Any card is ranked wrongly |")
    for kind in dict.fromkeys(kind for kind, _ in tally):
        counts = (f"{tally[kind, key]:,}" for key in ("positions", "advised", "ranked"))
        print(f"| {kind} | {' | '.join(counts)} |")
