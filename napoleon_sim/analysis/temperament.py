"""A person's way of bidding as two numbers, which make a bidder for a table of any size.

The model knows what each call is worth at a table of `solved`. A person adds `boldness` chips from
each opponent for every step that a call raises the bid, and then picks among the calls by their
worth, misjudging it by about `erratic` chips.
"""

from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.groups import group_hands, whole_shares
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.analysis.values.profiles import parts_of, stake_unit
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, is_file, named
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, BidTable, Sight, auction_tree
from napoleon_sim.kernel.cache import digest_of, kept_arrays
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import PASS, Rules
from napoleon_sim.strategies.bidders.solved_file import WHOLE, is_solved_file, read_solved
from napoleon_sim.strategies.players.expert import EXPERT

VALUING_DEALS = 200_000
_PROFILING_DEALS = 600_000
_GROUPS = 600
_ODDS_ON_A_STRANGE_CALL = 0.3
"""The odds on a call that `solved` never makes, all else being equal."""
_SLIPS = 0.01
"""The share of calls that are made at random."""
_MADE_FROM = ("analysis/temperament.py", "analysis/values/*.py")


class Temperament(NamedTuple):
    boldness: float
    erratic: float
    seed: int
    """The seed of the deals on which the calls are valued."""


class CallTerms(NamedTuple):
    """What decides a person's call.

    Each array is (nodes, groups, calls), or else (turns, calls).
    """

    worth: Array
    """Each call's gain over a pass, in chips from each opponent; -inf if it is illegal."""
    steps: Array
    """How many rungs it raises the bid."""
    habit: Array
    """The log odds on it that come from how often `solved` makes it."""

    def at(self, nodes: Array, groups: Array) -> "CallTerms":
        return CallTerms(*(part[nodes, groups] for part in self))

    def chances(self, boldness: Any, erratic: float) -> Array:
        """Give each call's chance. `boldness` may be an array, whose axes come first."""
        logits = (self.worth + boldness * self.steps) / erratic + self.habit
        odds, legal = np.exp(logits - logits.max(axis=-1, keepdims=True)), np.isfinite(self.worth)
        odds *= (1 - _SLIPS) / odds.sum(axis=-1, keepdims=True)
        return np.asarray(odds + _SLIPS * legal / legal.sum(axis=-1, keepdims=True))

    def log_chances_meant(self, boldness: Array, erratic: float) -> Array:
        """Give the log chances of the calls that are no slips, shape (calls, boldnesses, turns)."""
        worth, steps, habit = (np.ascontiguousarray(part.T[:, None], np.float32) for part in self)
        logits = (worth + boldness[:, None].astype(np.float32) * steps) / float(erratic) + habit
        logits -= logits.max(axis=0)
        return np.asarray(logits - np.log(np.exp(logits.clip(min=-30)).sum(axis=0)))


class Model(NamedTuple):
    """Every turn that a player can have at one table."""

    groups: Array
    """Each hand class's group, shape (classes,)."""
    choices: CallTerms
    turns: Array
    """How often each turn came up, shape (nodes, groups)."""
    makes: Array
    """The chance of making each contract against any hands, shape (groups, contracts)."""

    def shares(self, person: Temperament) -> Array:
        """Give the person's calls as a solved file holds them, shape (nodes, groups, calls)."""
        return whole_shares(self.choices.chances(person.boldness, person.erratic), rarest=0)


def model_for(setup: Setup, solved: BidTable) -> Model:
    groups = group_hands(setup, EXPERT, _PROFILING_DEALS, _GROUPS)
    ledger, tree = Ledger(setup, groups), auction_tree(setup.rules, setup.players)
    ledger.add(
        setup.table([Entrant("solved", solved, EXPERT)]), range(VALUING_DEALS), "Valuing calls"
    )
    worth = ledger.gains() / (setup.players - 1) / stake_unit(setup.rules)
    calls, overlap = worth.shape[2], np.zeros((len(groups.profiles), len(solved.sizes)))
    np.add.at(overlap, (groups.of_class, solved.groups), classes_of(setup.rules.pack).weights)
    overlap /= overlap.sum(axis=1, keepdims=True) * CERTAIN
    habit = [overlap @ solved.by_group(node)[:, :calls] for node in range(len(tree.points))]
    to_beat = np.array([max(before, default=PASS) for _, before in tree.points])
    steps = (np.arange(calls) - to_beat[:, None, None]).clip(min=0)
    steps[[sight is Sight.CHOOSING for sight, _ in tree.points]] = 0  # a peep is no bid
    log_odds = np.log(np.array(habit) + _ODDS_ON_A_STRANGE_CALL)
    choices = CallTerms(worth, np.broadcast_to(steps, worth.shape), log_odds)
    makes = parts_of(setup.rules, groups.profiles).make_chances
    return Model(groups.of_class, choices, ledger.counts, makes)


def person_for_another_size(path: PathLike, rules: Rules, players: int) -> Temperament | None:
    """Read the person in a file from `nap fit`, if it is for these rules at another size."""
    if not (is_file(path) and is_solved_file(path)):
        return None
    saved = read_solved(path)
    is_for_these_rules = saved.rules.at_table(players) == rules.at_table(players)
    if "person" not in saved.header or saved.header["players"] == players or not is_for_these_rules:
        return None
    try:
        person = Temperament(**saved.header["person"])
        if abs(person.boldness) < 100 and 0.001 < person.erratic < 100 and 0 <= person.seed < 2**63:
            return person._replace(seed=int(person.seed))
    except TypeError:
        pass
    raise NapError(f"{named(path)} is damaged: run `nap fit` again.")


def bids_of(setup: Setup, person: Temperament, solved: BidTable) -> BidTable:
    """Work out how the person bids at this table. That takes seconds, so it is cached."""

    def work_out() -> list[Array]:
        runner = setup.runner.for_preparation(
            "Valuing calls, once", ["Valuing calls"], usual=VALUING_DEALS
        )
        model = model_for(Setup(setup.rules, setup.players, person.seed, runner), solved)
        runner.raise_if_stopped()
        return [model.groups, model.shares(person)]

    table = (setup.rules.at_table(setup.players), setup.players)
    groups, shares = kept_arrays(work_out, "fit", person, table, digest_of(*_MADE_FROM))
    return BidTable.mixed(setup.rules.pack, groups, shares, WHOLE)
