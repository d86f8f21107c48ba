"""The odds, broken down by a bidder's columns or by the size of the table.

Hands are drawn so that each group gets about as many deals as any other, however rare it is. The
deals are shared among the groups at each size of table: by default 200,000, or 2,000 a group if
that is more.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis.kinds import HandKind
from napoleon_sim.analysis.odds.declaration import USUAL_DEALS, Question, declaration_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import NapError, option
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import features_of

PLAYERS = "players"
"""The one name to break the odds down by that isn't a bidder's column."""
MAX_GROUPS = 500
"""The most groups of hands that a kind may be parted into."""
_DEALS_A_GROUP = 2000
"""Unless the deals are given, a group gets about this many at least."""
_HEAVIEST = np.iinfo(np.uint16).max

Rows = list[dict[str, Any]]


class Grouping(NamedTuple):
    """A kind of hand, parted by the values of some columns."""

    labels: Rows
    """For each group, its value of each column."""
    of_class: Array
    """The group of each class of hand, shape (classes,)."""
    weights: Array
    """Weights that draw each group about equally often, however rare it is; shape (classes,)."""


class Breakdown(NamedTuple):
    names: list[str]
    sizes: list[int]
    """The sizes of table."""
    grouping: Grouping | None

    def rows(self, setup: Setup, question: Question, whole_kind: Rows) -> Rows:
        """Give a row for each group and number of tricks. Ctrl-C leaves out the later tables.

        `whole_kind` has the rows of the kind as one group, at the table of `setup`.
        """

        def at(players: int) -> Rows:
            table = replace(setup, players=players)
            if self.grouping:
                rows = _by_group(table, question, self.grouping)
            else:
                rows = whole_kind if players == setup.players else _as_one_group(table, question)
            return [{PLAYERS: players} | row for row in rows] if PLAYERS in self.names else rows

        tables: list[Rows] = []
        with setup.runner.interruptible():
            tables = setup.runner.each(at, self.sizes, len(self.sizes), "Breaking it down")
        return [row for rows in tables for row in rows]


def breakdown_of(setup: Setup, question: Question, names: Sequence[str]) -> Breakdown:
    """Plan the breakdown, and refuse one that can't be made before any deal is played."""
    if len(names) > 2 or len(set(names)) < len(names):
        raise NapError(
            f"{option('by')} takes one name, or two different ones, such as trumps,players."
        )
    if question.effort.exact:
        raise NapError(
            f"{option('exact')} and {option('by')} ask for different things: "
            f"leave out {option('exact')} to sample."
        )
    sizes = [setup.players]
    if PLAYERS in names:
        if len(question.defenders) > 1:
            raise NapError(
                f"{option('by')} players changes the size of the table: "
                f"give {option('opponents')} once."
            )
        rules = setup.rules
        fewest = max([len(question.before), *question.glimpses.holds]) + 1
        cards = count(rules.pack.cards & ~question.glimpses.dead)
        sizes = [
            size
            for size in rules.sizes
            if rules.dealt_in(size) >= fewest and rules.cards_needed(size) <= cards
        ]
    columns = [name for name in names if name != PLAYERS]
    return Breakdown(list(names), sizes, _grouping(question.kind, columns) if columns else None)


def _grouping(kind: HandKind, columns: list[str]) -> Grouping:
    is_in = kind.by_class > 0
    classes = features_of(kind.pack)[columns].assign(hands=kind.by_class)[is_in].groupby(columns)
    if classes.ngroups > MAX_GROUPS:
        raise NapError(
            f"{option('by')} {','.join(columns)} makes {classes.ngroups:,} groups, over "
            f"the limit of {MAX_GROUPS}: use another name, or narrow the hands with "
            f"{option('where')}."
        )
    sizes, of_class = classes.hands.sum(), np.zeros(len(is_in), np.intp)
    of_class[is_in] = classes.ngroup()
    # A group's hands all have one weight, so rounding it changes only how many deals it gets.
    weights = np.ceil(_HEAVIEST * sizes.min() / sizes.to_numpy()).astype(np.uint16)
    labels = sizes.index.to_frame().to_dict("records")
    return Grouping(labels, of_class, weights.take(of_class) * is_in)


def _as_one_group(setup: Setup, question: Question) -> Rows:
    declaration = declaration_of(setup, question)
    counts, deals = declaration.by_stage(question.effort)
    sure = declaration.sure_by_class().min(axis=1)
    rows = declaration.rows(counts.sum(axis=0), sure, declaration.judge.is_exact)
    [dealt] = question.kind.dealt(declaration.judge.trial.table.model)
    return [row | {"dealt": dealt, "deals": deals} for row in rows]


def _by_group(setup: Setup, question: Question, grouping: Grouping) -> Rows:
    declaration, groups = declaration_of(setup, question, grouping.weights), len(grouping.labels)
    deals = declaration.deals_for(question.effort, max(USUAL_DEALS, _DEALS_A_GROUP * groups))
    sorter = partial(_group_of, setup.rules.pack, grouping.of_class)
    by_group, _ = declaration.by_bin(sorter, groups, deals)
    sure = np.full((groups, len(declaration.options)), HAND_SIZE)
    np.minimum.at(sure, grouping.of_class, declaration.sure_by_class().T)
    dealt = question.kind.dealt(declaration.judge.trial.table.model, grouping.of_class)
    return [
        label | row | {"dealt": share, "deals": counts[0].sum()}
        for label, share, counts, own in zip(grouping.labels, dealt, by_group, sure, strict=True)
        for row in declaration.rows(counts, own, is_exact=False)
    ]


def _group_of(pack: Pack, of_class: Array, hands: Array, first: int) -> Array:
    return of_class.take(classes_of(pack).of_hands(hands))
