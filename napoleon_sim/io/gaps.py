"""Every legal deal that fits what is remembered of one, as clauses for a SAT solver.

The unknown cards can fall in far too many ways to try each, and trying a few proves nothing. So
the rules of play are stated here a second time, as logic, and a solver says what is possible.
A test holds them against `Deal`.

A *fact* is a list of the solver's variables, all of which are true.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pysat.solvers import Gluecard4  # not Minicard, whose build for Windows crashes on these

from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    SUITS,
    Cards,
    above,
    bare,
    below,
    count,
    each,
    joker_naming,
    position,
    suit_of,
    union,
)
from napoleon_sim.rules.deal import Deal

PlayFact = list[int]
"""Something that is known of the play, as literals for the SAT solver that must all be true."""

_TRICKS = range(HAND_SIZE)
_JOKERS_OWN_SUIT = len(SUITS)
"""Where a contract has no trumps, the joker is a fifth suit, and that suit is trumps."""
_SUITS = range(_JOKERS_OWN_SUIT + 1)
_DEAD_ENDS_IN_A_PROOF = 5_000
"""The solver gives up on a question after so many, as it may if nearly every card is dealt."""


class Gaps:
    """The whole deals that have `auction`'s calls and stock, and deal each seat its `dealt` cards.

    The declarer's discards include those `thrown`.
    """

    def __init__(self, auction: Deal, dealt: Sequence[Cards], thrown: Cards = 0) -> None:
        self._auction, self._seats = auction, range(auction.dealt_in)
        self._solver, self._numbers = Gluecard4(), itertools.count(1)
        self._never = next(self._numbers)
        self._solver.add_clause([-self._never])
        undealt = auction.rules.pack.cards & ~union([*dealt, *auction.stock, thrown])
        may_hold = [full or own | undealt for full, own in zip(auction.hands, dealt, strict=True)]
        declarer, draw = auction.declarer, auction.bid.draw
        held = dealt[declarer] | auction.drawn | thrown
        may_hold[declarer] = (may_hold[declarer] | held) & ~thrown
        self._trumps = self._one_of(_SUITS)
        self._leads = [self._one_of(self._seats) for _ in range(HAND_SIZE + 1)]
        """By trick and seat. Whoever leads to a trick won the one before it."""
        self._plays = [[self._one_of(each(cards)) for cards in may_hold] for _ in _TRICKS]
        """The variables for which card is played, by trick, seat and card."""
        self._suits = [[self._one_of(_SUITS) for _ in self._seats] for _ in _TRICKS]
        """The variables for the suit of the card played, by trick and seat."""

        self.require([self._leads[0][auction.declarer]])
        # A declarer who draws needn't play a card that it was dealt.
        self._deal_each_card_once(union(dealt) & ~held if draw else union(dealt))
        if draw:
            self._limit_unknown_cards(undealt, HAND_SIZE + draw - count(held))
        if auction.bid.leads_lowest:
            self._open_with_the_lowest()
        for trick in _TRICKS:
            is_named_by_lead = trick == 0 and auction.bid.trumps
            led = self._trumps if is_named_by_lead else self._one_of(_SUITS)
            self._follow_suit(trick, led)
            self._win_with_the_best_card(trick, led)
        has_trumps, own_suit = auction.bid.trumps, _JOKERS_OWN_SUIT
        self.require([-self._trumps[own_suit] if has_trumps else self._trumps[own_suit]])

    def allows(self, fact: PlayFact) -> bool:
        """Say whether some deal fits the fact. It is ruled out only by a proof."""
        return self._solve(fact) is not False

    def require(self, fact: PlayFact) -> None:
        """Keep only the deals that fit the fact."""
        for variable in fact:
            self._solver.add_clause([variable])

    def leads(self, trick: int, seat: int) -> PlayFact:
        return [self._leads[trick][seat]]

    def plays(self, trick: int, seat: int, card: Cards) -> PlayFact:
        """State that the seat plays this card to the trick. A joker that opens may name trumps."""
        names_trumps = card > JOKER and (trick, seat) == (0, self._auction.declarer)
        has_trumps = self._auction.bid.trumps
        named = [self._trumps[position(card) & 3]] if names_trumps and has_trumps else []
        return [self._plays[trick][seat].get(bare(card), self._never), *named]

    def falls(self, step: int, card: Cards) -> PlayFact:
        """State that this card is the one played after `step` others, whoever plays it."""
        (trick, turn), falls = divmod(step, len(self._seats)), next(self._numbers)
        for leader in self._seats:
            for variable in self.plays(trick, (leader + turn) % len(self._seats), card):
                self._implies([falls, self._leads[trick][leader]], variable)
        return [falls]

    def takes(self, seat: int, counts: Iterable[int], tricks: int = HAND_SIZE) -> PlayFact:
        """State that the seat takes one of these numbers of the first `tricks` tricks."""
        takes, allowed = next(self._numbers), set(counts)
        wins = [self._leads[trick + 1][seat] for trick in range(tricks)]
        for won in itertools.product((False, True), repeat=tricks):
            if sum(won) not in allowed:
                pattern = [win if is_won else -win for win, is_won in zip(wins, won, strict=True)]
                self._implies([takes, *pattern])
        return [takes]

    def ways(
        self, known: Deal, written: Mapping[int, Cards], step: int, own: Cards
    ) -> Iterator[Deal | None]:
        """Yield each way to carry the play on to `step` cards, for the holder of the hand `own`.

        `written` has the remembered cards by their steps. Of unknown cards that are alike to that
        holder, one stands for all. A `None` stands for ways about which the solver gave up.
        """

        def ways_from(deal: Deal, so_far: PlayFact) -> Iterator[Deal | None]:
            at = len(deal.plays)
            if at == step:
                yield deal
                return
            tried = set[Cards]()
            for alike in [[written[at]]] if at in written else _kinds_of_card(deal, own, step):
                for card in itertools.takewhile(lambda card: card not in tried, alike):
                    fact = so_far + self.plays(deal.trick, deal.to_move, card)
                    fits = self._solve(fact)
                    if fits is not False:
                        tried.add(card)
                        yield from ways_from(deal.after(card), fact) if fits else [None]
                        break

        return ways_from(known, [])

    def _limit_unknown_cards(self, undealt: Cards, most: int) -> None:
        """Let the declarer play at most so many cards that it isn't known to have held."""
        own = [trick[self._auction.declarer] for trick in self._plays]
        unknown = [plays for cards in own for card, plays in cards.items() if card & undealt]
        if most:
            self._solver.add_atmost(unknown, most)
        else:
            self.require([-plays for plays in unknown])

    def _open_with_the_lowest(self) -> None:
        first, *later = (trick[self._auction.declarer] for trick in self._plays)
        for card, opens in first.items():
            if card == JOKER:
                self._implies([opens])
                continue
            for cards, lower in itertools.product(later, each(below(card))):
                self._implies([opens, cards.get(lower, self._never)])

    def _deal_each_card_once(self, played: Cards) -> None:
        """Play no card twice, and each of those in `played` once."""
        for card in each(self._auction.rules.pack.cards):
            places = [own[card] for trick in self._plays for own in trick if card in own]
            self._solver.add_atmost(places, 1)
            if card & played:
                self._solver.add_clause(places)
        # This follows from the above, but the solver can't count, and would take long to see it.
        for suit in range(len(SUITS)):
            places = [own[suit] for trick in self._suits for own in trick]
            if self._auction.rules.pack.joker:
                places.append(-self._trumps[suit])
            cards = self._auction.rules.pack.cards & (CLUBS << suit | JOKER)
            self._solver.add_atmost(places, count(cards))

    def _follow_suit(self, trick: int, led: dict[int, int]) -> None:
        for seat, suits in enumerate(self._suits[trick]):
            for card, plays in self._plays[trick][seat].items():
                if card != JOKER:
                    self._implies([plays], suits[position(card) & 3])
                    continue
                for suit in _SUITS:
                    self._implies([plays, self._trumps[suit]], suits[suit])
            for suit in _SUITS:
                self._implies([self._leads[trick][seat], suits[suit]], led[suit])
                # A seat that plays the suit later held it now, and so followed.
                for later in self._suits[trick + 1 :]:
                    self._implies([led[suit], later[seat][suit]], suits[suit])

    def _win_with_the_best_card(self, trick: int, led: dict[int, int]) -> None:
        pack = self._auction.rules.pack.cards
        is_played, is_best = ({card: next(self._numbers) for card in each(pack)} for _ in range(2))
        for card in each(pack & ~JOKER):
            for higher in each(pack & (above(card) | JOKER)):
                self._implies([is_best[card], is_played[higher]])
        for seat, wins in self._leads[trick + 1].items():
            for card, plays in self._plays[trick][seat].items():
                self._implies([plays], is_played[card])
                self._implies([plays, wins], is_best[card])
            for suit, is_of_suit in self._suits[trick][seat].items():
                self._implies([wins, is_of_suit], led[suit], self._trumps[suit])
                for others in self._suits[trick]:
                    self._implies([wins, others[suit], self._trumps[suit]], is_of_suit)

    def _one_of(self, things: Iterable[int]) -> dict[int, int]:
        """Make a new variable for each thing, of which exactly one is true."""
        variables = {thing: next(self._numbers) for thing in things}
        self._solver.add_clause(list(variables.values()))
        self._solver.add_atmost(list(variables.values()), 1)
        return variables

    def _implies(self, given: PlayFact, *either: int) -> None:
        """Require one of `either` wherever all of `given` hold. With none, they can't all hold."""
        self._solver.add_clause([*(-variable for variable in given), *either])

    def _solve(self, fact: PlayFact) -> bool | None:
        """Say whether some deal fits the fact, or give `None` if the solver gave up."""
        self._solver.conf_budget(_DEAD_ENDS_IN_A_PROOF)
        # Told to expect an interrupt, the solver leaves Ctrl-C to Python.
        answer: bool | None = self._solver.solve_limited(fact, expect_interrupt=True)
        return answer


def _kinds_of_card(deal: Deal, own: Cards, step: int) -> list[list[Cards]]:
    """Group the cards that the seat may play by all that they change for the holder of `own`.

    That is whether a card follows suit, whether it wins, and which of that hand it outranks. Each
    group runs from its lowest card. One that would win the trick at `step` comes again from its
    highest, as others may have to beat it.
    """
    seen = union(hand or 0 for hand in deal.hands)
    cards = list(each(deal.playable or deal.rules.pack.cards & ~deal.played & ~seen))[::-1]
    if JOKER in cards and not deal.plays and deal.bid.trumps:
        cards[-1:] = [joker_naming(1 << suit) for suit in range(len(SUITS))]
    held, kinds = own & ~deal.played, defaultdict(list)
    for card in cards:
        wins, suit = bool(bare(card) & deal.beating), suit_of(card)
        suit_matters = wins or suit & (held | deal.led | deal.trumps)
        kind = (suit if suit_matters else 0, card >= JOKER, held & below(card))
        kinds[wins, kind].append(card)
    is_at_step = deal.trick == step // deal.dealt_in
    from_the_top = [alike[::-1] for (wins, _), alike in kinds.items() if wins and is_at_step]
    return [*kinds.values(), *from_the_top]
