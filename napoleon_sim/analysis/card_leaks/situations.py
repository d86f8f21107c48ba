"""The words in which a leak is told, each beside the test that says when it is true."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import JOKER
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.players.outlook import highest, lowest, whole_suits

OfTurns = Callable[[CardTurns], Array]


class Scene(NamedTuple):
    """What every leak says of its turns."""

    is_declaring: bool
    is_misere: bool
    stage: str


_OPENING = "the opening lead"
_LEADING = "on lead"
_FOLLOWING = "following"
_STAGES = (_OPENING, _LEADING, _FOLLOWING)
SCENES = [
    Scene(is_declaring, is_misere, stage)
    for is_declaring in (False, True)
    for is_misere in (False, True)
    for stage in _STAGES
]


def scenes_of(turns: CardTurns) -> Array:
    """Give each turn's place in `SCENES`."""
    stage = (turns.step > 0).astype(np.uint8) + turns.is_following
    return np.asarray((2 * turns.is_declaring + turns.is_misere) * len(_STAGES) + stage, np.uint8)


class Topic(IntEnum):
    """A leak names at most one fact of each, and in this order."""

    PLACE = auto()
    CONTRACT = auto()
    TRICK = auto()
    WHO_IS_WINNING = auto()
    SUIT_LED = auto()
    CAN_FOLLOW = auto()
    CAN_WIN = auto()
    NEED = auto()
    OWN_BID = auto()
    TRUMPS_HELD = auto()
    TOP_TRUMP = auto()
    SIDE_MASTER = auto()
    TRUMPS_OUT = auto()
    CHOSEN = auto()
    """What the player did."""


class TurnFact(NamedTuple):
    """Something that may be true of a turn, in words and as a test."""

    topic: Topic
    words: str
    holds: OfTurns


class CardKind(NamedTuple):
    """A kind of card. `cards` gives the legal ones that are of it."""

    words: str
    cards: OfTurns


_ANY = CardKind("card", lambda t: t.legal)
_TAKER = CardKind("card that beats the trick", lambda t: t.takers)
_DUCK = CardKind(
    "card that doesn't beat the trick", lambda t: (t.legal ^ t.takers) * (t.takers != 0)
)
_TRUMP = CardKind("trump", lambda t: t.legal & t.trumps)
_BEST_SUIT = CardKind("card of its best suit", lambda t: t.best_suit)
_OTHER_SUIT = CardKind(
    "card outside its best suit", lambda t: (t.legal ^ t.best_suit) * (t.step == 0)
)
_SIDE = CardKind("{side}card", lambda t: t.side)
_MASTER = CardKind("{side}master", lambda t: t.side & t.masters)
_NO_MASTER = CardKind("{side}card that isn't a master", lambda t: t.side & ~t.masters)
_SINGLETON = CardKind("{side}singleton", lambda t: t.side & ~t.long_suits)
_LONG = CardKind("card of a {side}suit of two or more", lambda t: t.side & t.long_suits)
_SHOWN_OUT = CardKind("card of a {side}suit that {rival} lacks", lambda t: t.side & t.rivals_voids)
_NOT_SHOWN_OUT = CardKind(
    "card of a {side}suit that {no_rival} shown out of", lambda t: t.side & ~t.rivals_voids
)
_OLD = CardKind("card of a {side}suit already played", lambda t: t.side & whole_suits(t.played))
_NEW = CardKind("card of a {side}suit not yet played", lambda t: t.side & ~whole_suits(t.played))
_SAME_SUIT = CardKind("card of the same suit", lambda t: t.legal & whole_suits(t.card))


class Move(NamedTuple):
    """A way to name one card. At a turn with no card of the kind, it names none."""

    kind: CardKind
    is_highest: bool

    @property
    def words(self) -> str:
        return f"its {'highest' if self.is_highest else 'lowest'} {self.kind.words}"

    def card(self, turns: CardTurns) -> Array:
        return np.asarray((highest if self.is_highest else lowest)(self.kind.cards(turns)))


MOVES = [
    Move(kind, is_highest)
    for kind in (
        *(_TAKER, _DUCK, _ANY, _TRUMP, _BEST_SUIT, _OTHER_SUIT, _SIDE, _SAME_SUIT, _MASTER),
        *(_NO_MASTER, _SINGLETON, _LONG, _SHOWN_OUT, _NOT_SHOWN_OUT, _OLD, _NEW),
    )
    for is_highest in (False, True)
]
"""Of two that come to the same, the earlier is named."""


def _played_a(kind: CardKind) -> TurnFact:
    return TurnFact(
        Topic.CHOSEN, f"{{played}} a {kind.words}", lambda t: t.card & kind.cards(t) != 0
    )


def _played_its(kind: CardKind, is_highest: bool) -> TurnFact:
    move = Move(kind, is_highest)
    return TurnFact(Topic.CHOSEN, f"{{played}} {move.words}", lambda t: t.card == move.card(t))


def _either(topic: Topic, yes: str, no: str, holds: OfTurns, when: OfTurns) -> list[TurnFact]:
    """Give a fact and its opposite, neither of which is said unless `when` holds."""
    return [
        TurnFact(topic, yes, lambda t: when(t) & holds(t)),
        TurnFact(topic, no, lambda t: when(t) & ~holds(t)),
    ]


def _exactly(topic: Topic, words: str, field: str, value: int) -> TurnFact:
    return TurnFact(topic, words, lambda t: getattr(t, field) == value)


def _is_following(turns: CardTurns) -> Array:
    return np.asarray(turns.is_following)


def _has_trumps(turns: CardTurns) -> Array:
    """Whether a suit is trumps yet."""
    return np.asarray(turns.trumps & JOKER - 1 != 0)


def _is_after_declarer(turns: CardTurns) -> Array:
    return np.asarray(~turns.is_declaring & (turns.declarer_to_play == 0))


FACTS = [
    *_either(
        Topic.PLACE,
        "last to play",
        "not last to play",
        lambda t: t.turn == t.players - 1,
        _is_following,
    ),
    _exactly(Topic.PLACE, "second to play", "turn", 1),
    _exactly(Topic.CONTRACT, "in Nap", "target", 5),
    *(_exactly(Topic.CONTRACT, f"in a bid of {bid}", "target", bid) for bid in (4, 3, 2, 1)),
    TurnFact(Topic.CONTRACT, "in a bid of 4 or more", lambda t: t.target >= 4),
    TurnFact(Topic.CONTRACT, "in a bid of 3 or less", lambda t: t.target <= 3),
    TurnFact(Topic.CONTRACT, "in a bid below Nap", lambda t: t.target < 5),
    *(_exactly(Topic.TRICK, f"at trick {done + 1}", "trick", done) for done in range(4)),
    TurnFact(Topic.TRICK, "before trick 3", lambda t: t.trick < 2),
    TurnFact(Topic.TRICK, "from trick 3 on", lambda t: t.trick >= 2),
    *_either(
        Topic.WHO_IS_WINNING,
        "the declarer is winning",
        "a partner has beaten the declarer",
        lambda t: t.winner == t.declarer,
        _is_after_declarer,
    ),
    TurnFact(
        Topic.WHO_IS_WINNING,
        "the declarer is still to play",
        lambda t: t.is_following & ~t.is_declaring & (t.declarer_to_play != 0),
    ),
    *_either(
        Topic.SUIT_LED,
        "trumps were led",
        "a side suit was led",
        lambda t: t.led & t.trumps != 0,
        lambda t: t.is_following & _has_trumps(t),
    ),
    *_either(
        Topic.CAN_FOLLOW,
        "can follow suit",
        "can't follow suit",
        lambda t: t.hand & t.led != 0,
        _is_following,
    ),
    *_either(
        Topic.CAN_WIN,
        "could beat the trick",
        "can't beat the trick",
        lambda t: t.takers != 0,
        _is_following,
    ),
    *_either(
        Topic.NEED,
        "{needs} every trick left",
        "{can} spare a trick",
        lambda t: t.to_spare == 0,
        lambda t: (t.needed > 0) & (t.to_spare >= 0),
    ),
    TurnFact(Topic.NEED, "{needs} one more trick", lambda t: t.needed == 1),
    TurnFact(
        Topic.OWN_BID,
        "short of a bid of its own",
        lambda t: t.is_short_of_own_bid,
    ),
    TurnFact(
        Topic.TRUMPS_HELD, "holding no trump", lambda t: _has_trumps(t) & (t.trumps_held == 0)
    ),
    _exactly(Topic.TRUMPS_HELD, "holding one trump", "trumps_held", 1),
    TurnFact(Topic.TRUMPS_HELD, "holding two or more trumps", lambda t: t.trumps_held >= 2),
    *_either(
        Topic.TOP_TRUMP,
        "with the master trump",
        "without the master trump",
        lambda t: t.masters & t.trumps != 0,
        _has_trumps,
    ),
    *_either(
        Topic.SIDE_MASTER,
        "with a {side}master",
        "with no {side}master",
        lambda t: t.masters & ~t.trumps != 0,
        lambda t: t.hand != 0,
    ),
    *_either(
        Topic.TRUMPS_OUT,
        "{every_rival} has shown out of trumps",
        "{rival} may still hold a trump",
        lambda t: t.rivals_lack_trumps,
        _has_trumps,
    ),
    # Of two of these that fit a leak as well, the earlier is named.
    TurnFact(
        Topic.CHOSEN,
        "could win the trick, and didn't",
        lambda t: t.card & _DUCK.cards(t) != 0,
    ),
    _played_a(_OTHER_SUIT),
    _played_its(_BEST_SUIT, is_highest=False),
    _played_its(_BEST_SUIT, is_highest=True),
    TurnFact(Topic.CHOSEN, "{played} its only trump", lambda t: t.card == t.hand & t.trumps),
    _played_its(_TRUMP, is_highest=True),
    _played_its(_TRUMP, is_highest=False),
    _played_a(_TRUMP),
    _played_a(_TAKER),
    _played_its(_ANY, is_highest=False),
    _played_its(_ANY, is_highest=True),
    _played_its(_SIDE, is_highest=False),
    _played_its(_SIDE, is_highest=True),
    *map(_played_a, (_MASTER, _SHOWN_OUT, _SINGLETON, _LONG, _SIDE)),
]
"""A set of these is a number with a bit for each, so there may be at most 62."""


def facts_of(turns: CardTurns) -> Array:
    """Give the set of the facts that hold at each turn."""
    held = np.zeros(len(turns), np.int64)
    for bit, fact in enumerate(FACTS):
        held |= fact.holds(turns).astype(np.int64) << bit
    return held


class Leak(NamedTuple):
    """In this scene, where these facts hold, this move would be better. All are places in lists."""

    scene: int
    facts: tuple[int, ...]
    move: int

    def turns_in(self, turns: CardTurns) -> CardTurns:
        """Pick, from turns of its scene, those at which mending it changes the card."""
        for fact in self.facts:
            turns = turns.where(FACTS[fact].holds(turns))
        better = MOVES[self.move].card(turns)
        return turns.where((better != 0) & (better != turns.card))

    def in_words(self, rules: Rules) -> dict[str, str]:
        """Give its `role` and `situation`, what was `chosen`, and what is `better`."""
        scene = SCENES[self.scene]
        facts = {FACTS[fact].topic: FACTS[fact].words for fact in sorted(self.facts)}
        chosen = facts.pop(Topic.CHOSEN, "{played} another card")
        role = "declaring" if scene.is_declaring else "defending"
        parts = [f"{role} Misère" if scene.is_misere else role, facts.pop(Topic.PLACE, scene.stage)]
        words = {
            "situation": ", ".join([*parts, *facts.values()]),
            "chosen": chosen,
            "better": f"{{play}} {MOVES[self.move].words}",
            "role": role,
        }
        return {key: text.format(**_blanks(scene, rules)) for key, text in words.items()}


def _blanks(scene: Scene, rules: Rules) -> dict[str, str]:
    """Give the words that depend on the scene."""
    lacks_trumps = scene.is_misere and not any(bid.trumps for bid in rules.ladder if not bid.target)
    is_lead, is_declaring = scene.stage != _FOLLOWING, scene.is_declaring
    return {
        "side": "" if scene.stage == _OPENING or lacks_trumps else "side ",
        "play": "lead" if is_lead else "play",
        "played": "led" if is_lead else "played",
        "needs": "needing" if is_declaring else "the declarer needs",
        "can": "able to" if is_declaring else "the declarer can",
        "rival": "a defender" if is_declaring else "the declarer",
        "every_rival": "every defender" if is_declaring else "the declarer",
        "no_rival": "no defender has" if is_declaring else "the declarer hasn't",
    }
