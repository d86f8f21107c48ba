"""The rules as one table plays them, for someone who has never played."""

from collections.abc import Iterator

from napoleon_sim.errors import listed
from napoleon_sim.present.display import plural
from napoleon_sim.rules.cards import RANKS, SUITS, pretty
from napoleon_sim.rules.contracts import Contract, Rules, titled
from napoleon_sim.rules.pool import MAX_STAKES

_IF_ALL_PASS = {
    "void": "the deal is thrown in",
    "double": f"the deal is thrown in and the stakes double, up to {MAX_STAKES} times the usual",
    "dealer": "the dealer must play for {}",
    "eldest": "the player on the dealer's left must play for {}",
}


def how_to_play(rules: Rules, players: int) -> dict[str, str]:
    """Give a paragraph under each heading, in the order of a deal."""
    parts = {
        "The deal": _deal(rules, players),
        "The bidding": _bidding(rules),
        "The widow": _widow(rules),
        "The play": _play(rules),
        "The chips": _chips(rules),
        "The pool": _pool(rules),
    }
    return {heading: text for heading, lines in parts.items() if (text := " ".join(lines))}


def bid_in_words(bid: Contract) -> str:
    """Say what a bid undertakes."""
    tricks = {0: "no trick", 5: "all five tricks"}.get(bid.target, plural(bid.target, "trick"))
    terms = [
        tricks,
        not bid.trumps and "without trumps",
        bid.draw and f"drawing {plural(bid.draw, 'card')}",
        bid.only_over and f"only over {titled(bid.only_over)}",
        bid.leads_lowest and "opening with the lowest of a suit",
        bid.is_final and "and nothing is bid over it",
    ]
    return ", ".join(term for term in terms if term)


def _deal(rules: Rules, players: int) -> Iterator[str]:
    lowest = pretty(RANKS[rules.pack.stripped // len(SUITS)])
    joker = " and a joker" if rules.pack.joker else ""
    yield f"The pack has {rules.pack.size} cards{joker}. Each suit runs from the ace down to the"
    yield f"{lowest}."
    if rules.dealt_in(players) < players:
        yield f"The dealer sits out, and the other {players - 1} get five cards each."
    else:
        yield f"Each of the {players} players gets five cards."
    if not rules.always_shuffles:
        yield "The pack is only cut between deals, and is shuffled after a Nap is made."


def _bidding(rules: Rules) -> Iterator[str]:
    yield "A bid is a promise of how many of the five tricks you will take."
    yield "From the dealer's left, each player speaks once, to pass or to bid higher than anyone"
    yield "so far. The highest bidder is the declarer, and plays alone against all the others."
    yield f"If all pass, {_IF_ALL_PASS[rules.all_pass].format(titled(rules.calls[1]))}."


def _widow(rules: Rules) -> Iterator[str]:
    if any(bid.draw for bid in rules.ladder):
        yield "If the bid draws cards, its declarer takes them from the undealt ones before the"
        yield "play, and throws as many away unseen."
    if rules.peep:
        yield f"Before you call, you may pay {plural(rules.peep, 'chip')} into the pool to peep at"
        yield "the widow, the card that would be drawn."


def _play(rules: Rules) -> Iterator[str]:
    but = "" if all(bid.trumps for bid in rules.ladder) else ", unless the bid has none"
    yield f"The declarer leads, and the suit of that first card is trumps{but}."
    yield "Each player in turn adds a card to the trick, and must follow suit if they can."
    yield "The highest trump takes the trick, or else the highest card of the suit led."
    yield "Its winner leads to the next."
    if rules.pack.joker:
        yield "The joker is the highest trump. A declarer who opens with it names any trumps."


def _chips(rules: Rules) -> Iterator[str]:
    yield "A declarer who makes the bid wins its stake from each other player, and one who fails"
    yield "pays each. Extra tricks earn nothing."
    if rules.settle == "every-bidder":
        yield "A bid that was outbid is paid in the same way, by that bidder's own tricks."


def _pool(rules: Rules) -> Iterator[str]:
    if not rules.has_pool:
        return
    ante, dealer, failed = rules.pool
    payments = [
        ante and f"everyone puts in {plural(ante, 'chip')} when it is empty",
        dealer and f"each dealer puts in {plural(dealer, 'chip')}",
        failed and f"a failed Nap {'doubles it' if failed == 'doubles' else f'puts in {failed}'}",
    ]
    yield "The pool goes to the next player who makes Nap, or a higher bid."
    if paid := [payment for payment in payments if payment]:
        yield f"To fill it, {listed(paid, 'and')}."
