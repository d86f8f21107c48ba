"""A user's script that touches all of the public interface, and says what it saw.

To pin a release, install it, and run this in a new folder here named for its commit:

    python ../script.py
"""

import contextlib
import inspect
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import napoleon_sim as nap
from napoleon_sim import cards
from napoleon_sim.cards import highest, lowest
from napoleon_sim.cli import run

HAND, RIVAL = "AS KS 9S 4H 2D", "QS JH 8H 7C 3C"
FUNCTIONS = [
    "advise",
    "chart",
    "compare",
    "compare_rules",
    "double_dummy",
    "exploit",
    "fit",
    "list",
    "match",
    "odds",
    "pocket",
    "report",
    "review",
    "simulate",
    "solve",
    "sweep",
]
BASELINES = {"opponents": "counter+greedy", "play": "greedy"}
SMALL = {"players": 2, "pack": 24, "min_bid": 2}
SOLVE = SMALL | {"play": "greedy", "groups": 12, "target": 0.0001, "deals": 50_000}
CLUB = """version = 1
base = "foster"
name = "Friday club"
description = "Every key of a rule file."
pack = 28
min_bid = 3
all_pass = "eldest"
settle = "every-bidder"
ladder = [1, 2, 3, 4, "misere", "nap", "wellington"]

[contracts]
nap = { win = 5, lose = 5 }
misere = { trumps = true }
"""
RASH = f"Ann: {HAND} / Bob: ? | nap | AS QS KS 3C 9S 7C 4H 8H".encode()
CHART = "bid,trumps,top_trumps,max_points,seat,to_beat,note\n4,4,2,,,,\n3,3,,50,2,2,x\n2,2,1,,,,\n"


def bidder(hands, auction):
    rules = auction.rules
    assert (rules.pack, rules.settle, rules.all_pass) == (52, "declarer", "void")
    assert (rules.name, rules.calls[0]) == ("standard", auction.legal[0])
    heard = auction.seat + auction.players + auction.high_bid + len(auction.calls[-1:])
    columns = [
        "trumps",
        "top_trumps",
        "sure_tricks",
        "trump_high",
        "trump_second",
        "trump_third",
        "aces",
        "kings",
        "side_aces",
        "side_kings",
        "side_high",
        "side_second",
        "suits",
        "high_card",
        "points",
        "strength",
    ]
    return (hands[columns].sum(axis=1) + heard + len(auction.to_beat)) % 4


def counting(hands, auction, spare=1):
    return (hands.trumps - spare).clip(lower=0)


def player(view):
    total = view.hand + view.played + view.unseen + view.table + view.trumps + view.led
    total += view.beating + view.players + view.seat + view.declarer + view.winner + view.trick
    total += view.declarer_to_play + view.turn + view.target + view.no_trumps + view.every_bidder
    total += view.my_target + view.my_tricks + view.declarer_tricks + view.random
    total += view.bids[1] + view.tricks[0] + view.shown[2] + view.voids[3]
    return highest(view.legal) if total % 1009 % 2 else lowest(view.legal)


def fixed_results(files):
    """Those whose figures may never change, as they use only the baselines and stored files."""
    table = {"settle": "every-bidder", "min_bid": 2, "pack": 32, "all_pass": "dealer"}
    with ThreadPoolExecutor(1) as pool:
        how = {"seed": 7, "threads": 1, "executor": pool, "progress": lambda *step: None}
        yield "options", nap.simulate("random+random", players=5, deals="2k", **table, **how)
    yield "simulate", nap.simulate(["counter+greedy", "never+random", "always-2+greedy"], deals=999)
    yield "own code", nap.simulate(nap.Strategy(bidder, player, "mine"), deals=2000)
    yield "chart file", nap.simulate(f"{files}/chart.csv+greedy", deals=2000).contracts
    yield "rule file", nap.simulate("random+greedy", rules=files / "club.toml", deals=2000)
    for name in ("solved", "unfinished"):
        stored = (files / f"{name}.npz", "greedy")
        yield f"{name} file", nap.simulate(stored, deals=20_000, **SMALL).contracts
    yield "compare", nap.compare({"a": "counter+greedy", "b": "random+greedy"}, deals=2000).pairs
    pair = ["counter+greedy", "always-3+random"]
    yield "match", nap.match(pair, rounds=5, matches=600, chips=10).entrants
    yield "chart", nap.chart("counter", players=2)
    yield "double dummy", nap.double_dummy([HAND, RIVAL], bid="misere", rules="foster")
    exact = {"players": 2, "pack": 24, "exact": True, "lead": "AS", "play": "greedy"}
    yield "odds", nap.odds("AS KS 9S TH JD", opponents="greedy", bid=4, **exact)
    yield "advise", nap.advise("AS KS 9S TH JD", opponents="counter+greedy", **exact).options


def other_results(files, folder):
    """Those that may improve, and of which only the keys are promised."""
    yield "odds", nap.odds(HAND, deals=500)
    yield "advise", nap.advise(HAND, bids=["pass", 2], precision=0.5)
    yield "in play", nap.advise(HAND, bids="2,p,p", seat=2, played="QS", deals=500)
    yield "hands", nap.advise(hands=[HAND, "AS"], deals=100, **BASELINES)
    yield "simulate", nap.simulate(settle="every-bidder", deals=500, log=folder / "log")
    yield "compare", nap.compare(["solved", ("foster", "sense")], precision=0.2)
    yield "match", nap.match(["solved", "never"], deals=3000)
    yield "review", nap.review(files / "deals.txt", seat=1, precision=1, **BASELINES)
    yield "review of a log", nap.review(files / "deals.jsonl", deals=10, **BASELINES)
    yield "exploit", nap.exploit("counter+greedy", deals=2000, **SMALL)
    yield "solve", nap.solve(folder / "solved.npz", **SOLVE | {"deals": 1000})
    yield "report", nap.report(folder / "report", quick=True, players=2, pack=24)
    yield "list", nap.list()
    yield "score", nap.advise(HAND, players=2, score=[91, 109], rounds_left=1, deals=500)
    yield "sweep", nap.sweep(counting, {"spare": [0, 1]}, deals=500)
    yield "fit", nap.fit(files / "deals.txt", seat=1, out=folder / "fitted.npz")
    yield "full chart", nap.chart("counter", full=True, **SMALL)
    yield "deals", nap.deals("counter+greedy", deals=2)
    yield "pool", nap.advise(HAND, pool=40, deals=500)
    yield "kind", nap.odds(where="top_trumps=2", bid=3, by="players", deals=500)
    yield "card leaks", nap.exploit("counter+greedy", cards=True, deals=2000, **SMALL)
    yield "rules compared", nap.compare_rules(["standard"], vary={"players": [2, 3]}, deals=500)
    yield "pocket", nap.pocket(folder / "pocket.html", deals=1000, players=2, pack=24)


def plain(result):
    if hasattr(result, "columns"):
        return json.loads(result.to_json(orient="records", double_precision=12))
    assert str(result) and result.to_csv() and result._repr_html_() and callable(result.plot)
    assert all(hasattr(result, key) for key in result.to_dict())
    return {key: value for key, value in json.loads(result.to_json()).items() if key != "seconds"}


def keys_of(value):
    if isinstance(value, dict):
        return [f"/{key}{own}" for key in value for own in ["", *keys_of(value[key])]]
    return sorted({key for each in value for key in keys_of(each)}) if type(value) is list else []


def flags_of(command):
    with contextlib.redirect_stdout(io.StringIO()) as page:
        run([*command, "--help"])
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", page.getvalue(), re.MULTILINE)


@contextlib.contextmanager
def serving(folder):
    """A function that sends requests to a server whose practice is kept in `folder`."""

    def ask(method, path, body=None):
        data = body if isinstance(body, bytes) else body and json.dumps(body).encode()
        kind = {"Content-Type": "text/plain" if isinstance(body, bytes) else "application/json"}
        request = urllib.request.Request(f"{address}api/{path}", data, kind, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "{}")

    command = [sys.executable, "-m", "napoleon_sim", "serve", "--port", "0", "--data", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            yield ask
        finally:
            server.terminate()


def replies(ask):
    yield "menu", ask("GET", "menu")
    table = "players=2&rules=standard&settle=declarer&opponents=counter&play=greedy&deals=99&seed=2"
    yield "advice", ask("GET", f"advice?hand=AS+KS+9S+4H+2D&bids=1&{table}")
    terms = {"players": 2, "rules": "standard", "settle": "declarer", "rounds": 1, "chips": 20}
    match = f"matches/{ask('POST', 'matches', terms)['id']}"
    state = ask("GET", match)
    yield "hint", dict.fromkeys(ask("GET", f"{match}/hint"), 0)
    while state["phase"] != "over":
        state = ask("POST", f"{match}/moves", {"move": state["legal"][-1]})
    yield "match", state
    yield "coach", ask("GET", f"{match}/coach")
    yield "log", ask("GET", f"{match}/log")
    ask("DELETE", match)
    yield "history", ask("GET", "history")
    yield "progress", dict.fromkeys(ask("GET", "progress"), 0)
    yield "solving", ask("GET", "solving")
    yield "review", ask("POST", "review", RASH)
    yield "upload", ask("POST", "puzzles?name=Ann", RASH)
    yield "puzzles", dict.fromkeys(ask("GET", "puzzles"), 0)
    puzzle = f"puzzles/{ask('POST', 'drills', {'kind': 'leads'})['id']}"
    asked = ask("GET", puzzle)
    yield "puzzle", dict.fromkeys(asked, 0)
    answer = {"move": asked["legal"][0], "turn": asked["turn"]}
    yield "answer", dict.fromkeys(ask("POST", f"{puzzle}/answer", answer), 0)


def routes():
    with tempfile.TemporaryDirectory() as folder, serving(folder) as ask:
        return [f"{name}{key}" for name, reply in replies(ask) for key in keys_of(reply)]


def names():
    """Every name that a program may rely on, with the place of each positional argument."""
    found = [f"cards.{name}" for name in cards.__all__] + [f"nap.{name}" for name in dir(nap)]
    found += [f"View.{name} at {at}" for at, name in enumerate(nap.View._fields)]
    for name in (*FUNCTIONS, "deals", "view", "Strategy"):
        for at, each in enumerate(inspect.signature(getattr(nap, name)).parameters.values()):
            found.append(f"{name}({each.name})")
            found += [f"{name}({each.name}) at {at}"] * (each.kind is each.POSITIONAL_OR_KEYWORD)
    for command in ("", *FUNCTIONS, "serve"):
        found += [f"nap {command} {flag}" for flag in flags_of(command.replace("_", "-").split())]
    return found + [f"{row.kind} {row.name}" for row in nap.list().built_in.itertuples()]


def helpers():
    hand, king = cards.parse_hand(HAND), 1 << 47
    of_a_hand = ["best_suit", "count", "highest", "lowest", "names", "rank"]
    return {
        **{name: getattr(cards, name)(hand) for name in of_a_hand},
        **{name: getattr(cards, name)(king) for name in ("above", "below", "suit_of")},
        **{
            name: getattr(cards, name) for name in ["ACES", "CLUBS", "DIAMONDS", "HEARTS", "SPADES"]
        },
        "others": [cards.either(0, hand), cards.nth(hand, 2), cards.masters(hand, king >> 4)],
    }


def keys(files, folder):
    results = {name: plain(result) for name, result in other_results(files, folder)}
    return [f"{name}{key}" for name, result in results.items() for key in keys_of(result)]


def figures(files):
    return {name: plain(result) for name, result in fixed_results(files)} | {"cards": helpers()}


def write_files(files, folder):
    def press(label, done, total):
        if label == "Solving" and done > 20_000:
            raise KeyboardInterrupt

    (files / "club.toml").write_text(CLUB)
    (files / "chart.csv").write_text(CHART)
    (files / "deals.txt").write_text(f"{HAND} / {RIVAL} | 3 pass | AS QS KS 3C 9S 7C 4H 8H JH 2D\n")
    tables = [("counter", {}), ("never", {}), ("never", {"all_pass": "dealer"})]
    with (files / "deals.jsonl").open("w") as log:
        for name, how in [*tables, ("random", {"rules": files / "club.toml"})]:
            nap.simulate(f"{name}+greedy", players=3, deals=2, log=folder / "log", **how)
            log.write((folder / "log").read_text())
    nap.solve(folder / "solved.npz", **SOLVE)
    with contextlib.suppress(nap.Interrupted):
        nap.solve(folder / "unfinished.npz", progress=press, **SOLVE)
    for name in ("solved.npz", "unfinished.npz"):
        shutil.move(folder / name, files)
    nap.simulate(
        "counter+greedy", players=3, joker=True, pack=24, deals=6, log=files / "joker.jsonl"
    )
    write_practice(files)


def write_practice(files):
    """A match in its second deal, a puzzle, and what the server then said of them."""
    with serving(files) as ask:
        state = ask("POST", "matches", {"players": 2, "rounds": 2})
        match, is_second = f"matches/{state['id']}", False
        while not (is_second and state["phase"] == "playing"):
            is_second |= state["phase"] == "settled"
            move = "next" if state["phase"] == "settled" else state["legal"][-1]
            state = ask("POST", f"{match}/moves", {"move": move})
        ask("POST", "puzzles?name=Ann", RASH)
        said = {"progress": {key: ask("GET", "progress")[key] for key in ("deals", "cost")}}
        said |= {path: ask("GET", path) for path in (match, "history", "puzzles")}
    (files / "practice.json").write_text(json.dumps(said) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(), Path(scratch))
        seen = {"names": names(), "keys": keys(Path(), Path(scratch)), "routes": routes()}
    lines = (
        f'"{part}": {json.dumps(own)}'
        for part, own in (seen | {"figures": figures(Path())}).items()
    )
    Path("seen.json").write_text("{" + ",\n".join(lines) + "}\n")
