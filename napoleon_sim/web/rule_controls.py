"""The page's controls for the rules: what they change in a rule set, and what they show."""

import re
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.rule_file import from_document, load_rules, to_document
from napoleon_sim.io.rule_keys import checked
from napoleon_sim.rules.contracts import KNOWN_BIDS, NUMBERS, Rules, call_name

_NO_MISERE = "no"
_AT_THE_TOP = "top"
_GARNET = "garnet"
_PLAIN_KEYS = {"settle", "pack", "joker", "all_pass", "draw", "peep", "shuffle"}
"""The controls that are keys of a rule file just as they stand."""


class RuleControls(BaseModel):
    """Changes to a rule set. docs/formats.md explains each."""

    model_config = ConfigDict(extra="forbid")

    settle: str | None = None
    pack: int | None = None
    joker: bool | None = None
    all_pass: str | None = None
    min_bid: int | None = None
    misere: str | None = None
    misere_trumps: bool | None = None
    stakes: str | None = None
    draw: int | None = None
    peep: int | None = None
    garnet: bool | None = None
    wellington_lead: str | None = None
    dealer_sits_out: int | None = None
    shuffle: str | None = None
    ante: int | None = None
    dealer_pays: int | None = None
    failed_nap: str | int | None = None

    def on_top_of(self, book: Rules) -> Rules:
        keys = self.model_dump(include=_PLAIN_KEYS)
        if self.dealer_sits_out is not None:
            keys["dealer_sits_out"] = self.dealer_sits_out or False
        forfeit = int(text) if (text := str(self.failed_nap)).isdecimal() else self.failed_nap
        terms = {"ante": self.ante, "dealer": self.dealer_pays, "failed_nap": forfeit}
        if given := {term: value for term, value in terms.items() if value is not None}:
            keys["pool"] = given
        return load_rules(self._with_bids_changed(book), **keys)

    def _with_bids_changed(self, book: Rules) -> Rules:
        rules, document = load_rules(book, min_bid=self.min_bid), to_document(book)
        ladder, contracts = self._ladder(rules), document.get("contracts", {})
        if self.garnet and _GARNET not in contracts:
            contracts |= to_document(load_rules("sir-garnet"))["contracts"]
        changes: list[tuple[str, Any]] = [*_parsed(self.stakes or "", ["pass", *ladder]).items()]
        if self.misere_trumps is not None:
            changes.append(("misere", {"trumps": self.misere_trumps}))
        if self.wellington_lead is not None:
            changes.append(("wellington", {"lead": self.wellington_lead}))
        for bid, terms in changes:
            contracts[bid] = contracts.get(bid, {}) | terms
        contracts = {bid: own for bid, own in contracts.items() if bid in (*KNOWN_BIDS, *ladder)}
        own = from_document(document | {"ladder": ladder, "contracts": contracts}, "")
        return rules if own.ladder == rules.ladder else replace(own, name=f"adapted {book.name}")

    def _ladder(self, rules: Rules) -> list[str]:
        ladder = list(rules.calls[1:])
        if self.min_bid is not None:  # the flag can only cut a ladder, but this can lengthen one
            ladder[:0] = NUMBERS[self.min_bid - 1 : _lowest_number(rules) - 1]
        if self.garnet and _GARNET not in ladder:
            ladder.append(_GARNET)
        elif self.garnet is False and _GARNET in ladder:
            ladder.remove(_GARNET)
        if self.misere is not None and self.misere != _place_of_misere(ladder):
            return _with_misere(ladder, self.misere)
        return ladder


def described(rules: Rules) -> dict[str, Any]:
    """Say what each control should show for these rules, and what the page must know of them."""
    is_led_low = any(bid.leads_lowest for bid in rules.ladder if bid.name == "wellington")
    return {
        "calls": rules.calls,
        "bids": {
            bid.name: {"only_over": bid.only_over, "final": bid.is_final, "draw": bid.draw}
            for bid in rules.ladder
        },
        "has_pool": rules.has_pool,
        "pool_bids": [
            bid for call, bid in enumerate(rules.calls) if call and rules.takes_pool(call)
        ],
        "sizes": rules.sizes,
        "pack": rules.pack.size,
        "joker": rules.pack.joker,
        "settle": rules.settle,
        "all_pass": rules.all_pass,
        "min_bid": _lowest_number(rules),
        "misere": _place_of_misere(list(rules.calls[1:])),
        "misere_trumps": any(bid.trumps for bid in rules.ladder if bid.name == "misere"),
        "stakes": {bid.name: [bid.win, bid.lose] for bid in rules.ladder},
        "draw": to_document(rules).get("draw", 0),
        "peep": rules.peep,
        "garnet": _GARNET in rules.calls,
        "wellington_lead": "lowest" if is_led_low else "any",
        "dealer_sits_out": rules.dealer_sits_out or 0,
        "shuffle": rules.shuffle,
        "ante": rules.pool.ante,
        "dealer_pays": rules.pool.dealer,
        "failed_nap": rules.pool.failed_nap,
    }


def _lowest_number(rules: Rules) -> int:
    return min((int(call) for call in rules.calls if call in NUMBERS), default=1)


def _place_of_misere(ladder: list[str]) -> str:
    """Name the bid that Misère ranks just below."""
    if "misere" not in ladder:
        return _NO_MISERE
    return [*ladder, _AT_THE_TOP][ladder.index("misere") + 1]


def _with_misere(ladder: list[str], below: str) -> list[str]:
    others = [bid for bid in ladder if bid != "misere"]
    if below == _NO_MISERE:
        return others
    if below not in NUMBERS:
        raise NapError(f"misere can't be {quoted(below)}: give no, or the bid that it ranks below.")
    higher = (rung for rung, bid in enumerate(others) if bid in NUMBERS and bid >= below)
    others.insert(next(higher, len(others)), "misere")
    return others


def _parsed(stakes: str, calls: list[str]) -> dict[str, dict[str, int]]:
    found = {}
    for part in filter(None, stakes.split(",")):
        if not (terms := re.fullmatch(r"([\w-]+):([0-9]{1,9})/([0-9]{1,9})", part.strip())):
            raise NapError(
                f"The stake {quoted(part)} can't be read: give the bid, what it wins and what it "
                "loses, in whole numbers, like nap:10/5."
            )
        found[call_name(terms[1], calls)] = {"win": int(terms[2]), "lose": int(terms[3])}
    return dict(checked({"contracts": found})["contracts"])
