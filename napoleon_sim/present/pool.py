"""The pool, in words."""

from napoleon_sim.analysis.advice.pool import PoolAtStake, PoolNeeded
from napoleon_sim.present.display import plural
from napoleon_sim.rules.contracts import titled
from napoleon_sim.rules.pool import MAX_POOL


def pool_sentence(needed: PoolNeeded, is_beside_score: bool) -> str:
    """Say how large the pool must be before the bid that takes it is best."""
    call, chips, low, high, is_to_block, is_blind, too_large = needed
    terms = ["for chips alone"] * is_beside_score + ["without a look"] * is_blind
    bid = f"{' and '.join(terms).capitalize()}, {titled(call)}" if terms else titled(call)
    if chips is None:
        return f"{bid} isn't best with any pool of up to {plural(low or MAX_POOL, 'chip')}."
    until = f", but not once it holds {_size(*too_large)}" if too_large[0] else ""
    if not chips:
        when = "with no pool" if until else "even with no pool"
        return f"{bid} is {'' if high == 0 else 'narrowly '}best {when}{until}."
    why = ", and then mostly to keep it from the others" if is_to_block else ""
    return f"{bid} is best once the pool holds {_size(chips, low, high)}{why}{until}."


def _size(chips: int | None, low: int | None, high: int | None) -> str:
    size = plural(chips or 0, "chip")
    if low == high:
        return size
    return f"about {size} ({low:,} {'or more' if high is None else f'to {high:,}'})"


def pool_note(pool: PoolAtStake, players: int) -> str:
    """Say what the pool is taken to be and to be worth, and what is assumed of the opponents."""
    gain, cost = (f"{round(own - own / players, 1):,g}" for own in (pool.chips, pool.forfeit))
    said = []
    if not pool.is_given:
        size = f"to hold {pool.chips:,}" if pool.chips else "to start empty"
        said.append(f"The pool is taken {size}, as in an evening's first deal.")
    if pool.chips:
        said.append(
            f"Taking the pool of {pool.chips:,} gains {gain}, as an equal share of it counts as "
            "yours already."
        )
    if pool.forfeit:
        said.append(f"A failed Nap pays in {pool.forfeit:,}, which costs {cost}.")
    if all(pool.heeded):
        said.append("The others bid for the pool too.")
    elif any(pool.heeded):
        said.append("Of the others, only solved bids for the pool.")
    else:
        said.append(
            "The others are assumed to bid as they would with no pool, and to take it if they "
            "make Nap."
        )
    return " ".join(said)
