"""How does this person bid? Their calls, at tables of any size, are fitted with a `Temperament`.

The values are the medians of the posterior, so few deals give wide intervals near `solved`. Before
any call is seen, `boldness` is 0, give or take 1, and `erratic` is 0.15, give or take a factor of
4.5. Between calls of like worth a person leans to `solved`'s, and one call in a hundred is at
random. Each choice to peep or not counts as a call, and the call after a peep counts only if the
widow is written. No account is taken of a deal's pool or stakes.

The verdict is `bold` or `cautious` if the interval of `boldness` is above zero, or below it.
Failing that it is `erratic` if that interval is above 0.5, and then `alike` if the interval of
`boldness` is within 0.5 of zero. Otherwise the calls are too few, and `more_calls` is a rough guide
to how many more would do: 0 with a verdict, and `None` if over 2,000.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import Detail, Sampled, figures
from napoleon_sim.analysis.logged_calls import LoggedCall, Unused, evidence_in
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
from napoleon_sim.io.recalled import WRITER
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.tally import tries_at
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.bidders.solved_file import Solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

ALIKE = 0.5
"""A boldness or an erratic within this many chips from each opponent is much as `solved`'s."""
_BOLDNESS = np.linspace(-4, 4, 161)
_ERRATIC = np.geomspace(0.01, 20, 60)
_LOG_PRIOR = -(_BOLDNESS**2 + (np.log(_ERRATIC[:, None] / 0.15) / 1.5) ** 2) / 2
"""The prior, shape (erratics, boldnesses), which puts both near `solved`'s own."""
_TRIES = 60_000
"""To learn how a bid ends with each hand, a seat tries it on this many deals."""
_FLUKES = 0.01
"""No result is taken to be less likely than this."""
_IMAGINED_TRIES = 500
"""So many more are taken to end as they would against any hands, to steady rare auctions."""
_ROUND_NUMBERS = (5, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
_TYPICAL_TURNS = 400
"""How many turns are drawn to learn how much one more call would tell."""


@figures
class Fit(Sampled):
    person: str
    out: str
    calls: int
    by_result: int
    """How many of those had an unseen hand, and so counted by whether the bid was made."""
    left_out: pd.DataFrame
    """A row for each `reason` for which a call went unused, with the numbers of its `deals`."""
    unread_from: int | None
    """The first deal that wasn't read, if the log has more calls than a fit takes."""
    skipped: int
    """Deals under other rules than most."""
    parameters: pd.DataFrame
    verdict: str | None
    """`bold`, `cautious`, `erratic` or `alike`, or `None` if the calls are too few to tell."""
    more_calls: int | None
    """About how many more would give a verdict: 0 if there is one, and `None` if thousands."""
    errors: list[str]
    sizes: Detail[list[int]]


def fit_person(setup: Setup, log: Source, hint: Seating, name: str, out: PathLike) -> Fit:
    """Fit the person with this `name`, or else the seat in `hint`, and save them as a bidder."""
    errors = list[str]()
    deals = read_log(log, setup.rules, errors, hint)
    logged, left_out, unread_from = evidence_in(deals, hint.seat, name)
    if not logged:
        whose = quoted(name or f"seat {hint.seat}")
        raise BadLines(
            *errors,
            f"{named(log)} has no deal with the five cards of {whose}, or with the result of "
            "their bid: check the name or seat.",
        )
    rules = logged[0].rules
    sizes = [players for players, _ in Counter(each.players for each in logged).most_common()]

    log_chances = _LOG_PRIOR.copy()
    for players in reversed(sizes):  # which ends on the commonest, and the file is for that
        table = replace(setup, rules=rules, players=players)
        [solved] = entrants_for(table, [STRONGEST])
        model = model_for(table, solved.bids)
        here = [each for each in logged if each.players == players]
        if seen := [each for each in here if each.hand]:
            log_chances += _log_likelihood(*_turns_of(model, seen))
        if unseen := [each for each in here if not each.hand]:
            log_chances += _log_likelihood_of_results(model, table.table([solved]), unseen)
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
        by_result=sum(not each.hand for each in logged),
        left_out=pd.DataFrame(
            [(str(reason), numbers) for reason, numbers in left_out.items()],
            columns=["reason", "deals"],
        ),
        unread_from=unread_from,
        skipped=len(left_out.get(Unused.OTHER_RULES, ())),
        parameters=pd.DataFrame(rows),
        verdict=verdict,
        more_calls=0 if verdict else _more_calls(log_chances, model, person),
        errors=errors,
        sizes=sorted(sizes),
        **table.result_fields(VALUING_DEALS),
    )


def _turns_of(model: Model, logged: Sequence[LoggedCall]) -> tuple[CallTerms, Array]:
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


def _log_likelihood_of_results(model: Model, table: Table, logged: Sequence[LoggedCall]) -> Array:
    """Give the log likelihood that these bids ended as they did, shape (erratics, boldnesses).

    It takes as given that each was bid, as a log tells the results of bids and not of passes. So
    it must allow no slips, or someone too cautious ever to bid would explain any run of failures.
    The chance of a result is smooth, and is worked out at every other boldness.
    """
    tree, boldness = auction_tree(table.rules, table.players), _BOLDNESS[::2]
    tries = cache(lambda seat, call: tries_at(table, seat, call, range(_TRIES)))
    results, total = Counter(logged), np.zeros_like(_LOG_PRIOR)

    def turns_at(node: int) -> CallTerms:
        return CallTerms(*(part[node] for part in model.choices))

    for before in dict.fromkeys(each.before for each in logged):
        own = [each for each in results if each.before == before]
        hands = [_hands_behind(model, table, each, *tries(len(before), each.call)) for each in own]
        for row, erratic in enumerate(_ERRATIC):
            logs = turns_at(tree.nodes[before]).log_chances_meant(boldness, erratic)
            if table.rules.peep:
                choosing = turns_at(tree.node(before, Sight.CHOOSING))
                logs += choosing.log_chances_meant(boldness, erratic)[PASS]
            for each, weights in zip(own, hands, strict=True):
                odds = logs[each.call] - logs[each.call].max(axis=1, keepdims=True)
                alike, tried = (np.exp(odds.clip(min=-30)) @ weights).T
                chance = np.interp(_BOLDNESS, boldness, alike / tried)
                total[row] += results[each] * np.log(chance.clip(_FLUKES, 1 - _FLUKES))
    return total


def _hands_behind(
    model: Model, table: Table, bid: LoggedCall, nodes: Array, keys: Array, tricks: Array
) -> Array:
    """Count each group's tries at a bid that ended as this did, and all of them: shape (groups, 2).

    Only the tries with the same bid to beat count, as the others' calls tell of their hands.
    """
    rules, contract = table.rules, table.rules.contract(bid.call)
    points = auction_tree(rules, table.players).points
    to_beat = np.array([max(before, default=PASS) for _, before in points])
    here = to_beat[nodes] == max(bid.before, default=PASS)
    groups = model.groups[classes_of(rules.pack).of_key[keys[here]]]
    is_made = np.array([*map(contract.is_made, range(TRICK_COUNTS))])[tricks[here]]
    imagined = np.bincount(model.groups, classes_of(rules.pack).weights).astype(float)
    imagined *= _IMAGINED_TRIES / imagined.sum()
    tried = np.bincount(groups, minlength=len(imagined)) + imagined
    made = np.bincount(groups, is_made, len(imagined)) + imagined * model.makes[:, bid.call - 1]
    return np.column_stack([made if bid.is_made else tried - made, tried])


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
