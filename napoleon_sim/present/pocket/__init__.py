"""The pocket page: one file that needs nothing else, with tables in it and a look-up."""

import base64
import zlib

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.pocket import Accuracy, PocketTables, Point
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.scoring import ShortCrib
from napoleon_sim.kernel import Array
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, as_first_deal, sample, setting
from napoleon_sim.present.maxims import maxims_card, maxims_in_words
from napoleon_sim.present.pages import TEMPLATES
from napoleon_sim.present.pocket.modules import FRONT, import_map
from napoleon_sim.present.short_crib import cost_in_words, opponents_of, short_card
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.contracts import Contract, titled
from napoleon_sim.rules.view import Draw
from napoleon_sim.strategies.players.expert.discards import worths_for

MAX_BYTES = 3_000_000
GENERATOR = "napoleon-sim pocket"
"""What the page says made it, so that a site is replaced only by another."""
_MOST_STEPS = 30_000
"""A figure is stored as a number of steps, in two bytes."""
_ROUGH_TURNS = 30
"""A page is checked on fewer hands than this only if it was made from few deals."""
_FINEST_STEP = 0.04
"""The page's figures are stored in steps of at least this many chips."""


@figures
class Pocket(Sampled):
    out: str | None
    site: str | None
    opponents: str
    size: int
    """The page's size in bytes."""
    cost: float
    low: float
    high: float
    accuracy: pd.DataFrame


def pocket_account(pocket: Pocket) -> Account:
    size = f"({pocket.size / 1e6:.1f} MB)"
    page = f"Wrote {pocket.out} {size}. Copy it to a phone, and open it."
    site = (
        f"Wrote the site {pocket.site} {size}. Publish that folder at an https address, open it "
        "on a phone, and add it to the home screen."
    )
    [row] = pocket.accuracy.itertuples()
    accuracy = Accuracy(Estimate(row.cost, row.low, row.high), row.error, row.turns)
    return Account(
        pocket,
        " ".join(line for line, path in ((page, pocket.out), (site, pocket.site)) if path),
        [[accuracy_in_words(accuracy)]],
        f"{setting(pocket)}, against {pocket.opponents}. {sample(pocket)}",
        pocket.accuracy,
    )


def accuracy_in_words(accuracy: Accuracy) -> str:
    rough = " It is made from few deals, and misbids rare hands: nap pocket makes a better one."
    return (
        f"Following it costs {display.plus_minus(*accuracy.cost, 3, sign='')} chips a deal against "
        f"following nap advise, on {accuracy.turns:,} fresh hands. The chips shown for the best "
        f"call are usually within {max(accuracy.error, 0.1):.1f}."
        f"{rough if accuracy.turns < _ROUGH_TURNS else ''}"
    )


def pocket_page(
    setup: Setup, tables: PocketTables, accuracy: Accuracy, crib: ShortCrib, is_site: bool = False
) -> bytes:
    """Write the page, with its chips rounded as finely as there is room for."""
    rules, step = setup.rules, max(_FINEST_STEP, 2 * setup.most_chips / _MOST_STEPS)
    limits = {own.tobytes(): own.tolist() for own in tables.limits.values()}  # few of them differ
    numbers = {own: number for number, own in enumerate(limits)}
    data = {
        "players": setup.dealt_in,
        "dealerSitsOut": setup.dealt_in < setup.players,
        "pack": names(rules.pack.cards),
        "calls": [titled(call).capitalize() for call in rules.calls],
        "legal": [rules.legal_calls([high]) for high in range(len(rules.calls))],
        "bids": [None, *(_terms_of(setup, bid) for bid in rules.ladder)],
        "hasPeep": rules.peep > 0,
        "mustPlay": rules.forced_seat(setup.players) == setup.players - 1,
        "points": {
            _key_of(point): [page, numbers[tables.limits[point].tobytes()]]
            for point, page in tables.pages.items()
        },
        "limits": [*limits.values()],
        "rows": [len(page) for page in tables.chips],
        "classes": len(tables.keys),
        "groups": tables.chips[0].shape[1],
    }
    while True:
        page = TEMPLATES.get_template("pocket/pocket.html").render(
            generator=GENERATOR,
            is_site=is_site,
            modules=import_map("pocket/main.js", "pocket/install.js"),
            shared_style=(FRONT / "shared.css").read_text("utf-8"),
            each_deal=as_first_deal(setup.each_deal),
            rules=rules,
            players=setup.players,
            sits_out=setup.dealt_in < setup.players,
            seed=setup.seed,
            opponents=opponents_of(crib) if crib.at_table else None,
            accuracy=accuracy_in_words(accuracy),
            crib=short_card(crib.counting, rules),
            crib_cost=cost_in_words(crib, "the strongest players"),
            maxims=maxims_card(crib.play),
            maxims_cost=maxims_in_words(crib.play, "the strongest players"),
            data=data | {"step": step, "tables": base64.b64encode(_packed(tables, step)).decode()},
            titled=titled,
        )
        if len(page.encode()) < MAX_BYTES:
            return page.encode()
        step *= 1.5


def _terms_of(setup: Setup, bid: Contract) -> dict[str, object]:
    """Give what the page needs to know of a bid, with the worths by which `expert` discards."""
    draw = Draw(0, 0, setup.rules.pack.cards, setup.dealt_in, bid.target, not bid.trumps)
    worths = worths_for(draw).tolist() if bid.draw else None
    return {
        "target": bid.target,
        "trumps": bid.trumps,
        "draw": bid.draw,
        "leadsLowest": bid.leads_lowest,
        "worths": worths,
    }


def _key_of(point: Point) -> str:
    """Write the sight and then each call as one digit."""
    sight, before = point
    return "".join(f"{number:x}" for number in (sight, *before))


def _packed(tables: PocketTables, step: float) -> bytes:
    """Compress the tables. Differences pack well, and best with like bytes of them together."""

    def planes(numbers: Array, width: int) -> bytes:
        return numbers.astype("<i4").view(np.uint8).reshape(-1, 4).T[:width].tobytes()

    chips = np.rint(
        np.concatenate(tables.chips).clip(-_MOST_STEPS * step, _MOST_STEPS * step) / step
    )
    parts = (
        planes(np.diff(tables.keys, prepend=0), 4),
        planes(tables.groups, 2),
        planes(tables.leads.ravel(), 1),
        planes(tables.is_proved.ravel(), 1),
        planes(np.diff(chips.ravel(), prepend=0), 2),
    )
    return zlib.compress(b"".join(parts), 9)
