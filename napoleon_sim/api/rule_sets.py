"""House rules side by side."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from napoleon_sim.analysis.compare_rules import RulesComparison, compare_tables
from napoleon_sim.api.options import DEFAULT_PLAYERS, Count, Shared, deal_count, setting_up, whole
from napoleon_sim.errors import NapError, option, quoted
from napoleon_sim.io.files import one_command
from napoleon_sim.io.rule_file import RulesLike
from napoleon_sim.io.rule_keys import FLAGS
from napoleon_sim.io.variations import VaryLike, check_size, read_vary, values_in, variations
from napoleon_sim.present.rule_effects import word_rules
from napoleon_sim.rules.contracts import Rules

_USUAL_DEALS = 500_000


def compare_rules(
    rule_sets: RulesLike | Iterable[RulesLike] | None = None,
    *,
    vary: VaryLike | None = None,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> RulesComparison:
    """Solve each set of rules, and show what it does to the game.

    `vary` tries each set with every value of some keys, as in `{"misere.win": [1, 2, 3]}`.
    `players` may be a list. Rule options such as `pack` go on top of every set.
    """
    sources = [*_listed(rule_sets), *_listed(options.get("rules"))] or ["standard"]
    keys, count = read_vary(vary), deal_count(deals, _USUAL_DEALS)
    sizes = _sizes(keys.pop("players", None), options.get("players"))
    check_size(len(sources), len(sizes), *map(len, keys.values()))
    flags = {key: options.get(key) for key in FLAGS}
    with one_command():
        every = _named_apart([own for each in sources for own in variations(each, flags, keys)])
        for rules in every:
            _check_seats(rules, sizes)
        with setting_up(options | Shared(rules=every[0], players=sizes[0])) as setup:
            setups = [replace(setup, rules=own, players=size) for own in every for size in sizes]
            return setup.finish(word_rules(compare_tables(setups, count)))


def _listed(rules: Any) -> list[RulesLike]:
    if isinstance(rules, Iterable) and not isinstance(rules, str | bytes | Mapping):
        return values_in(rules)
    return [] if rules is None else [rules]


def _sizes(varied: list[Any] | None, given: Any) -> list[int]:
    if varied is not None and given is not None:
        raise NapError(f"players is both set and varied: leave out {option('players')}.")
    sizes = varied or values_in(given) or [given]
    numbers = (whole(size, "players", DEFAULT_PLAYERS, -math.inf, math.inf) for size in sizes)
    return list(dict.fromkeys(numbers))


def _named_apart(every: list[Rules]) -> list[Rules]:
    """Drop repeats, and number the different rules that share a name."""
    named, seen = [], Counter[str]()
    for rules in dict.fromkeys(every):
        name = rules.name
        while seen[name]:
            seen[rules.name] += 1
            name = f"{rules.name} #{seen[rules.name]}"
        seen[name] += 1
        named.append(replace(rules, name=name))
    return named


def _check_seats(rules: Rules, sizes: list[int]) -> None:
    for size in sizes:
        try:
            rules.check_players(size)
        except NapError as error:
            raise NapError(f"Under {quoted(rules.name)}: {error.marked}") from None
