"""The routes that answer a question, and keep nothing."""

from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from napoleon_sim.analysis.pocket import POCKET_DEALS, pocket_of
from napoleon_sim.api.advice import advise, odds
from napoleon_sim.api.deals import review
from napoleon_sim.api.options import DEFAULT_SEED, setting_up, whole
from napoleon_sim.api.position import Position
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import decode
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.practice.position import shown_to
from napoleon_sim.present.pocket import pocket_page
from napoleon_sim.rules.cards import each
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.reading import reading_of
from napoleon_sim.web.requests import AtTable, Log, SentLog, as_reply, download
from napoleon_sim.web.rule_controls import described
from napoleon_sim.web.thinking import Thinking

MAX_DEALS = 200_000


class AboutAHand(AtTable):
    hand: str
    where: str | None = None
    bids: str = ""
    play: str | None = None
    deals: str | None = None
    seed: str = str(DEFAULT_SEED)
    drawn: str | None = None
    dead: str | None = None
    holds: tuple[str, ...] = ()

    def arguments(self, menu: Menu) -> dict[str, Any]:
        """Give the arguments for `advise` or `odds`, which take most of these fields by name."""
        return self.model_dump(exclude=AtTable.model_fields.keys() - {"players"}) | {
            "opponents": menu.strategies(self.opponents) if self.opponents else None,
            "rules": self.rules_on(menu),
            "play": menu.player(self.play),
            "deals": whole(self.deals, "deals", 0, 1, MAX_DEALS) or None,
        }


class AboutTheOdds(AboutAHand):
    bid: str | None = None


class AboutATurn(AboutAHand):
    seat: int | None = None
    peeped: str | None = None
    discarded: str | None = None
    played: str | None = None
    score: str | None = None
    rounds_left: str | None = None
    pool: str | None = None
    why: str | None = None


def question_routes(menu: Menu, thinking: Thinking) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @lru_cache(maxsize=4)
    def pocket_for(rules: Rules, players: int) -> bytes:
        with setting_up({"rules": rules, "players": players, "progress": thinking.tell}) as setup:
            return pocket_page(setup, *pocket_of(setup, POCKET_DEALS))

    @routes.get("/rules")
    def rules(asked: Annotated[AtTable, Query()]) -> dict[str, Any]:
        return described(asked.rules_on(menu))

    @routes.get("/advice")
    def advice(asked: Annotated[AboutATurn, Query()]) -> dict[str, Any]:
        return as_reply(thinking.answer(advise, **asked.arguments(menu), progress=thinking.tell))

    @routes.get("/odds")
    def chances(asked: Annotated[AboutTheOdds, Query()]) -> dict[str, Any]:
        return as_reply(thinking.answer(odds, **asked.arguments(menu), progress=thinking.tell))

    @routes.get("/position")
    def position(asked: Annotated[AboutATurn, Query()]) -> dict[str, Any]:
        hand, seat = parse_hand(asked.hand), 1 if asked.seat is None else asked.seat
        told = Position.read(
            asked.bids, seat, asked.played, asked.drawn, asked.discarded, asked.peeped
        )
        with setting_up({"rules": asked.rules_on(menu), "players": asked.players}) as setup:
            calls, own = setup.rules.parse_calls(asked.bids), seat - 1
            if len(calls) != setup.dealt_in:
                raise NapError(f"The play needs all {setup.dealt_in} calls: give each seat's.")
            whole(seat, "seat", 1, 1, setup.dealt_in)
            setup.rules.pack.check(hand)
            deal = setup.deal_for(own, hand, calls)
            if not deal.is_over or told.plays:
                deal = told.stepped(setup, hand)
            return shown_to(own, deal, list(each(hand)))

    @routes.post("/review")
    def review_log(log: SentLog, asked: Annotated[Log, Query()]) -> dict[str, Any]:
        how = {"rules": asked.rules_on(menu), "opponents": menu.strategies(asked.opponents)}
        return as_reply(
            thinking.answer(
                review, log, seat=asked.seat, name=asked.name, **how, progress=thinking.tell
            )
        )

    @routes.post("/reading")
    def reading(log: SentLog, asked: Annotated[AtTable, Query()]) -> dict[str, Any]:
        return reading_of(log, asked.rules_on(menu))

    @routes.post("/text")
    def text_of(log: SentLog) -> dict[str, str]:
        return {"text": decode(log, log)}

    @routes.get("/pocket")
    def pocket(asked: Annotated[AtTable, Query()]) -> Response:
        page = thinking.answer(pocket_for, asked.rules_on(menu), asked.players)
        return download(page, "nap.html")

    return routes
