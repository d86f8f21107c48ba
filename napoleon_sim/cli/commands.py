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
    opponents_flag,
    together,
)
from napoleon_sim.cli.terminal import compile_notice, plain_warnings, warn

if TYPE_CHECKING:
    from napoleon_sim.analysis.figures import Result
    from napoleon_sim.api.options import Shared

OWN_TABLE = opponents_flag("Whom you play: once for all, or once for each from your left.")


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
    """What do I call, and what do I lead? Or what do I throw or play now?

    Give the five cards that you were dealt. --deals scores every call on exactly so many deals.
    --pool is at most 10,000, and --rounds-left at most 1,000. A score that may have marks between
    thousands, such as "1,250, 950", is refused. For a kind of hand, the card player chooses each
    hand's lead, unless --lead names one of the cards that you gave.
    """
    return cast("Result", nap.advise(hand or None, **given))


@command
@click.argument("hand", nargs=-1)
@flag("--bid", "CALL", "The contract to play for. By default, each in turn.")
@flag("--by", "NAME[,NAME]", "Break it down by a bidder's column, or players.", multiple=True)
@together(WHERE, BIDS, OPPONENTS, PLAY, LEAD, DEALS, EXACT, DETAILS, KNOWN_CARDS, SAMPLED)
def odds(hand: tuple[str, ...], **given: Any) -> "Result":
    """If I declare with this hand, or this kind of hand, how many tricks do I take?

    Nobody overcalls, and the later seats hold any cards. With --bids, the earlier seats hold hands
    that would have made those calls, and only the bids that are still legal are played for.

    One name in --by gives a line for each bid. Two give a grid for one bid: that of --bid, or else
    the one whose chance varies most. There may be 500 groups. --where may have 1,000 characters,
    and --exact takes a kind with at most three million pairs of hands.
    """
    return nap.odds(hand or None, **given)


@command
@click.argument("strategies", nargs=-1)
@flag("--log", "FILE", "Write every deal here, as JSON Lines.")
@together(DEALS, SAMPLED)
def simulate(strategies: tuple[str, ...], **given: Any) -> "Result":
    """What happens at this table? Give one strategy, or one for each seat.

    A log has 10,000 deals by default, and at most 10M. If the run stops early, the whole deals so
    far are kept. Such a short log never replaces an older file, but goes beside it, as
    NAME.partial.jsonl.
    """
    return nap.simulate(list(strategies) or None, **given)


@command
@click.argument("strategies", nargs=-1)
@flag("--field", "STRATEGY", "Play each against a field of this one only.")
@flag("--precision", "CHIPS", "Play until every pair is this sharp.")
@together(DEALS, SAMPLED)
def compare(strategies: tuple[str, ...], **given: Any) -> "Result":
    """Which of these strategies is better?

    Up to 32 rank by their result against the field that suits them least. With --precision, --deals
    is a cap. One that crashes or revokes is disqualified, and the rest start afresh. It is an error
    if fewer than two are left, or if the field is at fault. A player that never returns can't be
    caught.
    """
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
    """What does each of these sets of rules do to the game?

    Each set is solved, and played by solved+expert on the same deals: 500,000 by default, for at
    most 40 tables. A rate is left out for a bid that is the contract in under 30 deals. Notes name
    a bid that is over two thirds of the contracts (for Misere, over half) or is chosen in under one
    deal in 1,000, and a table that throws in over a fifth of its deals.

    The intervals cover the sampling of deals alone. Where two calls are worth nearly the same,
    another solve could share the deals between them differently, so read little into a few points.
    """
    return nap.compare_rules(**given)


@command
@click.argument("strategies", nargs=-1)
@flag("--rounds", "N", "Deals in an evening. Default 30.")
@flag("--matches", "N", "How many evenings to play.")
@flag("--chips", "N", "What each starts with. Default 100.")
@together(DEALS, SAMPLED)
def match(strategies: tuple[str, ...], **given: Any) -> "Result":
    """Who wins the evening? More strategies than seats take turns.

    There may be 32 strategies and 10,000 rounds. Eight or more sit four to a table, unless
    --players says otherwise. Each has every seat equally often, for which the matches are rounded
    up, and its figures are of the evenings that it played. "Bring" is the fewest chips with which a
    player goes broke in at most one evening of twenty.

    With a pool or doubled stakes, the result's pool has these figures. largest is the most that it
    holds in a middling evening, and largest_p95 what that exceeds in one of twenty. times_won
    counts its wins in an evening, and won_at_all is the share of evenings with one. size_when_won
    and left are its mean size when it is won, and at the end. raised_stakes is the share of deals
    at more than the usual stakes.
    """
    return nap.match(list(strategies) or None, **given)


@command
@click.argument("strategy", required=False)
@click.option("--full", is_flag=True, help="Every class of hand, with its chance of each call.")
@list_flag("--bids", "CALLS", "Only after these calls.")
@flag("--seat", "N", "Only this seat.")
@together(PLAYERS, RULES, PLOT)
def chart(**given: Any) -> "Result":
    """What does this bidder call with what?

    A peep is charted as a call, and what follows it is not.
    """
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
    """Which calls and cards of these deals, logged or typed, cost chips?

    Type a deal a line, with ? for whatever you forget:

    Me: AS KS 9S 4H 2D / Ann: ? / Bob: ? | 3 | AS 3S 5S / KS ? ? made

    A result is made, made it, got it or made 4; or down, off, went down, down 1, one off, failed or
    not made; or won or lost. Before it may come a name that stands before a hand, or I, we or they.
    With no name it is the declarer's, but a bare won or lost is refused where you defended.

    Lines may be numbered as 1., 1), #1, Hand 1: or Deal 1:, and tabs may stand for the bars. A ?
    among the cards, or a result in words, needs python-sat, which has no build for Windows on ARM:
    use an x64 Python there.

    Without "drew" and "threw", the declarer's discard and cards aren't graded, unless its five
    cards played show them. Where its hand and draw are written and its discards unknown, no card is
    graded. Without "widow" or "drew", nothing after a peep is. Without "pool", the calls are judged
    as in an evening's first deal, and a bid that plays for the pool is refused. A deal's chips
    count its peeps and any pool won or forfeited, but not the antes or the dealer's chip.
    """
    return nap.review(**given)


@command
@click.argument("strategy", nargs=-1)
@flag("--out", "FILE", "Keep the counter-bidder here, as a bidder.")
@click.option("--cards", is_flag=True, help="List where its card play loses, in place of its bids.")
@together(DEALS, SAMPLED)
def exploit(strategy: tuple[str, ...], **given: Any) -> "Result":
    """Where does this strategy lose chips, in its bids or its cards?

    Or name your opponents, in order from your left, for a plan to beat them.

    A cost is the chips a deal that one player would win by mending just that leak. Costs may
    overlap. With --cards, each example is a line for `nap review`, under the same rule flags, and a
    master is a card that no unseen card of its suit outranks. Discards aren't searched, and a leak
    that needs two changes at once isn't found, so an empty list doesn't prove that the play is
    perfect.

    Each of a plan's changes says when: bidder (how many places to your left, or 0 for nobody),
    to_beat, first_seat, last_seat and peeped. It says what: the usual calls, the better one, the
    share of such hands that change, their commonest kind (hand) and an example. Its gain is in
    chips a deal, and arises is the share of deals in which it comes up.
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
    """Which parameters suit this bidder or card player best?

    Each of up to 1,000 points plays alone against the field, on the same deals, and the best is
    scored again on fresh ones. A value is a number, true, false, none, or else text.
    """
    return nap.sweep(**given)


@command
@click.argument("log")
@flag("--seat", "N", "Whose calls: a seat.")
@flag("--name", "NAME", "Whose calls: a name in the log.")
@flag("--players", "N", "For deals that give one hand, and leave out closing passes.")
@flag("--out", "FILE", "Where to save the bidder.", required=True)
@together(RULES, RUNNING, PLOT)
def fit(**given: Any) -> "Result":
    """How does this person bid? Make a bidder of them.

    It reads up to 3,000 calls, from tables of any size, and needs the hand or the bid's result.
    --name me picks your own hand. Boldness is what they would pay each opponent to raise the bid
    one more step, and erratic is how far they misjudge a call's worth.

    Two numbers can't catch a quirk such as never bidding Nap. A result tells less than a hand, and
    poor card play then looks like bold or erratic bidding. The file serves any size of table, under
    the rules that most of the log has.
    """
    return nap.fit(**given)


@command
@flag("--out", "FILE", "Where to save it. An unfinished solve there resumes.", required=True)
@flag("--play", "PLAYER", "How everyone plays the cards.")
@flag("--target", "CHIPS", "Stop at this exploitability. Default 0.002.")
@flag("--deals", "N", "Stop after this many deals. Default 20M.")
@flag("--groups", "N", "Groups of hands that bid alike. Default 1000.")
@SAMPLED
def solve(**given: Any) -> "Result":
    """What is the equilibrium way to bid?

    It saves every few seconds, and the same command resumes. While a.npz holds a finished solve, a
    new one saves to a.unfinished.npz. An unfinished file can be named as a bidder, but warns. A
    solve refuses to resume if your own player now plays other cards on 5,000 fixed deals.

    A finished solve for expert becomes `solved` for its rules, unless those ship or have a pool, it
    may be exploitable by over 0.1, or the kept one is better.
    """
    return nap.solve(**given)


@command
@flag("--out", "DIR", "The folder to write. Default nap-report.")
@click.option("--quick", is_flag=True, help="Far fewer deals.")
@together(OWN_TABLE, PLAYERS, RULES, RUNNING)
def report(**given: Any) -> "Result":
    """Write the probability report: a crib, the odds, the leads and the league.

    It covers every size of table, and --players picks the one for the leads, the mistakes, the
    league and the pocket page. Findings are ordered by chips a deal, with a slip counted as made
    one time in ten, and one worth under 0.02 is left out. --quick plays a fiftieth of the deals, so
    its cribs misbid rare hands.

    --opponents changes the crib's bids and the pocket page's calls, and nothing else. One strategy
    serves at every size, and several only at the size that they fill. Nothing in the folder changes
    until every file is ready. No file is deleted, and an index.html that isn't a report isn't
    replaced.
    """
    return nap.report(**given)


@command
@flag("--out", "FILE", "The page to write, such as nap.html.")
@flag("--site", "DIR", "A folder to write it into, as a site that a phone can install.")
@flag("--deals", "N", "How many deals to value the calls on. Default 1.2M.")
@together(OWN_TABLE, PLAYERS, RULES, RUNNING)
def pocket(**given: Any) -> "Result":
    """Write one page of advice for a phone, which works with no network.

    It is under 3 MB, needs a browser from 2023 or later, and states what following it costs against
    following `nap advise`. Where no script runs, it shows the crib and the maxims. --site deletes
    no file, and won't replace an index.html that isn't a pocket page.
    """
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
    """Start the web page, for this machine or for your phone too.

    It needs Safari 15.4, Chrome 100, Firefox 98 or later. If a phone can't connect, allow Python
    through the firewall. Guest networks often keep devices apart.
    """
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
