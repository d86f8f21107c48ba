"""Advice explained in a few plain lines."""

import pandas as pd

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import listed
from napoleon_sim.present.display import percent, plus_minus
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import Call, spoken


class Explanation:
    def __init__(
        self, setup: Setup, before: tuple[Call, ...], options: pd.DataFrame, best: str
    ) -> None:
        self._rules, self._players, self._seat = setup.rules, setup.players, len(before)
        is_dealer = self._seat == self._players - 1
        self._must_play = is_dealer and not any(before) and setup.rules.all_pass == "dealer"
        self._lowest = setup.rules.calls[1]
        self._best = options[options.call == best].iloc[0]
        rivals = options[options.call != best]
        if self._must_play:  # a pass is then the lowest bid by another name
            twins = setup.rules.calls[:2]
            rivals = rivals[~rivals.call.isin(twins if best in twins else twins[:1])]
        self._rival = rivals.loc[rivals.chips.idxmax()] if len(rivals) else None

    @property
    def is_close(self) -> bool:
        return self._rival is not None and bool(self._rival.cost_low <= 0)

    def lines(self, leads: pd.DataFrame, styles: pd.DataFrame) -> list[str]:
        if self._rival is None:
            return ["You have no other call."]
        lines = (
            self._closeness(self._rival),
            self._break_even(self._rival),
            f"{self._overcall()} {_next_lead(leads)}".strip(),
            self._robustness(styles),
        )
        return [line for line in lines if line]

    def _closeness(self, rival: pd.Series) -> str:
        if not self.is_close:
            return ""
        gap = plus_minus(rival.cost, rival.cost_low, rival.cost_high, sign="")
        return f"It is close: {_a(self._best.call)} leads {_a(rival.call)} by only {gap} chips."

    def _break_even(self, rival: pd.Series) -> str:
        """The chance of making a bid at which it would be worth the same as the other call."""
        is_pass = self._best.call == "pass" and not self._must_play
        bid, other = (rival, self._best) if is_pass else (self._best, rival)
        contract = self._rules.contract(max(1, self._rules.calls.index(bid.call)))
        settled = 1 if self._rules.every_bidder else bid.wins_auction
        swing = settled * (contract.win + contract.lose) * (self._players - 1)
        name = spoken(contract.name)
        if not swing:
            return (
                f"A bid of {name} would move no chips itself, so only its effect on others counts."
            )
        needed = bid.makes - (bid.chips - other.chips) / swing
        makes = f"A bid of {name} is made {percent(bid.makes)} of the time"
        if needed <= 0:
            return f"{makes}, and would beat {_a(other.call)} even if it always failed."
        if needed >= 1:
            return f"{makes}, and would trail {_a(other.call)} even if it never failed."
        return f"{makes}, and needs {percent(needed)} to break even with {_a(other.call)}."

    def _overcall(self) -> str:
        if self._must_play:
            return f"All the others have passed, so a pass means playing for {self._lowest}."
        if self._best.call == "pass":
            return ""
        if self._seat == self._players - 1:
            return "You speak last, so nobody can overcall."
        return f"The risk of an overcall is {percent(1 - self._best.wins_auction)}."

    def _robustness(self, styles: pd.DataFrame) -> str:
        if self._must_play and self._best.call != "pass":
            styles = styles.replace({"best": {"pass": self._lowest}})
        holds = styles[styles.best == self._best.call].opponents.tolist()
        parts = [f"This holds against {listed(holds, 'and')} opponents."] if holds else []
        for style in styles[styles.best != self._best.call].itertuples():
            change = "pass" if style.best == "pass" else f"bid {spoken(style.best)}"
            gain = plus_minus(style.gain, style.low, style.high)
            parts.append(f"Against {style.opponents} opponents, {change} instead ({gain}).")
        return " ".join(parts)


def _a(call: str) -> str:
    return "a pass" if call == "pass" else f"a bid of {spoken(call)}"


def _next_lead(leads: pd.DataFrame) -> str:
    """The best lead that isn't merely the next card in sequence."""
    touching = leads.lead[leads.touching.astype(bool)].map(pretty).tolist()
    aside = f" but for {listed(touching)}" if touching else ""
    for lead in leads[~leads.touching.astype(bool)][:1].itertuples():
        if lead.low <= 0 or lead.cost < 0.005:
            return f"Leading {pretty(lead.lead)} does about as well."
        cost = plus_minus(lead.cost, lead.low, lead.high, sign="")
        return f"The next best lead{aside}, {pretty(lead.lead)}, costs {cost} chips."
    return ""
