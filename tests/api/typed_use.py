"""A user's program, which mypy checks and nothing runs."""

from typing import assert_type

from matplotlib.figure import Figure

import napoleon_sim as nap
from napoleon_sim.analysis.advice.calls import Advice
from napoleon_sim.analysis.advice.hands import HandsAdvice
from napoleon_sim.analysis.advice.next_card import CardAdvice
from napoleon_sim.analysis.card_leaks.leaks import CardLeaks
from napoleon_sim.analysis.solver.exploit import Exploitation

HAND = "AS KS 9S 4H 2D"


def each_question_has_its_own_kind_of_answer(cards: bool) -> None:
    assert_type(nap.advise(HAND, bids="pass", players=3, pool=40), Advice)
    assert_type(nap.advise(where="trumps=3"), Advice)
    assert_type(nap.advise(HAND, bids="2,p,p", seat=2, played="QS"), CardAdvice)
    assert_type(nap.advise(HAND, bids="2,p,p", seat=1).best, str)
    assert_type(nap.advise(hands=[HAND], deals="2k"), HandsAdvice)
    assert_type(nap.exploit("counter"), Exploitation)
    assert_type(nap.exploit("counter", cards=True), CardLeaks)
    assert_type(nap.exploit("counter", cards=cards).strategy, str)


def figures_and_sentences_have_types() -> None:
    advice = nap.advise(HAND)
    assert_type(advice.reasons, list[str])
    assert_type(advice.pool_needed, int | None)
    assert_type(advice.plot(), Figure)
    assert_type(nap.review("deals.txt").summary, list[str])
    assert_type(nap.simulate().passed_out, int)
