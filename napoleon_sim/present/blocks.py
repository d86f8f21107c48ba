"""What a card of words is made of, besides paragraphs and tables."""

from typing import NamedTuple

import pandas as pd


class Heading(str):
    """A line in bold."""


class Item(NamedTuple):
    """One of a numbered list, with a figure and its margin at the side."""

    number: int
    words: str
    figure: str


Block = str | pd.DataFrame | Item
