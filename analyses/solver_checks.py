"""How exploitable `solved` is, and whether `exploit` would notice."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import napoleon_sim as nap
from napoleon_sim.analysis.seating import entrants_for, solve_once
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import CERTAIN, LOOK, Sight, auction_tree
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler, one_known
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcribe
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.table import Table
from napoleon_sim.present.display import plus_minus
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.bidders.shelf import find_solved
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, WHOLE, read_solved, write_solved

SEED = 2  # not the solver's, so the hands are sized up and grouped afresh
SIZES = load_rules().sizes


def shipped(deals: int = 2_000_000) -> None:
    """This is the chips a deal that `exploit` wins from `solved`, on two million deals. It has seed
    2, so its deals and groups owe nothing to the solver's.
    """
    print(f"| Settlement | {' | '.join(f'{players} players' for players in SIZES)} |")
    for settle in ("declarer", "every-bidder"):
        found = (
            nap.exploit("solved", players=n, settle=settle, deals=deals, seed=SEED) for n in SIZES
        )
        cells = (plus_minus(each.exploitability, each.low, each.high, 4) for each in found)
        print(f"| `{settle}` | {' | '.join(cells)} |", flush=True)


def first_use(deals: int = 1_000_000) -> None:
    """This is the chips a deal that `exploit` wins from `solved` at four players, under rules that
    are solved on first use, on a million deals with seed 2.
    """
    print("| Rules | Exploitability |")
    for rules in ("pub", "foster", "peep", "sir-garnet", "floater", "pool", "unshuffled"):
        found = nap.exploit("solved", rules=rules, deals=deals, seed=SEED)
        cell = plus_minus(found.exploitability, found.low, found.high, 3)
        print(f"| `{rules}` | {cell} |", flush=True)


def by_hand(hands: int = 1500, deals: int = 60_000) -> None:
    """This is the strongest test, as it has no groups. At each of 1,500 turns every call is played
    out for that very hand, on 60,000 deals with seed 2. The best is picked on some deals and scored
    on others, so it too is a lower bound.
    """
    print("| Players | Chips a deal that can be won |")
    for players in SIZES:
        with setting_up({"players": players, "seed": SEED}) as setup:
            table = setup.table(entrants_for(setup, [STRONGEST]) * players)
            played = transcribe(table, 0, hands)
            turns = [(table, played, deal, deals) for deal in range(hands)]
            with ThreadPoolExecutor(2) as pool:
                gains = np.array(list(pool.map(lambda turn: _regret(*turn), turns)))
        print(
            f"| {players} | {gains.mean():+.4f} ±{1.96 * gains.std() / hands**0.5:.4f} |",
            flush=True,
        )


def _regret(table: Table, played: Transcripts, deal: int, deals: int) -> float:
    seat, bids = deal % table.players, table.seats[0].bids
    hand, before = played.hands[deal, seat], tuple(played.calls[deal, :seat].tolist())
    nodes, legal = auction_tree(table.rules, table.players).nodes, table.rules.legal_calls(before)
    clues = one_known(table.players, seat, int(hand))
    for at, call in enumerate(before):
        clues[at] = Clue(chances=bids.chances(nodes[before[:at]], call))
    trial = Trial(table, Sampler(table.rules.pack, clues, longest_list=1), seat)
    mix = bids.by_hand(nodes[before], np.array([hand]))[0, legal] / CERTAIN
    options, first = [Option((*before, call)) for call in legal], deal * 4 * deals
    rough = trial.sum_over_samples(options, first, 0, 1500)["sums"] / 1500
    near = np.flatnonzero((rough > rough.max() - 0.25 * table.players) | (mix > 0))
    if len(near) == 1:
        return 0.0
    picking, scoring = (
        trial.sum_over_samples([options[at] for at in near], first, part * deals, deals)["sums"]
        / deals
        for part in (1, 2)
    )
    return float(scoring[picking.argmax()] - mix[near] @ scoring)


def rivals(deals: int = 50_000) -> None:
    """Each pair plays 50,000 deals with seed 2, and the figures are in chips a deal."""
    print("| Players | The least that `solved` wins from a field | The best done against it |")
    bidders = nap.list().built_in.query("kind == 'bidder' and name != 'solved'").name
    for players in SIZES:
        duels = [
            nap.compare(["solved", name], players=players, deals=deals, seed=SEED)
            for name in bidders
        ]
        least = min((duel.pairs.iloc[0] for duel in duels), key=lambda row: row.chips_per_deal)
        most = max((duel.pairs.iloc[1] for duel in duels), key=lambda row: row.chips_per_deal)
        cells = (
            f"{plus_minus(row.chips_per_deal, row.low, row.high, 3)} (`{name}`)"
            for row, name in ((least, least.field), (most, most.strategy))
        )
        print(f"| {players} | {' | '.join(cells)} |", flush=True)


def plant_flaw(path: Path, one_group_in: int = 22) -> None:
    """Four-player `solved`, but in first seat some groups that should bid 3 bid 2."""
    solved = read_solved(SHIPPED / "declarer-4.npz")
    opening = solved.shares[0]
    timid = np.flatnonzero(opening.argmax(axis=1) == 3)[::one_group_in]
    opening[timid, 2] += opening[timid, 3]
    opening[timid, 3] = 0
    write_solved(path, solved)


def plant_peeping(path: Path, rules: str, players: int) -> None:
    """`solved` at a table with a peep, but in first seat it looks with any hand."""
    with setting_up({"rules": rules, "players": players}) as setup:
        solve_once(setup, "Solving")
    solved = read_solved(find_solved(setup.rules, players) or "")
    choosing = solved.shares[auction_tree(setup.rules, players).node((), Sight.CHOOSING)]
    choosing[:], choosing[:, LOOK] = 0, WHOLE
    write_solved(path, solved)


def flaw() -> None:
    """A weak `exploit` would flatter `solved`, so flaws are planted: in first seat of four, a few
    groups that should bid 3 bid 2. The figures are in chips a deal, on a million deals with seed 2.
    """
    print("| The flaw costs | `exploit` finds |")
    for one_group_in in (22, 27):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "flawed.npz"
            plant_flaw(path, one_group_in)
            cost = nap.compare([path, "solved"], deals="1M", seed=SEED).pairs.iloc[0]
            found = nap.exploit(path, deals="1M", seed=SEED)
        lost = plus_minus(-cost.chips_per_deal, -cost.high, -cost.low, 4)
        print(f"| {lost} | {plus_minus(found.exploitability, found.low, found.high, 4)} |")
