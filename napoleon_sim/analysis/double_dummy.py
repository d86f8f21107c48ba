"""With every card face up and the rest united against the first hand, what does each lead take?"""

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import Detail, Result, figures
from napoleon_sim.analysis.values.leads import opening_leads
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel.jobs.double_dummy import lead_values
from napoleon_sim.rules.cards import CLUBS, Cards, bare, count, name, names, position
from napoleon_sim.rules.contracts import Contract, Rules


@figures
class DoubleDummy(Result):
    hands: list[list[str]]
    players: int
    rules: str
    bid: str
    leads: pd.DataFrame
    contract: Detail[Contract]


def open_card_values(
    rules: Rules, players: int, dealt: list[Cards], contract: Contract
) -> DoubleDummy:
    is_misere = contract.is_misere

    def tricks_after(lead: Cards) -> int:
        named = CLUBS << (position(lead) & 3)
        [values] = lead_values(np.array([dealt]), contract.trumps, is_misere, named)
        return int(values[count(dealt[0] & bare(lead) - 1)])

    leads = pd.DataFrame(
        {"lead": name(card), "tricks": tricks_after(card)}
        for card in opening_leads(dealt[0], dealt[0], contract)
    )
    return DoubleDummy(
        hands=[names(hand) for hand in dealt],
        players=players,
        rules=rules.name,
        rule_file=to_document(rules),
        bid=contract.name,
        leads=leads.sort_values("tricks", ascending=is_misere, kind="stable", ignore_index=True),
        contract=contract,
    )
