"""Advice on a card rests on what its holder can do afterwards, and on no slip of `expert`'s."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from analyses.safer_cards import faults_in, positions
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import ranked
from napoleon_sim.analysis.decisions import PRECISION, judge_step
from napoleon_sim.analysis.values.judges import Effort, SamplingJudge
from napoleon_sim.analysis.values.plans import with_best_plans
from napoleon_sim.analysis.values.safer import no_worse_in
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_card, parse_cards, parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.engine import Deals, Plan, Script
from napoleon_sim.kernel.jobs.compiling import compile_plain, in_python
from napoleon_sim.kernel.jobs.sampler import Sampler, clues_in
from napoleon_sim.kernel.jobs.transcripts import transcribe, transcripts_of
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import best_suit, each, highest, lowest
from napoleon_sim.rules.deal import Deal, Phase
from tests.reference import STANDARD, plain_move, table_of

PUB = load_rules("pub")


def slipper(view):
    """While it holds two suits it throws its highest card, and in Misère always its lowest."""
    if view.turn == 0:
        return highest(best_suit(view.legal)) if view.target else lowest(view.legal)
    if view.target == 0:
        return lowest(view.legal)
    if view.legal & view.beating:
        return highest(view.legal & view.beating)
    return lowest(view.legal) if best_suit(view.hand) == view.hand else highest(view.legal)


@cache
def planted():
    return compile_plain("expert", slipper)


def advisor_at(setup, table, name="expert", precision=PRECISION):
    """Under any name but `expert`, a player is taken at its word, and so its slips count."""
    player = replace(planted(), name=name)
    return Advisor(setup, table.entrants[:1], player, Effort(precision=precision))


def ranking(verdict):
    return [
        (verdict.suits.name(card), verdict.values[option].cost.value)
        for option in ranked(verdict)
        for card in verdict.equals(option)
    ]


def test_both_aces_are_kept_against_nap_and_the_coach_agrees():
    hands, table = [None, None, None, parse_hand("AC 4C AH 3C 2D")], table_of("solved+greedy", 4)
    plays = parse_cards("AD 4S 3S 2D QD 6C 6S")
    deal = Deal(STANDARD, hands, STANDARD.parse_calls("5,pass,pass,pass"), plays)
    played = deal.after(parse_card("3C"))
    with setting_up({"threads": 1}) as setup:
        costs = dict(ranking(advisor_at(setup, table, precision=0.05).cards(deal)))
        decision, _ = judge_step(advisor_at(setup, table), played, len(deal.moves), 1)
        misled, _ = judge_step(advisor_at(setup, table, "mine"), played, len(deal.moves), 1)
    assert costs["3C"] == costs["4C"] == 0 < costs["AH"]  # a proof alone would only make them equal
    assert (decision.cost, decision.grade) == (0, None)
    assert misled.grade


def test_a_slow_opponent_is_not_asked_to_play_out_the_plans():
    asked = []

    def slow(view):
        asked.append(view)
        return lowest(view.legal)

    table = table_of("counter+greedy", 2)
    deal = Deal(STANDARD, [None, parse_hand("AC 4C AH 3C 2S")], (3, 0), parse_cards("AD"))
    mixed = table.seating([table.entrants[0]._replace(player=in_python("slow", slow, None))] * 2)
    sampler = Sampler(STANDARD.pack, clues_in(table, deal))
    with setting_up({"threads": 1, "players": 2}) as setup:
        judge = SamplingJudge(setup, Trial(mixed, sampler, 1), Effort(), 10)
        [option] = with_best_plans(judge, deal, [Option.so_far(deal).then(parse_card("2S"))])
    assert option.plays[-1] == parse_card("2S") and not asked


def search(rules, players, most, name):
    table, tally = table_of("chances+greedy", players, rules), Counter()
    with setting_up({"threads": 1, "players": players, "rules": rules.name}) as setup:
        advisor = advisor_at(setup, table, name)
        for maxim, deal in positions(replace(table, seed=2), most):
            tally.update([maxim, *faults_in(deal, ranking(advisor.cards(deal)))])
    return tally


@pytest.mark.slow
def test_no_card_is_ranked_above_a_plainly_safer_one():
    assert search(PUB, 3, 15, "mine")["advised"] >= 3  # so the search can find what it looks for
    tally = search(PUB, 3, 100, "expert") + search(STANDARD, 2, 100, "expert")
    assert len(tally) == 4 and tally.total() > 400, tally  # four maxims, and no fault
    assert tally["advised"] == tally["ranked"] == 0


def with_open_cards(deal, seat):
    """Give the seat's chips if it plays at its best, and everyone else against it."""
    if deal.is_over:
        return deal.chips[seat]
    pick = max if deal.to_move == seat else min
    return pick(with_open_cards(deal.after(card), seat) for card in deal.legal)


def test_a_card_proved_no_worse_is_no_worse_with_the_cards_open():
    with setting_up({"rules": "pub", "pack": 24, "players": 2, "joker": True}) as setup:
        table = table_of("chances+random", 2, setup.rules)
    played, gains = transcribe(table, 0, 400), Counter()
    for index in played.calls.any(axis=1).nonzero()[0]:
        whole = played.deal(table, index)
        for now in map(whole.before, range(5, len(whole.moves) - 2)):
            no_worse = no_worse_in(now.seen_by(now.to_move))
            value = cache(lambda card, now=now: with_open_cards(now.after(card), now.to_move))
            pairs = (pair for pair in permutations(now.legal, 2) if no_worse(*pair))
            gains.update(np.sign(value(one) - value(other)) for one, other in pairs)
    assert gains[-1] == 0 and gains[1] > 5, gains


def planned_move(table, deal, plan):
    own = plain_move(table, deal, 0)
    if deal.phase is not Phase.PLAYING or deal.to_move != plan.seat or not deal.plays:
        return own
    wanted = plan.leads
    if deal.table:
        throws = [] if own & deal.beating else plan.throws
        wanted = [card for card in plan.takes if card & deal.beating]
        wanted += [card for card in throws if not card & deal.beating]
    return next((card for card in wanted if card & deal.playable), own)


def test_the_engine_follows_a_plan_as_the_plain_game_does():
    with setting_up({"pack": 24, "joker": True, "players": 3}) as setup:
        table = table_of("counter+greedy", 3, setup.rules)
    dice, changed = random.Random(1), 0
    for hands in transcribe(table, 0, 150).hands.tolist():
        seat, calls = dice.randrange(3), (2, 0, 0)
        opening = plain_move(table, Deal(table.rules, hands, calls), 0)
        lists = (tuple(dice.sample([*each(hands[seat])], dice.randrange(5))) for _ in range(3))
        plan, deal = Plan(seat, *lists), Deal(table.rules, hands, calls, [opening])
        while not deal.is_over:
            deal.apply(planned_move(table, deal, plan))
        deals, script = Deals.holding(np.array(hands)[:, None]), Script(calls, [opening])
        [plays] = transcripts_of(table, deals, script._replace(plan=plan)).plays.tolist()
        assert plays == deal.plays
        changed += plays != transcripts_of(table, deals, script).plays[0].tolist()
    assert changed > 40
