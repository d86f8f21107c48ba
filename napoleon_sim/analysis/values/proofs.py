"""Results that need no sample, and so have no margin."""

from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import Value
from napoleon_sim.analysis.values.sure_tricks import is_proved, sure_tricks_of
from napoleon_sim.kernel.jobs.trials import Option, Trial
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
    later = table.players - len(option.calls)
    if later and len(table.rules.legal_calls(option.calls)) > 1:
        return False
    hands = [clue.held if at == seat else None for at, clue in enumerate(trial.sampler.clues)]
    calls = [*option.calls, *[PASS] * later]
    deal = Deal(table.rules, hands, calls)
    if list(deal.settled) == [seat] and not (option.lead or option.plays):  # the player will lead
        return is_proved(deal.bid, sure_tricks_of(trial, option, deal.bid))
    opens = option.lead and deal.declarer == seat
    return Deal(table.rules, hands, calls, [option.lead] if opens else option.plays).is_decided
