"""A sweep and a fit, in words."""

from napoleon_sim.analysis.fit import ALIKE, Fit
from napoleon_sim.analysis.logged_calls import MOST_CALLS
from napoleon_sim.analysis.sweep import Sweep
from napoleon_sim.errors import Message, listed, option, printable
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, setting

_POINTS_SHOWN = 30
_DEALS_SHOWN = 8
_VERDICTS = {
    "bold": "more boldly than solved",
    "cautious": "more cautiously than solved",
    "erratic": "more erratically than solved, but not clearly more boldly or more cautiously",
    "alike": f"about as boldly as solved, to within {ALIKE} chips a step",
}


def sweep_account(sweep: Sweep) -> Account:
    best = ", ".join(f"{name}={value}" for name, value in sweep.best.items())
    figure = display.plus_minus(sweep.chips_per_deal, sweep.low, sweep.high, 3)
    fresh = "" if sweep.partial else " on fresh deals"
    points = sweep.points.nlargest(_POINTS_SHOWN, "chips_per_deal").sort_index()
    columns = {name: points[name] for name in sweep.best}
    columns["Chips a deal"] = display.figures(points, "chips_per_deal", 3)
    notes = []
    if len(points) < len(sweep.points):
        notes.append(f"These are the best {len(points)} of {len(sweep.points)}.")
    for name, value in sweep.best.items():
        tried = sweep.points[name]
        if tried.dtype.kind in "if" and tried.nunique() > 2 and value in (tried.min(), tried.max()):
            notes.append(f"The best {name} is at the edge of those tried: try further.")
    return Account(
        sweep,
        f"{best} does best: {figure} chips a deal{fresh}.",
        [display.table(columns), notes],
        f"{setting(sweep)}; {sweep.strategy} alone against {sweep.field}. At each point, the "
        f"same {sample(sweep)}",
        sweep.points,
    )


def fit_account(fit: Fit) -> Account:
    rows = fit.parameters
    columns = {
        "Parameter": rows.name,
        "Value": [f"{value:z.2f}" for value in rows.value],
        "95% interval": [f"{row.low:z.2f} to {row.high:z.2f}" for row in rows.itertuples()],
    }
    lines = [
        "Boldness is what they would pay each opponent, in chips, to bid a step higher.",
        "Erratic is by how many such chips they misjudge a call.",
        Message(
            f"Saved as {printable(fit.out)}, a bidder for any size of table: "
            f"give it as {option('opponents')}."
        ),
    ]
    footer = (
        f"{listed(fit.sizes)} players, {fit.rules} rules. From "
        f"{display.plural(fit.calls, 'call')}, valued on {fit.deals:,} deals, seed {fit.seed}."
    )
    body = [display.table(columns), lines, _use_of_the_log(fit)]
    return Account(fit, _temperament(fit), body, footer, rows)


def _use_of_the_log(fit: Fit) -> list[str]:
    lines = []
    if fit.by_result:
        lines.append(
            f"With no hand to go by, {display.plural(fit.by_result, 'bid')} counted by the result "
            "alone, which tells less."
        )
    for reason, numbers in fit.left_out.values:
        shown = [*numbers[:_DEALS_SHOWN]]
        if more := len(numbers) - len(shown):
            shown.append(f"{more:,} more")
        deals = f"deal{'s' if len(numbers) > 1 else ''} {listed(shown, 'and')}"
        lines.append(f"Left out, as {reason}: {deals}.")
    if fit.unread_from:
        lines.append(
            f"The deals from {fit.unread_from:,} on weren't read, as a fit takes "
            f"{MOST_CALLS:,} calls."
        )
    return lines


def _temperament(fit: Fit) -> str:
    person = fit.person[0].upper() + fit.person[1:]
    if fit.verdict is None:
        calls = f"{display.plural(fit.calls, 'call')} {'is' if fit.calls == 1 else 'are'}"
        more = f"about {fit.more_calls:,} more" if fit.more_calls else "thousands more"
        seen = ", with the hand seen" if fit.by_result else ""
        return f"{calls} too few to tell {fit.person} from solved: that needs {more}{seen}."
    bids = "You bid" if fit.person == "you" else f"{person} bids"
    return f"{bids} {_VERDICTS[fit.verdict]}."
