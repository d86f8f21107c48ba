"""Where a player's cards lose chips, in words."""

from collections.abc import Iterable

import pandas as pd

from napoleon_sim.analysis.card_leaks.leaks import CardLeaks
from napoleon_sim.analysis.card_leaks.losses import PlayLoss
from napoleon_sim.errors import Message, option
from napoleon_sim.io.shell import shell_word
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, setting
from napoleon_sim.rules.cards import pretty


def leaks_account(leaks: CardLeaks) -> Account:
    footer = f"{setting(leaks)}; chosen on some deals and costed on others. {sample(leaks)}"
    return Account(leaks, _headline(leaks), _body(leaks), footer, leaks.card_leaks)


def _headline(leaks: CardLeaks) -> str:
    clear = leaks.card_leaks[leaks.card_leaks.low > 0]
    if clear.empty:
        return f"These deals show no clear leak in the card play of {leaks.strategy}."
    worst = clear.iloc[0]
    return (
        f"The costliest leak of {leaks.strategy} is {_costs(clear)[0]} chips a deal: "
        f"{worst.situation}, it {worst.chosen}."
    )


def _body(leaks: CardLeaks) -> list[display.Block]:
    found = leaks.card_leaks
    if found.empty:
        return [[Message(f"More {option('deals')} may show a smaller one.")]]
    told: list[display.Block] = [
        [
            f"{number}. {leak.situation[0].upper()}{leak.situation[1:]}: {cost} chips a deal.",
            f"   It {leak.chosen}. Better: {leak.better}.",
            f"   Here seat {leak.seat} played {pretty(leak.card)} to trick {leak.trick}, "
            f"where {pretty(leak.better_card)} would have won more:",
            f"   {leak.example}",
        ]
        for number, (leak, cost) in enumerate(
            zip(found.itertuples(), _costs(found), strict=True), start=1
        )
    ]
    notes = [
        "A cost is what one player would win by mending just that leak. Costs may overlap.",
        f"To go through an example, save its line for: nap review FILE{leaks.rule_flags}",
    ]
    if any("master" in text for text in found.situation + found.chosen + found.better):
        notes.insert(0, "A master is a card that no unseen card of its suit outranks.")
    return [*told, notes]


def _costs(found: pd.DataFrame) -> list[str]:
    return [text.lstrip("+") for text in display.figures(found, "cost", 4)]


def pointers(losses: Iterable[PlayLoss], flags: str) -> list[str]:
    """Send each strategy whose loss lies in its card play to `exploit --cards`."""
    return [
        f"With the same bids, the card play of {strategy} loses "
        f"{display.plus_minus(*cost, 3, sign='')} chips a deal to {rival}. "
        f"To see where: nap exploit {shell_word(strategy)} --cards {flags}"
        for strategy, rival, cost in losses
    ]
