"""Each kind of reason as a sentence. Every one is made from a row of figures.

The sentences name nobody, so that they serve for advice to you and for a review of anyone.
"""

import re

from napoleon_sim.analysis.advice.explaining import CallReason, Reason
from napoleon_sim.analysis.reasons.bids import Danger, Outlook
from napoleon_sim.analysis.reasons.calls import CallFigures, CallGap, Cause
from napoleon_sim.analysis.reasons.contrasts import Contrast, Rates
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present.display import hedged, percent
from napoleon_sim.present.facts import NUMBER_WORDS, card_in_words, cards_in_words, fact_in_words
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.contracts import titled

HOPELESS = 0.2
"""A bid that is made less often has too many dangers for any one to be worth naming."""
_NEARLY_ALL = 0.99
"""A rate over so large a share of the deals needn't say which it leaves out."""
_NOTABLE = 0.25
"""A card that isn't needed for the bid is named if it takes a trick this often."""
_NOTABLE_AT_MISERE = 0.05


def chance(rate: Estimate) -> str:
    return percent(hedged(*rate))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def a_call(call: str) -> str:
    return "a pass" if call == "pass" else f"a bid of {call}" if call in "1234" else titled(call)


def chips_in_words(chips: float) -> str:
    amount = f"{chips:.0f}" if chips >= 2 else f"{chips:.1f}".removesuffix(".0")
    return "1 chip" if amount == "1" else f"{amount} chips"


def counts_every_deal(call: CallFigures) -> bool:
    return call.settled >= _NEARLY_ALL


def how_often_made(call: CallFigures) -> str:
    """Say, after the call's name, how often it is made and over which deals."""
    made = "can't fail" if call.cannot_fail else f"is made {chance(call.makes)} of the time"
    if counts_every_deal(call):
        is_counted = call.is_always_settled and call.wins_auction.value < _NEARLY_ALL
        return f"{made}, overcalled or not" if is_counted else made
    stands = f"wins the auction {chance(call.wins_auction)} of the time"
    if call.cannot_fail:
        return f"{stands}, and then can't fail"
    return f"{stands}, and is made in {chance(call.makes)} of those deals"


def tricks_sentences(outlook: Outlook, deals: str) -> str:
    """Say where the tricks come from. `deals` names those that the rates count."""
    target, sure = outlook.bid.target, outlook.sure_cards
    others = sorted(
        (card for card in outlook.winners if not card & sure),
        key=lambda card: -outlook.winners[card].value,
    )
    if target:
        needed = max(target - count(sure), 0) if outlook.sure_tricks < target else 0
        likely = [card for card in others if outlook.winners[card].value >= _NOTABLE]
        shown = others[: max(min(needed + 1, len(likely)), min(needed, len(likely) + 1))]
        shown = shown if needed else []
    else:
        shown = [card for card in others[:2] if outlook.winners[card].value >= _NOTABLE_AT_MISERE]
    parts = []
    if outlook.sure_tricks > count(sure) and outlook.sure_tricks >= min(target, 2):
        tricks = "trick" if outlook.sure_tricks == 1 else "tricks"
        parts.append(f"The trumps are sure to take {NUMBER_WORDS[outlook.sure_tricks]} {tricks}.")
        shown = shown if outlook.sure_tricks < HAND_SIZE - 1 else []
    elif sure:
        are = "is a sure trick" if count(sure) == 1 else "are sure tricks"
        parts.append(f"{capital(cards_in_words(sure))} {are}.")
    if shown:
        first, *rest = ((card_in_words(card), chance(outlook.winners[card])) for card in shown)
        rates = [
            f"{capital(first[0])} takes a trick in {first[1]} of {deals}",
            *(f"{card} in {rate}" for card, rate in rest),
        ]
        parts.append(f"{listed(rates, 'and')}.")
    return " ".join(parts)


def danger_sentences(dangers: list[Danger], deals: str) -> str:
    """Name the main danger, and the next if that explains half as many failures."""
    if not dangers:
        return ""
    fact, how_often, makes_if, makes_unless = first = dangers[0]
    lie = f"{fact_in_words(fact)} ({chance(how_often)} of {deals})"
    if makes_if.high == 0:
        text = f"It fails when {lie}; otherwise it is made {chance(makes_unless)} of the time."
    else:
        text = (
            f"The main danger is that {lie}: it is then made {chance(makes_if)} of the time, "
            f"and otherwise {chance(makes_unless)}."
        )
    for second in dangers[1:2]:
        if second.failures >= first.failures / 2:
            text += (
                f" Another danger is that {fact_in_words(second.fact)} "
                f"({chance(second.chance)}), when it is made {chance(second.makes_if)} of the time."
            )
    return text


def bid_of(call: CallFigures) -> str:
    """Name a call by what it plays for."""
    return a_call(call.bid.name if call.bid else call.name)


def counted_deals(call: CallFigures) -> str:
    """Name the deals that a bid's rates count, after `how_often_made` has said which they are."""
    return "deals" if counts_every_deal(call) else "those deals"


def sacrifice_clause(gap: CallGap) -> str:
    own, passing = (f"{-call.chips.value:.1f}" for call in (gap.better, gap.worse))
    return f"a pass loses {passing} chips on average, and {bid_of(gap.better)} only {own}"


def shortcoming(gap: CallGap) -> str:
    """Say, after its name, what is wrong with the worse of two bids."""
    better, worse, cause = gap
    if not (better.bid and worse.bid):
        raise ValueError("Only a bid has a shortcoming against another.")
    one = a_call(better.bid.name)
    if cause is Cause.WINS_LESS:
        less, more = (f"{round(call.win, 1):g}" for call in (worse, better))
        won = "1 chip" if less == "1" else f"{less} chips"
        pool = " with the pool" if better.is_for_pool else ""
        return f"wins {won} from each opponent, where {one} wins {more}{pool}"
    if cause is Cause.LOSES_MORE:
        more, less = (f"{round(call.lose, 1):g}" for call in (worse, better))
        lost = "1 chip" if more == "1" else f"{more} chips"
        pool = ", counting the pool" if worse.is_for_pool else ""
        return f"loses {lost} to each opponent if it fails{pool}, where {one} loses {less}"
    if cause is Cause.OVERCALLED:
        own, theirs = (
            chance(Estimate(1 - value, 1 - high, 1 - low))
            for value, low, high in (worse.wins_auction, better.wins_auction)
        )
        return f"is overcalled {own} of the time, against {theirs} for {one}"
    is_all = counts_every_deal(better) and counts_every_deal(worse)
    deals = "of the time" if is_all else "of the times that it wins the auction"
    return f"is made {chance(worse.makes)} {deals}, against {chance(better.makes)} for {one}"


def contrast_clause(contrast: Contrast, deals: str = "deals") -> str:
    """Say how much more often the better card succeeds, and then how, or else nothing."""
    better, worse = card_in_words(contrast.better), card_in_words(contrast.worse)
    own, theirs = map(chance, contrast.success)
    if own == theirs:
        return ""
    bid = a_call(contrast.bid.name).replace("a bid", "the bid")
    totals = f"{better} {_verb(contrast)} {bid} in {own} of {deals}, and {worse} in {theirs}."
    return f"{totals} {contrast_sentences(contrast, deals)}".strip()


def contrast_sentences(contrast: Contrast, deals: str) -> str:
    """Say which trick the better card gains, and in which lie of the cards."""
    better, worse, parts = card_in_words(contrast.better), card_in_words(contrast.worse), []
    if contrast.swung_wins:
        card, rates = card_in_words(contrast.swung_card), _against(contrast.swung_wins)
        if card == worse:
            parts.append(f"Kept back, {card} takes a trick {rates} if it is played now.")
        else:
            parts.append(f"With {better} first, {card} takes a trick {rates} with {worse} first.")
    if decider := contrast.decider:
        parts.append(
            f"{capital(better)} gains mostly when {fact_in_words(decider.fact)} "
            f"({chance(decider.chance)} of {deals}): it then {_verb(contrast)} the bid "
            f"{_against(decider.success_if)}."
        )
        if decider.is_reversed_otherwise:
            parts.append(f"Otherwise {worse} does better.")
    return " ".join(parts)


def _verb(contrast: Contrast) -> str:
    return "makes" if contrast.is_own else "beats"


def reason_in_words(reason: Reason | str | None) -> str:
    """Give what follows `because`, with its full stop. A stored reason is in words already."""
    if isinstance(reason, Contrast):
        return contrast_clause(reason)
    if not isinstance(reason, CallReason):
        return reason or ""
    gap, outlook = reason
    better, worse, cause = gap
    is_failing = cause in (Cause.FAILS, Cause.MADE_LESS)
    call = worse if is_failing else better
    if cause in (Cause.FAILS, Cause.PAYS):
        parts = [f"{bid_of(call) if is_failing else 'it'} {how_often_made(call)}."]
    elif cause is Cause.SACRIFICE:
        return f"{sacrifice_clause(gap)}."
    else:
        parts = [f"{bid_of(worse)} {shortcoming(gap)}."]
        if not is_failing:
            parts.append(f"{capital(bid_of(better))} {how_often_made(better)}.")
    if outlook and call.makes.value >= HOPELESS:
        deals = counted_deals(call)
        dangers = danger_sentences(outlook.dangers[:1], deals) if is_failing else ""
        story = dangers or tricks_sentences(outlook, deals)
        parts.append(with_lead(outlook, story, names_bid=cause is Cause.MADE_LESS))
    return " ".join(parts).strip()


def with_lead(outlook: Outlook, text: str, names_bid: bool = False) -> str:
    """Open sentences about a bid with its lead, which names the trumps that they speak of."""
    if not text or not (outlook.lead or names_bid):
        return text
    bid = f" for {titled(outlook.bid.name)}" if names_bid else ""
    opening = f"With {card_in_words(outlook.lead)} led{bid}" if outlook.lead else f"Playing{bid}"
    return f"{opening}, {re.sub('^(A|The|It) ', lambda word: word[0].lower(), text)}"


def _against(rates: Rates) -> str:
    return f"{chance(rates.better)} of the time, against {chance(rates.worse)}"
