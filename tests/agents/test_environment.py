import copy
import random
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import napoleon_sim as nap
from napoleon_sim.cards import names
from napoleon_sim.rules.cards import each
from napoleon_sim.rules.gathering import places_of

TABLES = [
    {},
    {"players": 2, "pack": 24, "joker": True, "all_pass": "dealer"},
    {"rules": "peep", "players": 3},
    {"rules": "sir-garnet", "joker": True, "settle": "every-bidder"},
    {"rules": "floater"},
    {"rules": "baxter-wray", "players": 6},
    {"rules": "unshuffled", "players": 7},
]


def turns(env, dice):
    """Play a deal at random, with many passes, and yield before each move."""
    for agent in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        if is_over:
            return
        legal = np.flatnonzero(seen["action_mask"])
        action = legal[0] if dice.random() < 0.4 else dice.choice(legal)
        yield agent, seen, action
        env.step(action)


def cards_in(env, marks):
    return {env.actions[at] for at in np.flatnonzero(marks)}


@pytest.mark.filterwarnings("ignore:Observation (space|is not)")
@pytest.mark.parametrize("opponents", [None, "random+greedy"])
@pytest.mark.parametrize("table", TABLES)
def test_it_passes_pettingzoos_own_tests(table, opponents):
    api_test(nap.env(opponents=opponents, **table), num_cycles=30)
    seed_test(lambda: nap.env(opponents=opponents, **table))


@pytest.mark.parametrize("table", TABLES)
def test_an_observation_says_what_the_view_does(table):
    env, dice = nap.env(**table), random.Random(1)
    for _ in range(12):
        env.reset()
        for agent, seen, _ in turns(env, dice):
            parts, view = env.parts(seen), env.view()
            deal, thrown = view.deal, cards_in(env, parts["discards"])
            assert agent == f"seat_{view.seat}" == f"seat_{parts['seat'].argmax() + 1}"
            assert cards_in(env, parts["hand"]) == set(names(view.hand)) - thrown
            assert cards_in(env, parts["drawn"]) == set(names(sum(deal.stock)))
            assert cards_in(env, parts["table"]) == set(names(view.table))
            for seat, own in enumerate(parts["plays"].sum(axis=0)):
                assert cards_in(env, own) == set(names(view.shown[seat]))
            assert parts["winners"].sum(axis=0).tolist() == deal.tricks
            assert tuple(parts["calls"].nonzero()[1]) == deal.spoken
            assert np.flatnonzero(parts["peeps"]).tolist() == deal.peeps
            assert parts["trumps"].tolist() == [view.trumps >> suit & 1 for suit in range(4)]
            assert parts["phase"].tolist() == [own == deal.phase for own in type(deal.phase)]
            assert deal.phase == "bidding" or parts["declarer"].argmax() == deal.declarer


@pytest.mark.parametrize("table", TABLES)
def test_an_observation_is_the_same_whatever_the_unseen_cards_are(table, monkeypatch):
    env, twin, dice, compared = nap.env(**table), nap.env(**table), random.Random(2), 0
    for seed in range(10):
        env.reset(seed=seed)
        pack, actions = list(env._pack), []
        for agent, seen, action in turns(env, dice):
            deal, view = env._deal, env.view()
            own = {pack[at] for at in places_of(deal.to_move, deal.dealt_in)}
            known = own | {*view.deal.stock, *each(deal.played | deal.discards)}
            hidden = [card for card in pack if card not in known]
            others = iter(dice.sample(hidden, len(hidden)))
            mixed = [card if card in known else next(others) for card in pack]
            with monkeypatch.context() as patch:
                patch.setattr("napoleon_sim.agents.environment.shuffled", lambda *_, to=mixed: to)
                twin.reset(seed=seed)
            try:
                for earlier in actions:
                    twin.step(earlier)
            except nap.NapError:  # these cards would have made a revoke
                break
            again, compared = twin.observe(agent), compared + 1
            assert all(np.array_equal(seen[key], again[key]) for key in seen)
            assert twin.view().deal.hands == view.deal.hands
            actions.append(action)
    assert compared > 40


def test_the_discards_are_hidden_from_the_others_and_thrown_one_at_a_time():
    env = nap.env(rules="sir-garnet", players=2)
    env.reset()
    env.step(env.action("garnet"))
    env.step(env.action("pass"))
    before, thrown = env.observe("seat_2"), nap.choose("greedy", env.view())
    for left in range(10, 5, -1):
        assert env.observe("seat_1")["action_mask"].sum() == left
        assert np.array_equal(env.observe("seat_2")["observation"], before["observation"])
        env.step(env.action(thrown))
    assert cards_in(env, env.parts(env.observe("seat_1"))["discards"]) == set(names(thrown))
    assert not env.parts(env.observe("seat_2"))["discards"].any()


def test_the_rewards_are_chips_and_a_dealer_who_sits_out_has_them_too():
    env = nap.env(rules={"dealer_sits_out": 3}, players=3)
    env.reset()
    for call in (3, "pass"):
        env.step(env.action(call))
    assert len(list(turns(env, random.Random(1)))) == 10
    tricks = env.parts(env.observe("seat_3"))["winners"].sum(axis=0)
    stake = 3 if tricks[0] >= 3 else -3
    assert env.rewards == {"seat_1": 2 * stake, "seat_2": -stake, "seat_3": -stake}


def test_opponents_sit_from_the_left_of_an_agent_that_takes_each_seat():
    env, seats = nap.env(opponents=["always-1+greedy", "always-2+greedy"]), Counter()
    for _ in range(30):
        env.reset()
        view = env.view()
        seats[view.seat] += 1
        assert view.bids[: view.seat - 1] == {1: (), 2: (2,), 3: (1, 2)}[view.seat]
    assert set(seats) == {1, 2, 3}
    fixed = nap.env(opponents="never+greedy", seat=4)
    fixed.reset()
    fixed.step(fixed.action("pass"))
    assert fixed.last()[1:3] == (0, True)


def test_an_unshuffled_pack_goes_on_from_the_deal_before():
    env = nap.env(rules="unshuffled")
    env.reset()
    top = set(env._pack[:20])
    for _ in range(4):
        env.step(env.action("pass"))
    env.reset()
    is_old = [card in top for card in env._pack]
    assert sum(one != other for one, other in pairwise(is_old)) <= 2


@pytest.mark.parametrize("action", [0, -1, 99, 57.0, "pass", None])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    env = nap.env()
    env.reset()
    before = copy.deepcopy(env)
    with pytest.raises(nap.NapError, match=r"legal action for seat_1: .* 57 \(pass\), 58 \(1\)"):
        env.step(action)
    assert env.render() == before.render()


def test_a_name_in_place_of_an_action_is_shown_how_to_become_one():
    env = nap.env()
    env.reset()
    with pytest.raises(nap.NapError, match=r"is a number: give env\.action\('pass'\)"):
        env.step("pass")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"players": 8}, "2 to 7 players"),
        ({"seat": 1}, "give `opponents` too"),
        ({"opponents": ["never"] * 2, "players": 4}, "2 opponents don't fit"),
        ({"opponents": "never", "rules": "baxter-wray", "players": 6, "seat": 6}, "1 to 5"),
        ({"render_mode": "rgb"}, "Unknown render_mode"),
        ({"player": 3}, "did you mean 'players'"),
    ],
)
def test_a_table_that_cannot_be_is_refused(given, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.env(**given)


def test_it_says_what_to_do_first(monkeypatch):
    with pytest.raises(nap.NapError, match=r"call reset\(\) first"):
        nap.env().step(57)
    monkeypatch.delitem(sys.modules, "napoleon_sim.agents.environment")
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(nap.NapError, match=r"needs pettingzoo: .*\[rl\]"):
        nap.env()
