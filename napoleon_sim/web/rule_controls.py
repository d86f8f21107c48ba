"""The changes that the page's controls make to a rule set's ladder and stakes."""

import re
from dataclasses import replace
from typing import Any

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.rule_file import from_document, load_rules, to_document
from napoleon_sim.io.rule_keys import checked
from napoleon_sim.rules.contracts import NUMBERS, Rules, call_name

_NO_MISERE = "no"
_AT_THE_TOP = "top"


def changed(
    book: Rules,
    min_bid: int | None,
    misere: str | None,
    misere_trumps: bool | None,
    stakes: str | None,
) -> Rules:
    """Give `book` with any of these in place of its own. docs/server.md explains each."""
    rules = load_rules(book, min_bid=min_bid)
    ladder = list(rules.calls[1:])
    if min_bid is not None:  # the flag can only cut a ladder, but a control can lengthen one
        ladder[:0] = NUMBERS[min_bid - 1 : _lowest_number(rules) - 1]
    if misere is not None and misere != _place_of_misere(ladder):
        ladder = _with_misere(ladder, misere)
    document = to_document(book)
    contracts = document.get("contracts", {})
    for bid, terms in _parsed(stakes or "").items():
        contracts[bid] = contracts.get(bid, {}) | terms
    if misere_trumps is not None:
        contracts["misere"] = contracts.get("misere", {}) | {"trumps": misere_trumps}
    own = from_document(document | {"ladder": ladder, "contracts": contracts}, "")
    if own.ladder == rules.ladder:
        return rules
    return replace(own, name=f"adapted {book.name}")


def described(rules: Rules) -> dict[str, Any]:
    """Say what each of the page's controls should show for these rules."""
    return {
        "calls": rules.calls,
        "pack": rules.pack.size,
        "joker": rules.pack.joker,
        "settle": rules.settle,
        "all_pass": rules.all_pass,
        "min_bid": _lowest_number(rules),
        "misere": _place_of_misere(list(rules.calls[1:])),
        "misere_trumps": any(bid.trumps for bid in rules.ladder if bid.name == "misere"),
        "stakes": {bid.name: [bid.win, bid.lose] for bid in rules.ladder},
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
    lower = [bid for bid in others if bid in NUMBERS and bid < below]
    return [*lower, "misere", *(bid for bid in others if bid not in lower)]


def _parsed(stakes: str) -> dict[str, dict[str, int]]:
    found = {}
    for part in filter(None, stakes.split(",")):
        if not (terms := re.fullmatch(r"(\w+):([0-9]{1,9})/([0-9]{1,9})", part.strip())):
            raise NapError(
                f"The stake {quoted(part)} can't be read: give the bid, what it wins and what it "
                "loses, in whole numbers, like nap:10/5."
            )
        found[call_name(terms[1])] = {"win": int(terms[2]), "lose": int(terms[3])}
    return dict(checked({"contracts": found})["contracts"])
