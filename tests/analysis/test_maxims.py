"""A table's maxims: how they are chosen, and that their figures and examples are true."""

import pickle

import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.compare import cost_at_table
from napoleon_sim.analysis.maxims.play_crib import Example, maxims_for, play_crib_for
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.present.display import csv_text
from napoleon_sim.present.maxims import example_in_words, maxims_card, maxims_table
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import view_of
from napoleon_sim.strategies import as_strategies
from napoleon_sim.strategies.players.maxims import maxim_at, player_by
from napoleon_sim.strategies.players.maxims.catalogue import Scene

TABLES = {
    "misere": {"players": 3, "rules": "pub"},
    "a pool and a peep": {"players": 4, "rules": {"base": "peep", "dealer_sits_out": 4}},
}


@pytest.fixture(scope="module", params=TABLES)
def found(request):
    options = TABLES[request.param]
    with setting_up(options) as setup:
        [field] = entrants_for(setup, as_strategies("chances"))
        return options, play_crib_for(setup, field, 24_000, 9_000)


def test_there_are_at_most_ten_and_four_more_for_misere(found):
    options, crib = found
    at_misere = sum(maxim.scene.is_misere for maxim in crib.maxims)
    assert 4 <= len(crib.maxims) - at_misere <= 10
    assert at_misere in ((2, 3, 4) if options["rules"] == "pub" else (0,))
    assert crib.maxims[0].scene == Scene.OPENING
    assert pickle.loads(pickle.dumps(crib.maxims)) == crib.maxims
    lines = [line for own in maxims_card(crib).sections.values() for line in own]
    assert [line[:2] for line in lines] == [*enumerate((own.words for own in crib.maxims), 1)]


def test_the_cost_and_each_gain_are_what_compare_finds_with_the_file(found, tmp_path):
    options, crib = found

    def chips(rows, deals):
        (tmp_path / "m.csv").write_text(csv_text(rows), encoding="utf-8")
        duel = nap.compare(f"chances+{tmp_path / 'm.csv'}", field="chances", deals=deals, **options)
        return duel.pairs.chips_per_deal[0]

    rows = maxims_table(crib)
    assert -chips(rows, crib.deals) == pytest.approx(crib.cost.value)
    whole = chips(rows, crib.gain_deals)
    gains = [whole - chips(rows.drop(at), crib.gain_deals) for at in rows.index]
    assert rows.gain.tolist() == pytest.approx(gains)


def test_an_example_is_a_turn_at_which_its_maxim_decides(found):
    crib = found[1]
    for maxim, _, (deal, card, instead) in crib.entries:
        others = [own for own in crib.maxims if own != maxim]
        assert maxim_at(crib.maxims, view_of(deal)) == (maxim, card)
        assert maxim_at(others, view_of(deal))[1] == instead != card


@pytest.mark.parametrize(
    ("seat", "plays", "words"),
    [
        (0, "", "Declaring 3 with K♠ 4♠ 2♠ 9♦ 3♣, lead K♠."),
        (
            0,
            "4S 3S 2H",
            "Declaring 3 in spades, you have played 4♠ and need 2 more. "
            "From K♠ 2♠ 9♦ 3♣ lead K♠, not 3♣.",
        ),
        (
            1,
            "3S 4S 5S AH AS 2S TD",
            "Against 3 in spades, the declarer has played 3♠ A♠, lacks hearts and needs 2 more. "
            "After the declarer's 10♦, from K♠ 9♦ 3♣ play K♠, not 3♣.",
        ),
    ],
)
def test_an_example_says_what_the_seat_knows(seat, plays, words):
    hands = [sum(parse_cards("KS 4S 2S 9D 3C")) if own == seat else None for own in range(3)]
    deal = Deal(from_document({}, "club"), hands, [3, 0, 0], parse_cards(plays) if plays else [])
    assert example_in_words(Example(deal, *parse_cards("KS 3C"))) == words


def test_the_search_does_no_worse_than_a_list_that_was_planted():
    with setting_up({"players": 3}) as setup:
        [field] = entrants_for(setup, as_strategies("counter"))
        planted = field._replace(player=player_by(maxims_for(setup, field, 30_000)))
        again = field._replace(player=player_by(maxims_for(setup, planted, 90_000)))
        assert cost_at_table(setup, again, planted, 20_000).value < 0.01
        [greedy] = entrants_for(setup, as_strategies("counter+greedy"))
        assert cost_at_table(setup, greedy, planted, 20_000).low > 0.1


@pytest.mark.slow
@pytest.mark.parametrize(("players", "most"), [(2, 0.09), (4, 0.04), (6, 0.05)])
def test_they_give_up_little_to_expert(players, most):
    """The margins are about 0.003."""
    with setting_up({"players": players}) as setup:
        [best] = entrants_for(setup, as_strategies("solved"))
        lone = best._replace(player=player_by(maxims_for(setup, best)))
        assert cost_at_table(setup, lone, best, 1_000_000 // players).value < most
