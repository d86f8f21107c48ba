"""What a card cost, when some card before it is unknown.

Unknown cards count as one if they agree in following suit, in winning, and in which of the player's
cards they outrank. With over 250 ways to fill the gaps, as there often are after three or four, the
card isn't charged. So most real mistakes after a gap count as luck.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.reading import read_table
from napoleon_sim.analysis.decisions import Decision, grade_of, has_choice, judge_step, unjudged
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import Effort, SamplingJudge
from napoleon_sim.io.recalled import Placed, Recalled
from napoleon_sim.kernel.jobs.sampler import clues_in
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import Cards, lowest, union
from napoleon_sim.rules.deal import Deal

_MOST_WAYS = 250
"""With more ways than this of filling the gaps before it, a card isn't charged."""
_DEALS_A_WAY = 512


def judge_after_gap(
    advisor: Advisor, recalled: Recalled, placed: Placed, number: int
) -> Decision | None:
    """Charge a card only if it is a mistake in every way of filling the gaps before it.

    It is charged the least that it costs, by a rough measure of each way and a full one of the
    kindest. It is given no reason, as any would rest on made-up cards.
    It has no decision if its place in the play isn't known.
    """
    ways = recalled.ways_to(placed)
    first = next(ways, None)
    if first is None:
        return None
    free = unjudged(first, placed.card, number)._replace(name=recalled.names[first.to_move])
    kindest = _kindest(advisor, first, ways, placed.card)
    if kindest is None:
        return free
    (way, rough), advisor = kindest, replace(advisor, score=recalled.score)
    judged, _ = judge_step(advisor, way.after(placed.card), free.step, number)
    cost = min(rough, Estimate(judged.cost, judged.low, judged.high), key=lambda own: own.value)
    if not grade_of(cost):
        return free
    return free._replace(
        best=judged.best, grade=grade_of(cost), deals=judged.deals, **cost.named("cost")
    )


def _kindest(
    advisor: Advisor, first: Deal, others: Iterator[Deal | None], card: Cards
) -> tuple[Deal, Estimate] | None:
    """Find the way in which the card costs least, and that cost, if it clearly costs in all."""
    costs = {first: _rough_cost(advisor, first, card)}
    if costs[first].low <= 0:  # as for most cards, which then need no more ways found
        return None
    ways = list(itertools.islice(others, _MOST_WAYS))
    if len(ways) == _MOST_WAYS:
        return None
    for way in ways:
        if way is None:
            return None
        costs[way] = _rough_cost(advisor, way, card)
        if costs[way].low <= 0:
            return None
    return min(costs.items(), key=lambda pair: pair[1].value)


def _rough_cost(advisor: Advisor, way: Deal, card: Cards) -> Estimate:
    """Measure a card's cost quickly, reading the others' hands from their calls and voids alone."""
    if not has_choice(way):
        return Estimate.exact(0)
    seen = way.seen_by(way.to_move)
    table = replace(advisor.setup.table(advisor.seated(seen.to_move)), carry=advisor.carry_in(seen))
    before_play = seen.before(len(seen.moves) - len(seen.plays))
    reading = read_table(table, before_play, clues_in(table, seen), union(seen.stock))
    trial = Trial(table, reading.sampler, seen.to_move)
    deals = table.usual(_DEALS_A_WAY)
    options = {run: Option.so_far(seen).then(lowest(run)) for run in seen.choices}
    values = SamplingJudge(advisor.setup, trial, Effort(deals), deals).score([*options.values()])
    return values[options[seen.equals(card)]].cost
