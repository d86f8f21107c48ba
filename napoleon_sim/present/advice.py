"""Advice, in words."""

from dataclasses import replace

import pandas as pd

from napoleon_sim.analysis.advice.calls import Advice, SeatAdvice
from napoleon_sim.analysis.advice.discard import DiscardAdvice
from napoleon_sim.analysis.advice.hands import HandsAdvice
from napoleon_sim.analysis.advice.next_card import CardAdvice
from napoleon_sim.errors import listed, quoted
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, sample_or_count, sample_with_reasons
from napoleon_sim.present.explanations import (
    danger_rows,
    explain_call,
    explain_card,
    explain_discard,
    winner_rows,
)
from napoleon_sim.present.facts import lead_in_words
from napoleon_sim.present.kinds import hands_in_words, how_often_dealt, is_one_hand, one_call_note
from napoleon_sim.present.notes import score_note, worded
from napoleon_sim.present.pool import pool_note, pool_sentence
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled

_MOST_DISCARDS = 6
_MOST_NAMED = 10
"""A note names at most this many of the rows that were passed over."""


def word_call(advice: Advice) -> Advice:
    notes = [*_pool_lines(advice), *_notes(advice)]
    if not is_one_hand(advice):
        notes = [how_often_dealt(advice), *notes, one_call_note(advice)]
    winners, dangers = winner_rows(advice.outlook, advice.hand), danger_rows(advice.outlook)
    advice = replace(advice, notes=notes, winners=winners, dangers=dangers, **explain_call(advice))
    return advice.told_by(_call_account)


def word_card(advice: CardAdvice) -> CardAdvice:
    advice = replace(advice, notes=_notes(advice), **explain_card(advice))
    return advice.told_by(_card_account)


def word_discard(advice: DiscardAdvice) -> DiscardAdvice:
    advice = replace(
        advice,
        notes=_notes(advice),
        winners=winner_rows(advice.outlook, advice.keep),
        dangers=danger_rows(advice.outlook),
        **explain_discard(advice),
    )
    return advice.told_by(_discard_account)


def word_hands(advice: HandsAdvice) -> HandsAdvice:
    notes = _notes(advice)
    if advice.carried:
        columns = listed(map(quoted, advice.carried), "and")
        notes.append(f"Copied from the file, and not used in the advice: {columns}.")
    if unread := advice.passed_over:
        more = [f"{len(unread) - _MOST_NAMED:,} more"] if len(unread) > _MOST_NAMED else []
        notes.append(f"Not read as hands: {listed([*unread[:_MOST_NAMED], *more], 'and')}.")
    return replace(advice, notes=notes).told_by(_hands_account)


def _call_account(advice: Advice) -> Account:
    headline = _call_headline(advice)
    behind = sample_with_reasons(advice, advice.exact, not is_one_hand(advice))
    footer = f"{_seating(advice)} {behind}"
    pool = [f"The pool holds {advice.pool:,}. {line}" for line in _pool_lines(advice)]
    return Account(
        advice,
        headline,
        [*advice.explanation, _table_of_calls(advice), _table_of_replies(advice), advice.notes],
        footer,
        advice.options,
        plot_title=f"{hands_in_words(advice)}: {headline}",
        plot_caption=" ".join([*pool, footer]),
    )


def _call_headline(advice: Advice) -> str:
    if advice.best == "peep":
        return "Peep before you call."
    call = "Pass" if advice.best == "pass" else f"Bid {titled(advice.best)}"
    call += "" if is_one_hand(advice) else " with such a hand"
    joint = ", and if you must play, lead" if advice.best == "pass" else " and lead"
    return f"{call}{joint} {lead_in_words(advice.lead)}." if advice.lead else f"{call}."


def _table_of_calls(advice: Advice) -> pd.DataFrame:
    options = advice.options
    is_bid = (options.call != "pass") | options.lead.notna() | (options.wins_auction > 0)
    wins_auction = pd.Series(display.percents(options, "wins_auction", "wins_auction_"))
    makes = (
        "Makes"
        if advice.calls[options.call[options.call != "peep"].iloc[-1]].is_always_settled
        else "Then makes"
    )
    columns = {
        "Call": options.call.map(titled),
        **_match_column(advice, options),
        "Chips": display.figures(options, "chips"),
        "Wins auction": wins_auction.where(is_bid, ""),
        makes: display.percents(options, "makes", "makes_"),
    }
    if options.lead.notna().any():
        columns["Lead"] = options.lead.fillna("").map(pretty)
    return display.table(columns)


def _table_of_replies(advice: Advice) -> pd.DataFrame:
    """Where a peep is advised, say what to call on seeing each widow."""
    if advice.best != "peep":
        return pd.DataFrame()
    by_call = advice.replies.groupby("call").widow.agg(list)
    commonest = by_call.map(len).idxmax()
    calls = [*(call for call in advice.options.call if call in by_call and call != commonest)]
    widows = [pretty(by_call[call]) for call in calls]
    columns = {
        "Then call": map(titled, [*calls, commonest]),
        "If the widow is": [*widows, "any other"],
    }
    return display.table({head: list(cells) for head, cells in columns.items()})


def _discard_account(advice: DiscardAdvice) -> Account:
    shown = advice.options.head(_MOST_DISCARDS)
    columns = {
        "Throw": shown.discard.map(pretty),
        "Lead": shown.lead.map(pretty),
        **_match_column(advice, shown),
        "Chips": display.figures(shown, "chips"),
        "Makes": display.percents(shown, "makes", "makes_"),
    }
    worse = len(advice.options) - len(shown)
    rest = [f"{display.plural(worse, 'other way')} to discard did worse."] if worse else []
    thrown = listed(map(pretty, advice.discard), "and")
    return Account(
        advice,
        f"Throw {thrown}, and lead {lead_in_words(advice.lead)}.",
        [*advice.explanation, display.table(columns), [*rest, *advice.notes]],
        f"{_seating(advice)} {sample_with_reasons(advice, advice.exact)}",
        advice.options,
    )


def _card_account(advice: CardAdvice) -> Account:
    options = advice.options
    only = ", your only legal card" if len(options) == 1 else ""
    columns = {
        "Card": options.card.map(pretty),
        **_match_column(advice, options),
        "Chips": display.figures(options, "chips"),
        "Costs": [cost.lstrip("+") for cost in display.figures(options, "cost", 2, "cost_")],
    }
    return Account(
        advice,
        f"Play {lead_in_words(advice.best)}{only}.",
        [*advice.explanation, display.table(columns), advice.notes],
        f"{_seating(advice)} {sample_with_reasons(advice, advice.exact)}",
        options,
    )


def _hands_account(advice: HandsAdvice) -> Account:
    hands = advice.hands
    after = hands.bids.map(lambda calls: ", ".join(map(titled, calls)))
    columns = {
        "Row": hands.row,
        "Hand": hands.hand.map(pretty),
        **{head: hands[head].fillna("") for head in advice.carried},
        **({"Players": hands.players} if hands.players.nunique() > 1 else {}),
        **({"After": after} if after.nunique() > 1 else {}),
        "Call": hands.best.map(titled),
        "Lead": hands.lead.fillna("").map(pretty),
        **_match_column(advice, hands),
        "Chips": display.figures(hands, "chips"),
    }
    if hands.players.nunique() == hands.bids.map(len).nunique() == 1:
        footer = f"{_seating(advice)} {sample_or_count(advice, advice.exact)}"
    else:
        footer = f"{_assumed(advice)}. For each hand, up to {sample(advice)}"
    bids = int((~hands.best.isin(["pass", "peep"])).sum())
    headline = f"Bid with {bids:,} of {display.plural(len(hands), 'hand')}."
    return Account(advice, headline, [display.table(columns), advice.notes], footer, hands)


def _notes(advice: SeatAdvice) -> list[str]:
    score = [score_note(advice.score)] if advice.score else []
    pool = [pool_note(advice.pool_at_stake, advice.players)] if advice.pool_at_stake else []
    return worded(advice.assumptions) + score + pool


def _pool_lines(advice: Advice) -> list[str]:
    needed = advice.turning_pool
    return [pool_sentence(needed, bool(advice.score))] if needed else []


def _match_column(advice: SeatAdvice, rows: pd.DataFrame) -> dict[str, list[str]]:
    if not advice.score:
        return {}
    return {"Wins match": display.chances(rows, "wins_match", "wins_match_")}


def _seating(advice: SeatAdvice) -> str:
    return f"Seat {advice.seat} of {advice.players}, {_assumed(advice)}."


def _assumed(advice: SeatAdvice) -> str:
    return f"{advice.rules} rules, playing as {advice.play} against {advice.opponents}"
