"""A player with card sense, in rules that a person could follow."""

from napoleon_sim.kernel.players import InVectors, Player
from napoleon_sim.kernel.simd import Vector, first_of, folded, total, where
from napoleon_sim.kernel.turn import (
    BARE_JOKER,
    MISERE_GOAL,
    RANK_SHIFT,
    Hand,
    Stage,
    Turn,
    beats,
    declarer_is_to_play,
    of_seat,
)
from napoleon_sim.rules.cards import HAND_SIZE, RANKS
from napoleon_sim.strategies.players.baselines import greedy
from napoleon_sim.strategies.players.reading import (
    MISERE_ALIVE,
    Seats,
    SuitPlace,
    read_seats,
    suit_places,
    trumps_gone,
)


def sense(turn: Turn, stage: Stage) -> Vector:
    """Remembers the cards, draws trumps while that pays, defends as a team, and knows Misere."""
    seats, is_declarer = read_seats(turn), turn.seat == turn.declarer
    avoids_tricks = seats.mine == MISERE_ALIVE
    needs_tricks = (seats.mine != 0) & ~avoids_tricks
    if stage is Stage.FOLLOWING:
        ducking, usual = _duck(turn), _follow(turn, for_itself=needs_tricks | is_declarer)
        is_safe = ~declarer_is_to_play(turn) & (turn.winner != turn.declarer)
        against_misere = where(is_safe, turn.hand.following(turn.led).highest, ducking)
    else:
        ducking = turn.hand.lowest
        against_misere = first_of(turn.hand.outside(_declarer_voids(turn)).lowest, ducking)
        usual = (
            _open(turn)
            if stage is Stage.OPENING
            else where(is_declarer, _lead_as_declarer(turn, seats), _lead_in_defence(turn))
        )
    is_against_misere = (turn.goal == MISERE_GOAL) & ~needs_tricks
    return where(avoids_tricks, ducking, where(is_against_misere, against_misere, usual))


def _open(turn: Turn) -> Vector:
    """Lead the top of the best suit, unless one trick is enough and an ace makes sure of it."""
    aces = turn.hand.having(lambda card: card >> RANK_SHIFT == RANKS.index("A"))
    return first_of(where(turn.goal - 1 == 1, aces.highest), greedy(turn, Stage.OPENING))


def _lead_as_declarer(turn: Turn, seats: Seats) -> Vector:
    """Draw trumps while some may be out, and always when there is no trick to spare."""
    trumps, side = _trumps_and_side(turn, turn.hand)
    target, taken = turn.goal - 1, of_seat(turn, turn.tricks, turn.seat)
    can_spare_a_trick = target + turn.trick < HAND_SIZE + taken
    in_pack = len(RANKS) - (turn.stripped >> 2) + turn.has_joker
    are_unseen = (turn.trumps != 0) & (trumps_gone(turn) + trumps.size < in_pack)
    may_be_out = are_unseen & (seats.out_of_trumps < turn.players - 1)
    # A last trump that can be beaten is likelier to win the one trick still needed by ruffing.
    places = suit_places(turn, turn.trumps, turn.step, [])
    is_beatable = _unseen_over(turn.hand, places, trumps.highest) > _joker_is_out(turn)
    is_for_ruffing = (target <= taken + 1) & (trumps.size == 1) & is_beatable
    draws = ~can_spare_a_trick | may_be_out & ~is_for_ruffing
    return first_of(where(draws, trumps.highest), side.highest, trumps.highest)


def _lead_in_defence(turn: Turn) -> Vector:
    """Lead a side card, or trumps when the declarer needs just one trick, as the books say."""
    trumps, side = _trumps_and_side(turn, turn.hand)
    needs_one = turn.goal - 1 == of_seat(turn, turn.tricks, turn.declarer) + 1
    pulling = where(needs_one, trumps.outside(_declarer_voids(turn)).highest)
    return first_of(pulling, side.highest, trumps.highest)


def _follow(turn: Turn, for_itself: Vector) -> Vector:
    legal = turn.hand.following(turn.led)
    winners = legal.having(lambda card: beats(card, turn.best, turn.trumps))
    can_follow_higher = winners.within(turn.led).highest != 0
    is_contested = where(for_itself, turn.turn != turn.players - 1, declarer_is_to_play(turn))
    *places, best = suit_places(turn, turn.trumps, turn.step, [turn.best])
    # A partner's trick is left alone, unless the declarer may yet beat it cheaply.
    is_safe = (best.over == 0) & can_follow_higher | ~is_contested
    leaves_it = ~for_itself & (turn.winner != turn.declarer) & is_safe
    # Where others may overtake, it plays the lowest card that is as hard to beat as its highest.
    top, top_over = winners.highest, _unseen_over(turn.hand, places, winners.highest)
    equals = Hand(
        where(own.over == top_over, card) for card, own in zip(winners, places, strict=True)
    )
    high = where(top >= BARE_JOKER, top, equals.lowest)
    winning = where(is_contested & can_follow_higher, high, winners.lowest)
    return first_of(where(leaves_it, 0, winning), _spare(turn, legal))


def _spare(turn: Turn, legal: Hand) -> Vector:
    """Throw the lowest side card, and first of a suit that the declarer can't lead."""
    _, side = _trumps_and_side(turn, legal)
    cards = Hand(
        where(side.highest, own, any_card) for own, any_card in zip(side, legal, strict=True)
    )
    return first_of(cards.within(_declarer_voids(turn)).lowest, cards.lowest)


def _duck(turn: Turn) -> Vector:
    """Play the highest card that loses the trick, or else the one most likely to be overtaken."""
    legal = turn.hand.following(turn.led)
    losers = legal.having(lambda card: ~beats(card, turn.best, turn.trumps))
    return first_of(losers.highest, legal.lowest)


def _trumps_and_side(turn: Turn, cards: Hand) -> tuple[Hand, Hand]:
    def is_trump(card: Vector) -> Vector:
        return (card & turn.trumps != 0) | (card == BARE_JOKER)

    return cards.having(is_trump), cards.having(lambda card: ~is_trump(card))


def _unseen_over(hand: Hand, places: list[SuitPlace], card: Vector) -> Vector:
    """Count the unseen cards that outrank one of the hand in its suit."""
    return total(where(held == card, own.over) for held, own in zip(hand, places, strict=True))


def _joker_is_out(turn: Turn) -> Vector:
    def with_card(step: Vector, is_out: list[Vector]) -> list[Vector]:
        return [where(turn.plays[step] < BARE_JOKER, is_out[0])]

    return folded(turn.step, [turn.seat & 0 | turn.has_joker], with_card)[0]


def _declarer_voids(turn: Turn) -> Vector:
    return of_seat(turn, turn.voids, turn.declarer)


SENSE = Player(
    "sense",
    InVectors(sense),
    description=str(sense.__doc__),
    is_random=False,
    reads_calls=False,
    cost=5,
)
