"""Every kind of reason, read from its words and checked on fresh deals."""

import random
import re
from contextlib import contextmanager

import pytest

from napoleon_sim.analysis.advice import calls as call_advice
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.explaining import Explainer
from napoleon_sim.analysis.advice.next_card import advise_card
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_card, parse_hand
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.present.advice import word_call, word_card
from napoleon_sim.present.reasons import reason_in_words
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies import as_strategies
from tests.reasons.claims import KINDS, SEEN, Reader

TABLES = {
    "four": ("solved", {"players": 4}),
    "two": ("solved", {"players": 2}),
    "every bidder": ("solved", {"players": 3, "settle": "every-bidder"}),
    "joker and misere": ("chances", {"players": 3, "rules": "foster", "pack": 32, "joker": True}),
    "pub": ("chances", {"players": 5, "rules": "baxter-wray", "pack": 28, "min_bid": 3}),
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
        return {"opponents": style, "best": advisor.setup.rules.calls[verdict.best.calls[-1]]}

    monkeypatch.setattr(call_advice, "_against", against)


@contextmanager
def advisor_at(table):
    bidder, options = TABLES[table]
    with setting_up(options | {"threads": 1}) as setup:
        [entrant] = entrants_for(setup, as_strategies([bidder]))
        yield Advisor(setup, [entrant], entrant.player, Effort(precision=0.3))


def reader_of_call(advisor, hand, before):
    """The hand's suits must be in the analysis's own order, as a player breaks ties by suit."""
    deal = advisor.setup.deal_for(len(before), hand, before)
    advice = word_call(call_advice.advise_call(advisor, deal))
    rules = advisor.setup.rules
    leads = {
        rules.calls.index(row.call): parse_card(row.lead) if isinstance(row.lead, str) else 0
        for row in advice.options.itertuples()
    }
    trial = advisor.judge(deal, SuitNames(hand), 1)[0].trial
    return advice, Reader(trial, before, leads, best=rules.calls.index(advice.best))


def check_call(advisor, hand, before, dice):
    hand = SuitNames(hand).inside(hand)
    advice, reader = reader_of_call(advisor, hand, before)
    for line in advice.reasons:
        if not line.startswith("This holds against"):
            reader.check(line)
    verdict = advisor.calls(advisor.setup.deal_for(len(before), hand, before))
    wrong = [option for option, value in verdict.values.items() if value.cost.low > 0.2]
    for option in dice.sample(wrong, min(len(wrong), 2)):  # as the coach would explain them
        if reason := reason_in_words(Explainer(verdict).reason(verdict.best, option)):
            reader.check(reason)


def seen(deal):
    return deal.seen_by(deal.to_move)


def check_card(advisor, deal):
    suits = SuitNames(deal.hands[deal.to_move], deal.plays)
    hands = [hand and suits.inside(hand) for hand in deal.hands]
    deal = Deal(deal.rules, hands, deal.spoken, [suits.inside(card) for card in deal.plays])
    advice = word_card(advise_card(advisor, deal))
    verdict = advisor.cards(deal)
    plans = {option.plays[-1]: option.plan for option in verdict.values}
    best = parse_card(advice.best)
    reader = Reader(verdict.judge.trial, deal.spoken, deal=deal, best=best, plans=plans)
    for line in advice.reasons:
        reader.check(line)


def check_positions(table, count, seed):
    """Check so many calls, and as many cards, from deals that the table plays."""
    dice = random.Random(seed)
    with advisor_at(table) as advisor:
        rules, players = advisor.setup.rules, advisor.setup.players
        played = transcribe(advisor.setup.table(advisor.seated(0)), seed << 20, 8 * count)
        games = [
            Deal(rules, hands, [0] * players if is_forced else calls, plays)
            for hands, calls, plays, _, _, is_forced, *_ in zip(
                *(column.tolist() for column in played), strict=True
            )
            if any(calls)
        ]
        for deal in games[:count]:
            seat = dice.choice([deal.declarer, dice.randrange(players)])
            check_call(advisor, deal.hands[seat], deal.spoken[:seat], dice)
        positions = (
            seen(deal.before(players + dice.randrange(3 * players))) for deal in games[count:]
        )
        for position in [own for own in positions if len(own.choices) > 1][:count]:
            check_card(advisor, position)


def check_rare(table, hand, calls):
    with advisor_at(table) as advisor:
        before = advisor.setup.rules.parse_calls(calls)
        check_call(advisor, parse_hand(hand), before, random.Random(1))


@pytest.mark.parametrize("case", RARE, ids=str)
def test_the_sentences_of_rare_positions_hold(case):
    check_rare(*case)


@pytest.mark.parametrize("table", TABLES)
def test_each_sentence_holds_on_fresh_deals(table):
    check_positions(table, 4, seed=1)


@pytest.mark.slow
def test_every_kind_of_sentence_holds_over_hundreds_of_positions():
    SEEN.clear()
    for table in TABLES:
        check_positions(table, 20, seed=2)
    for case in RARE:
        check_rare(*case)
    # These two need odd stakes, or a bid that gains though it never stands.
    assert set(KINDS) - set(SEEN) <= {"loses_more", "nearly_always_overcalled"}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (
            r"wins the auction \d+% of the time, and is made in (\d+%) of those deals",
            r"is made \1 of the time",
        ),
        ("of those deals,", "of deals,"),
        ("has (a trump|two or more trumps)", "has three or more trumps"),
        ("pays more", "is safer"),
    ],
)
def test_the_reader_catches_a_false_sentence(true, false):
    with advisor_at("two") as advisor:
        advice, reader = reader_of_call(advisor, parse_hand("7S 3S JH 8H QD"), ())
    text = " ".join(advice.reasons[:-1])
    reader.check(text)
    falsified, changes = re.subn(true, false, text)
    assert changes
    with pytest.raises(AssertionError):
        reader.check(falsified)
