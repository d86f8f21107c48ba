"""How does this person bid? Two parameters, fitted to their calls, make a bidder.

The model knows what each call is worth at a table of `solved`. A person adds `boldness` chips from
each opponent for every step that a call raises the bid, and then picks among the calls by their
worth, misjudging it by about `erratic` chips. Both are drawn toward `solved`'s own.
"""

import itertools
import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.exploit import header_for
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.groups import group_hands, whole_shares
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.analysis.values.profiles import stake_unit
from napoleon_sim.errors import BadLines, quoted
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.files import PathLike, Source, named
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import Cards
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.bidders.solved_file import Solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

_BOLDNESS, _ERRATIC = np.linspace(-4, 4, 161), np.geomspace(0.01, 20, 60)
_USUAL_BOLDNESS, _USUAL_ERRATIC = (0, 1.0), (math.log(0.15), 1.5)
"""The mean and the spread of each before any call is seen; the second is of a logarithm."""
_NOT_SOLVEDS, _SLIPS = 0.3, 0.01
"""The odds on a call that `solved` never makes, all else being equal; and on any call at all."""
_SIZING_UP, _VALUING, _GROUPS, _MOST_CALLS = 600_000, 200_000, 600, 3_000


@figures
class Fit(Sampled):
    person: str
    out: str
    calls: int
    skipped: int
    """Deals at another size of table, or under other rules, than most."""
    parameters: pd.DataFrame
    errors: list[str]


class _Model(NamedTuple):
    """Each array is by node and group, or by call heard, and then by call."""

    worth: Array
    steps: Array
    habit: Array

    def chances(self, boldness: Any, erratic: float) -> Array:
        logits = (self.worth + boldness * self.steps) / erratic + self.habit
        odds, legal = np.exp(logits - logits.max(axis=-1, keepdims=True)), np.isfinite(self.worth)
        odds *= (1 - _SLIPS) / odds.sum(axis=-1, keepdims=True)
        return np.asarray(odds + _SLIPS * legal / legal.sum(axis=-1, keepdims=True))


def fit_person(setup: Setup, log: Source, seat: int, name: str | None, out: PathLike) -> Fit:
    person, errors = name or f"seat {seat}", list[str]()
    heard = [
        *itertools.islice(
            _calls_of(read_log(log, setup.rules, errors, Seating(seat)), seat, name), _MOST_CALLS
        )
    ]
    if not heard:
        none = (
            f"{named(log)} has no deal with the five cards of {quoted(person)}: check the "
            "name or seat."
        )
        raise BadLines(*errors, none)
    [((rules, players), count)] = Counter(table for table, *_ in heard).most_common(1)
    setup, tree = replace(setup, rules=rules, players=players), auction_tree(rules, players)
    own = [
        (tree.nodes[before], hand, call)
        for table, before, hand, call in heard
        if table == (rules, players)
    ]
    nodes, hands, calls = map(np.array, zip(*own, strict=True))

    groups, model = _model_for(setup)
    cells = (nodes, groups[classes_of(rules.pack).of_hands(hands)])
    boldness, erratic = _posterior(_Model(*(part[cells] for part in model)), calls)
    shares = whole_shares(model.chances(boldness.value, erratic.value), rarest=0)
    write_solved(out, Solved(header_for(setup, EXPERT, "nap fit"), groups, shares, {}))
    rows = [
        {"name": "boldness"} | boldness.named("value"),
        {"name": "erratic"} | erratic.named("value"),
    ]
    return Fit(
        person=person,
        out=os.fspath(out),
        calls=count,
        skipped=len(heard) - count,
        parameters=pd.DataFrame(rows),
        errors=errors,
        **setup.about(_VALUING),
    )


def _calls_of(
    log: Iterable[tuple[int, Recalled]], seat: int, name: str | None
) -> Iterator[tuple[tuple[Rules, int], tuple[Call, ...], Cards, Call]]:
    for _, deal in log:
        game = deal.game
        for at, (hand, own) in enumerate(zip(game.hands, deal.names, strict=True)):
            if hand and (at + 1 == seat or (name and (own or "").casefold() == name.casefold())):
                yield (game.rules, game.players), game.spoken[:at], hand, game.spoken[at]


def _model_for(setup: Setup) -> tuple[Array, _Model]:
    [solved] = entrants_for(setup, [STRONGEST])
    groups = group_hands(setup, solved.player, _SIZING_UP, _GROUPS)
    ledger, tree = Ledger(setup, groups), auction_tree(setup.rules, setup.players)
    ledger.add(setup.table([solved]), range(_VALUING), "Valuing calls")
    worth = ledger.gains() / (setup.players - 1) / stake_unit(setup.rules)
    calls, shares = worth.shape[2], np.zeros((len(groups.profiles), len(solved.bids.sizes)))
    np.add.at(shares, (groups.of_class, solved.bids.groups), classes_of(setup.rules.pack).weights)
    shares /= shares.sum(axis=1, keepdims=True) * CERTAIN
    habit = np.array(
        [shares @ solved.bids.by_group(node)[:, :calls] for node in tree.nodes.values()]
    )
    steps = (
        np.arange(calls) - np.array([max(before, default=PASS) for before in tree.nodes])[:, None]
    )
    steps = np.broadcast_to(steps.clip(min=0)[:, None], worth.shape)
    return groups.of_class, _Model(worth, steps, np.log(habit + _NOT_SOLVEDS))


def _posterior(model: _Model, calls: Array) -> tuple[Estimate, Estimate]:
    """Each parameter's median and 95% interval, from a grid over both."""
    heard = np.arange(len(calls))
    logs = np.array(
        [
            [np.log(model.chances(boldness, erratic)[heard, calls]).sum() for boldness in _BOLDNESS]
            for erratic in _ERRATIC
        ]
    )
    logs -= ((_BOLDNESS - _USUAL_BOLDNESS[0]) / _USUAL_BOLDNESS[1]) ** 2 / 2
    logs -= ((np.log(_ERRATIC[:, None]) - _USUAL_ERRATIC[0]) / _USUAL_ERRATIC[1]) ** 2 / 2
    weights = np.exp(logs - logs.max())
    return _spread(_BOLDNESS, weights.sum(axis=0)), _spread(_ERRATIC, weights.sum(axis=1))


def _spread(values: Array, weights: Array) -> Estimate:
    """Each point of the grid stands for the stretch around it."""
    edges = np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
    below = np.concatenate([[0], weights.cumsum()]) / weights.sum()
    return Estimate(*np.interp([0.5, 0.025, 0.975], below, edges).tolist())
