"""Each maxim does what its words say, and a file of them is read strictly."""
# ruff: noqa: E501

from random import Random

import pytest

import napoleon_sim as nap
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import bare, best_five, name
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import Draw, view_of
from napoleon_sim.strategies.bidders.baselines import random
from napoleon_sim.strategies.players.maxims import discard, maxim_at, player_by
from napoleon_sim.strategies.players.maxims.catalogue import MAXIMS
from napoleon_sim.strategies.players.maxims.maxims_file import read_maxims

# Files hold these words, so none may change. Under each are turns at a table of three: the first
# seat's bid, the cards played, the hand to play from, and the card that it names, if any.
SAID = """
Open with the top of your longest suit.
    3 | | KS 9S 3S AH 5D | KS
    3 | | AS 2S KH QH 5D | AS
    3 | | JK 9S 3S AH 5D | JK
    4 | | KS 9S 3S AH 2D | 3S
    misere | | KS 9S 3S AH 5D |
Open with the top of your longest suit. Of two as long, choose the one whose ranks total more.
    3 | | AS 2S KH QH 5D | KH
    3 | | 4S 3S 2S AH KH | 4S
Having bid 1, open with an ace.
    1 | | KS 9S 3S AH 5D | AH
    2 | | KS 9S 3S AH 5D |
Declaring, draw trumps from the top.
    2 | AS 2S 3S | 9S 4S AH 5D | 9S
    2 | 2S AS 3S | 9S 4S AH 5D |
Declaring, draw trumps from the top until you need just one more trick.
    3 | AS 2S 3S | 9S 4S AH 5D | 9S
    2 | AS 2S 3S | 9S 4S AH 5D |
Declaring, draw trumps from the top; but with a trick to spare, keep a last trump below the ten.
    3 | AS 2S 3S | TS AH 5D 4D | TS
    3 | AS 2S 3S | 9S AH 5D 4D |
    3 | AS 2S 3S | 9S 4S 5D 4D | 9S
    5 | AS 2S 3S | 9S AH 5D 4D | 9S
Declaring with a trick to spare and one trump, below the ten, lead high from a long side suit.
    3 | AS 2S 3S | 9S AH 5D 4D | 5D
    3 | AS 2S 3S | TS AH 5D 4D |
    3 | AS 2S 3S | 9S AH 5D 4C |
Declaring, draw trumps from the top; but with a trick to spare, keep a last trump below the queen.
    3 | AS 2S 3S | QS AH 5D 4D | QS
    3 | AS 2S 3S | JS AH 5D 4D |
Declaring with a trick to spare and one trump, below the queen, lead high from a long side suit.
    3 | AS 2S 3S | JS AH 5D 4D | 5D
    3 | AS 2S 3S | QS AH 5D 4D |
Declaring with a trick to spare, one trump and no side master, lead high from your longest side suit.
    3 | AS 2S 3S | JK KH 5D 4D | 5D
    3 | AS 2S 3S | KS AH 5D 4D |
Declaring 3 or less, with a long side suit and no trump above the nine, lead your highest side card.
    3 | AS 2S 3S | 9S KH 5D 4D | KH
    3 | AS 2S 3S | TS KH 5D 4D |
    3 | AS 2S 3S | 9S KH 5D 4C |
    5 | AS 2S 3S | 9S KH 5D 4D |
Declaring, when you need two more tricks and can spare one, lead high from a long side suit.
    3 | AS 2S 3S | KS KH 5D 4D | 5D
    2 | AS 2S 3S | KS KH 5D 4D |
Declaring, when you need one more trick, lead your highest side card if it is a queen or better.
    2 | AS 2S 3S | KS QH 5D 4D | QH
    2 | AS 2S 3S | KS JH 5D 4D |
Declaring, when you need one more trick and have two trumps or more, lead the lowest.
    2 | AS 2S 3S | QS 5S 5D 4D | 5S
    2 | AS 2S 3S | QS 5H 5D 4D |
Lead the master trump, if you hold it.
    3 | AS KS 3S | JK QS 5D 4D | JK
    3 | AS KS 3S | QS 5H 5D 4D |
Defending, lead your top trump when the declarer needs just one more trick.
    1 | 2S AS 3S | 9S 4S AH 5D | 9S
    2 | 2S AS 3S | 9S 4S AH 5D |
Defending, lead a side master, or else your highest side singleton.
    3 | 2S AS 3S | AH 4H KD 5C | AH
    3 | 2S AS 3S | KH 4H 9D 5C | 9D
Defending, lead your highest card of a side suit that the declarer lacks.
    3 | 2S AS 3S AH 2H 2D | 9H 4H AC | 9H
    3 | 2S AS 3S AH 2H 3H | 9H 4H AC |
Defending, lead to the second trick your highest card of a suit not yet played.
    3 | 2S AS 3H | KS AH 9D 5C | 9D
Lead your highest side card.
    3 | 2S AS 3S | KS JH 9D 5C | JH
Lead your highest side card; but with no side ace or king, prefer a suit that the declarer has played.
    3 | 2S AS 3S AH 2H 3H | 9H 4H QC | 9H
    3 | 2S AS 3S AH 2H 3H | 9H 4H KC | KC
    3 | 2S AS 3S | KS JH 9D 5C | JH
Lead high in a side suit: a master, else a suit that the declarer has played, else your longest.
    3 | 2S AS 3S AH 2H 3H | 9H 4H AC | AC
    3 | 2S AS 3S AH 2H 3H | 9H KC 4C | 9H
    3 | 2S AS 3S | KS JH 9D 5D | 9D
Win an opponent's trick as cheaply as you can, ruffing if need be.
    3 | 9S | KS TS 2S 5D 4D | TS
    3 | 9S JS | KS TS 2S 5D 4D |
    3 | AS 2S 3S 9H | KS 4S 5D 4D | 4S
Win an opponent's trick cheaply, ruffing if need be. Following suit ahead of an opponent, win with your highest card.
    3 | 9S | KS TS 2S 5D 4D | TS
    3 | 2S AS 3S 9H | KH TH 5D 4D | KH
    3 | 2S AS 3S 9H | KS 4S 5D 4D |
While an overcalled bid of your own is short, win any trick as cheaply as you can.
    3 | 9S JS | KS QS 2S 5D 4D |
Ruff high ahead of a declarer who needs every trick.
    4 | 2S AS 3S 9H | KS 4S 5D 4D | KS
    3 | 2S AS 3S 9H | KS 4S 5D 4D |
Don't ruff the declarer's card below the jack while a partner is still to play: throw your lowest.
    3 | AS 2S 3S TH | KS 4S 5D 4D | 4D
    3 | AS 2S 3S JH | KS 4S 5D 4D |
    3 | AS 2S 3S TH 2H | KS 4S 5D 4D |
Don't ruff the declarer's card below the king while a partner is still to play: throw your lowest.
    3 | AS 2S 3S QH | KS 4S 5D 4D | 4D
    3 | AS 2S 3S KH | KS 4S 5D 4D |
While an opening lead below the ten is winning and a partner is still to play, follow low.
    3 | 9S | KS 2S 5H 5D 4D | 2S
    3 | TS | KS 2S 5H 5D 4D |
While an opening lead below the queen is winning and a partner is still to play, follow low.
    3 | JS | KS 2S 5H 5D 4D | 2S
    3 | JS 3S | KS 2S 5H 5D 4D |
Defending, throw low from a suit that the declarer lacks, or else a singleton below the jack.
    3 | 2S AS 3S AH 2H 4S KS | KH 9H 3C | 9H
    3 | AS | JH TC 5D 4D 3D | TC
Against a declarer who needs every trick, throw low from a suit they lack, or a singleton below the jack.
    5 | AS | JH TC 5D 4D 3D | TC
    3 | AS | JH TC 5D 4D 3D |
Defending, throw low from a suit that the declarer lacks.
    3 | 2S AS 3S AH 2H 4S KS | KH 9H 3C | 9H
    3 | AS | JH TC 5D 4D 3D |
To the first two tricks, throw a singleton below the jack, and keep your longer suits.
    3 | AS | JH TC 5D 4D 3D | TC
    3 | AS 2H 2S KS 3H 3S QS | TC 5D 4D |
Against 4 or more, throw your lowest singleton that isn't a master, and keep your longer suits.
    5 | AS | AH KC 5D 4D 3D | KC
    3 | AS | AH KC 5D 4D 3D |
Throw your lowest side card, but not from a suit headed by a queen or better.
    3 | AS | QH 2H JD 4D 9C | 4D
From the third trick on, throw low from a long side suit, to keep every suit.
    3 | AS 2H 2S KS 3H 3S QS | 2C 9D 4D | 4D
    3 | AS | QH 2C JD 4D 9H |
At Misère, lead your lowest card, but not of a suit that the declarer lacks.
    misere | 2S AS 3S AH 2H 2D | 3H 9D TC | 9D
    3 | 2S AS 3S AH 2H 2D | 3H 9D TC |
At Misère, lead low from your shortest suit with a card below the eight, unless the declarer lacks it.
    misere | | 2S 3S 7H 8C 9C | 7H
    misere | | 2S 3S 8H TC 9C | 2S
At Misère, lead low from your shortest suit with a card below the queen, unless the declarer lacks it.
    misere | | 2S 3S JH 8C 9C | JH
    misere | 2S AS 3S AH 2H 2D | 3H 9D TD | 9D
At Misère, lead your highest singleton below the jack.
    misere | | 2S 3S JH TC 4D | TC
Against Misère, from the third trick on, lead low in a suit that the declarer has played and may hold.
    misere | 2S AS 3S AH 2H 3H | 9H 4H 2C | 4H
    misere | 2S AS 3S AH 2H 2D | 9H 4H 2C |
At Misère, play high from your shortest suit, but stay under the trick until the declarer is beaten.
    misere | 9S | KS 8S 2S 5D 4D | 8S
    misere | 9S TS | KS 8S 2S 5D 4D | KS
    misere | 9S | AH 2H QC 5D 4D | QC
At Misère, from the third trick on, throw high from the suit whose lowest card is highest.
    misere | 2S AS 3S AH 2H 3H KH | AD 2D 9C | 9C
    misere | 9S | AH 2H QC 5D 4D |
"""
BY_WORDS = {maxim.words: maxim for maxim in MAXIMS}
ODD = {
    "base": "foster",
    "joker": True,
    "ladder": [1, 2, 3, "misere", 4, "nap"],
    "contracts": {"4": {"lead": "lowest"}},
}


def cases():
    words = ""
    for line in SAID.strip().splitlines():
        if line.startswith(" "):
            yield words, *map(str.strip, line.split("|"))
        else:
            words = line


def view_after(calls, plays, held, **rules):
    rules, plays = from_document(ODD | rules, "club"), parse_cards(plays) if plays else []
    calls = [rules.calls.index(call) for call in calls]
    unseen = Deal(rules, [None] * 3, calls, plays)
    hands = [None] * 3
    hands[unseen.to_move] = sum(parse_cards(held)) | unseen.shown[unseen.to_move]
    return view_of(Deal(rules, hands, calls, plays))


def test_each_maxim_names_the_card_that_its_words_do():
    assert {words for words, *_ in cases()} == BY_WORDS.keys()
    for words, bid, plays, held, wanted in cases():
        maxim, card = maxim_at([BY_WORDS[words]], view_after([bid, "pass", "pass"], plays, held))
        assert (name(card) if maxim else "") == wanted, (words, bid, plays, held)


def test_a_defender_takes_a_partners_trick_only_for_a_bid_that_is_settled():
    [own] = (maxim for maxim in MAXIMS if "overcalled" in maxim.words)
    turn = ["1", "3", "pass"], "9S JS", "KS QS 2S 5D 4D"
    assert name(maxim_at([own], view_after(*turn, settle="every-bidder"))[1]) == "QS"
    assert maxim_at([own], view_after(*turn)) == (None, *parse_cards("2S"))


def test_no_maxim_has_more_than_twenty_words():
    assert [maxim.words for maxim in MAXIMS if len(maxim.words.split()) > 20] == []


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, ODD),
        (7, ODD | {"settle": "every-bidder", "draw": 1}),
        (4, {"base": "pub", "dealer_sits_out": 4, "contracts": {"misere": {"trumps": True}}}),
    ],
)
def test_the_kernel_plays_the_card_of_the_first_maxim_that_applies(players, rules):
    rules, dice = from_document(rules, "club"), Random(players)
    for first in range(0, 40, 4):
        maxims = dice.sample(MAXIMS, 14)
        table = Table(rules, players, 1, [Entrant("", random(rules, players), player_by(maxims))])
        played = transcribe(table, first, 4)
        for deal in (played.deal(table, at) for at in range(4)):
            for left, card in enumerate(deal.plays[::-1], start=1):
                view = view_of(deal.before(len(deal.moves) - left))
                assert maxim_at(maxims, view)[1] == bare(card), view


def test_it_keeps_the_cards_that_the_crib_says():
    held = sum(parse_cards("AS 2S 3H KH 4D 5D 6C"))
    assert held ^ discard(Draw(held, 0, 0, 4, 3, False)) == best_five(held)
    assert discard(Draw(held, 0, 0, 4, 0, True)) == sum(parse_cards("AS KH"))


OPEN, DRAW = "Open with the top of your longest suit.", "Declaring, draw trumps from the top."


@pytest.mark.parametrize(
    "text",
    [
        f'maxim,version\n{OPEN},1\n"{DRAW}",1\n',
        f"maxim\n{OPEN}\n{DRAW}\n",
        f"Our list\n\nNote;Maxim;Version\nmine;{OPEN.upper()};1,0\n;{DRAW[:-1]};\n",
    ],
)
def test_a_file_gives_its_maxims_in_order(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    assert [maxim.words for maxim in read_maxims(tmp_path / "mine.csv")] == [OPEN, DRAW]
    view = view_after(["3", "pass", "pass"], "", "KS 9S 3S AH 5D")
    assert name(nap.choose(f"counter+{tmp_path / 'mine.csv'}", view)) == "KS"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("bid,trumps\n3,3\n", "no column called maxim"),
        ("maxim\n", "has no maxims"),
        (f"maxim,version\n{OPEN},2\n", "row 2: its version is '2'"),
        (f"maxim,order\n{OPEN},2\n", "Unknown column 'order'"),
        (f"maxim,maxim\n{OPEN},{OPEN}\n", "the column maxim twice"),
        (f"maxim\n{OPEN}\n{OPEN}\n", "row 3: an earlier row has the same"),
        (f"{OPEN}\nmaxim\n{DRAW}\n", "row 1: it has a maxim, but is above the header"),
        (f"maxim,note\n{OPEN},,more\n", "'more' is in a column with no heading"),
        (f"maxim,note\n{OPEN},\n,later\n", "row 3: it has no maxim"),
        ("maxim\nOpen with the foot of your longest suit.\n", f'did you mean "{OPEN}"'),
        ("maxim\nxyzzy\n", "copy one from a report"),
    ],
)
def test_a_file_that_says_anything_else_is_refused(tmp_path, text, fault):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(nap.NapError, match=fault):
        nap.simulate(nap.Strategy("counter", tmp_path / "mine.csv"), deals=10)
