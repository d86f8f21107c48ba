"""One seat's decisions, valued: which call, and which card."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.analysis.advice.reading import read_table
from napoleon_sim.analysis.advice.score import USEFUL_GAIN, matches_for, standing_of, widened
from napoleon_sim.analysis.kinds import HandKind
from napoleon_sim.analysis.seating import check_opponents, entrants_for, names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.judges import CHIPS_A_MATCH, Effort, Judge, Value, judge_for
from napoleon_sim.analysis.values.leads import distinct_leads, opening_leads
from napoleon_sim.analysis.values.proofs import with_proofs
from napoleon_sim.analysis.values.suits import SuitNames, by_preference
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.conditions import Conditions
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.jobs.sampler import Clue, clues_in
from napoleon_sim.kernel.jobs.standings import Standing
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import Cards, each, highest, lowest
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.deal import Deal, Move, Phase
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import STRONGEST, Strategy
from napoleon_sim.strategies.players.expert import EXPERT

RARELY = 0.02
"""A bid that wins the auction in a smaller share of deals is nearly always overcalled."""


class Verdict(NamedTuple):
    """The value of each option at one decision, and which is best.

    The options are in the analysis's own suits, which `suits` turns back into the user's.
    """

    best: Option
    values: dict[Option, Value]
    """Each option's value in chips."""
    wins: dict[Option, Value]
    """With a score, each option's value as a chance of winning the match."""
    suits: SuitNames
    notes: list[Note]
    judge: Judge
    deal: Deal
    """The deal as the seat sees it."""
    match_judge: Judge | None = None
    """Where the score overrules chips, the judge by which it does."""

    @property
    def deals(self) -> int:
        return max(value.deals for value in self.values.values())

    @property
    def by_aim(self) -> dict[Option, Value]:
        """The values by the aim in force, which is chips unless the score overrules them."""
        return self.wins if self.match_judge else self.values

    @property
    def by_chips(self) -> "Verdict":
        """The verdict as it would be if the score had not overruled chips."""
        best = _best_for_chips(self.values, self.judge.setup.rules)
        return self._replace(best=best, match_judge=None)

    def equals(self, option: Option) -> list[Cards]:
        """In play, list the cards that an option stands for, with its own first."""
        card = option.plays[-1]
        return [card, *each(self.deal.equals(card) ^ card)]

    def name_of(self, option: Option) -> str:
        """Name the move that an option begins with, in the user's suits."""
        if self.deal.phase is Phase.BIDDING:
            return self.deal.name_of(option.calls[-1])
        return self.suits.name(option.plays[-1])

    def option_for(self, move: Move) -> Option:
        """Give the option that stands for a move, which is in the user's suits."""
        if self.deal.phase is Phase.BIDDING:
            return next(option for option in self.values if option.calls[-1] == move)
        card = self.suits.inside(move)
        # A joker that names a suit which the hand lacks is among none that were valued.
        other = self.best._replace(plays=(*self.deal.plays, card))
        return next((option for option in self.values if card in self.equals(option)), other)

    def wins_match(self, option: Option) -> dict[str, Any]:
        """Give the columns that a score adds to an option's row."""
        return self.wins[option].chips.named("wins_match", "wins_match_") if self.wins else {}


@dataclass(frozen=True)
class Advisor:
    """Values one seat's calls and cards, against given opponents."""

    setup: Setup
    opponents: Sequence[Entrant]
    """There is one entrant for all the other seats, or one for each."""
    player: Player
    """Who plays the advised seat's cards."""
    effort: Effort
    score: Score | None = None
    pool: int | None = None
    """The chips in the pool, if the table keeps one."""
    _standings: dict[int, Standing] = field(default_factory=dict, init=False)

    @property
    def assumed(self) -> str:
        """The opponents' names, as an answer states them."""
        return names_of(self.opponents)

    def seated(self, seat: int) -> list[Entrant]:
        """List the entrants by seat.

        The advised seat's calls are given, so its bidder is unused.
        """
        others = list(self.opponents) * ((self.setup.players - 1) // len(self.opponents))
        return [*others[:seat], others[0]._replace(player=self.player), *others[seat:]]

    def verdict(self, deal: Deal) -> Verdict:
        """Value every move of the seat whose turn it is."""
        return self.calls(deal) if deal.phase is Phase.BIDDING else self.cards(deal)

    def calls(self, deal: Deal, lead: Cards = 0, where: Conditions = ()) -> Verdict:
        """Value each legal call, with its best lead, or with `lead` if there is one.

        With fewer than five cards in the hand, it is for all hands that have them and meet the
        conditions `where`. No one lead suits those, so without `lead` the player chooses each.
        """
        rules, seat, before = deal.rules, deal.to_move, deal.spoken
        kind, suits = HandKind(rules.pack, deal.hand, where), SuitNames(deal.hand, [lead])
        deal, lead = deal.seen_by(seat).renamed(suits.inside), suits.inside(lead)
        hand = deal.hand
        may_be_forced = not any(before) and rules.forced_seat(self.setup.players) == seat

        def leads(call: Call) -> Iterable[Cards]:
            if not (call or may_be_forced) or not (lead or kind.is_one_hand):
                return [0]
            return distinct_leads(lead or hand, hand, rules.contract(max(call, 1)))

        legal = rules.legal_calls(before)
        families = [[Option((*before, call), card) for card in leads(call)] for call in legal]
        clues = [kind.clue(suits) if at == seat else Clue() for at in range(self.setup.players)]
        judge, notes = self.judge(deal, clues, sum(map(len, families)))
        return self._verdict(deal, families, suits, judge, notes)

    def cards(self, deal: Deal) -> Verdict:
        """Value one of each set of equal cards."""
        suits = SuitNames(deal.hands[deal.to_move] or 0, deal.plays)
        deal = deal.seen_by(deal.to_move).renamed(suits.inside)
        # First, so that it is the one named among equals.
        natural = next_move(self.setup.table([self.opponents[0]._replace(player=EXPERT)]), deal)
        if deal.plays:
            legal = by_preference(deal.playable)
        else:
            legal = opening_leads(deal.hand, deal.hand, deal.bid)
        pick = lowest if deal.table else highest
        cards = {deal.equals(natural): natural}
        cards |= {run: pick(run) for run in map(deal.equals, legal) if run not in cards}
        families = [[Option(deal.spoken, plays=(*deal.plays, card))] for card in cards.values()]
        judge, notes = self.judge(deal, clues_in(deal), len(families))
        notes = [note._replace(card=suits.outside(note.card)) for note in notes]
        return self._verdict(deal, families, suits, judge, notes)

    def judge(self, deal: Deal, clues: Sequence[Clue], options: int) -> tuple[Judge, list[Note]]:
        """Make the judge for a position, with notes on how the calls and cards were read.

        `clues` says what is known of each seat's hand, and `options` is how many will be valued.
        """
        table = self.setup.table(self.seated(deal.to_move))
        reading = read_table(table, deal, clues)
        trial = Trial(table, reading.sampler, deal.to_move, pool=self.pool or 0)
        return judge_for(self.setup, trial, self.effort, options, reading.affordable), reading.notes

    def against(self, bids: BidTable) -> "Advisor":
        """Make an advisor that samples, for opponents who all bid this way."""
        rough = Effort(precision=0.1, is_usual=self.effort.is_usual)
        effort = self.effort if self.effort.deals else rough
        opponents = [each._replace(bids=bids) for each in self.opponents]
        return replace(self, opponents=opponents, effort=effort)

    def _verdict(
        self,
        deal: Deal,
        families: list[list[Option]],
        suits: SuitNames,
        judge: Judge,
        notes: list[Note],
    ) -> Verdict:
        """Value the best option of each family, by chips and then by any score."""
        values = with_proofs(judge.trial, judge.score(judge.best_of_each(families)))
        verdict = Verdict(
            _best_for_chips(values, self.setup.rules), values, {}, suits, notes, judge, deal
        )
        if judge.gave_up(verdict.deals):
            notes.append(Note(NoteKind.GAVE_UP, number=verdict.deals))
        return self._to_the_score(self.score, verdict) if self.score else verdict

    def _to_the_score(self, score: Score, by_chips: Verdict) -> Verdict:
        """Add each option's chance of the match, and change the best if that clearly gains."""
        trial, matches = by_chips.judge.trial, matches_for(score, self.effort.precision)
        matches = trial.table.usual(matches) if self.effort.is_usual else matches
        standing = self._standing(score, trial.seat, matches)
        judge = replace(by_chips.judge, trial=replace(trial, standing=standing))
        wins = {
            option: value._replace(
                chips=widened(score, value.chips.scaled(1 / CHIPS_A_MATCH), matches),
                cost=value.cost.scaled(1 / CHIPS_A_MATCH),
            )
            for option, value in with_proofs(trial, judge.score(list(by_chips.values))).items()
        }
        verdict, at_stake = by_chips._replace(wins=wins), wins[by_chips.best].cost.value
        contenders = [
            option
            for option, (_, cost, _, _) in wins.items()
            if at_stake - cost.value >= USEFUL_GAIN and (cost.low <= 0 or cost.value < USEFUL_GAIN)
        ]
        if not contenders:
            return verdict
        best = min(contenders, key=lambda option: verdict.values[option].cost.value)
        [gain] = judge.costs(best, [verdict.best])  # on deals that didn't pick it
        if gain.low <= 0 or gain.value < USEFUL_GAIN * CHIPS_A_MATCH:
            return verdict
        # So that the chance of making a bid comes from the same deals as that of the match.
        values = {
            option: value._replace(outcomes=wins[option].outcomes)
            for option, value in verdict.values.items()
        }
        return verdict._replace(best=best, values=values, match_judge=judge)

    def _standing(self, score: Score, seat: int, matches: int) -> Standing:
        """Give the seat's standing in the match, which is simulated once for each seat."""
        if seat not in self._standings:
            seated = self.seated(seat)
            if score.rounds_left:
                [best] = entrants_for(self.setup, [STRONGEST])
                seated[seat] = best._replace(player=self.player)
            self._standings[seat] = standing_of(self.setup, score, seated, seat, matches)
        return self._standings[seat]


def _best_for_chips(values: dict[Option, Value], rules: Rules) -> Option:
    """Pick the option that wins most chips, or a pass in place of a bid that seldom stands.

    A bid that is nearly always overcalled is a pass in all but name, unless it clearly gains.
    """
    best, passing = min(values, key=lambda option: values[option].cost.value), next(iter(values))
    if best.plays or rules.every_bidder or values[passing].cost.low > 0:
        return best
    outcomes = values[best].outcomes
    return passing if outcomes[1].sum() < RARELY * outcomes.sum() else best


def advisor_for(
    setup: Setup,
    opponents: Sequence[Strategy],
    player: Player,
    effort: Effort,
    score: Score | None = None,
    pool: int | None = None,
) -> Advisor:
    """Check the options against the table, and make an advisor with its opponents loaded."""
    if pool is not None and not setup.rules.takes_pool(len(setup.rules.ladder)):
        raise NapError(f"These rules have no Nap to take a pool: leave out {option('pool')}.")
    effort.check(setup.players)
    check_opponents(opponents, setup.players)
    if score and len(score.chips) != setup.players:
        raise NapError(
            f"{setup.players} players need {setup.players} scores, not {len(score.chips)}: "
            "give each seat's chips, in seat order."
        )
    return Advisor(setup, entrants_for(setup, opponents), player, effort, score, pool)
