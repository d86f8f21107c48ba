"""For programs that play: an environment to train in, and any strategy's choice at a view."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Unpack, cast

from napoleon_sim.agents.moves import move_at
from napoleon_sim.agents.views import WholeView, deal_like
from napoleon_sim.analysis.seating import check_opponents, entrants_for
from napoleon_sim.api.options import Shared, players_with, setting_up, whole
from napoleon_sim.errors import NapError, option, quoted
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.players import IllegalCard, InPython, Outcome, Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, count
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.view import Draw, View
from napoleon_sim.strategies import (
    PlayerLike,
    StrategiesLike,
    Strategy,
    StrategyLike,
    as_opponents,
    as_strategy,
    load_player,
    name_of,
)
from napoleon_sim.strategies.bidders import BIDDERS, DEFAULT_BIDDER
from napoleon_sim.strategies.faults import error_for
from napoleon_sim.strategies.players import DEFAULT_PLAYER, PLAYERS
from napoleon_sim.strategies.user_code import (
    FILE_AND_FUNCTION,
    loaded_function,
    looks_like_a_player,
)

if TYPE_CHECKING:
    from napoleon_sim.agents.environment import NapEnv


def env(
    *,
    opponents: StrategiesLike | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Unpack[Shared],
) -> "NapEnv":
    """Make a PettingZoo environment in which an episode is one deal, and the rewards are chips.

    With `opponents`, one for all or one each from the left, there is one agent. It has `seat`,
    or else a seat that is drawn for each deal.

    The agents are `seat_1` onwards, or `learner_1` alone. A dealer who sits out never moves, but
    wins and loses chips. `seed`, or `reset(seed=)`, fixes every deal and every opponent's choice,
    and is 1 by default, so give each copy its own. `render_mode` is `"ansi"` or `"human"`.

    Actions 0 to 52 play the card with that bit, or after a draw throw it. 53 to 56 open with the
    joker, and name clubs, diamonds, hearts or spades. Then come a pass, each bid, and any `peep`.
    One that the mask doesn't allow raises `NapError`, and changes nothing.

    Each deal is an evening's first, so what the rewards lack of adding up to zero went into the
    pool. Under rules that don't shuffle, `reset` deals from the pack that the last finished deal
    left.
    """
    try:
        from napoleon_sim.agents.environment import NapEnv
    except ModuleNotFoundError as error:
        raise NapError(
            f'nap.env needs {error.name}: in the project\'s folder, run pip install ".[rl]".'
        ) from None
    others = [] if opponents is None else as_opponents(opponents)
    if seat is not None and not others:
        raise NapError(f"{option('seat')} is that of a lone agent: give {option('opponents')} too.")
    with setting_up(options, players_with(others)) as setup:
        own, table = whole(seat, "seat", 0, 1, setup.dealt_in), None
        if others:
            check_opponents(others, setup.players)
            table = setup.table(entrants_for(setup, others) * ((setup.players - 1) // len(others)))
        at = own - 1 if own else None
        return NapEnv(setup.rules, setup.players, setup.seed, table, at, render_mode)


def choose(strategy: StrategyLike | PlayerLike, view: View | Draw) -> Any:
    """Give a strategy's call by its name, or its card or its discards as a mask.

    After the auction a player alone will do. Any chance is seeded by `view.random`. In place of a
    view it takes what a player's `discard` is given.

    There `random` means the player. A running player's view lacks the stakes and the calls' names,
    so `search` can't be asked with it. A bidder of your own is made into a table for each question,
    which is slow, so in a loop seat it among an environment's `opponents`.
    """
    if isinstance(view, Draw):
        discard = load_player(_with_player(strategy).player).discard
        return (discard.choose if isinstance(discard, InPython) else discard)(view)
    if not isinstance(view, View):
        raise NapError(f"{quoted(view)} isn't a view: make one with nap.view, or an env's view().")
    is_whole = isinstance(view, WholeView) and hasattr(view, "deal")
    deal = view.deal if isinstance(view, WholeView) and is_whole else _deal_of_a_player(view)
    if deal.phase is Phase.BIDDING:
        bidder = Strategy(as_strategy(cast(StrategyLike, strategy)).bidder)
        return deal.name_of(_move(_entrant(bidder, deal.rules, deal.players), deal, view))
    chosen = _with_player(strategy)
    is_own_code = callable(chosen.player) or FILE_AND_FUNCTION.fullmatch(str(chosen.player))
    if deal.phase is Phase.PLAYING and is_own_code:
        return _own_card(chosen.player, deal, view)
    player = load_player(chosen.player)
    if not player.think:
        entrant = Entrant(player.name, _passing(deal.rules, deal.players), player)
    elif is_whole:
        entrant = _entrant(chosen, deal.rules, deal.players)
    else:
        raise NapError(
            f"{player.name} needs the stakes and the calls, which a player's own view lacks: "
            "ask expert, or make the view with nap.view."
        )
    move = _move(entrant, deal, view)
    return bare(move) if deal.phase is Phase.PLAYING else move


def _deal_of_a_player(view: View) -> Deal:
    if not view.legal or count(view.hand) + view.trick != HAND_SIZE:
        raise NapError("This view has been altered, and is no turn to play: make it with nap.view.")
    return deal_like(view)


def _move(entrant: Entrant, deal: Deal, view: View) -> int:
    return move_at(Table(deal.rules, deal.players, view.random, [entrant]), deal)


def _with_player(given: Any) -> Strategy:
    """Read a strategy, or a player alone, and name its player even if that is the default."""
    if isinstance(given, str) and given.lower() in PLAYERS:
        return Strategy(DEFAULT_BIDDER, given)
    if callable(given) or (isinstance(given, str) and "+" not in given):
        with _function_named(given) as function:
            if callable(function) and looks_like_a_player(function):
                return Strategy(DEFAULT_BIDDER, given)
    chosen = as_strategy(given)
    return replace(chosen, player=chosen.player or DEFAULT_PLAYER)


def _function_named(given: Any) -> AbstractContextManager[Any]:
    code = isinstance(given, str) and FILE_AND_FUNCTION.fullmatch(given)
    return loaded_function(code["path"], code["function"]) if code else nullcontext(given)


def _own_card(player: Any, deal: Deal, view: View) -> Cards:
    """Put the very view to a user's function, which so needn't be compiled."""
    with _function_named(player) as function:
        cause = None
        try:
            outcome = Outcome.of_answer(function(view))
        except Exception as error:
            outcome, cause = Outcome.of_error(error), error
    card = outcome.answer
    if isinstance(card, int) and count(card) == 1 and card & view.legal:
        return card
    blamed = Player(name_of(player), InPython(function))
    raise error_for(IllegalCard(blamed, deal, view.random, outcome)) from cause


def _entrant(strategy: Strategy, rules: Rules, players: int) -> Entrant:
    """A user's function or file may change from call to call, so only a built-in is remembered."""
    is_built_in = isinstance(strategy.bidder, str) and strategy.bidder.lower() in BIDDERS
    return (_remembered if is_built_in else _loaded)(strategy, rules, players)


def _loaded(strategy: Strategy, rules: Rules, players: int) -> Entrant:
    with setting_up({"rules": rules, "players": players}) as setup:
        return entrants_for(setup, [strategy])[0]


_remembered = lru_cache(maxsize=16)(_loaded)
_passing = lru_cache(maxsize=256)(passing)
