"""What a request may name: built-ins, and what the command line gave. Never a path or code."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from napoleon_sim.errors import listed, unknown
from napoleon_sim.io.rule_file import BUILT_IN, description_of, load_rules
from napoleon_sim.rules.contracts import Rules, titled
from napoleon_sim.strategies import STRONGEST, Strategy, as_opponents, as_strategy
from napoleon_sim.strategies.bidders import BIDDERS
from napoleon_sim.strategies.players import PLAYERS
from napoleon_sim.web.labels import TITLES
from napoleon_sim.web.rule_controls import described

_TOO_SLOW = ("search",)
_FOR_PLAYERS = {
    "solved": "Bids so that no other way of bidding does noticeably better against it.",
    "chances": "Works out its chance of making each bid, and picks the one that earns most.",
    "cautious": "Passes with the weaker half of all hands, and underrates the rest.",
    "bold": "Overrates its hand, and opens the bidding with all but the worst.",
}
"""Lines for the bidders whose own descriptions speak to a programmer."""


class Menu:
    def __init__(self, house: Rules, own: Sequence[str] = ()) -> None:
        self._rules = {name: load_rules(name) for name in BUILT_IN}
        label = (
            house.name if self._rules.get(house.name, house) == house else f"{house.name} (yours)"
        )
        self._rules = {label: house} | self._rules
        self._players = [name for name in PLAYERS if name not in _TOO_SLOW]
        self._own = {
            f"yours {at}: {PurePath(text).name}": as_strategy(text)
            for at, text in enumerate(own, 1)
        }

    def rules(self, name: str | None) -> Rules:
        name = name or next(iter(self._rules))
        if name not in self._rules:
            raise unknown("rules", name, self._rules)
        return self._rules[name]

    def player(self, name: str | None) -> str | None:
        if name and name not in self._players:
            raise unknown("player", name, self._players)
        return name or None

    def strategy(self, name: str | None) -> Strategy | None:
        if not name or name in self._own:
            return self._own.get(name or "")
        bidder, _, player = name.replace(" ", "+").partition("+")  # an address turns + to a space
        if bidder not in BIDDERS:
            raise unknown("bidder", bidder, BIDDERS)
        return Strategy(bidder, self.player(player))

    def strategies(self, names: Sequence[str]) -> list[Strategy]:
        return as_opponents([self.strategy(name) or STRONGEST for name in names])

    def describe(self) -> dict[str, Any]:
        rules = [
            {"name": name, "description": _about(name, each)} | described(each)
            for name, each in self._rules.items()
        ]
        about = dict.fromkeys(self._own, "Your own strategy, named when the server was started.")
        about |= {name: bidder.description for name, bidder in BIDDERS.items()} | _FOR_PLAYERS
        return {
            "rules": rules,
            "only_over": {
                bid.name: bid.only_over
                for each in self._rules.values()
                for bid in each.ladder
                if bid.only_over
            },
            "opponents": [*self._own, *BIDDERS],
            "about_opponents": about,
            "titles": TITLES,
        }


def _about(name: str, rules: Rules) -> str:
    """Write a line that says what a rule set is."""
    if name in BUILT_IN:  # whose lines are ASCII, for the sake of terminals
        return description_of(name).replace("Misere", "Misère").replace("Blucher", "Blücher")
    bids = listed(map(titled, rules.calls[1:]), "and")
    joker = " and a joker" if rules.pack.joker else ""
    return f"Your own rules: {rules.pack.size} cards{joker}, and bids of {bids}."
