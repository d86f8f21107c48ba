"""Every maxim that a crib may hold, in words and as the card that it names.

Files of maxims hold these very words, so a maxim's words and its meaning never change.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from napoleon_sim.rules.cards import ACE, ACES, JACK, JOKER, KING, QUEEN, TEN
from napoleon_sim.rules.ideas import Idea
from napoleon_sim.strategies.players.outlook import (
    Numbers,
    Outlook,
    count,
    either,
    from_rank,
    highest,
    longest_suit,
    lowest,
    pick,
    rank_of,
    shortest_suit,
    suit_with_most,
    under_rank,
    whole_suits,
)


class Scene(IntEnum):
    """Every turn is in one of these, and so is every maxim."""

    OPENING = 0
    LEADING = 1
    FOLLOWING = 2
    LEADING_AT_MISERE = 3
    FOLLOWING_AT_MISERE = 4

    @property
    def is_misere(self) -> bool:
        return self >= Scene.LEADING_AT_MISERE


def scene_of(turn: Outlook) -> Numbers:
    usual = pick(turn.is_opening, int(Scene.OPENING), int(Scene.LEADING))
    return pick(turn.is_misere, int(Scene.LEADING_AT_MISERE), usual) + turn.is_following


Naming = Callable[[Outlook], Numbers]
_Entry = tuple[str, Idea, Naming, Naming]
"""A maxim's words and idea, when it holds, and the card that it then names, if any."""


@dataclass(frozen=True)
class Maxim:
    """A rule of card play that a person can apply at the table."""

    words: str
    idea: Idea
    scene: Scene
    holds: Naming = field(repr=False, compare=False)
    names: Naming = field(repr=False, compare=False)

    def card(self, turn: Outlook) -> Numbers:
        """Give the legal card that it names at a turn of its scene, or 0 if it doesn't apply."""
        return pick(self.holds(turn), self.names(turn) & turn.legal)

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle can't send its functions to a worker."""
        return _maxim_number, (MAXIMS.index(self),)


def _maxim_number(number: int) -> Maxim:
    return MAXIMS[number]


def last_resort(turn: Outlook) -> Numbers:
    """Give the card to play where no maxim applies: the lowest, and a trump last."""
    return lowest(either(turn.side, turn.legal))


def _always(turn: Outlook) -> Numbers:
    return turn.legal != 0


def _top_of_longest(turn: Outlook) -> Numbers:
    return highest((longest_suit(turn.hand) | JOKER) & turn.legal)


def _top_of_weightiest(turn: Outlook) -> Numbers:
    def merit(suit: Numbers) -> Numbers:
        top, foot = rank_of(highest(suit)), rank_of(lowest(suit))
        return count(suit) << 16 | top + foot << 8 | foot

    return highest((suit_with_most(turn.hand, merit) | JOKER) & turn.legal)


def _top_trump(turn: Outlook) -> Numbers:
    return highest(turn.own_trumps)


def _can_keep_last_trump(turn: Outlook, under: int = ACE + 2) -> Numbers:
    """Tell whether a declarer with a trick to spare has just one trump, below this rank."""
    is_weak = turn.own_trumps & under_rank(under) != 0
    return turn.is_declaring & turn.can_spare & (turn.trumps_held == 1) & is_weak


def _top_of_a_long_suit(turn: Outlook) -> Numbers:
    return highest(turn.side & turn.long_suits)


def _honour_or_declarers_suit(turn: Outlook) -> Numbers:
    honours = turn.side & from_rank(KING)
    return highest(either(honours, turn.side & turn.declarers_suits, turn.side))


def _master_or_declarers_suit(turn: Outlook) -> Numbers:
    side = turn.side
    return highest(either(side & turn.masters, side & turn.declarers_suits, longest_suit(side)))


def _cheap_winner(turn: Outlook) -> Numbers:
    return pick(turn.is_rivals_trick, lowest(turn.takers))


def _high_winner(turn: Outlook) -> Numbers:
    return pick(turn.is_before_a_rival & turn.can_follow, highest(turn.takers))


def _partner_may_beat(turn: Outlook, under: int) -> Numbers:
    """Tell whether the declarer is winning with a card of the suit led, below this rank."""
    is_low = turn.beating & turn.led & under_rank(under + 1) != 0
    return turn.is_before_a_partner & turn.is_rivals_trick & is_low


def _leaving_a_ruff(under: int, name: str) -> _Entry:
    return (
        f"Don't ruff the declarer's card below the {name} while a partner is still to play: "
        "throw your lowest.",
        Idea.KEEP_A_TRUMP,
        lambda t: _partner_may_beat(t, under) & ~t.can_follow & (t.takers != 0),
        lambda t: lowest(t.side),
    )


def _ducking_the_opening(under: int, name: str) -> _Entry:
    return (
        f"While an opening lead below the {name} is winning and a partner is still to play, "
        "follow low.",
        Idea.KEEP_A_WINNER,
        lambda t: _partner_may_beat(t, under) & (t.trick == 0),
        lambda t: lowest(t.own_trumps),
    )


def _keeping_a_weak_trump(under: int, name: str) -> list[_Entry]:
    return [
        (
            f"Declaring, draw trumps from the top; but with a trick to spare, keep a last trump "
            f"below the {name}.",
            Idea.DRAW_TRUMPS,
            lambda t: t.is_declaring & ~_can_keep_last_trump(t, under),
            _top_trump,
        ),
        (
            f"Declaring with a trick to spare and one trump, below the {name}, lead high from a "
            "long side suit.",
            Idea.KEEP_A_TRUMP,
            lambda t: _can_keep_last_trump(t, under),
            _top_of_a_long_suit,
        ),
    ]


def _is_throwing(turn: Outlook) -> Numbers:
    return ~turn.can_follow


def _is_throwing_against_4(turn: Outlook) -> Numbers:
    return ~turn.can_follow & turn.is_defending & (turn.target >= 4)


def _small_singletons(turn: Outlook) -> Numbers:
    return turn.side & ~turn.long_suits & under_rank(JACK)


def _lacked(turn: Outlook) -> Numbers:
    """The side cards of a defender in the suits that the declarer has shown out of."""
    return pick(turn.is_defending, turn.side & turn.declarers_voids)


def _lacked_or_small(turn: Outlook) -> Numbers:
    return lowest(either(_lacked(turn), _small_singletons(turn)))


def _low_from_shortest(turn: Outlook, under: int) -> Numbers:
    cards = turn.legal & ~_lacked(turn)
    cards &= whole_suits(cards & under_rank(under))
    return lowest(suit_with_most(cards, lambda own: 8 - count(own) << 56 | JOKER - lowest(own)))


def _leading_short(under: int, name: str) -> _Entry:
    return (
        f"At Misère, lead low from your shortest suit with a card below the {name}, unless the "
        "declarer lacks it.",
        Idea.LEAD_LOW,
        _always,
        lambda t: _low_from_shortest(t, under),
    )


def _harmless(turn: Outlook) -> Numbers:
    """The cards that lose the trick, or any once the declarer can't win it."""
    return pick(turn.is_declarer_beaten, turn.legal, turn.legal ^ turn.takers)


_OPENING: list[_Entry] = [
    ("Open with the top of your longest suit.", Idea.NAME_TRUMPS, _always, _top_of_longest),
    (
        "Open with the top of your longest suit. Of two as long, choose the one whose ranks "
        "total more.",
        Idea.NAME_TRUMPS,
        _always,
        _top_of_weightiest,
    ),
    (
        "Having bid 1, open with an ace.",
        Idea.CASH_A_WINNER,
        lambda t: t.target == 1,
        lambda t: highest(t.legal & (ACES | JOKER)),
    ),
]

_LEADING: list[_Entry] = [
    (
        "Declaring, draw trumps from the top.",
        Idea.DRAW_TRUMPS,
        lambda t: t.is_declaring,
        _top_trump,
    ),
    (
        "Declaring, draw trumps from the top until you need just one more trick.",
        Idea.DRAW_TRUMPS,
        lambda t: t.is_declaring & ~t.needs(1),
        _top_trump,
    ),
    *_keeping_a_weak_trump(TEN, "ten"),
    *_keeping_a_weak_trump(QUEEN, "queen"),
    (
        "Declaring with a trick to spare, one trump and no side master, lead high from your "
        "longest side suit.",
        Idea.KEEP_A_TRUMP,
        lambda t: _can_keep_last_trump(t) & (t.side & t.masters == 0),
        lambda t: highest(longest_suit(t.side)),
    ),
    (
        "Declaring 3 or less, with a long side suit and no trump above the nine, lead your highest "
        "side card.",
        Idea.KEEP_A_TRUMP,
        lambda t: t.is_declaring & (t.target <= 3) & (t.own_trumps & from_rank(TEN) == 0),
        lambda t: pick(_top_of_a_long_suit(t), highest(t.side)),
    ),
    (
        "Declaring, when you need two more tricks and can spare one, lead high from a long side "
        "suit.",
        Idea.KEEP_A_TRUMP,
        lambda t: t.is_declaring & t.needs(2) & t.can_spare,
        _top_of_a_long_suit,
    ),
    (
        "Declaring, when you need one more trick, lead your highest side card if it is a queen or "
        "better.",
        Idea.CASH_A_WINNER,
        lambda t: t.is_declaring & t.needs(1),
        lambda t: highest(t.side & from_rank(QUEEN)),
    ),
    (
        "Declaring, when you need one more trick and have two trumps or more, lead the lowest.",
        Idea.FORCE_OUT,
        lambda t: t.is_declaring & t.needs(1) & (t.trumps_held > 1),
        lambda t: lowest(t.own_trumps),
    ),
    (
        "Lead the master trump, if you hold it.",
        Idea.DRAW_TRUMPS,
        _always,
        lambda t: _top_trump(t) & t.masters,
    ),
    (
        "Defending, lead your top trump when the declarer needs just one more trick.",
        Idea.DRAW_TRUMPS,
        lambda t: t.is_defending & t.needs(1),
        _top_trump,
    ),
    (
        "Defending, lead a side master, or else your highest side singleton.",
        Idea.CASH_A_WINNER,
        lambda t: t.is_defending,
        lambda t: highest(either(t.side & t.masters, t.side & ~t.long_suits)),
    ),
    (
        "Defending, lead your highest card of a side suit that the declarer lacks.",
        Idea.FORCE_A_RUFF,
        _always,
        lambda t: highest(_lacked(t)),
    ),
    (
        "Defending, lead to the second trick your highest card of a suit not yet played.",
        Idea.CASH_A_WINNER,
        lambda t: t.is_defending & (t.trick == 1),
        lambda t: highest(t.side & ~whole_suits(t.played)),
    ),
    ("Lead your highest side card.", Idea.CASH_A_WINNER, _always, lambda t: highest(t.side)),
    (
        "Lead your highest side card; but with no side ace or king, prefer a suit that the "
        "declarer has played.",
        Idea.CASH_A_WINNER,
        _always,
        _honour_or_declarers_suit,
    ),
    (
        "Lead high in a side suit: a master, else a suit that the declarer has played, else your "
        "longest.",
        Idea.CASH_A_WINNER,
        _always,
        _master_or_declarers_suit,
    ),
]

_FOLLOWING: list[_Entry] = [
    (
        "Win an opponent's trick as cheaply as you can, ruffing if need be.",
        Idea.WIN_CHEAPLY,
        _always,
        _cheap_winner,
    ),
    (
        "Win an opponent's trick cheaply, ruffing if need be. Following suit ahead of an opponent, "
        "win with your highest card.",
        Idea.TAKE_THE_TRICK,
        _always,
        lambda t: either(_high_winner(t), _cheap_winner(t)),
    ),
    (
        "While an overcalled bid of your own is short, win any trick as cheaply as you can.",
        Idea.TAKE_THE_TRICK,
        lambda t: t.is_short_of_own_bid,
        lambda t: lowest(t.takers),
    ),
    (
        "Ruff high ahead of a declarer who needs every trick.",
        Idea.RUFF_HIGH,
        lambda t: ~t.can_follow & t.is_before_declarer & ~t.can_spare,
        lambda t: highest(t.takers),
    ),
    _leaving_a_ruff(JACK, "jack"),
    _leaving_a_ruff(KING, "king"),
    _ducking_the_opening(TEN, "ten"),
    _ducking_the_opening(QUEEN, "queen"),
    (
        "Defending, throw low from a suit that the declarer lacks, or else a singleton below the "
        "jack.",
        Idea.KEEP_THE_SUIT,
        lambda t: _is_throwing(t) & t.is_defending,
        _lacked_or_small,
    ),
    (
        "Against a declarer who needs every trick, throw low from a suit they lack, or a singleton "
        "below the jack.",
        Idea.KEEP_THE_SUIT,
        lambda t: _is_throwing(t) & t.is_defending & ~t.can_spare,
        _lacked_or_small,
    ),
    (
        "Defending, throw low from a suit that the declarer lacks.",
        Idea.KEEP_THE_SUIT,
        _is_throwing,
        lambda t: lowest(_lacked(t)),
    ),
    (
        "To the first two tricks, throw a singleton below the jack, and keep your longer suits.",
        Idea.KEEP_A_LONG_SUIT,
        lambda t: _is_throwing(t) & (t.trick < 2),
        lambda t: lowest(_small_singletons(t)),
    ),
    (
        "Against 4 or more, throw your lowest singleton that isn't a master, and keep your longer "
        "suits.",
        Idea.KEEP_A_LONG_SUIT,
        _is_throwing_against_4,
        lambda t: lowest(t.side & ~t.long_suits & ~t.masters),
    ),
    (
        "Throw your lowest side card, but not from a suit headed by a queen or better.",
        Idea.KEEP_A_GUARD,
        _is_throwing,
        lambda t: lowest(t.side & ~whole_suits(t.side & from_rank(QUEEN))),
    ),
    (
        "From the third trick on, throw low from a long side suit, to keep every suit.",
        Idea.KEEP_THE_SUIT,
        lambda t: _is_throwing(t) & (t.trick >= 2),
        lambda t: lowest(t.side & t.long_suits),
    ),
]

_LEADING_AT_MISERE: list[_Entry] = [
    (
        "At Misère, lead your lowest card, but not of a suit that the declarer lacks.",
        Idea.LEAD_LOW,
        _always,
        lambda t: lowest(t.legal & ~_lacked(t)),
    ),
    _leading_short(8, "eight"),
    _leading_short(QUEEN, "queen"),
    (
        "At Misère, lead your highest singleton below the jack.",
        Idea.SHED_A_DANGER,
        _always,
        lambda t: highest(_small_singletons(t)),
    ),
    (
        "Against Misère, from the third trick on, lead low in a suit that the declarer has played "
        "and may hold.",
        Idea.LEAD_LOW,
        lambda t: t.is_defending & (t.trick >= 2),
        lambda t: lowest(t.legal & t.declarers_suits & ~_lacked(t)),
    ),
]

_FOLLOWING_AT_MISERE: list[_Entry] = [
    (
        "At Misère, play high from your shortest suit, but stay under the trick until the "
        "declarer is beaten.",
        Idea.DUCK,
        _always,
        lambda t: highest(shortest_suit(_harmless(t)) | _harmless(t) & JOKER),
    ),
    (
        "At Misère, from the third trick on, throw high from the suit whose lowest card is "
        "highest.",
        Idea.SHED_A_DANGER,
        lambda t: _is_throwing(t) & (t.trick >= 2),
        lambda t: highest(suit_with_most(t.legal ^ t.takers, lowest)),
    ),
]

_BY_SCENE = (_OPENING, _LEADING, _FOLLOWING, _LEADING_AT_MISERE, _FOLLOWING_AT_MISERE)
MAXIMS = tuple(
    Maxim(words, idea, scene, holds, names)
    for scene, entries in zip(Scene, _BY_SCENE, strict=True)
    for words, idea, holds, names in entries
)
