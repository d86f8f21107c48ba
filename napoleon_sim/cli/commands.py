"""Each command's own arguments. It passes them to the function of the same name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

import napoleon_sim as nap
from napoleon_sim.cli.options import (
    ALL_SHARED,
    RULE_FLAGS,
    Deals,
    Exact,
    Play,
    Text,
    option,
    with_options,
)

if TYPE_CHECKING:
    from napoleon_sim.analysis.setup import Options

app = typer.Typer(
    help='An analyser for the card game Napoleon. Try: nap advise "AS KS 9S 4H 2D"',
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Hand = Annotated[
    list[str] | None, typer.Argument(metavar="HAND", help='Five cards, such as "AS KS 9S 4H 2D".')
]
Strategies = Annotated[
    list[str] | None,
    typer.Argument(metavar="STRATEGY...", help="BIDDER or BIDDER+PLAYER: see `nap list`."),
]
OneStrategy = Annotated[Text, typer.Argument(metavar="STRATEGY", help="See `nap list`.")]
Lead = Annotated[Text, option("CARD", "Your opening lead, which names the trumps.")]
Opponents = Annotated[Text, option("STRATEGY", "How the others bid and play.")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"napoleon-sim {version('napoleon-sim')}")
        raise typer.Exit


@app.callback()
def _options_of_nap_itself(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def command(
    shared: tuple[str, ...] = ALL_SHARED, name: str | None = None, has_result: bool = True
) -> Callable[[Callable[..., Any]], object]:
    return lambda function: app.command(name)(with_options(function, shared, has_result))


@command()
def advise(
    hand: Hand = None,
    bids: Annotated[Text, option("CALLS", "The calls before yours, such as pass,2.")] = None,
    opponents: Opponents = None,
    play: Play = None,
    lead: Lead = None,
    precision: Annotated[Text, option("CHIPS", "Sample until this sharp. Default 0.05.")] = None,
    deals: Deals = None,
    exact: Exact = False,
    seat: Annotated[Text, option("N", "In play: your seat, with all the calls in --bids.")] = None,
    played: Annotated[Text, option("CARDS", "In play: every card so far, in order.")] = None,
    hands: Annotated[Text, option("FILE", "Advise on each hand of a CSV, xlsx or text.")] = None,
    **options: Any,
) -> Any:
    """What do I call, and what do I lead? Or which card now?"""
    return nap.advise(hand or None, **_named(locals(), "hand"))


@command()
def odds(
    hand: Hand = None,
    play: Play = None,
    opponents: Annotated[Text, option("PLAYER", "Who plays the other hands.")] = None,
    lead: Lead = None,
    bid: Annotated[Text, option("CALL", "The contract to play for. Default 3.")] = None,
    deals: Deals = None,
    exact: Exact = False,
    **options: Any,
) -> Any:
    """If I declare with this hand, how many tricks do I take?"""
    return nap.odds(hand or "", **_named(locals(), "hand"))


@command()
def simulate(
    strategies: Strategies = None,
    deals: Deals = None,
    log: Annotated[Text, option("FILE", "Write every deal here, as JSON Lines.")] = None,
    **options: Any,
) -> Any:
    """What happens at this table? Give one strategy, or one for each seat."""
    return nap.simulate(strategies or None, deals=deals, log=log, **options)


@command()
def compare(
    strategies: Strategies = None,
    deals: Deals = None,
    precision: Annotated[Text, option("CHIPS", "Play until every pair is this sharp.")] = None,
    **options: Any,
) -> Any:
    """Which of these strategies is better?"""
    return nap.compare(strategies or [], **_named(locals(), "strategies"))


@command()
def match(
    strategies: Strategies = None,
    rounds: Annotated[Text, option("N", "Deals in an evening. Default 30.")] = None,
    matches: Annotated[Text, option("N", "How many evenings to play.")] = None,
    chips: Annotated[Text, option("N", "What each starts with. Default 100.")] = None,
    deals: Deals = None,
    **options: Any,
) -> Any:
    """Who wins the evening?"""
    return nap.match(strategies or None, **_named(locals(), "strategies"))


@command(("players", *RULE_FLAGS, "plot"))
def chart(strategy: OneStrategy = None, **options: Any) -> Any:
    """What does this bidder call with what?"""
    return nap.chart(strategy, **options)


@command((*RULE_FLAGS, "players", "plot"), name="double-dummy")
def double_dummy(
    hands: Annotated[
        list[str], typer.Argument(metavar="HAND HAND...", help="The declarer's first.")
    ],
    bid: Annotated[Text, option("CALL", "The contract, if it is misere.")] = None,
    **options: Any,
) -> Any:
    """With every card face up, what does each lead take?"""
    is_by_card = all(len(hand) <= 4 for hand in hands) or len(hands) == 1
    return nap.double_dummy(" ".join(hands) if is_by_card else hands, bid=bid, **options)


@command(tuple(name for name in ALL_SHARED if name != "players"))
def review(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A deal log, or deals typed by hand.")
    ],
    seat: Annotated[Text, option("N", "Review only this seat.")] = None,
    opponents: Opponents = None,
    play: Play = None,
    precision: Annotated[Text, option("CHIPS", "Sample until this sharp. Default 0.15.")] = None,
    deals: Annotated[Text, option("N", "Sample this many deals for each decision.")] = None,
    **options: Any,
) -> Any:
    """Which calls and cards of these deals cost chips?"""
    return nap.review(file, **_named(locals(), "file"))


@command()
def exploit(strategy: OneStrategy = None, deals: Deals = None, **options: Any) -> Any:
    """How much does the best counter-bidder win from a table of these?"""
    return nap.exploit(strategy, deals=deals, **options)


@command()
def solve(
    out: Annotated[str, option("FILE", "Where to save it. An unfinished solve there resumes.")],
    play: Annotated[Text, option("PLAYER", "How everyone plays the cards.")] = None,
    target: Annotated[Text, option("CHIPS", "Stop at this exploitability. Default 0.002.")] = None,
    deals: Annotated[Text, option("N", "Stop after this many deals. Default 20M.")] = None,
    groups: Annotated[Text, option("N", "Groups of hands that bid alike. Default 1000.")] = None,
    **options: Any,
) -> Any:
    """What is the equilibrium way to bid?"""
    return nap.solve(out, **_named(locals(), "out"))


@command(tuple(name for name in ALL_SHARED if name != "plot"))
def report(
    out: Annotated[Text, option("DIR", "The folder to write. Default nap-report.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Far fewer deals.")] = False,
    **options: Any,
) -> Any:
    """Write the probability report: a crib, the odds, the leads and the league."""
    return nap.report(out, quick=quick, **options)


@command(RULE_FLAGS, has_result=False)
def serve(
    port: Annotated[Text, option("N", "Default 8052; 0 picks a free one.")] = None,
    opponents: Annotated[
        list[str] | None, option("STRATEGY", "A strategy of your own to offer. May be repeated.")
    ] = None,
    **options: Any,
) -> None:
    """Start the web page, on this machine only."""
    from napoleon_sim.web import server

    def ready(address: str) -> None:
        print(f"Nap is at {address} (Ctrl-C stops it)", flush=True)

    server.serve(port, opponents or [], cast("Options", options), ready)


@command((), name="list")
def catalogue(**options: Any) -> Any:
    """The built-in strategies and rule sets."""
    return nap.list()


def _named(arguments: dict[str, Any], positional: str) -> dict[str, Any]:
    """A command's arguments as keywords, but for the one that it passes by position."""
    own = {key: value for key, value in arguments.items() if key not in (positional, "options")}
    return {**own, **arguments["options"]}
