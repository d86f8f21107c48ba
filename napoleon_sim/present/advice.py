"""Advice, in words."""

from typing import ClassVar

import pandas as pd

from napoleon_sim.analysis.advice import calls, hands, next_card
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.errors import listed, quoted
from napoleon_sim.present import display
from napoleon_sim.present.explanations import (
    danger_rows,
    explain_call,
    explain_card,
    winner_rows,
)
from napoleon_sim.present.facts import lead_in_words
from napoleon_sim.present.kinds import how_often_dealt, is_one_hand, one_call_note
from napoleon_sim.present.notes import score_note, worded
from napoleon_sim.present.pool import pool_note, pool_sentence
from napoleon_sim.present.result import SampledResult
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


class SeatAdvice(SampledResult, calls.SeatAdvice):
    _worded: ClassVar[tuple[str, ...]] = ("notes",)

    @property
    def notes(self) -> list[str]:
        score = [score_note(self._score)] if self._score else []
        pool = [] if self.pool is None else [pool_note(self.pool, self.players)]
        return worded(self._notes) + score + pool

    def _match_column(self, rows: pd.DataFrame) -> dict[str, list[str]]:
        return (
            {"Wins match": display.chances(rows, "wins_match", "wins_match_")}
            if self._score
            else {}
        )

    def _footer(self) -> str:
        return (
            f"Seat {self.seat} of {self.players}, {self.rules} rules, playing as {self.play} "
            f"against {self.opponents}. {sample_behind(self, self.exact)}"
        )


def sample_behind(answer: SampledResult, is_exact: bool) -> str:
    """Reasons are always sampled, even where the figures beside them are counted."""
    has_reasons = is_exact and "reasons" in answer._worded
    return answer._sample(is_exact) + f" The reasons are sampled, seed {answer.seed}." * has_reasons


class WithOutlook:
    """The tables behind the reasons for one bid."""

    hand: list[str]
    _outlook: Outlook | None

    @property
    def winners(self) -> pd.DataFrame:
        return winner_rows(self._outlook, self.hand)

    @property
    def dangers(self) -> pd.DataFrame:
        return danger_rows(self._outlook)


class Advice(SeatAdvice, calls.Advice, WithOutlook):
    _worded = (
        *("notes", "reasons", "winners", "dangers"),
        *("pool_needed", "pool_needed_low", "pool_needed_high"),
    )

    @property
    def reasons(self) -> list[str]:
        dealt = [] if is_one_hand(self) else [how_often_dealt(self)]
        pool = [pool_sentence(self._pool_needed, bool(self._score))] if self._pool_needed else []
        return dealt + explain_call(self) + pool

    @property
    def notes(self) -> list[str]:
        return super().notes + ([] if is_one_hand(self) else [one_call_note(self)])

    @property
    def pool_needed(self) -> int | None:
        return self._pool_needed.chips if self._pool_needed else None

    @property
    def pool_needed_low(self) -> int | None:
        return self._pool_needed.low if self._pool_needed else None

    @property
    def pool_needed_high(self) -> int | None:
        return self._pool_needed.high if self._pool_needed else None

    _main_table = "options"

    def _headline(self) -> str:
        call = "Pass" if self.best == "pass" else f"Bid {titled(self.best)}"
        call += "" if is_one_hand(self) else " with such a hand"
        joint = ", and if you must play, lead" if self.best == "pass" else " and lead"
        return f"{call}{joint} {lead_in_words(self.lead)}." if self.lead else f"{call}."

    @property
    def _has_leads(self) -> bool:
        return is_one_hand(self) or bool(self.options.lead.notna().any())

    def _body(self) -> list[display.Block]:
        options = self.options
        is_bid = (options.call != "pass") | options.lead.notna() | (options.wins_auction > 0)
        columns = {
            "Call": options.call.map(titled),
            **self._match_column(options),
            "Chips": display.figures(options, "chips"),
            "Wins auction": pd.Series(
                display.percents(options, "wins_auction", "wins_auction_")
            ).where(is_bid, ""),
            "Makes"
            if self._calls[options.call.iloc[-1]].is_always_settled
            else "Then makes": display.percents(options, "makes", "makes_"),
            **({"Lead": options.lead.fillna("").map(pretty)} if self._has_leads else {}),
        }
        return [self.reasons, display.table(columns), self.notes]


class CardAdvice(SeatAdvice, next_card.CardAdvice):
    _worded = ("notes", "reasons")

    @property
    def reasons(self) -> list[str]:
        return explain_card(self)

    _main_table = "options"

    def _headline(self) -> str:
        return (
            f"Play {lead_in_words(self.best)}{', your only legal card' * (len(self.options) == 1)}."
        )

    def _body(self) -> list[display.Block]:
        options = self.options
        columns = {
            "Card": options.card.map(pretty),
            **self._match_column(options),
            "Chips": display.figures(options, "chips"),
            "Costs": [cost.lstrip("+") for cost in display.figures(options, "cost", 2, "cost_")],
        }
        return [self.reasons, display.table(columns), self.notes]


class HandsAdvice(SeatAdvice, hands.HandsAdvice):
    _main_table = "hands"

    @property
    def notes(self) -> list[str]:
        columns = listed(map(quoted, self._carried), "and") if self._carried else ""
        return super().notes + [
            f"Copied from the file, and not used in the advice: {columns}."
        ] * bool(columns)

    def _footer(self) -> str:
        if (
            len(
                {
                    (row.players, len(row.bids))
                    for row in self.hands[["players", "bids"]].itertuples()
                }
            )
            == 1
        ):
            return super()._footer()
        assumed = f"{self.rules} rules, playing as {self.play} against {self.opponents}"
        return f"{assumed}. For each hand, up to {self._sample()}"

    def _headline(self) -> str:
        bids = int((self.hands.best != "pass").sum())
        return f"Bid with {bids:,} of {display.plural(len(self.hands), 'hand')}."

    def _body(self) -> list[display.Block]:
        hands = self.hands
        after = hands.bids.map(lambda calls: ", ".join(map(titled, calls)))
        columns = {
            "Row": hands.row,
            "Hand": hands.hand.map(pretty),
            **{head: hands[head].fillna("") for head in self._carried},
            **({"Players": hands.players} if hands.players.nunique() > 1 else {}),
            **({"After": after} if after.nunique() > 1 else {}),
            "Call": hands.best.map(titled),
            "Lead": hands.lead.fillna("").map(pretty),
            **self._match_column(hands),
            "Chips": display.figures(hands, "chips"),
        }
        return [display.table(columns), self.notes]
