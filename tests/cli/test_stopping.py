"""However a run ends, the deals that it logged are kept, and no draft is left for long."""

import json
import os
import signal
import subprocess
import sys

import pytest

import napoleon_sim as nap
from napoleon_sim.cards import lowest
from napoleon_sim.io.files import drafting, replacing

SIGNALLING = """
import signal, sys
from napoleon_sim.runner import Total
from napoleon_sim.io import files
ending = signal.Signals[sys.argv.pop(1)]
signal.signal(ending, signal.SIG_DFL)
plus, put_in_place = Total.plus, files._put_in_place
def signalling(*given):
    if given[0].deals > 100: signal.raise_signal(ending)
    return plus(*given)
def signalling_again(draft):
    if str(draft.destination).endswith(".jsonl"): signal.raise_signal(ending)
    put_in_place(draft)
Total.plus, files._put_in_place = signalling, signalling_again
from napoleon_sim.cli import main; main()
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a program with no signal")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_kill_or_a_closed_terminal_is_as_ctrl_c_even_if_sent_twice(tmp_path, ending):
    log = tmp_path / "d.jsonl"
    asked = ["simulate", "counter+greedy", "--deals", "1M", "--log", log, "--format", "json"]
    done = subprocess.run([sys.executable, "-c", SIGNALLING, ending, *asked], capture_output=True)
    result = json.loads(done.stdout)
    assert (done.returncode, result["partial"]) == (128 + signal.Signals[ending], True)
    assert list(tmp_path.iterdir()) == [log]
    assert len(log.read_text().splitlines()) == result["deals"]


@pytest.mark.filterwarnings("ignore:Player .* runs as plain Python")
def test_a_player_that_fails_late_leaves_the_deals_so_far_beside_an_older_log(tmp_path):
    asked, log = [], tmp_path / "d.jsonl"

    def fails_late(view):
        asked.append(view.trick)
        return lowest(view.legal) if len(asked) < 10_000 else 1 // 0

    nap.simulate(("counter", lambda view: lowest(view.legal)), deals=400, log=log)
    whole = log.read_text()
    with pytest.warns(UserWarning, match="deals so far are in"), pytest.raises(nap.NapError):
        nap.simulate(("counter", fails_late), deals=5000, log=log, threads=1)
    kept = (tmp_path / "d.partial.jsonl").read_text()
    assert (log.read_text(), whole.startswith(kept), kept[-1]) == (whole, True, "\n")


def test_the_next_write_clears_a_killed_runs_draft_and_not_a_live_ones(tmp_path):
    dying = (
        "import os, sys; from napoleon_sim.io.files import drafting\n"
        "with drafting(sys.argv[1]) as draft: draft.file.touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", dying, tmp_path / "a"])
    assert len(list(tmp_path.iterdir())) == 1
    with drafting(tmp_path / "b") as live:
        live.file.touch()
        with replacing(tmp_path / "c") as fresh:
            fresh.touch()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["b", "c"]


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a program with no signal")
def test_the_log_is_kept_when_the_closed_terminal_takes_no_more_output(tmp_path):
    log, (screen, terminal) = tmp_path / "d.jsonl", os.openpty()
    os.close(screen)
    nap.simulate("counter+greedy", deals=1, log=log)  # so that it has no compiling to tell of
    asked = ["SIGHUP", "simulate", "counter+greedy", "--deals", "1M", "--log", log]
    done = subprocess.run([sys.executable, "-c", SIGNALLING, *asked], stderr=terminal)
    os.close(terminal)
    assert done.returncode == 129
    assert len((tmp_path / "d.partial.jsonl").read_text().splitlines()) > 100
