"""The keys of a rule file that make its ladder: `ladder`, `min_bid` and `[contracts]`."""

import re
from collections.abc import Collection
from typing import Any

from napoleon_sim.errors import NapError, quoted, unknown
from napoleon_sim.io.rule_checks import (
    Check,
    Settings,
    checked_table,
    explained,
    key_name,
    one_of,
    stake,
)
from napoleon_sim.rules.cards import HAND_SIZE, TRICK_COUNTS
from napoleon_sim.rules.contracts import (
    KNOWN_BIDS,
    MOST_CALLS,
    NUMBERS,
    Contract,
    as_typed,
    spelling,
)

_OWN_NAME = re.compile(r"(?=.*[^\W\d]{3})\w[\w-]{2,19}")
"""With three letters in a row, a name can't be taken for a card or a number."""
_INHERITED = ("win", "lose", "trumps")
_RESERVED = ("peep", "no-peep", "joker", "all", "next", "pool", "sir", "with", "without")
"""These words already mean something wherever a call may stand."""
GARNET = "garnet = { tricks = 5, draw = 5, win = 10, lose = 10, final = true }"
"""Sir Garnet's terms. With its tricks alone, it would be a second Nap with no spare hand."""


def bid_name(key: str, value: Any) -> str:
    bid = spelling(value)
    if bid == "pass":
        raise NapError(f"{key} lists bids, and a pass isn't one: take it out.")
    if bid not in KNOWN_BIDS and (bid in _RESERVED or not _OWN_NAME.fullmatch(bid)):
        raise NapError(
            f"{key}: {quoted(value)} can't name a bid: use 1 to 5, or a word of your own with 3 to "
            '20 letters, digits and hyphens, such as "garnet".'
        )
    return bid


checked_draw = explained(
    one_of(*range(HAND_SIZE + 1)), "how many cards the declarer takes: 1 for a widow"
)

TERMS: dict[str, Check] = {
    "win": stake,
    "lose": stake,
    "trumps": one_of(True, False),
    "tricks": one_of(*range(TRICK_COUNTS)),
    "only_over": lambda key, value: value is not False and bid_name(key, value),
    "final": one_of(True, False),
    "draw": checked_draw,
    "lead": one_of("any", "lowest"),
}


def checked_ladder(key: str, value: Any) -> list[str]:
    if not isinstance(value, list) or not value:
        raise NapError(f'{key} needs at least one bid: write it like [2, 3, "misere", 4, "nap"].')
    if len(value) >= MOST_CALLS:
        raise NapError(f"{key} has {len(value)} bids: keep at most {MOST_CALLS - 1}.")
    ladder = [bid_name(key, bid) for bid in value]
    for rung, bid in enumerate(ladder):
        if bid in ladder[:rung]:
            raise NapError(f"{key} has {as_typed(bid)} twice: keep one.")
    numbers = [bid for bid in ladder if bid in NUMBERS]
    if numbers != sorted(numbers):
        raise NapError(f"{key} has its numbers out of order: list them from the lowest up.")
    return ladder


def checked_contracts(key: str, value: Any, outer: Collection[str]) -> Settings:
    """Check each bid's terms. The keys in `outer` belong at the top of the file."""
    if not isinstance(value, dict):
        raise NapError(f"{key} must be a table: write [contracts], then nap = {{ win = 5 }}.")
    contracts = {}
    for written, terms in value.items():
        if key_name(written) in outer:
            raise NapError(f"{written} is under [{key}]: move it to the top of the file.")
        bid = bid_name(key, written)
        if bid in contracts:
            raise NapError(f"{key} has {as_typed(bid)} twice: keep one.")
        if not isinstance(terms, dict):
            raise NapError(
                f"{key}.{as_typed(bid)} must be a table, such as {{ win = 5, lose = 5 }}."
            )
        contracts[bid] = checked_table(terms, TERMS, f"{key}.{as_typed(bid)}.", outer)
    return contracts


def with_terms(contracts: Settings, changes: Settings, ladder: list[str]) -> Settings:
    """Put some bids' terms on top of `contracts`, and see that they suit `ladder`.

    A new bid has the stakes and trumps of the known one for its tricks, unless it gives its own.
    """
    known = {
        contracts[bid]["tricks"]: {term: contracts[bid].get(term, True) for term in _INHERITED}
        for bid in (*NUMBERS, "misere")
    }
    merged = dict(contracts)
    for bid in dict.fromkeys([*changes, *ladder]):
        terms = changes.get(bid, {})
        if bid not in contracts and "tricks" not in terms:
            example = GARNET if bid == "garnet" else f"{bid} = {{ tricks = 5 }}"
            raise NapError(
                f"{unknown('bid', bid, map(as_typed, contracts))} To add a bid, give its tricks "
                f"under [contracts], as in {example}."
            )
        if bid not in contracts and bid not in ladder:
            raise NapError(f"contracts.{bid} isn't on the ladder: add it there, or take it out.")
        merged[bid] = (contracts.get(bid) or known[terms["tricks"]]) | terms
        if bid in KNOWN_BIDS and merged[bid]["tricks"] != contracts[bid]["tricks"]:
            raise NapError(
                f"{as_typed(bid)} is a bid for {contracts[bid]['tricks']} tricks: "
                "leave its tricks out, or give your bid another name."
            )
    return merged


def ladder_of(settings: Settings) -> tuple[Contract, ...]:
    """Make the bids that whole settings describe, from the lowest up."""
    table = {"draw": settings["draw"]}
    ladder = [_contract(bid, table | settings["contracts"][bid]) for bid in settings["ladder"]]
    min_bid = settings["min_bid"]
    if any(0 < bid.target < min_bid for bid in ladder):
        # The lowest bid cuts the ladder, and takes a Misère that ranks below it too.
        high_enough = [rung for rung, bid in enumerate(ladder) if bid.target >= min_bid]
        if not high_enough:
            raise NapError(f"min_bid is {min_bid}, above every bid on the ladder: lower it.")
        ladder = [bid for bid in ladder[high_enough[0] :] if not 0 < bid.target < min_bid]
    for rung, bid in enumerate(ladder):
        lower = {each.name: each for each in ladder[:rung]}
        if bid.only_over and bid.only_over not in lower:
            raise NapError(
                f"ladder has {as_typed(bid.name)} with no {as_typed(bid.only_over)} before it, "
                "which is all that it may be bid over: add one."
            )
        if bid.only_over and lower[bid.only_over].is_final:
            raise NapError(
                f"{as_typed(bid.name)} may be bid only over {as_typed(bid.only_over)}, which is "
                "final, so it could never be bid: change one of them."
            )
    return tuple(ladder)


def _contract(bid: str, terms: Settings) -> Contract:
    return Contract(
        bid,
        terms["tricks"],
        terms["win"],
        terms["lose"],
        trumps=terms.get("trumps", True),
        only_over=terms.get("only_over") or None,
        is_final=terms.get("final", False),
        draw=terms["draw"],
        leads_lowest=terms.get("lead") == "lowest",
    )


def terms_of(bid: Contract, table_draw: int) -> Settings:
    """Give a bid's terms as a rule file would hold them: all but a draw that is the table's."""
    terms = {
        "win": bid.win,
        "lose": bid.lose,
        "trumps": bid.trumps,
        "tricks": bid.target,
        "only_over": bid.only_over or False,
        "final": bid.is_final,
        "lead": "lowest" if bid.leads_lowest else "any",
    }
    return terms if bid.draw == table_draw else terms | {"draw": bid.draw}
