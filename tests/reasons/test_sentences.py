"""Every kind of reason, read from its words and checked on fresh deals."""

import random
import re
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from itertools import islice

import pytest

from napoleon_sim.analysis.advice import calls as call_advice
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.discard import advise_discard
from napoleon_sim.analysis.advice.explaining import Explainer
from napoleon_sim.analysis.advice.next_card import advise_card
from napoleon_sim.analysis.decisions import charged, has_choice, unjudged
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_card, parse_cards, parse_hand
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.present.advice import word_call, word_card, word_discard
from napoleon_sim.present.decisions import as_row, verdict_on
from napoleon_sim.rules.deal import Phase
from napoleon_sim.rules.ideas import Idea
from napoleon_sim.strategies import as_strategies
from tests.reasons import idea_claims  # noqa: F401, as it registers its checks
from tests.reasons.claims import KINDS, SEEN, Reader

TABLES = {
    "four": ("solved", {"players": 4}),
    "two": ("solved", {"players": 2}),
    "every bidder": ("solved", {"players": 3, "settle": "every-bidder"}),
    "joker and misere": ("chances", {"players": 3, "rules": "foster", "pack": 32, "joker": True}),
    "pub": ("chances", {"players": 5, "rules": "baxter-wray", "pack": 28, "min_bid": 3}),
    "misere": ("chances", {"players": 4, "rules": "pub"}),
    "peep": ("chances", {"players": 4, "rules": "peep"}),
    "garnet": ("chances", {"players": 3, "rules": "sir-garnet"}),
}

RARE = [
    ("four", "AS KS QS 4H 2D", "2,pass,pass"),  # a bid that is sure to stand and to be made
    ("four", "TS 7H 5D 4C 2C", ""),  # a rival that is nearly always overcalled
    ("four", "AS KS QS 4H 2D", "nap"),  # no other call
    ("joker and misere", "KS 9H 8D 7C 7H", "pass,pass"),  # a dealer who must play
    ("joker and misere", "9S 7S 8H 7D 7C", "3"),  # Misère
    ("joker and misere", "QS JS 9H 8D 7C", "nap"),  # Wellington
]


@pytest.fixture(autouse=True)
def no_other_styles(monkeypatch):
    """That remark is slow to make, and has its own test."""

    def against(style, advisor, verdict):
        return {"opponents": style, "best": verdict.name_of(verdict.best)}

    monkeypatch.setattr(call_advice, "_against", against)


@contextmanager
def advisor_at(table):
    bidder, options = TABLES[table]
    with setting_up(options | {"threads": 1}) as setup:
        [entrant] = entrants_for(setup, as_strategies([bidder]))
        yield Advisor(setup, [entrant], entrant.player, Effort(precision=0.3))


def assert_short(text):
    figures = re.findall(r"\d+(?:\.\d+)?", re.sub(r"\d+[♣♦♥♠]|[Bb]id(ding| of) \d", "", text))
    assert len(re.findall(r"\.(?: |$)", text)) <= 3, text
    assert len(text.split()) <= 50 and len(figures) <= 3, text


def in_own_suits(deal):
    """A player breaks ties by suit, so the reader needs the analysis's own names for them."""
    deal = deal.seen_by(deal.to_move)
    return deal.renamed(SuitNames(deal.hands[deal.to_move], deal.plays).inside)


def advice_and_checker(advisor, deal):
    """Give the advice, its verdict, and a function that checks a text about it."""
    verdict = advisor.verdict(deal)
    reader, about, worse = Reader(verdict), None, None
    if deal.phase is Phase.BIDDING:
        advice = word_call(call_advice.advise_call(advisor, deal))
        about = advice.discussed and reader.option_of(advice.discussed)
        worse = advice.rival_lead and verdict.best._replace(lead=parse_card(advice.rival_lead.name))
    else:
        is_card = deal.phase is Phase.PLAYING
        advice = (
            word_card(advise_card(advisor, deal))
            if is_card
            else word_discard(advise_discard(advisor, deal))
        )
        worse = advice.rival and verdict.option_for(sum(parse_cards(advice.rival.name)))
    return advice, reader, partial(reader.check, about=about, worse=worse)


def check_position(advisor, deal, dice):
    """Check the advice, and up to two mistakes as the review and the coach explain them.

    Give the idea, or `None`, for each card or discard that cost 0.2 chips.
    """
    deal = in_own_suits(deal)
    advice, reader, check = advice_and_checker(advisor, deal)
    assert_short(" ".join(advice.reasons))
    check(" ".join(advice.reasons + advice.details))
    if advice.best == "pass" and advice.outlook and not advice.outlook.is_before_draw:
        assert re.search("[♣♦♥♠]", " ".join(advice.reasons)), advice.reasons
    verdict, ideas = reader.verdict, []
    wrong = [
        own
        for own, value in verdict.values.items()
        if value.cost.low > 0 and value.cost.value >= 0.2
    ]
    for option in dice.sample(wrong, min(len(wrong), 2)):
        row = unjudged(deal, deal.legal[0], 1)._replace(chosen=verdict.name_of(option), deals=1)
        decision = charged(row, Explainer(verdict), option, verdict.values[option].cost)
        assert_short(verdict_on(decision))
        gap = getattr(decision.reason, "gap", None)
        about = option if gap and gap.is_about_worse else None
        reader.check(as_row(decision)["reason"], about, option)
        ideas += [] if deal.phase is Phase.BIDDING else [decision.idea]
    return ideas


def check_positions(table, count, seed):
    """Check so many calls, and as many leads or discards and later cards of each side."""
    dice, ideas = random.Random(seed), []
    with advisor_at(table) as advisor:
        seated = advisor.setup.table(advisor.seated(0))
        played = transcribe(seated, seed << 20, 400 * count)
        deals = (played.deal(seated, at) for at in played.calls.any(axis=1).nonzero()[0])
        deals = (deal for deal in deals if table != "misere" or deal.bid.is_misere)
        for deal in islice(deals, count):
            stages = defaultdict(list)
            for step in range(len(deal.moves)):
                if has_choice(now := deal.before(step)):
                    is_declarers = bool(now.plays) and now.to_move == now.declarer
                    stages[now.phase, bool(now.plays), is_declarers].append(now)
            for positions in stages.values():
                ideas += check_position(advisor, dice.choice(positions), dice)
    return ideas


def check_rare(table, hand, calls):
    with advisor_at(table) as advisor:
        before = advisor.setup.rules.parse_calls(calls)
        deal = advisor.setup.deal_for(len(before), parse_hand(hand), before)
        check_position(advisor, deal, random.Random(1))


@pytest.mark.parametrize("case", RARE, ids=str)
def test_the_sentences_of_rare_positions_hold(case):
    check_rare(*case)


@pytest.mark.parametrize("table", [table for table in TABLES if table != "peep"])  # which is slow
def test_each_sentence_holds_on_fresh_deals(table):
    check_positions(table, 1, seed=1)


@pytest.mark.slow
def test_over_hundreds_of_positions_each_sentence_holds_and_nine_mistakes_in_ten_get_an_idea():
    SEEN.clear()
    ideas = [idea for table in TABLES for idea in check_positions(table, 6, seed=2)]
    assert len(ideas) > 100 and ideas.count(None) <= len(ideas) / 10
    assert len(set(ideas)) > len(Idea) / 2 and len(SEEN) > len(KINDS) / 2


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("If it stands, a", "A"),
        ("it three", "it four"),
        ("three or more trumps including one above 9♠", "a trump"),
        ("to set up 9♠", "to set up 4♥"),
        ("Draw trumps with A♠, to set up 9♠", "Lead A♠ to force out a higher trump, and set up 9♠"),
    ],
)
def test_the_reader_catches_a_false_sentence(true, false):
    with advisor_at("four") as advisor:
        deal = advisor.setup.deal_for(0, parse_hand("AS KS 9S 4H 2D"), ())
        advice, _, check = advice_and_checker(advisor, deal)
    text = " ".join(advice.reasons + advice.details)
    check(text)
    assert true in text
    with pytest.raises(AssertionError):
        check(text.replace(true, false))
