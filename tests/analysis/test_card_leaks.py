"""`exploit --cards`: planted faults are found, and what it says of them is true."""

import json
from dataclasses import replace

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.card_leaks.costing import mend_leaks
from napoleon_sim.analysis.card_leaks.situations import (
    FACTS,
    MOVES,
    SCENES,
    Leak,
    Scene,
    facts_of,
    scenes_of,
)
from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.io.notation import parse_card
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.io.typed_deal import Seating, read_typed
from napoleon_sim.kernel.jobs.other_cards import played_out, views_along
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.players import InVectors
from napoleon_sim.kernel.simd import where
from napoleon_sim.kernel.turn import Stage
from napoleon_sim.rules.cards import JOKER, best_suit, count, each, either, highest, lowest, suit_of
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import view_of
from napoleon_sim.strategies.players.baselines import GREEDY, greedy
from tests.reference import table_of


def sound(view):
    """Like `greedy`, but without the leak in its leads that would come before a planted one."""
    side, is_declarer = view.legal & ~view.trumps, view.seat == view.declarer
    if not view.played:
        return highest(best_suit(view.hand))
    if view.turn == 0:
        needs_all = is_declarer and view.target - view.declarer_tricks == 5 - view.trick
        return highest(either(view.legal & view.trumps if needs_all else side, view.legal))
    is_contested = view.declarer_to_play or view.winner == view.declarer
    return lowest(
        either(view.legal & view.beating if is_contested else 0, either(side, view.legal))
    )


def opens_low(view):
    return sound(view) if view.played else lowest(best_suit(view.hand))


def never_ruffs(view):
    is_declarer_void = view.seat == view.declarer and view.turn and not view.hand & view.led
    return either(lowest(view.legal & ~view.trumps) if is_declarer_void else 0, sound(view))


def ducks_last(view):
    is_last_defender = view.seat != view.declarer and view.turn == view.players - 1
    return either(lowest(view.legal & ~view.beating) if is_last_defender else 0, sound(view))


@pytest.mark.parametrize(
    ("fault", "situation", "chosen", "better"),
    [
        (opens_low, "declaring, the opening lead", "led its lowest card of its best", "highest"),
        (never_ruffs, "declaring, ", "could win the trick, and didn't", "beats the trick"),
        (ducks_last, "defending, last to play", "could win the trick, and didn't", "beats the"),
    ],
)
def test_a_planted_fault_comes_first_and_mending_it_wins_its_cost(fault, situation, chosen, better):
    leak = nap.exploit(("solved", fault), cards=True, players=3, deals=30_000).card_leaks.iloc[0]
    won = nap.compare(("solved", sound), field=("solved", fault), players=3, deals=100_000, seed=2)
    assert leak.situation.startswith(situation), leak
    assert leak.situation.startswith(leak.role)
    assert chosen in leak.chosen
    assert better in leak.better
    assert leak.cost == pytest.approx(won.pairs.chips_per_deal[0], rel=0.2)


def test_a_cost_is_exactly_what_mending_wins_though_a_fault_comes_up_again():
    def leads_low(turn, stage):
        is_its_lead = stage is Stage.LEADING and turn.seat == turn.declarer
        return where(is_its_lead, turn.hand.lowest, greedy(turn, stage))

    move = [each.words for each in MOVES].index("its lowest card")
    leak = Leak(SCENES.index(Scene(True, False, "on lead")), (), move)
    table = table_of("counter+greedy", 3)
    usual, gains = table.entrants[0], np.zeros(2000, int)
    mended = usual._replace(player=replace(GREEDY, code=InVectors(leads_low)))
    for seat in range(3):
        seated = table.seating([mended if at == seat else usual for at in range(3)])
        gains += (transcribe(seated, 0, 2000).chips - transcribe(table, 0, 2000).chips)[:, seat]
    sums = mend_leaks(table, [leak], 0, 2000)
    assert (sums["gains"][0], sums["squares"][0]) == (gains.sum(), (gains**2).sum())
    assert gains.any()


def kinds_in(view, card):
    """Each kind of card that a leak may name, by the plain meaning of its words."""
    is_opening, is_declaring = not view.played, view.seat == view.declarer
    rivals = [at for at in range(view.players) if (at + 1 == view.declarer) != is_declaring]
    side = [own for own in each(view.legal) if not own & (view.trumps | JOKER)]
    takers = view.legal & view.beating if view.turn else 0

    def of_side(test):
        return sum(own for own in side if test(own))

    def is_shown_out(own):
        return any(view.voids[at] & own for at in rivals)

    return rivals, {
        "card": view.legal,
        "card that beats the trick": takers,
        "card that doesn't beat the trick": view.legal & ~takers if takers else 0,
        "trump": view.legal & view.trumps,
        "card of its best suit": best_suit(view.hand) * is_opening,
        "card outside its best suit": (view.hand & ~best_suit(view.hand)) * is_opening,
        "card of the same suit": view.legal & suit_of(card) * (card != JOKER),
        "{side}card": sum(side),
        "{side}master": of_side(lambda own: view.unseen & suit_of(own) < own),
        "{side}card that isn't a master": of_side(lambda own: view.unseen & suit_of(own) > own),
        "{side}singleton": of_side(lambda own: view.hand & suit_of(own) == own),
        "card of a {side}suit of two or more": of_side(lambda own: view.hand & suit_of(own) != own),
        "card of a {side}suit that {rival} lacks": of_side(is_shown_out),
        "card of a {side}suit that {no_rival} shown out of": of_side(lambda c: not is_shown_out(c)),
        "card of a {side}suit already played": of_side(lambda own: view.played & suit_of(own)),
        "card of a {side}suit not yet played": of_side(lambda own: not view.played & suit_of(own)),
    }


def plainly_true(view, card):
    """The words of every fact that holds, worked out for one turn from the plain game."""
    rivals, kinds = kinds_in(view, card)
    follows, defends, has_trumps = view.turn > 0, view.seat != view.declarer, view.trumps & ~JOKER
    needed, trumps = view.target - view.declarer_tricks, view.hand & view.trumps
    has_master = any(view.unseen & suit_of(c) < c for c in each(view.hand & ~view.trumps))
    lacking = all(view.voids[at] & view.trumps for at in rivals)
    pairs = [
        (follows, view.turn == view.players - 1, "last to play", "not last to play"),
        (follows and has_trumps, view.led == view.trumps, "trumps were led", "a side suit was led"),
        (follows, view.hand & view.led, "can follow suit", "can't follow suit"),
        (follows, view.legal & view.beating, "could beat the trick", "can't beat the trick"),
        (
            defends and not view.declarer_to_play,
            view.winner == view.declarer,
            *("the declarer is winning", "a partner has beaten the declarer"),
        ),
        (
            0 < needed <= 5 - view.trick,
            needed == 5 - view.trick,
            *("{needs} every trick left", "{can} spare a trick"),
        ),
        (
            has_trumps,
            trumps > view.unseen & view.trumps,
            *("with the master trump", "without the master trump"),
        ),
        (True, has_master, "with a {side}master", "with no {side}master"),
        (
            has_trumps,
            lacking,
            *("{every_rival} has shown out of trumps", "{rival} may still hold a trump"),
        ),
        (True, view.trick < 2, "before trick 3", "from trick 3 on"),
        (True, view.target < 4, "in a bid of 3 or less", "in a bid of 4 or more"),
        (True, view.target < 5, "in a bid below Nap", "in Nap"),
    ]
    singles = {
        "second to play": view.turn == 1,
        f"in a bid of {view.target}": True,
        f"at trick {view.trick + 1}": True,
        "the declarer is still to play": follows and defends and view.declarer_to_play,
        "{needs} one more trick": needed == 1,
        "short of a bid of its own": defends and view.my_tricks < view.my_target,
        "holding no trump": has_trumps and not trumps,
        "holding one trump": count(trumps) == 1,
        "holding two or more trumps": count(trumps) > 1,
        "could win the trick, and didn't": kinds["card that doesn't beat the trick"] & card,
        "{played} its only trump": card == trumps,
    }
    for words, cards in kinds.items():
        singles[f"{{played}} a {words}"] = card & cards
        singles[f"{{played}} its highest {words}"] = card == highest(cards)
        singles[f"{{played}} its lowest {words}"] = card == lowest(cards)
    said = {yes if holds else no for applies, holds, yes, no in pairs if applies}
    return said | {words for words, holds in singles.items() if holds}


@pytest.mark.parametrize(
    ("players", "rules"),
    [(2, {}), (4, {"source": "foster", "pack": 28, "joker": True, "settle": "every-bidder"})],
)
def test_every_word_of_a_leak_means_what_it_says(players, rules):
    rules = load_rules(rules.pop("source", "standard"), **rules)
    table, known = table_of("random+random", players, rules), {fact.words for fact in FACTS}
    played = played_out(table, np.arange(150))
    turns, whole = (
        CardTurns.with_a_choice(views_along(table, played), rules),
        transcribe(table, 0, 150),
    )
    facts, scenes, moves = facts_of(turns), scenes_of(turns), [move.card(turns) for move in MOVES]
    assert len(turns) > 300
    for at, (deal, step) in enumerate(zip(played.numbers[turns.deal], turns.step, strict=True)):
        hands, calls, plays = (each[deal].tolist() for each in whole[:3])
        view, card = view_of(Deal(rules, hands, calls, plays[:step])), min(plays[step], JOKER)
        said = {fact.words for bit, fact in enumerate(FACTS) if facts[at] >> bit & 1}
        assert said == plainly_true(view, card) & known
        stage = "following" if view.turn else "on lead" if step else "the opening lead"
        assert SCENES[scenes[at]] == (view.seat == view.declarer, view.target == 0, stage)
        kinds = kinds_in(view, card)[1]
        for move, cards in zip(MOVES, moves, strict=True):
            assert cards[at] == (highest if move.is_highest else lowest)(kinds[move.kind.words])


@pytest.mark.parametrize(
    "flags", [(), ("--rules", "foster", "--pack", 28, "--joker", "--all-pass", "dealer")]
)
def test_each_example_is_a_deal_that_review_reads_with_the_card_that_it_names(cli, tmp_path, flags):
    asked = ("exploit", "random+random", "--cards", "--deals", 4000, "--players", 3, *flags)
    code, out, _ = cli(*asked, "--format", "json", "--threads", 1)
    leaks = json.loads(out)["card_leaks"]
    assert leaks == json.loads(cli(*asked, "--format", "json", "--threads", 3)[1])["card_leaks"]
    assert (code, len(leaks) > 3) == (0, True)
    assert [each["cost"] for each in leaks] == sorted((own["cost"] for own in leaks), reverse=True)
    rules = load_rules("foster", pack=28, joker=True, all_pass="dealer") if flags else None
    for leak in leaks:
        deal = read_typed(leak["example"], rules or load_rules(), Seating()).known
        step = deal.plays.index(parse_card(leak["card"]))
        then = Deal(deal.rules, deal.hands, deal.spoken, deal.plays[:step])
        assert (then.trick + 1, then.to_move + 1) == (leak["trick"], leak["seat"])
        assert parse_card(leak["better_card"]) & then.playable & ~deal.plays[step]
        assert (then.to_move == then.declarer) == (leak["role"] == "declaring")
    (tmp_path / "one.txt").write_text(leaks[0]["example"])
    how = ("--opponents", "counter+greedy", "--play", "greedy", "--deals", 50)
    assert flags or cli("review", tmp_path / "one.txt", *how)[0] == 0
    assert leaks[0]["example"] in cli(*asked, "--plot", tmp_path / "leaks.png")[1]


def test_too_few_deals_show_no_leak_and_say_so(tmp_path):
    for strategy in ("never+greedy", "counter+greedy"):
        found = nap.exploit(strategy, cards=True, deals=1)
        assert found.card_leaks.empty
        assert "no clear leak" in str(found)
    assert found.to_csv().startswith("situation,chosen,better,role,cost,low,high,example")
    found.plot(tmp_path / "none.png")
    with pytest.raises(nap.NapError, match="`cards` makes none"):
        nap.exploit("counter", cards=True, out=tmp_path / "counter.npz")


@pytest.mark.parametrize(
    ("rivals", "field", "blamed"),
    [
        (["counter+greedy", "counter+random"], None, "counter+random"),
        (["counter+greedy", "sure+random"], None, "sure+random"),
        (["counter+random"], "counter+greedy", "counter+random"),
        (["counter+random", "counter+greedy"], "never+greedy", "counter+random"),
        (["counter+greedy", "always-5+greedy"], None, None),
        (["counter+greedy", "always-5+sense"], None, None),
    ],
)
def test_compare_points_to_the_cards_only_when_the_loss_lies_there(rivals, field, blamed):
    found = nap.compare(rivals, field=field, deals=4000, players=3)
    commands = [note.partition("where: ")[2] for note in found.notes]
    assert commands == ([f"nap exploit {blamed} --cards --players 3"] if blamed else [])
    assert ("--cards" in str(found)) == bool(blamed)


def test_exploit_points_to_the_cards_of_a_player_that_expert_beats():
    weak, strong = (nap.exploit(f"counter+{own}", deals=2000) for own in ("random", "expert"))
    assert "nap exploit counter+random --cards" in str(weak)
    assert strong.notes == []
