"""How does this person bid? Their calls, at tables of any size, are fitted with a `Temperament`."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import Detail, Sampled, figures
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.exploit import header_for
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.temperament import (
    VALUING_DEALS,
    CallTerms,
    Model,
    Temperament,
    model_for,
)
from napoleon_sim.errors import BadLines, quoted
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.files import PathLike, Source, named
from napoleon_sim.io.recalled import WRITER, Recalled
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import Cards, best_five
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.bidders.solved_file import Solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

ALIKE = 0.5
"""A boldness or an erratic within this many chips from each opponent is much as `solved`'s."""
_BOLDNESS = np.linspace(-4, 4, 161)
_ERRATIC = np.geomspace(0.01, 20, 60)
_LOG_PRIOR = -(_BOLDNESS**2 + (np.log(_ERRATIC[:, None] / 0.15) / 1.5) ** 2) / 2
"""The prior, shape (erratics, boldnesses), which puts both near `solved`'s own."""
_MOST_CALLS = 3_000
_ROUND_NUMBERS = (5, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
_TYPICAL_TURNS = 400
"""How many turns are drawn to learn how much one more call would tell."""


@figures
class Fit(Sampled):
    person: str
    out: str
    calls: int
    skipped: int
    """Deals under other rules than most."""
    parameters: pd.DataFrame
    verdict: str | None
    """`bold`, `cautious`, `erratic` or `alike`, or `None` if the calls are too few to tell."""
    more_calls: int | None
    """About how many more would give a verdict: 0 if there is one, and `None` if thousands."""
    errors: list[str]
    sizes: Detail[list[int]]


class _LoggedCall(NamedTuple):
    """One of the person's calls."""

    rules: Rules
    players: int
    before: tuple[Call, ...]
    hand: Cards
    call: Call
    sight: Sight = Sight.BLIND
    """Where it is `CHOOSING`, the call is whether they peeped."""

    @property
    def is_first(self) -> bool:
        """Whether it is the person's first decision in its deal."""
        return self.sight is Sight.CHOOSING or not self.rules.peep


def fit_person(setup: Setup, log: Source, hint: Seating, name: str, out: PathLike) -> Fit:
    """Fit the person with this `name`, or else the seat in `hint`, and save them as a bidder."""
    errors = list[str]()
    deals = read_log(log, setup.rules, errors, hint)
    every = list(itertools.islice(_calls_of(deals, hint.seat, name), _MOST_CALLS))
    if not every:
        whose = quoted(name or f"seat {hint.seat}")
        none = f"{named(log)} has no deal with the five cards of {whose}: check the name or seat."
        raise BadLines(*errors, none)
    [(rules, _)] = Counter(each.rules for each in every).most_common(1)
    logged = [each for each in every if each.rules == rules]
    sizes = [players for players, _ in Counter(each.players for each in logged).most_common()]

    log_chances = _LOG_PRIOR.copy()
    for players in reversed(sizes):  # which ends on the commonest, and the file is for that
        table = replace(setup, rules=rules, players=players)
        [solved] = entrants_for(table, [STRONGEST])
        model = model_for(table, solved.bids)
        here = [each for each in logged if each.players == players]
        log_chances += _log_likelihood(*_turns_of(model, here))
    boldness, erratic = _estimates(log_chances)
    person = Temperament(boldness.value, erratic.value, setup.seed)
    header = header_for(table, EXPERT, "nap fit") | {"person": person._asdict()}
    write_solved(out, Solved(header, model.groups, model.shares(person), {}))
    rows = [
        {"name": "boldness"} | boldness.named("value"),
        {"name": "erratic"} | erratic.named("value"),
    ]
    verdict = _verdict(log_chances)
    return Fit(
        person="you" if name.casefold() in WRITER else name or f"seat {hint.seat}",
        out=os.fspath(out),
        calls=len(logged),
        skipped=sum(each.rules != rules and each.is_first for each in every),
        parameters=pd.DataFrame(rows),
        verdict=verdict,
        more_calls=0 if verdict else _more_calls(log_chances, model, person),
        errors=errors,
        sizes=sorted(sizes),
        **table.result_fields(VALUING_DEALS),
    )


def _calls_of(log: Iterable[tuple[int, Recalled]], seat: int, name: str) -> Iterator[_LoggedCall]:
    for _, deal in log:
        known, at = deal.known, (deal.seat_of(name) if name else seat) - 1
        if 0 <= at < known.dealt_in and (hand := known.dealt[at]):
            yield from _calls_in(known, at, hand)


def _calls_in(deal: Deal, seat: int, hand: Cards) -> Iterator[_LoggedCall]:
    """Yield a seat's choice to peep, and its call unless that followed a widow that is unknown."""
    call = _LoggedCall(deal.rules, deal.players, deal.spoken[:seat], hand, deal.spoken[seat])
    if deal.rules.peep:
        yield call._replace(call=LOOK if seat in deal.peeps else PASS, sight=Sight.CHOOSING)
    if seat not in deal.peeps:
        yield call
    elif deal.widow:
        five = best_five(hand | deal.widow)
        yield call._replace(hand=five, sight=Sight.OF_USE if five != hand else Sight.NO_USE)


def _turns_of(model: Model, logged: Sequence[_LoggedCall]) -> tuple[CallTerms, Array]:
    """Give the turns at one table, and a 1 for the call made at each, with shape (turns, calls)."""
    rules, tree = logged[0].rules, auction_tree(logged[0].rules, logged[0].players)
    nodes = np.array([tree.node(each.before, each.sight) for each in logged])
    classes = classes_of(rules.pack).of_hands(np.array([each.hand for each in logged]))
    made = np.eye(len(rules.calls))[[each.call for each in logged]]
    return model.choices.at(nodes, model.groups[classes]), made


def _log_likelihood(turns: CallTerms, made: Array) -> Array:
    """Give the log likelihood of the calls `made`, shape (erratics, boldnesses).

    `made` counts each call at each turn, with shape (turns, calls).
    """
    turn, call = np.nonzero(made)
    return np.array(
        [
            np.log(turns.chances(_BOLDNESS[:, None, None], erratic)[:, turn, call])
            @ made[turn, call]
            for erratic in _ERRATIC
        ]
    )


def _estimates(log_chances: Array) -> tuple[Estimate, Estimate]:
    """Give the median and 95% interval of boldness, and those of erratic."""
    weights = np.exp(log_chances - log_chances.max())
    return _spread(_BOLDNESS, weights.sum(axis=0)), _spread(_ERRATIC, weights.sum(axis=1))


def _spread(values: Array, weights: Array) -> Estimate:
    """Give the median and 95% interval on a grid, where a point stands for its surroundings."""
    edges = np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
    below = np.concatenate([[0], weights.cumsum()]) / weights.sum()
    return Estimate(*np.interp([0.5, 0.025, 0.975], below, edges).tolist())


def _verdict(log_chances: Array) -> str | None:
    boldness, erratic = _estimates(log_chances)
    if boldness.low > 0 or boldness.high < 0:
        return "bold" if boldness.low > 0 else "cautious"
    if erratic.low > ALIKE:
        return "erratic"
    return "alike" if max(-boldness.low, boldness.high) < ALIKE else None


def _more_calls(log_chances: Array, model: Model, person: Temperament) -> int | None:
    """Say how many more calls would give a verdict, if each told as much as is usual."""
    generator, shares = np.random.default_rng(person.seed), model.turns.ravel().astype(float)
    drawn = generator.choice(len(shares), _TYPICAL_TURNS, p=shares / shares.sum())
    turns = model.choices.at(*np.unravel_index(drawn, model.turns.shape))
    a_call = _log_likelihood(turns, turns.chances(person.boldness, person.erratic)) / len(drawn)
    return next((more for more in _ROUND_NUMBERS if _verdict(log_chances + more * a_call)), None)
