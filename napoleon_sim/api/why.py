"""Reading the choice that `why` asks about."""

from napoleon_sim.errors import NapError, listed, option, quoted
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, count, name, names, union
from napoleon_sim.rules.contracts import KNOWN_BIDS, PEEP, as_typed, spelling
from napoleon_sim.rules.deal import Deal, Move, Phase


def call_or_lead(why: object, deal: Deal) -> tuple[Move | None, Cards]:
    """In the auction, give the call that is asked about, or else the lead."""
    if why is None:
        return None, 0
    word = spelling(why)
    if word == "peep" and PEEP in deal.legal and count(deal.hand) == HAND_SIZE:
        return PEEP, 0
    if word in (*KNOWN_BIDS, *deal.rules.calls):
        return deal.rules.parse_call(word, deal.spoken), 0
    cards = _cards_in(why)
    if len(cards) == 1 and bare(cards[0]) & deal.hand:
        return None, cards[0]
    calls = (as_typed(deal.name_of(call)) for call in deal.rules.legal_calls(deal.spoken))
    raise _no_choice(why, f"{listed(calls)}, or a card of the hand to lead")


def move_in_play(why: object, deal: Deal) -> Move | None:
    """After the auction, give the card or the discards that are asked about."""
    if why is None:
        return None
    cards = _cards_in(why)
    if deal.phase is Phase.DISCARDING:
        if union(cards) in deal.legal and len(cards) == deal.bid.draw:
            return union(cards)
        raise _no_choice(why, f"{deal.bid.draw} of {' '.join(names(deal.hand))} to throw")
    if len(cards) == 1 and cards[0] in deal.legal:
        return cards[0]
    raise _no_choice(why, listed(map(name, deal.legal)))


def _cards_in(why: object) -> list[Cards]:
    try:
        return parse_cards(why if isinstance(why, list | tuple) else str(why))
    except NapError:
        return []


def _no_choice(why: object, choices: str) -> NapError:
    return NapError(f"{quoted(why)} isn't a choice here: give {option('why')} {choices}.")
