"""The maxims in words, for the back of the short crib's card and for their file."""

from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.maxims.play_crib import Example, PlayCrib
from napoleon_sim.errors import listed
from napoleon_sim.present.blocks import Block, Heading, Item
from napoleon_sim.present.display import plus_minus
from napoleon_sim.rules.cards import CLUBS, Cards, bare, name, names, pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies.players.maxims.catalogue import Scene
from napoleon_sim.strategies.players.maxims.maxims_file import VERSION

FIRST_THAT_FITS = (
    "Follow the first maxim that fits. If none does, play your lowest card, and a trump last."
)
_AT_MISERE = "At Misère, on either side, only these"
HEADINGS = {
    Scene.OPENING: "The opening lead",
    Scene.LEADING: "Later leads",
    Scene.FOLLOWING: "Playing to a lead",
    Scene.LEADING_AT_MISERE: _AT_MISERE,
    Scene.FOLLOWING_AT_MISERE: _AT_MISERE,
}
_TERMS = {
    "side": "A side card is not a trump.",
    "long side": "A long suit has two cards or more.",
    "singleton": "A singleton is your only card of a suit.",
    "master": "A master is the best card left in its suit.",
    "ruff": "To ruff is to trump.",
    "throw": "You throw when you can't follow suit.",
}
_SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")


class Line(NamedTuple):
    number: int
    words: str
    gain: str
    example: str


class MaximsCard(NamedTuple):
    opening: str
    sections: dict[str, list[Line]]
    """The maxims under each heading."""
    closing: str

    @property
    def blocks(self) -> list[Block]:
        """The card as it is drawn, with no room for the examples."""
        blocks: list[Block] = [self.opening]
        for heading, lines in self.sections.items():
            blocks += [Heading(heading), *(Item(*line[:3]) for line in lines)]
        return [*blocks, self.closing]


def maxims_card(crib: PlayCrib) -> MaximsCard:
    sections: dict[str, list[Line]] = {}
    for number, (maxim, gain, example) in enumerate(crib.entries, start=1):
        line = Line(number, maxim.words, plus_minus(*gain, 3), example_in_words(example))
        sections.setdefault(HEADINGS[maxim.scene], []).append(line)
    text = " ".join(maxim.words for maxim in crib.maxims).lower()
    return MaximsCard(
        FIRST_THAT_FITS,
        sections,
        " ".join(meaning for term, meaning in _TERMS.items() if term in text),
    )


def maxims_in_words(crib: PlayCrib, against: str) -> str:
    return (
        f"Each figure is the chips a deal lost without that maxim, on {crib.gain_deals:,} deals. "
        f"Playing by them all gives up {plus_minus(*crib.cost, 3, sign='')} chips a deal against "
        f"a table of {against}."
    )


def maxims_table(crib: PlayCrib) -> pd.DataFrame:
    """Give the rows of a file of maxims."""
    return pd.DataFrame(
        {"maxim": maxim.words, "when": HEADINGS[maxim.scene], "idea": str(maxim.idea)}
        | gain.named("gain")
        | {"example": example_in_words(example), "version": VERSION}
        for maxim, gain, example in crib.entries
    )


def example_in_words(example: Example | None) -> str:
    if example is None:
        return ""
    deal, card, instead = example
    held, played = pretty(names(deal.hand)), pretty(name(card))
    if not deal.plays:
        return f"Declaring {titled(deal.bid.name)} with {held}, lead {played}."
    choice = f"{played}, not {pretty(name(instead))}"
    if not deal.table:
        return f"{_so_far(deal)} From {held} lead {choice}."
    declarers = deal.shown[deal.declarer]
    table = (
        f"the declarer's {pretty(name(own))}" if own & declarers else pretty(name(own))
        for own in _among(deal, deal.table)
    )
    return f"{_so_far(deal)} After {listed(table, 'and')}, from {held} play {choice}."


def _so_far(deal: Deal) -> str:
    """Say the contract, and what the declarer has shown and still needs."""
    is_declaring, bid = deal.to_move == deal.declarer, deal.bid
    trumps = f" in {_suits_in(deal.trumps)}" if bid.trumps else ""
    contract = f"{'Declaring' if is_declaring else 'Against'} {titled(bid.name)}{trumps}"
    if not (earlier := _among(deal, deal.shown[deal.declarer] & ~deal.table)):
        return f"{contract}."
    facts = [f"played {pretty(map(name, earlier))}"]
    if not is_declaring and (lacked := _suits_in(deal.voids[deal.declarer])):
        facts.append(f"lacks {lacked}")
    if (needed := bid.target - deal.tricks[deal.declarer]) > 0:
        facts.append(f"{'need' if is_declaring else 'needs'} {needed} more")
    who = "you have" if is_declaring else "the declarer has"
    return f"{contract}, {who} {listed(facts, 'and')}."


def _among(deal: Deal, cards: Cards) -> list[Cards]:
    """List those of the cards that have been played, in that order."""
    return [own for own in map(bare, deal.plays) if own & cards]


def _suits_in(cards: Cards) -> str:
    suits = [word for shift, word in enumerate(_SUIT_NAMES) if cards & CLUBS << shift]
    return listed(suits, "and") if suits else ""
