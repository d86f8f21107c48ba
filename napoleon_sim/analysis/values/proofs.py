"""Results that need no sample, and so have no margin.

A proof rests on the tricks taken and on trumps, and holds however the other cards lie and are
played. Where the player chooses the lead, and so the trumps, it is asked for its lead with every
such hand. That isn't done for a random player, or for a slow one with a kind of hand. A bid that
needs a side ace after trumps are drawn is sampled like any other.
"""

from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import Value
from napoleon_sim.analysis.values.sure_tricks import is_proved, sure_tricks_of
from napoleon_sim.kernel.jobs.trials import AS_DRAWN, Option, Trial
from napoleon_sim.rules.cards import each, union
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.rules.deal import Deal


def with_proofs(trial: Trial, values: dict[Option, Value]) -> dict[Option, Value]:
    """Take the margin off each value whose chips are certain."""
    best = min(values, key=lambda option: values[option].cost.value)
    return {
        option: value._replace(
            chips=Estimate.exact(value.chips.value),
            cost=Estimate.exact(value.cost.value) if is_certain(trial, best) else value.cost,
        )
        if is_certain(trial, option)
        else value
        for option, value in values.items()
    }


def is_certain(trial: Trial, option: Option) -> bool:
    """Say whether the option's chips are the same however the other cards lie and are played."""
    table, seat = trial.table, trial.seat
    later = table.dealt_in - len(option.calls)
    if option.replies or (later and len(table.rules.legal_calls(option.calls)) > 1):
        return False
    hands = [trial.hand_after(option) if at == seat else None for at in range(table.dealt_in)]
    calls = [*option.calls, *[PASS] * later]
    # The hand is already the one that is played, so its discards are shown as drawn and thrown.
    stock = [clue.held for clue in trial.sampler.clues[table.dealt_in :] if option.discards]
    thrown = union(stock) if option.discards == AS_DRAWN else option.discards
    deal = Deal(table.rules, hands, calls, stock=[*each(thrown)], discards=thrown or None)
    if list(deal.settled) == [seat] and not (option.lead or option.plays):  # the player will lead
        return is_proved(deal.bid, sure_tricks_of(trial, option, deal.bid))
    plays = [option.lead] if option.lead and deal.declarer == seat else option.plays
    return deal.with_cards(hands, deal.stock, thrown, plays).is_decided
