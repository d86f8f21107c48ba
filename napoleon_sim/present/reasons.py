"""Each kind of reason as a sentence, and how many of them an answer may open with."""

import re
from collections.abc import Iterable

from napoleon_sim.analysis.advice.explaining import CallReason, PeepReason, Reason
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.reasons.calls import CallFigures, CallGap, Cause
from napoleon_sim.analysis.reasons.contrasts import PROBABLY, Contrast
from napoleon_sim.analysis.reasons.facts import Who
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present.display import hedged, percent
from napoleon_sim.present.facts import (
    NUMBER_WORDS,
    card_in_words,
    cards_in_words,
    fact_in_words,
    holding_in_words,
    suit_in_words,
)
from napoleon_sim.present.ideas import idea_sentence
from napoleon_sim.rules.cards import HAND_SIZE, bare, count, highest
from napoleon_sim.rules.contracts import titled
from napoleon_sim.rules.ideas import Idea

MOST_SENTENCES, MOST_WORDS, MOST_FIGURES = 3, 50, 3
_FIGURE = re.compile(r"(?<!bid of )(?<!Bidding )(?<![\d.])\d+(?:\.\d+)?(?![\d♣♦♥♠])")
"""A number that is neither a card nor a bid."""
_HOPELESS = 0.1
"""A bid that is made less often has too many dangers for any one to be worth naming."""
_NEARLY_ALL = 0.99
"""A rate over so large a share of the deals needn't say which it leaves out."""
_EVEN_RANGE = (0.05, 0.95)
"""Outside these, a chance at which two calls break even says nothing."""
_SAFER = 0.02
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def shortlist(sentences: Iterable[str], said: str = "") -> tuple[list[str], list[str]]:
    """Part sentences into those that fit an opening, after any one `said`, and the rest."""
    first, rest = list[str](), list[str]()
    for sentence in dict.fromkeys(filter(None, sentences)):
        text = " ".join([said, *first, sentence])
        is_short = len(text.split()) <= MOST_WORDS and len(_FIGURE.findall(text)) <= MOST_FIGURES
        fits = is_short and len(first) + bool(said) < MOST_SENTENCES
        (first if fits else rest).append(sentence)
    return first, rest


def chance(rate: Estimate) -> str:
    return percent(hedged(*rate))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def a_call(call: str) -> str:
    if call in ("pass", "peep"):
        return f"a {call}"
    return f"a bid of {call}" if call in "1234" else titled(call)


def chips_in_words(chips: float) -> str:
    amount = f"{chips:.0f}" if chips >= 2 else f"{chips:.1f}".removesuffix(".0")
    return "1 chip" if amount == "1" else f"{amount} chips"


def bid_of(call: CallFigures) -> str:
    """Name a call by what it plays for."""
    return a_call(call.bid.name if call.bid else call.name)


def sentences_of(reason: Reason | None) -> list[str]:
    """Say why one choice is better than another, with what matters most first."""
    if isinstance(reason, Contrast):
        return _contrast_sentences(reason)
    if isinstance(reason, PeepReason):
        worth = "is worth its price" if reason.pays else "isn't worth its price"
        changed = percent(reason.changed)
        return [f"A peep {worth}: {changed} of the cards that the widow may be change the call."]
    if not isinstance(reason, CallReason):
        return []
    gap, outlook = reason
    if not outlook:
        return [gap_sentence(gap)]
    if not gap.is_about_worse:
        return [tricks_sentence(outlook, with_plan=True), gap_sentence(gap)]
    flaws = [lack_sentence(outlook), danger_sentence(outlook, gap.worse.makes, names_lead=True)]
    flaw = next(filter(None, reversed(flaws) if gap.better.bid else flaws), "")
    return [tricks_sentence(outlook), flaw, gap_sentence(gap)]


def tricks_sentence(outlook: Outlook, with_plan: bool = False) -> str:
    """Say which cards are the tricks, and then either the plan or what is missing."""
    if not outlook.counted | outlook.spare:
        return "It all rests on the draw." if outlook.is_before_draw else ""
    if outlook.bid.is_misere:
        return _misere_sentence(outlook)
    said, short = capital(_tricks_clause(outlook)), outlook.bid.target - outlook.tricks
    if short and outlook.is_before_draw:
        return f"{said}, and the draw may bring more."
    if missing := shortfall(outlook):
        return f"{said}, but {missing}."
    if short and outlook.tricks and outlook.is_whole:
        return f"{said}, {NUMBER_WORDS[short]} short of {a_call(outlook.bid.name)}."
    plan = _plan(outlook) if with_plan and not short else ""
    return f"{said}: {plan}." if plan else f"{said}."


def _tricks_clause(outlook: Outlook) -> str:
    sure, tricks, trumps = outlook.sure_cards, outlook.tricks, outlook.trumps
    if not tricks and outlook.is_whole and trumps and outlook.lead:
        return f"even with {holding_in_words(trumps)} as trumps, the hand usually takes no trick"
    if outlook.sure_tricks >= tricks > count(sure):
        return f"{holding_in_words(trumps)} are sure of {_tricks(outlook.sure_tricks)}"
    others = outlook.counted & ~sure if tricks else outlook.counted | outlook.spare
    parts = [holding_in_words(part) for part in (others & trumps, others & ~trumps) if part]
    likely, s = " and ".join(parts), "s" if count(others) == 1 else ""
    if not sure:
        return f"{likely} usually take{s} {_tricks(tricks)}"
    are = "is a sure trick" if count(sure) == 1 else f"are {NUMBER_WORDS[count(sure)]} sure tricks"
    more = f", and {likely} usually make{s} it {NUMBER_WORDS[tricks]}"
    return f"{holding_in_words(sure)} {are}{more if tricks > count(sure) else ''}"


def _tricks(number: int) -> str:
    return f"{NUMBER_WORDS[number]} {'trick' if number <= 1 else 'tricks'}"


def shortfall(outlook: Outlook) -> str:
    """Name the cards that would have to take the next trick, where every other is counted."""
    spare, tricks = outlook.spare, outlook.tricks
    if not (outlook.is_whole and 0 < tricks == count(outlook.counted) < outlook.bid.target):
        return ""
    nth = f"a likely {_ORDINALS[tricks]}"
    if count(spare) == 1:
        return f"{card_in_words(spare)} isn't {nth}"
    if count(spare) == 2:
        return f"neither {cards_in_words(spare, 'nor')} is {nth}"
    return f"no other card is {nth}"


def _plan(outlook: Outlook) -> str:
    lead, trumps = bare(outlook.lead), outlook.trumps
    if not lead & trumps or not outlook.bid.trumps:
        return ""
    if count(trumps) == 1:
        return f"make {suit_in_words(outlook.lead)}s trumps"
    if lead & outlook.sure_cards:
        return "draw trumps from the top"
    if lead == highest(trumps):
        return f"lead {card_in_words(lead)} to force out any higher trump"
    return f"lead {card_in_words(lead)}, and keep {card_in_words(highest(trumps))} back"


def _misere_sentence(outlook: Outlook) -> str:
    if not outlook.counted:
        return "The hand should lose every trick."
    cards = cards_in_words(outlook.counted, "or")
    if outlook.tricks:
        return f"Misère usually fails, most often to a trick won by {cards}."
    return f"The hand usually loses every trick, with {cards} the likeliest to win one."


def lack_sentence(outlook: Outlook) -> str:
    """Say what a hand that is short of tricks would need."""
    if outlook.tricks >= outlook.bid.target or not (outlook.trumps and outlook.is_whole):
        return ""
    held = count(outlook.trumps)
    lacks = {
        "top trumps": outlook.higher_trumps > 1,
        "the top trump": outlook.higher_trumps == 1,
        f"a {_ORDINALS[held % HAND_SIZE]} trump": held < outlook.bid.target,
        "a side ace": not outlook.has_side_ace and held < HAND_SIZE,
    }
    missing = [what for what, is_missing in lacks.items() if is_missing]
    return f"The hand lacks {listed(missing, 'and')}." if missing else ""


def danger_sentence(outlook: Outlook, makes: Estimate, names_lead: bool = False) -> str:
    if not outlook.dangers or makes.value < _HOPELESS:
        return ""
    fact = fact_in_words(outlook.dangers[0].fact)
    if not names_lead:
        return f"The main danger is that {fact}."
    led = f"with {card_in_words(outlook.lead)} led, " if outlook.lead and "trump" in fact else ""
    return capital(f"{led}the main danger to {a_call(outlook.bid.name)} is that {fact}.")


def danger_details(outlook: Outlook, counts_every_deal: bool) -> list[str]:
    deals = "deals" if counts_every_deal else "the deals in which it stands"
    return [
        f"When {fact_in_words(fact)} ({chance(how_often)} of {deals}), {a_call(outlook.bid.name)} "
        f"is made {chance(makes_if)} of the time, and otherwise {chance(makes_unless)}."
        for fact, how_often, makes_if, makes_unless in outlook.dangers
    ]


def counts_every_deal(call: CallFigures) -> bool:
    return call.settled >= _NEARLY_ALL


def made_clause(call: CallFigures, only: str = "") -> str:
    """Say how often a bid is made, and over which deals."""
    made = "can't fail" if call.cannot_fail else f"is made {only}{chance(call.makes)} of the time"
    if not counts_every_deal(call):
        return f"if it stands, {bid_of(call)} {made}"
    is_counted = call.is_always_settled and call.wins_auction.value < _NEARLY_ALL
    return f"{bid_of(call)} {made}{', overcalled or not' if is_counted else ''}"


def break_even_clause(gap: CallGap) -> str:
    """Say how often the gap's bid would have to be made to tie with the other call."""
    call, other = (gap.worse, gap.better) if gap.is_about_worse else (gap.better, gap.worse)
    if not _EVEN_RANGE[0] < gap.break_even < _EVEN_RANGE[1] or call.makes.low == 1:
        return ""
    return f"needs {percent(gap.break_even)} to match {a_call(other.name)}"


def gap_sentence(gap: CallGap, because: str = "") -> str:
    """Say what is wrong with the worse of two calls. `because` says why it is seldom made."""
    better, worse, cause, _ = gap
    one, other = bid_of(better), capital(bid_of(worse))
    if gap.is_about_worse and worse.makes.value < 1 / 2:
        made = capital(made_clause(worse, "only " if worse.makes.value >= 0.01 else ""))
        return f"{made}: {because}." if because else f"{made}."
    if gap.is_about_worse:
        needs = break_even_clause(gap)
        return capital(f"{made_clause(worse)}{f', but {needs}' if needs else ''}.")
    if cause is Cause.PAYS:
        return capital(f"{made_clause(better)}, which beats a pass.")
    if cause is Cause.SACRIFICE:
        own, passing = (f"{-call.chips.value:.1f}" for call in (better, worse))
        return f"A pass loses {passing} chips on average, and {one} only {own}."
    if cause is Cause.OVERCALLED:
        is_safer = worse.makes.low > max(better.makes.high, better.makes.value + _SAFER)
        merit, (value, low, high) = "is safer, but " if is_safer else "", worse.wins_auction
        overcalled = chance(Estimate(1 - value, 1 - high, 1 - low))
        return f"{other} {merit}is overcalled {overcalled} of the time."
    if cause is Cause.WINS_LESS:
        less, more = (f"{round(call.win, 1):g}" for call in (worse, better))
        won = "1 chip" if less == "1" else f"{less} chips"
        pool = " with the pool" if better.is_for_pool else ""
        return f"{other} wins only {won} from each opponent, where {one} wins {more}{pool}."
    if cause is Cause.LOSES_MORE:
        more, less = (f"{round(call.lose, 1):g}" for call in (worse, better))
        lost = "1 chip" if more == "1" else f"{more} chips"
        pool = ", counting the pool" if worse.is_for_pool else ""
        return f"{other} loses {lost} to each opponent if it fails{pool}, where {one} loses {less}."
    return ""


def _contrast_sentences(contrast: Contrast) -> list[str]:
    point, decider, trumps_left = contrast.point, contrast.decider, contrast.declarers_trumps
    lines = [idea_sentence(contrast, point)] if point else []
    if decider and decider.fact.who is Who.DECLARER and decider.chance.value >= PROBABLY:
        lines.append(f"It matters when {fact_in_words(decider.fact)}, which is likely.")
    elif decider and not (point and point.idea is Idea.KEEP_THE_SUIT and not decider.fact.named):
        lines.append(f"It matters most when {fact_in_words(decider.fact)}.")
    lines.insert(len(lines) if point else 0, success_sentence(contrast))
    if trumps_left and not (decider and decider.fact == trumps_left.fact):
        holds = fact_in_words(trumps_left.fact).removeprefix("the declarer")
        lines.append(f"The declarer probably{holds} left.")
    return lines


def success_sentence(contrast: Contrast) -> str:
    if not contrast.success:
        return ""
    own, theirs = map(chance, contrast.success)
    if own == theirs or contrast.success[0].value < contrast.success[1].value:
        return ""
    better, worse = (holding_in_words(cards) for cards in (contrast.better, contrast.worse))
    if contrast.is_discard:
        better, worse = f"throwing {better}", f"throwing {worse}"
    verb = "makes" if contrast.is_own else "beats"
    return capital(f"{better} {verb} the bid {own} of the time, and {worse} {theirs}.")
