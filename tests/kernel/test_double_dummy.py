import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.double_dummy import lead_values
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import HEARTS, JOKER, each, suit_of
from tests.reference import minimax, table_of


@pytest.mark.parametrize(("has_trumps", "is_misere"), [(True, False), (False, True), (True, True)])
@pytest.mark.parametrize(
    ("players", "pack", "deals"), [(2, 52, 60), (2, 24, 50), (3, 52, 8), (4, 32, 1)]
)
def test_it_agrees_with_plain_minimax(players, pack, deals, has_trumps, is_misere):
    dealt = transcribe(table_of("never+greedy", players, load_rules(pack=pack)), 0, deals).hands
    for hands, values in zip(
        dealt.tolist(), lead_values(dealt, has_trumps, is_misere), strict=True
    ):
        expected = [
            minimax(
                (hands[0] ^ lead, *hands[1:]), suit_of(lead) * has_trumps, is_misere, 0, (lead,)
            )
            for lead in each(hands[0])
        ]
        assert values.tolist() == expected[::-1]


def test_what_is_remembered_of_one_deal_never_changes_another():
    dealt = transcribe(table_of("never+greedy", 6, load_rules(pack=32)), 0, 40).hands
    alone = [lead_values(hands[None], True, False)[0] for hands in dealt]
    assert (lead_values(dealt, True, False) == np.array(alone)).all()


def test_each_lead_is_named_with_its_tricks():
    leads = nap.double_dummy(["AS KS QS JS 2S", "3S 4H 5H 6H 7H"]).leads
    assert dict(leads.values) == {"AS": 5, "KS": 5, "QS": 5, "JS": 5, "2S": 4}


def test_misere_takes_as_few_as_it_can():
    result = nap.double_dummy(["2S 3S 2H 2D AC", "4S 5S 3H 3D KH"], bid="misere", rules="foster")
    assert result.leads.tricks.tolist() == [0, 0, 0, 0, 1]
    assert result.leads.lead.iloc[-1] == "AC"


@pytest.mark.parametrize(("has_trumps", "is_misere"), [(True, False), (False, True)])
def test_it_agrees_with_plain_minimax_with_a_joker(has_trumps, is_misere):
    dealt = transcribe(table_of("never+greedy", 3, load_rules(pack=24, joker=True)), 0, 10).hands
    for hands, values in zip(
        dealt.tolist(), lead_values(dealt, has_trumps, is_misere, HEARTS), strict=True
    ):
        for lead, value in zip(each(hands[0]), values[::-1], strict=True):
            trumps = JOKER | (HEARTS if lead == JOKER else suit_of(lead)) * has_trumps
            assert value == minimax((hands[0] ^ lead, *hands[1:]), trumps, is_misere, 0, (lead,))
