"""The ladder of contracts, their stakes, and the rest of a table's rules."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from napoleon_sim.errors import NapError, listed, quoted
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, Cards, count, position
from napoleon_sim.rules.pack import Pack
from napoleon_sim.rules.pool import Carry, Pool

Call = int
"""A rung of the ladder, counted from 1, or `PASS`. Under house rules it isn't the tricks bid."""
CallsLike = str | int | Iterable[str | int]

PASS: Call = 0
MIN_PLAYERS = 2
MAX_PLAYERS = 7
NAP = "5"
"""The name of the bid of five, as results and files give it."""
NUMBERS = ("1", "2", "3", "4", NAP)
KNOWN_BIDS = (*NUMBERS, "misere", "wellington", "blucher")
"""The bids that every table has heard of. A rule file may add others."""
MOST_CALLS = 12
"""The longest ladder has so many calls, with the pass."""
PEEP = MOST_CALLS
"""Paying to look at the widow, which is a move of the auction but no call."""

_ALIASES = {
    **dict.fromkeys(("p", "0", "no"), "pass"),
    **dict(zip(("one", "two", "three", "four", "five"), NUMBERS, strict=True)),
    **dict.fromkeys(("nap", "napoleon"), NAP),
    **dict.fromkeys(("misère", "misery", "mis"), "misere"),
    **dict.fromkeys(("blücher", "bluecher"), "blucher"),
    "sir-garnet": "garnet",
}
_ONE_CALL = re.compile(r"(?i)(?:sir +)?[^\s,;/\[\]'\"]+(?: +with(?:out)?(?![\w-]))?")
"""A call is a word, but for the likes of `3 without` and `Sir Garnet`."""
_TITLES = {
    "pass": "pass",
    "peep": "peep",
    "no-peep": "no peep",
    NAP: "Nap",
    "misere": "Misère",
    "blucher": "Blücher",
}


def spelling(text: object) -> str:
    """Give the one written form of a word that stands for a call, however it was typed."""
    word = "-".join(unicodedata.normalize("NFKC", str(text)).lower().replace("_", "-").split())
    word = re.sub(r"^(\d)[.,]0+$", r"\1", word)
    return _ALIASES.get(word, word)


def call_name(text: object, calls: Sequence[str] = ()) -> str:
    """Give the name of a call, which must be a known one or among a table's own `calls`."""
    word = spelling(text)
    if word not in ("pass", *KNOWN_BIDS, *calls):
        usual = ("pass", "1 to 5", "nap", "misere", "wellington", "blucher")
        own = (call for call in calls[1:] if call not in KNOWN_BIDS)
        raise NapError(f"{quoted(text)} isn't a call: use {listed([*usual, *own])}.")
    return word


def split_calls(calls: CallsLike) -> list[str]:
    """Give the spelling of each call in a list, or in a text such as `pass, 2, nap`."""
    if isinstance(calls, str) or not isinstance(calls, Iterable):
        calls = _ONE_CALL.findall(unicodedata.normalize("NFKC", str(calls)))
    return [spelling(call) for call in calls]


def as_typed(call: str) -> str:
    """Give a call's name as players type it, in which a bid of 5 is `nap`."""
    return "nap" if call == NAP else call


def titled(call: str) -> str:
    """Give a call's name as it is written in a sentence."""
    return _TITLES.get(call) or call.replace("-", " ").capitalize()


@dataclass(frozen=True)
class Contract:
    """A bid with all its own facts. Its stakes are won from, or lost to, each other player."""

    name: str
    target: int
    """The tricks to take. At Misère it is 0, and means none at all."""
    win: int
    lose: int
    trumps: bool = True
    only_over: str | None = None
    """The one bid over which it may be made, if there is such a rule."""
    is_final: bool = False
    """Whether nothing may be bid over it."""
    draw: int = 0
    """How many cards its declarer takes unseen, before discarding back to five."""
    leads_lowest: bool = False
    """Whether the opening lead must be its declarer's lowest card of that suit."""

    @property
    def is_misere(self) -> bool:
        return self.target == 0

    @property
    def play(self) -> tuple[int, bool, int, bool]:
        """All that bears on how it is played, which its name and its stakes don't."""
        return self.target, self.trumps, self.draw, self.leads_lowest

    def may_follow(self, lower: "Contract | None") -> bool:
        """Say whether it may be bid over a lower bid, or where there is none."""
        if lower is None:
            return self.only_over is None
        return not lower.is_final and self.only_over in (None, lower.name)

    def is_made(self, tricks: int) -> bool:
        return tricks >= self.target if self.target else tricks == 0

    def settle(self, tricks: int) -> int:
        """Give what the bidder collects from each other player after taking so many tricks."""
        return self.win if self.is_made(tricks) else -self.lose


@dataclass(frozen=True)
class Rules:
    """One table's rules. `io.rule_file` makes them, and checks them."""

    name: str
    ladder: tuple[Contract, ...]
    """The bids that may be made, from the lowest up."""
    pack: Pack
    all_pass: str
    """Who must play if all pass: `dealer` or `eldest`. `void` and `double` throw the deal in."""
    settle: str
    """Whose bids are paid: only the `declarer`'s, or those of `every-bidder`."""
    peep: int = 0
    """The chips that it costs to see the widow before calling, or 0 if nobody may."""
    dealer_sits_out: int | None = None
    """With so many players or more, the dealer takes no cards."""
    shuffle: str = "always"
    """When the pack is shuffled: `always`, or only `after-nap`, when a Nap or higher is made."""
    pool: Pool = field(default_factory=Pool)
    flags: str = field(default="", compare=False)
    """The command-line flags that ask for these rules."""

    @property
    def every_bidder(self) -> bool:
        return self.settle == "every-bidder"

    @property
    def always_shuffles(self) -> bool:
        return self.shuffle == "always"

    @property
    def has_pool(self) -> bool:
        return self.peep > 0 or any(self.pool)

    @property
    def doubles_stakes(self) -> bool:
        """Whether a deal that all pass doubles the next one's stakes."""
        return self.all_pass == "double"

    @property
    def has_carry(self) -> bool:
        return self.has_pool or self.doubles_stakes

    def first_carry(self, players: int) -> Carry:
        """Give what an evening's first deal is played for, once the antes are in."""
        return Carry().opened(self.pool, players)[1]

    @cached_property
    def calls(self) -> tuple[str, ...]:
        """The name of each call."""
        return ("pass", *(contract.name for contract in self.ladder))

    def contract(self, call: Call) -> Contract:
        return self.ladder[call - 1]

    def name_of(self, move: Call) -> str:
        """Name a call, or `PEEP`."""
        return "peep" if move == PEEP else self.calls[move]

    @cached_property
    def stock_size(self) -> int:
        """The most cards that a declarer may draw."""
        return max(bid.draw for bid in self.ladder)

    def dealt_in(self, players: int) -> int:
        """Count the players who get cards, which is all but a dealer who sits out."""
        sits_out = self.dealer_sits_out is not None and players >= self.dealer_sits_out
        return players - 1 if sits_out else players

    def players_for(self, hands: int) -> int:
        """Give the smallest table at which so many hands are dealt."""
        return hands if self.dealt_in(hands) == hands else hands + 1

    def trumps_after(self, lead: Cards, bid: Contract) -> Cards:
        """Give the trumps after an opening lead. The joker is always one."""
        named = CLUBS << (position(lead) & 3) if lead and bid.trumps else 0
        return named | self.pack.cards & JOKER

    def payoff(self, call: Call, tricks: int) -> int:
        """Give what a settled call collects from each other player."""
        return self.contract(call).settle(tricks) if call else 0

    def takes_pool(self, call: Call) -> bool:
        """Say whether making this call takes the pool, as Nap and every bid above it do."""
        return any(bid.target == HAND_SIZE for bid in self.ladder[:call])

    def at_stake(self, call: Call, players: int, carry: Carry | None = None) -> tuple[float, float]:
        """Give what a bid wins from each other player, and what it loses to each.

        A pool that is left standing counts as an equal share for each. Any peeps are left out.
        """
        bid, (pool, stakes) = self.contract(call), carry or self.first_carry(players)
        win, lose = bid.win * stakes, bid.lose * stakes
        if self.takes_pool(call) and (pool or self.pool.failed_nap):
            return win + pool / players, lose + self.pool.forfeit(pool) / players
        return win, lose

    def legal_calls(self, before: Sequence[Call]) -> list[Call]:
        """List a pass, and every bid that may be made after these calls, from the lowest up."""
        high = max(before, default=PASS)
        standing = self.contract(high) if high else None
        higher = enumerate(self.ladder[high:], start=high + 1)
        return [PASS, *(call for call, bid in higher if bid.may_follow(standing))]

    def forced_seat(self, players: int) -> int | None:
        """Say who must play for the lowest bid when all pass, counted from 0."""
        return {"eldest": 0, "dealer": players - 1}.get(self.all_pass)

    def most_chips(self, players: int) -> int:
        """Give a bound on what one seat can win or lose in a deal, besides a pool or forfeit."""
        stakes = sorted((max(bid.win, bid.lose) for bid in self.ladder), reverse=True)
        overcalled = sum(stakes[1:players]) if self.every_bidder else 0
        return (stakes[0] + self.peep) * (players - 1) + overcalled

    def cards_needed(self, players: int) -> int:
        return self.dealt_in(players) * HAND_SIZE + self.stock_size

    @cached_property
    def sizes(self) -> list[int]:
        """Every size of table that the pack has cards enough for."""
        every = range(MIN_PLAYERS, MAX_PLAYERS + 1)
        return [size for size in every if self.cards_needed(size) <= count(self.pack.cards)]

    def at_table(self, players: int) -> "Rules":
        """Give these rules without what doesn't bear on the game at this size, such as a name."""
        sits_out = self.dealt_in(players) < players
        return replace(self, name="", flags="", dealer_sits_out=players if sits_out else None)

    @property
    def without_carry(self) -> "Rules":
        """These rules as `solved` is solved for them: with no `[pool]`, and no doubling."""
        return replace(self, pool=Pool(), all_pass="void" if self.doubles_stakes else self.all_pass)

    def check_players(self, players: int) -> None:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise NapError(f"Nap is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        if players not in self.sizes:
            stock = f", with {self.stock_size} to draw" if self.stock_size else ""
            raise NapError(
                f"{players} players need {self.cards_needed(players)} cards{stock}, and the pack "
                f"has {count(self.pack.cards)}: use a bigger pack or fewer players."
            )

    def check_turn(self, calls: int, players: int) -> None:
        """Refuse so many calls that no seat is left to speak."""
        if calls >= self.dealt_in(players):
            idle = ", as the dealer sits out" if calls < players else ""
            raise NapError(
                f"{calls} calls leave no seat for you among {players} players{idle}: "
                "give only the calls before yours, or more players."
            )

    def parse_calls(self, calls: CallsLike) -> tuple[Call, ...]:
        """Read an auction, or the start of one, and check each call against those before it."""
        auction: tuple[Call, ...] = ()
        for word in split_calls(calls):
            auction += (self.parse_call(word, auction),)
        return auction

    def _call_name(self, text: object) -> str:
        """Name a call at this table. Where there is a `3 without`, `3 with` is the plain 3."""
        word = spelling(text)
        if word.endswith("-with") and word not in self.calls and f"{word}out" in self.calls:
            text = word.removesuffix("-with")
        return call_name(text, self.calls)

    def parse_bid(self, text: str | int | None) -> Call:
        """Read any bid of the ladder, whatever came before. The default is the one nearest 3."""
        if text is None:
            return min(
                range(1, len(self.calls)), key=lambda call: abs(self.contract(call).target - 3)
            )
        word = self._call_name(text)
        if word not in self.calls[1:]:
            bids = listed(map(as_typed, self.calls[1:]))
            raise NapError(
                f"{as_typed(word)} isn't a bid under {quoted(self.name)} rules: use {bids}, "
                "or rules that have it."
            )
        return self.calls.index(word)

    def parse_call(self, text: object, before: Sequence[Call]) -> Call:
        """Read one call, and refuse it unless it may be made after those `before`."""
        if spelling(text) == "peep":
            raise NapError("A peep isn't a call: leave it out, and give what that seat called.")
        word, legal = self._call_name(text), self.legal_calls(before)
        if word not in self.calls:
            cause = f"isn't a bid under {quoted(self.name)} rules"
        elif (call := self.calls.index(word)) in legal:
            return call
        elif call > max(before, default=PASS):
            cause = f"may only be bid over {as_typed(str(self.contract(call).only_over))}"
        else:
            cause = f"doesn't beat the {as_typed(self.calls[max(before)])} before it"
        choices = listed(as_typed(self.calls[call]) for call in legal)
        raise NapError(
            f"Seat {len(before) + 1}'s {as_typed(word)} {cause}: that seat can call {choices}."
        )
