"""One deal as a PettingZoo environment. docs/strategies.md describes it."""

import operator
import random
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from napoleon_sim.agents.moves import move_at
from napoleon_sim.agents.observations import CARDS, Observations
from napoleon_sim.agents.views import whole_view
from napoleon_sim.errors import NapError, listed, quoted, unknown
from napoleon_sim.io.notation import parse_card
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import (
    JOKER,
    NAMING_CLUBS,
    SUITS,
    Cards,
    best_suit,
    count,
    each,
    joker_naming,
    lowest,
    name,
    names,
)
from napoleon_sim.rules.contracts import PEEP, Rules, spelling
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.gathering import dealt_from, next_pack, shuffled
from napoleon_sim.rules.view import View

LEARNER = "learner_1"
_PLAYS = [1 << bit for bit in range(CARDS)] + [NAMING_CLUBS << suit for suit in range(len(SUITS))]
"""The first actions: each card, and then the joker as a lead that names each suit."""
_ACTION_OF = {card: action for action, card in enumerate(_PLAYS)}


class NapEnv(AECEnv):  # type: ignore[misc]
    """Every player is an agent, unless `others` has the strategies on the left of a lone one."""

    metadata = {  # noqa: RUF012 (PettingZoo's own form)
        "name": "napoleon_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules,
        players: int,
        seed: int,
        others: Table | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in ("ansi", "human"):
            raise unknown("render_mode", render_mode, ("ansi", "human"))
        self.render_mode, self._rules, self._players = render_mode, rules, players
        self._others, self._own_seat, self._chance = others, seat, random.Random(seed)
        self._seen, self._pack = Observations(rules, players), list[Cards]()
        calls = [*range(len(rules.calls)), *([PEEP] if rules.peep else [])]
        self._moves = [*_PLAYS, *calls]
        self._action_of_call = {call: len(_PLAYS) + at for at, call in enumerate(calls)}
        self.actions = (*map(name, _PLAYS), *map(rules.name_of, calls))
        """The name of each action."""
        seats = [f"seat_{seat + 1}" for seat in range(players)]
        self.possible_agents = [LEARNER] if others else seats
        self.action_spaces = {
            agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents
        }
        sizes = {"observation": self._seen.rows.shape[1], "action_mask": len(self.actions)}
        self.observation_spaces = {
            agent: spaces.Dict({key: spaces.Box(0, 1, (n,), np.int8) for key, n in sizes.items()})
            for agent in self.possible_agents
        }

    def __getattr__(self, attribute: str) -> Any:
        if attribute in ("agents", "agent_selection", "terminations", "_seat_of", "_deal"):
            raise _NotStarted("No cards are dealt yet: call reset() first.")
        raise AttributeError(f"'NapEnv' object has no attribute {attribute!r}")

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal again. A pack that the rules don't shuffle goes on from a deal that was finished."""
        if seed is not None:
            if not isinstance(seed, Integral) or seed < 0:
                raise NapError(f"seed can't be {quoted(seed)}: give a whole number from 0.")
            self._chance.seed(int(seed))
        if seed is None and self._pack and self._deal.is_over:
            self._pack = next_pack(self._pack, self._deal, self._chance)
        else:
            self._pack = shuffled(self._rules, self._chance)
        self._deal: Deal = dealt_from(self._pack, self._rules, self._players)
        self._thrown, self._random = 0, self._chance.getrandbits(31)
        self._seen.start(self._deal)
        seats = [self._seat_learner(self._others)] if self._others else range(self._players)
        self.agents = list(self.possible_agents)
        self._seat_of = dict(zip(self.agents, seats, strict=True))
        self._agent_at = dict(zip(seats, self.agents, strict=True))
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._go_on()

    def step(self, action: Any) -> None:
        """Take an action for the agent whose turn it is. One that isn't legal changes nothing."""
        if not self.agents:
            raise NapError("The deal is over: call reset() for the next.")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        deal, move = self._deal, self._moves[self._checked(action)]
        if deal.phase is not Phase.DISCARDING:
            self._seen.apply(deal, move)
        elif count(thrown := self._thrown | move) < deal.bid.draw:
            self._seen.throw(deal.to_move, move)
            self._thrown = thrown
        else:
            self._seen.apply(deal, thrown)
        self._go_on()

    def observe(self, agent: str) -> dict[str, Array]:
        if agent not in self._seat_of:
            raise unknown("agent", agent, self.possible_agents)
        mask, seat = np.zeros(len(self.actions), np.int8), self._seat_of[agent]
        if seat == self._deal.to_move:
            for action in self._legal:
                mask[action] = 1
        return {"observation": self._seen.rows[seat].copy(), "action_mask": mask}

    def parts(self, observation: Any) -> dict[str, Array]:
        """Part an observation, or a stack of them, into arrays by name."""
        rows = observation["observation"] if isinstance(observation, dict) else observation
        return self._seen.parts(np.asarray(rows))

    def view(self) -> View:
        """Give the view of the agent whose turn it is, for `nap.choose` or a player of your own."""
        if self._deal.is_over:
            raise NapError("The deal is over, so nobody has a view: step with None.")
        return whole_view(self._deal, hash((self._random, len(self._deal.moves))) % 2**31)

    def action(self, choice: str | Cards) -> int:
        """Give the action for a call's or a card's name, or for a mask as a player returns it.

        Of several discards, it is the next to throw.
        """
        deal = self._deal
        if deal.phase is Phase.BIDDING:
            if (word := spelling(choice)) not in self.actions[len(_PLAYS) :]:
                raise self._illegal(choice)
            return self._checked(self.actions.index(word))
        cards = int(choice) if isinstance(choice, Integral) else parse_card(str(choice))
        if deal.phase is Phase.DISCARDING:
            cards = lowest(cards & ~self._thrown)
        elif cards == JOKER and not deal.plays and deal.bid.trumps:
            cards = joker_naming(lowest(best_suit(deal.hand)))
        if cards not in _ACTION_OF:
            raise self._illegal(choice)
        return self._checked(_ACTION_OF[cards])

    def render(self) -> str | None:
        """Show the whole deal so far, with every hand face up."""
        deal = self._deal
        hands = " / ".join(" ".join(names(hand or 0)) for hand in deal.hands)
        calls = " ".join(map(deal.rules.name_of, deal.spoken))
        text = f"{hands} | {calls} | {' '.join(map(name, deal.plays))}"
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs to be let go."""

    def _seat_learner(self, others: Table) -> int:
        """Pick the lone agent's seat, and put the opponents round from its left."""
        seat = self._chance.randrange(others.dealt_in) if self._own_seat is None else self._own_seat
        from_left = [others.entrants[0], *others.entrants]
        seated = [from_left[(own - seat) % self._players] for own in range(self._players)]
        self._table = replace(others, entrants=seated, seed=self._chance.getrandbits(62))
        return seat

    def _go_on(self) -> None:
        """Let any opponents move, and then ask an agent or else pay the chips."""
        deal = self._deal
        while deal.phase is not Phase.OVER and deal.to_move not in self._agent_at:
            self._seen.apply(deal, move_at(self._table, deal))
        self._legal = self._legal_actions()
        if self._legal:
            self.agent_selection = self._agent_at[deal.to_move]
        else:
            chips = deal.chips
            self.rewards = {agent: chips[seat] for agent, seat in self._seat_of.items()}
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            self.agent_selection = self.agents[0]
        if self.render_mode == "human":
            self.render()

    def _legal_actions(self) -> list[int]:
        deal = self._deal
        if deal.phase is Phase.BIDDING:
            return [self._action_of_call[call] for call in deal.legal]
        is_discarding = deal.phase is Phase.DISCARDING
        cards = each(deal.hand & ~self._thrown) if is_discarding else deal.legal
        return [_ACTION_OF[card] for card in cards]

    def _checked(self, action: Any) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            cure = (
                f"give env.action({quoted(action)})" if isinstance(action, str) else "give an int"
            )
            raise NapError(f"{self._illegal(action)} An action is a number: {cure}.") from None
        if number not in self._legal:
            raise self._illegal(action)
        return number

    def _illegal(self, action: Any) -> NapError:
        if not self._legal:
            return NapError("The deal is over: step with None.")
        legal = listed(f"{number} ({self.actions[number]})" for number in sorted(self._legal))
        return NapError(
            f"{quoted(action)} isn't a legal action for {self.agent_selection}: "
            f"its action_mask allows {legal}."
        )


class _NotStarted(NapError, AttributeError):
    """It is both, as PettingZoo's wrappers ask `hasattr` of an environment before its reset."""
