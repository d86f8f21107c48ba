"""The best reply to a table of different opponents."""

from types import SimpleNamespace

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.own_table import opponents_for
from napoleon_sim.analysis.pocket import look_up, pocket_of
from napoleon_sim.api.options import setting_up
from napoleon_sim.cards import parse_hand
from napoleon_sim.kernel.jobs.deviations import deviations
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.present.plan import _when
from napoleon_sim.present.pocket import pocket_page
from napoleon_sim.strategies import as_strategies
from tests.reference import table_of

SOUND = "solved+greedy"


def proud(hands, auction):
    """The planted weakness: it can't let a bid of 1 stand."""
    return 5 if auction.to_beat == "1" else 0


@pytest.mark.parametrize("other", ["sure+greedy", "sure+sense"])
def test_each_turn_is_the_first_entrants_with_the_others_from_its_left(other):
    names = ["counter+greedy", "always-2+greedy", other]
    turns = deviations(table_of(names, 3), 0, 0, 300)
    for seat in range(3):
        played = transcribe(table_of(np.roll(names, seat).tolist(), 3), 0, 300)
        assert (turns.calls[seat] == played.calls[:, seat]).all()
        assert (turns.chips[turns.calls[seat], seat, range(300)] == played.chips[:, seat]).all()


def test_a_plan_finds_a_planted_weakness_and_wins_what_it_says(tmp_path):
    table, out = [(proud, "greedy"), SOUND], tmp_path / "plan.npz"
    plan = nap.exploit(table, deals=40_000, out=out)
    baits = plan.changes.query("better == '1'")
    assert baits.gain.sum() > 0.8 * plan.changes.gain.sum() > 0.5 * plan.gain > 0
    assert {*baits.bidder} == {0}
    assert "1. When you speak first, bid 1 with" in str(plan)
    assert "leave them to their mistakes" not in str(plan)

    def results(you):
        """Each player's chips a deal, from yours leftwards."""
        seated = [you, *table]
        runs = [nap.simulate(seated[-at:] + seated[:-at], deals=40_000, seed=5) for at in range(3)]
        return np.mean([np.roll(own.seats.chips_per_deal, -at) for at, own in enumerate(runs)], 0)

    stated = [plan.exploitability, *plan.table.chips_per_deal]
    assert results(f"{out}+greedy") == pytest.approx(stated, abs=0.12)  # four standard errors
    assert results(SOUND)[0] == pytest.approx(plan.sound, abs=0.08)
    assert plan.seats.gain.mean() == pytest.approx(plan.gain, abs=0.1)
    plan.plot(tmp_path / "plan.png")


def test_a_sound_table_has_nothing_to_find():
    plan = nap.exploit(["solved", "solved"], deals=5000)
    assert plan.changes.empty and plan.gain_low < 0
    assert "isn't shown to add" in str(plan)


@pytest.mark.parametrize(
    ("bidder", "seats", "words"),
    [
        (0, (1, 4), "nobody has bid"),
        (0, (1, 1), "you speak first"),
        (0, (4, 4), "nobody has bid and you speak last"),
        (0, (3, 4), "nobody has bid and B (opposite) has passed"),
        (3, (2, 3), "C (on your right) has bid 3 and A (on your left) is still to speak"),
        (1, (4, 4), "A (on your left) has bid 3"),
    ],
)
def test_the_seats_of_a_change_are_put_as_who_has_spoken(bidder, seats, words):
    plan = SimpleNamespace(players=4, seats=range(4), opponents="ABC")
    where = {"bidder": bidder, "first_seat": seats[0], "last_seat": seats[1]}
    assert _when(plan, SimpleNamespace(to_beat="3", peeped=False, **where)) == f"When {words}"


def test_a_pocket_page_and_its_crib_are_for_the_opponents():
    with setting_up({"players": 3}) as setup:
        opponents = opponents_for(setup, as_strategies([(proud, "greedy"), "never"]))
        contents = pocket_of(setup, 12_000, opponents)
    shown = look_up(contents.tables, setup.deal_for(0, parse_hand("7S 5S 4H 3D 2C"), ()))
    assert max(shown, key=shown.get) == 1 and shown[1][0] > 1  # as bait, with a hopeless hand
    assert contents.crib.at_table.gain.low > 0
    page = pocket_page(setup, *contents).decode()
    assert "assumes a table of proud+greedy and never, in order from your left." in page


def test_opponents_that_do_not_fit_are_refused():
    with pytest.raises(nap.NapError, match="2 opponents and you don't make a table of 5"):
        nap.exploit([SOUND, SOUND], players=5)
    with pytest.raises(nap.NapError, match="one strategy's play"):
        nap.exploit([SOUND, SOUND], cards=True)
