"""Each command's own arguments. It passes them to the function of the same name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack, cast

import click

import napoleon_sim as nap
from napoleon_sim.cli.answering import answering
from napoleon_sim.cli.flags import (
    BIDS,
    DEALS,
    DETAILS,
    EXACT,
    FORMAT,
    KNOWN_CARDS,
    LEAD,
    OPPONENTS,
    PLAY,
    PLAYERS,
    PLOT,
    RULES,
    RUNNING,
    SAMPLED,
    WHERE,
    flag,
    list_flag,
    together,
)
from napoleon_sim.cli.terminal import compile_notice, plain_warnings, warn

if TYPE_CHECKING:
    from napoleon_sim.analysis.figures import Result
    from napoleon_sim.api.options import Shared

OWN_TABLE = flag(
    "--opponents",
    "STRATEGY",
    "Whom you play: once for all, or once for each from your left.",
    multiple=True,
    callback=lambda context, option, given: list(given),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="napoleon-sim", message="napoleon-sim %(version)s")
def app() -> None:
    """An analyser for the card game Napoleon. Try: nap advise "AS KS 9S 4H 2D"

    A STRATEGY is BIDDER or BIDDER+PLAYER: see `nap list`.
    """


def command(function: Callable[..., "Result"]) -> click.Command:
    """Make a command that shows the result which its function returns."""
    name = function.__name__.strip("_").replace("_", "-")
    summary = str(function.__doc__).partition("\n")[0]
    return app.command(name, short_help=summary)(FORMAT(answering(function)))


@command
@click.argument("hand", nargs=-1)
@together(WHERE, BIDS, OPPONENTS, PLAY, LEAD, DEALS, EXACT, DETAILS, KNOWN_CARDS)
@flag("--why", "CHOICE", "Explain this call, lead, card or discard against the best.")
@flag("--peeped", "CARD", "The widow, which you have paid to see.")
@list_flag("--discarded", "CARDS", "In play: what you threw after your draw.")
@flag("--pool", "CHIPS", "The chips in the pool, which a made Nap takes.")
@flag("--precision", "CHIPS", "Sample until this sharp. Default 0.05.")
@flag("--seat", "N", "In play: your seat, with all the calls in --bids.")
@list_flag("--played", "CARDS", "In play: every card so far, in order.")
@list_flag("--score", "CHIPS", "Each seat's chips, such as 91,109: play to win the match.")
@flag("--rounds-left", "N", "With --score: the rounds after this one.")
@flag("--hands", "FILE", "Advise on each hand of a CSV, xlsx or text.")
@SAMPLED
def advise(hand: tuple[str, ...], **given: Any) -> "Result":
    """What do I call, and what do I lead? Or what do I throw or play now?"""
    return cast("Result", nap.advise(hand or None, **given))


@command
@click.argument("hand", nargs=-1)
@flag("--bid", "CALL", "The contract to play for. By default, each in turn.")
@flag("--by", "NAME[,NAME]", "Break it down by a bidder's column, or players.", multiple=True)
@together(WHERE, BIDS, OPPONENTS, PLAY, LEAD, DEALS, EXACT, DETAILS, KNOWN_CARDS, SAMPLED)
def odds(hand: tuple[str, ...], **given: Any) -> "Result":
    """If I declare with this hand, or this kind of hand, how many tricks do I take?"""
    return nap.odds(hand or None, **given)


@command
@click.argument("strategies", nargs=-1)
@flag("--log", "FILE", "Write every deal here, as JSON Lines.")
@together(DEALS, SAMPLED)
def simulate(strategies: tuple[str, ...], **given: Any) -> "Result":
    """What happens at this table? Give one strategy, or one for each seat."""
    return nap.simulate(list(strategies) or None, **given)


@command
@click.argument("strategies", nargs=-1)
@flag("--field", "STRATEGY", "Play each against a field of this one only.")
@flag("--precision", "CHIPS", "Play until every pair is this sharp.")
@together(DEALS, SAMPLED)
def compare(strategies: tuple[str, ...], **given: Any) -> "Result":
    """Which of these strategies is better?"""
    return nap.compare(list(strategies), **given)


@command
@click.argument("rule_sets", nargs=-1, metavar="[RULES]...")
@flag(
    "--vary",
    "KEY=V1,V2",
    "A rule file's key and the values to try, such as misere.win=1,2,3. May be repeated.",
    multiple=True,
)
@list_flag("--players", "N", "2 to 7, or several such as 3,4,5. The default is 4.")
@together(DEALS, RULES, RUNNING, PLOT)
def compare_rules(**given: Any) -> "Result":
    """What does each of these sets of rules do to the game?"""
    return nap.compare_rules(**given)


@command
@click.argument("strategies", nargs=-1)
@flag("--rounds", "N", "Deals in an evening. Default 30.")
@flag("--matches", "N", "How many evenings to play.")
@flag("--chips", "N", "What each starts with. Default 100.")
@together(DEALS, SAMPLED)
def match(strategies: tuple[str, ...], **given: Any) -> "Result":
    """Who wins the evening? More strategies than seats take turns."""
    return nap.match(list(strategies) or None, **given)


@command
@click.argument("strategy", required=False)
@click.option("--full", is_flag=True, help="Every class of hand, with its chance of each call.")
@list_flag("--bids", "CALLS", "Only after these calls.")
@flag("--seat", "N", "Only this seat.")
@together(PLAYERS, RULES, PLOT)
def chart(**given: Any) -> "Result":
    """What does this bidder call with what?"""
    return nap.chart(**given)


@command
@click.argument("hands", nargs=-1, required=True)
@flag("--bid", "CALL", "The contract, if it is misere.")
@together(PLAYERS, RULES, PLOT)
def double_dummy(hands: tuple[str, ...], **given: Any) -> "Result":
    """With every card face up, what does each lead of the first hand take?"""
    is_by_card = all(len(hand) <= 4 for hand in hands) or len(hands) == 1
    return nap.double_dummy(" ".join(hands) if is_by_card else hands, **given)


@command
@click.argument("file")
@flag("--name", "NAME", "Review only this person, wherever they sit.")
@flag("--seat", "N", "Review only this seat.")
@click.option("--every-decision", is_flag=True, help="Add a table of all the calls and cards.")
@flag("--players", "N", "For deals that give one hand, and leave out closing passes.")
@flag("--precision", "CHIPS", "Sample until this sharp. Default 0.15.")
@flag("--deals", "N", "Sample this many deals for each decision.")
@together(OPPONENTS, PLAY, RULES, RUNNING, PLOT)
def review(**given: Any) -> "Result":
    """Which calls and cards of these deals, logged or typed, cost chips?"""
    return nap.review(**given)


@command
@click.argument("strategy", nargs=-1)
@flag("--out", "FILE", "Keep the counter-bidder here, as a bidder.")
@click.option("--cards", is_flag=True, help="List where its card play loses, in place of its bids.")
@together(DEALS, SAMPLED)
def exploit(strategy: tuple[str, ...], **given: Any) -> "Result":
    """Where does this strategy lose chips, in its bids or its cards?

    Or name your opponents, in order from your left, for a plan to beat them.
    """
    return cast("Result", nap.exploit(list(strategy), **given))


@command
@click.argument("bidder", metavar="FILE.py:FUNCTION")
@flag(
    "--param", "NAME=V1,V2", "A keyword parameter and its values. May be repeated.", multiple=True
)
@flag("--field", "STRATEGY", "Who sits in the other seats. Default solved.")
@together(PLAY, DEALS, SAMPLED)
def sweep(**given: Any) -> "Result":
    """Which parameters suit this bidder or card player best?"""
    return nap.sweep(**given)


@command
@click.argument("log")
@flag("--seat", "N", "Whose calls: a seat.")
@flag("--name", "NAME", "Whose calls: a name in the log.")
@flag("--players", "N", "For deals that give one hand, and leave out closing passes.")
@flag("--out", "FILE", "Where to save the bidder.", required=True)
@together(RULES, RUNNING, PLOT)
def fit(**given: Any) -> "Result":
    """How does this person bid? Make a bidder of them."""
    return nap.fit(**given)


@command
@flag("--out", "FILE", "Where to save it. An unfinished solve there resumes.", required=True)
@flag("--play", "PLAYER", "How everyone plays the cards.")
@flag("--target", "CHIPS", "Stop at this exploitability. Default 0.002.")
@flag("--deals", "N", "Stop after this many deals. Default 20M.")
@flag("--groups", "N", "Groups of hands that bid alike. Default 1000.")
@SAMPLED
def solve(**given: Any) -> "Result":
    """What is the equilibrium way to bid?"""
    return nap.solve(**given)


@command
@flag("--out", "DIR", "The folder to write. Default nap-report.")
@click.option("--quick", is_flag=True, help="Far fewer deals.")
@together(OWN_TABLE, PLAYERS, RULES, RUNNING)
def report(**given: Any) -> "Result":
    """Write the probability report: a crib, the odds, the leads and the league."""
    return nap.report(**given)


@command
@flag("--out", "FILE", "The page to write, such as nap.html.")
@flag("--site", "DIR", "A folder to write it into, as a site that a phone can install.")
@flag("--deals", "N", "How many deals to value the calls on. Default 1.2M.")
@together(OWN_TABLE, PLAYERS, RULES, RUNNING)
def pocket(**given: Any) -> "Result":
    """Write one page of advice for a phone, which works with no network."""
    return nap.pocket(**given)


@command
def list_(**given: Any) -> "Result":
    """The built-in strategies and rule sets."""
    return cast("Result", nap.list())


@app.command()
@flag("--port", "N", "Default 8052; 0 picks a free one.")
@flag("--opponents", "STRATEGY", "A strategy of your own to offer. May be repeated.", multiple=True)
@flag("--data", "DIR", "Where to keep practice. The default is your data folder.")
@click.option("--phone", is_flag=True, help="Also answer on the local network, to a key.")
@RULES
def serve(
    port: str | None,
    opponents: tuple[str, ...],
    data: str | None,
    phone: bool,
    **rules: "Unpack[Shared]",
) -> None:
    """Start the web page, for this machine or for your phone too."""
    with plain_warnings(), compile_notice():
        from napoleon_sim.cli.addresses import announce
        from napoleon_sim.web import server

        server.serve(
            port,
            opponents,
            data,
            phone,
            rules,
            lambda own, for_phones: announce(own, for_phones, phone),
            warn,
        )
