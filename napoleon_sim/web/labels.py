"""What the page calls each option that a message may name."""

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


def with_labels(text: str) -> str:
    return worded(text, lambda name: LABELS.get(name, name.replace("_", " ")))
