"""What the page calls each option and each strategy that a message may name."""

import re

from napoleon_sim.errors import worded

LABELS = {
    "bids": "the calls",
    "discarded": "the cards thrown",
    "drawn": "the cards drawn",
    "joker": "“Joker”",
    "name": "“One person only”",
    "opponents": "“Opponents”",
    "peeped": "“The widow”",
    "played": "the cards played",
    "players": "“Players”",
    "pool": "“Chips in the pool”",
    "rounds_left": "“Rounds after this one”",
    "score": "“Play to the score”",
    "where": "“Only hands where”",
}
"""A control's label, in quotation marks, or a few words for a control that has none."""
TITLES = {
    "solved": "Strongest",
    "chances": "Calculating",
    "cautious": "Cautious",
    "bold": "Bold",
    "random": "Erratic",
    "sure": "Sure tricks only",
    "foster": "Foster's book",
    "hoffmann": "Hoffmann's book",
    "baxter-wray": "Baxter-Wray's book",
    "counter": "Rule of thumb",
    **{f"always-{bid}": f"Always bids {bid}" for bid in range(1, 5)},
    "always-5": "Always bids Nap",
    "never": "Never bids",
}
"""The built-in bidders, by which the page knows a strategy."""
_CARD_PLAY = {"expert": "strong", "sense": "sensible", "greedy": "simple", "random": "careless"}
_PAIRED = re.compile(rf"\b({'|'.join(TITLES)})\+\w+")


def with_labels(text: str) -> str:
    labelled = worded(text, lambda name: LABELS.get(name, name.replace("_", " ")))
    return _PAIRED.sub(lambda found: titles(found[0]), labelled)


def titles(strategies: str) -> str:
    """Word a list of names such as `solved+expert, bold`. A user's own stays as it is."""
    return ", ".join(map(_title, strategies.split(", ")))


def footer_in_words(footer: str, play: str, opponents: str) -> str:
    """Word the names in a footer: that of the advised card player, and the opponents'."""
    player = f"a {_CARD_PLAY[play]} player" if play in _CARD_PLAY else play
    return (
        footer.replace(f"against {opponents}", f"against {titles(opponents)}")
        .replace(f" as {play} ", f" as {player} ")
        .replace(f" {play} plays ", f" {player} plays ")
    )


def _title(strategy: str) -> str:
    bidder, _, player = strategy.partition("+")
    if bidder not in TITLES:
        return f"{_CARD_PLAY[strategy]} players" if strategy in _CARD_PLAY else strategy
    play = "" if player in ("", "expert") else f" with {_CARD_PLAY.get(player, player)} play"
    return f"“{TITLES[bidder]}”{play}"
