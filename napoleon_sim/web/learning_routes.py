"""The routes that teach a table's rules, its crib and its maxims."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from napoleon_sim.api.options import setting_up
from napoleon_sim.practice.trainer import Trainer
from napoleon_sim.present.how_to_play import bid_in_words, how_to_play
from napoleon_sim.present.maxims import FIRST_THAT_FITS, HEADINGS, example_in_words
from napoleon_sim.present.short_crib import short_card
from napoleon_sim.rules.contracts import titled
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.requests import AtTable
from napoleon_sim.web.thinking import Thinking


def learning_routes(menu: Menu, trainer: Trainer, thinking: Thinking) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/how-to-play")
    def rules_in_words(asked: Annotated[AtTable, Query()]) -> dict[str, Any]:
        with setting_up({"rules": asked.rules_on(menu), "players": asked.players}) as setup:
            bids = [
                {"bid": titled(bid.name), "takes": bid_in_words(bid)}
                | {"win": bid.win, "lose": bid.lose}
                for bid in setup.rules.ladder
            ]
            return {"paragraphs": how_to_play(setup.rules, setup.players), "bids": bids}

    @routes.get("/primer")
    def primer(asked: Annotated[AtTable, Query()]) -> dict[str, Any]:
        rules = asked.rules_on(menu)
        counting, maxims = thinking.answer(trainer.primer, rules, asked.players)
        return {
            "crib": [
                own if isinstance(own, str) else own.reset_index().to_dict("split", index=False)
                for own in short_card(counting, rules)
            ],
            "how_to_follow": FIRST_THAT_FITS,
            "maxims": [
                {"when": HEADINGS[own.scene], "words": own.words, "example": example_in_words(turn)}
                for own, turn in maxims.items()
            ],
        }

    return routes
