"""One seat's decisions, valued: which call, which discards and which card."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from napoleon_sim.analysis.advice.glimpses import Glimpses
from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.analysis.advice.peeping import with_replies
from napoleon_sim.analysis.advice.reading import read_table
from napoleon_sim.analysis.advice.score import USEFUL_GAIN, matches_for, standing_of, widened
from napoleon_sim.analysis.advice.verdict import Verdict, best_for_chips
from napoleon_sim.analysis.kinds import HandKind
from napoleon_sim.analysis.seating import check_opponents, entrants_for, names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.discards import sensible_discards
from napoleon_sim.analysis.values.judges import CHIPS_A_MATCH, Effort, Judge, Value, judge_for
from napoleon_sim.analysis.values.leads import distinct_leads, opening_leads
from napoleon_sim.analysis.values.plans import with_best_plans
from napoleon_sim.analysis.values.proofs import with_proofs
from napoleon_sim.analysis.values.safer import scored_soundly
from napoleon_sim.analysis.values.suits import SuitNames, by_preference
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.conditions import Conditions
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.jobs.sampler import Clue, clues_in
from napoleon_sim.kernel.jobs.standings import Standing
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import Cards, highest, lowest, union
from napoleon_sim.rules.contracts import PEEP, Call
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.pool import Carry
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import STRONGEST, Strategy
from napoleon_sim.strategies.players.expert import EXPERT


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
    """The chips in the pool, in place of those that a deal carries."""
    glimpses: Glimpses = field(default_factory=Glimpses)
    _standings: dict[int, Standing] = field(default_factory=dict, init=False)

    @property
    def assumed(self) -> str:
        """The opponents' names, as an answer states them."""
        return names_of(self.opponents)

    @property
    def heeds_pool(self) -> list[bool]:
        """Whether each opponent's calls change with the pool."""
        return [each.bids.leaning is not None for each in self.opponents]

    def seated(self, seat: int) -> list[Entrant]:
        """List the entrants by seat.

        The advised seat's calls are given, so its bidder is unused.
        """
        others = list(self.opponents) * ((self.setup.players - 1) // len(self.opponents))
        return [*others[:seat], others[0]._replace(player=self.player), *others[seat:]]

    def verdict(self, deal: Deal) -> Verdict:
        """Value every move of the seat whose turn it is."""
        by_phase = {Phase.DISCARDING: self.discards, Phase.PLAYING: self.cards}
        return self.calls(deal) if deal.phase is Phase.BIDDING else by_phase[deal.phase](deal)

    def calls(self, deal: Deal, lead: Cards = 0, where: Conditions = ()) -> Verdict:
        """Value each legal call, with its best lead, or with `lead` if there is one.

        With fewer than five cards in the hand, it is for all hands that have them and meet the
        conditions `where`. No one lead suits those, so without `lead` the player chooses each.
        It always does after a draw. A peep is valued only for one hand.
        """
        rules, seat, before = deal.rules, deal.to_move, deal.spoken
        kind, suits = HandKind(rules.pack, deal.hand, where), SuitNames(deal.hand, [lead])
        deal, lead = deal.seen_by(seat).renamed(suits.inside), suits.inside(lead)
        hand = deal.hand
        may_be_forced = not any(before) and rules.forced_seat(self.setup.players) == seat

        def leads(call: Call) -> Iterable[Cards]:
            bid = rules.contract(max(call, 1))
            if not (call or may_be_forced) or not (lead or kind.is_one_hand) or bid.draw:
                return [0]
            return distinct_leads(lead or hand, hand, bid)

        start = Option.so_far(deal)
        families = [
            [start._replace(calls=(*before, call), lead=card) for card in leads(call)]
            for call in rules.legal_calls(before)
        ]
        judge, notes = self.judge(deal, suits, sum(map(len, families)), kind.clue(suits))
        if PEEP in deal.legal and kind.is_one_hand:
            families.append([with_replies(judge, self.effort, deal)])
        elif PEEP in deal.legal:
            notes.append(Note(NoteKind.NO_PEEP))
        return self._verdict(deal, judge.score(judge.best_of_each(families)), suits, judge, notes)

    def discards(self, deal: Deal) -> Verdict:
        """Value each sensible way to discard after a draw, with its best lead."""
        suits = SuitNames(deal.hand)
        deal = deal.seen_by(deal.to_move).renamed(suits.inside)
        natural = next_move(self._expert_table, deal)  # first, so that it is named among equals
        families = []
        for thrown in dict.fromkeys([natural, *sensible_discards(deal)]):
            kept, start = deal.hand ^ thrown, Option.so_far(deal)._replace(discards=thrown)
            families.append(
                [start._replace(lead=own) for own in distinct_leads(kept, kept, deal.bid)]
            )
        judge, notes = self.judge(deal, suits, sum(map(len, families)))
        return self._verdict(deal, judge.score(judge.best_of_each(families)), suits, judge, notes)

    @property
    def _expert_table(self) -> Table:
        return self.setup.table([self.opponents[0]._replace(player=EXPERT)])

    def cards(self, deal: Deal) -> Verdict:
        """Value one of each set of equal cards."""
        suits = SuitNames(deal.hands[deal.to_move] or 0, deal.plays)
        deal = deal.seen_by(deal.to_move).renamed(suits.inside)
        # First, so that it is the one named among equals.
        natural = next_move(self._expert_table, deal)
        if deal.plays:
            legal = by_preference(deal.playable)
        else:
            legal = opening_leads(deal.hand, deal.hand, deal.bid)
        pick = lowest if deal.table else highest
        cards = {deal.equals(natural): natural}
        cards |= {run: pick(run) for run in map(deal.equals, legal) if run not in cards}
        options = [Option.so_far(deal).then(card) for card in cards.values()]
        judge, notes = self.judge(deal, suits, len(options))
        notes = [note._replace(card=suits.outside(note.card)) for note in notes]
        if self.player.name == EXPERT.name:  # it stands for a person, who needn't share its slips
            values = scored_soundly(judge, deal, with_best_plans(judge, deal, options))
        else:
            values = judge.score(options)
        return self._verdict(deal, values, suits, judge, notes)

    def judge(
        self, deal: Deal, suits: SuitNames, options: int, own: Clue | None = None
    ) -> tuple[Judge, list[Note]]:
        """Make the judge for a position, with notes on how the calls and cards were read.

        The deal is in the analysis's `suits`, and `options` is how many will be valued. `own` says
        what is known of the seat's hand, where that is only of a kind.
        """
        table = replace(self.setup.table(self.seated(deal.to_move)), carry=self.carry_in(deal))
        clues, glimpses = clues_in(table, deal), self.glimpses.renamed(suits.inside)
        clues[deal.to_move] = own or clues[deal.to_move]
        for seat, cards in glimpses.holds.items():
            clues[seat] = clues[seat]._replace(held=clues[seat].held | cards)
        reading = read_table(table, deal, clues, glimpses.dead | union(deal.stock))
        trial = Trial(table, reading.sampler, deal.to_move)
        return judge_for(self.setup, trial, self.effort, options, reading.affordable), reading.notes

    def carry_in(self, deal: Deal) -> Carry | None:
        """Say what a deal is played for, or `None` where there is neither a pool nor doubling."""
        if self.pool is not None:
            return deal.carry._replace(pool=self.pool)
        return None if deal.carry == Carry() else deal.carry

    def against(self, bids: BidTable) -> "Advisor":
        """Make an advisor that samples, for opponents who all bid this way."""
        rough = Effort(precision=0.1, is_usual=self.effort.is_usual)
        effort = self.effort if self.effort.deals else rough
        opponents = [each._replace(bids=bids) for each in self.opponents]
        return replace(self, opponents=opponents, effort=effort)

    def _verdict(
        self,
        deal: Deal,
        values: dict[Option, Value],
        suits: SuitNames,
        judge: Judge,
        notes: list[Note],
    ) -> Verdict:
        """Pick the best of the options that have been valued, by chips and then by any score."""
        values = with_proofs(judge.trial, values)
        verdict = Verdict(best_for_chips(values, deal), values, {}, suits, notes, judge, deal)
        if judge.gave_up(verdict.deals):
            notes.append(Note(NoteKind.GAVE_UP, number=verdict.deals))
        return self._to_the_score(self.score, verdict) if self.score else verdict

    def _to_the_score(self, score: Score, by_chips: Verdict) -> Verdict:
        """Add each option's chance of the match, and change the best if that clearly gains."""
        trial, matches = by_chips.judge.trial, matches_for(score, self.effort.precision)
        matches = trial.table.usual(matches) if self.effort.is_usual else matches
        standing = self._standing(score, trial.seat, matches).in_parts(trial.table.parts_a_chip)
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
    effort.check(setup.dealt_in)
    check_opponents(opponents, setup.players)
    if score and len(score.chips) != setup.players:
        raise NapError(
            f"{setup.players} players need {setup.players} scores, not {len(score.chips)}: "
            "give each seat's chips, in seat order."
        )
    entrants = entrants_for(setup, opponents, has_pool=pool is not None)
    return Advisor(setup, entrants, player, effort, score, pool)
