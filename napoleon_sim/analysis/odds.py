"""If I declare against random hands, how many tricks do I take?"""

from typing import TYPE_CHECKING, Unpack

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor, check_lead
from napoleon_sim.analysis.advice.calls import share
from napoleon_sim.analysis.advice.judges import Effort, Sampling
from napoleon_sim.analysis.advice.suits import SuitNames
from napoleon_sim.analysis.setup import Count, Options, setting_up
from napoleon_sim.io.notation import parse_card, parse_hand
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.cards import CardsLike, name, names, pretty
from napoleon_sim.rules.contracts import PASS, spoken
from napoleon_sim.strategies import PlayerLike, check_player, load_player

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

_DEFAULT_DEALS = 200_000


@result
class Odds(Sampled):
    hand: list[str]
    bid: str
    lead: str | None
    exact: bool
    play: str
    opponents: str
    tricks: pd.DataFrame

    _main_table = "tricks"

    def _headline(self) -> str:
        usual = self.tricks.loc[self.tricks.exactly.idxmax()]
        average = (self.tricks.tricks * self.tricks.exactly).sum()
        return (
            f"{pretty(self.hand)} most often takes {display.plural(int(usual.tricks), 'trick')}, "
            f"and {average:.1f} on average."
        )

    def _body(self) -> list[display.Block]:
        columns = {
            "Tricks": self.tricks.tricks,
            "Exactly": [display.percent(chance, 1) for chance in self.tricks.exactly],
            "At least": display.chances(self.tricks, "at_least"),
        }
        return [display.table(columns)]

    def _footer(self) -> str:
        lead = f", leading {pretty(self.lead)}," if self.lead else ""
        return (
            f"{self._setting()}: {self.play} plays for {spoken(self.bid)}{lead} against "
            f"{self.opponents}. {self._sample(self.exact)}"
        )

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import odds

        return odds(title, caption, self.tricks)


def odds(
    hand: CardsLike,
    *,
    play: PlayerLike | None = None,
    opponents: PlayerLike | None = None,
    lead: str | None = None,
    bid: str | int | None = None,
    deals: Count | None = None,
    exact: bool = False,
    **options: Unpack[Options],
) -> Odds:
    """The chance of each number of tricks, declaring `bid` with `hand` against random hands.

    Most players play to the contract. It is 3 unless `bid` says otherwise.
    """
    cards, opening = parse_hand(hand), 0 if lead is None else parse_card(lead)
    check_lead(cards, opening)
    effort = Effort.of(deals, None, exact)
    check_player(opponents)
    with setting_up(options) as setup:
        rules, suits = setup.rules, SuitNames(cards, [opening])
        rules.check_cards(cards)
        effort.check(setup.players)
        calls = (rules.parse_bid(bid), *[PASS] * (setup.players - 1))
        mine, theirs = load_player(play), load_player(opponents)
        others = Entrant(theirs.name, passing(rules, setup.players), theirs)
        advisor = Advisor(setup, others, mine, effort)
        judge, _ = advisor.judge((), 0, advisor.clues(0, suits.inside(cards)), options=1)
        if isinstance(judge, Sampling):
            judge.effort = Effort(deals=effort.deals or _DEFAULT_DEALS)
        [value] = judge.score([Option(calls, suits.inside(opening))]).values()
        counts = value.outcomes.sum(axis=0)
        rows = [
            {"tricks": tricks, "exactly": count / counts.sum()}
            | share(counts[tricks:].sum(), counts.sum(), judge.is_exact or not tricks).named(
                "at_least"
            )
            for tricks, count in enumerate(counts)
        ]
        return setup.finish(
            Odds(
                hand=names(cards),
                bid=rules.calls[calls[0]],
                lead=name(opening) if opening else None,
                exact=judge.is_exact,
                play=mine.name,
                opponents=theirs.name,
                tricks=pd.DataFrame(rows),
                **setup.about(value.deals),
            )
        )
