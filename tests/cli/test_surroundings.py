"""The command on machines that are set up in other ways."""

import errno
import os
import subprocess
import sys

import pytest

from tests.reference import HAND

NAP = [sys.executable, "-m", "napoleon_sim"]


def run(command, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        command, env=os.environ | environment, stdout=stdout, stderr=subprocess.PIPE
    )


@pytest.mark.parametrize(
    ("encoding", "is_saved", "start"),
    [("cp1252", False, "\ufeffrow"), ("utf-8", True, "\ufeffrow"), ("utf-8", False, "row")],
)
def test_csv_is_utf_8_and_marked_as_that_where_excel_may_open_it(
    tmp_path, encoding, is_saved, start
):
    (tmp_path / "hands.csv").write_text(f"hand,who\n{HAND},Łukasz Zoë\n", "utf-8")
    flags = ["--opponents", "counter+greedy", "--play", "greedy", "--deals", "9", "--format", "csv"]
    with (tmp_path / "out.csv").open("w+b") as saved:
        command = [*NAP, "advise", "--hands", tmp_path / "hands.csv", *flags]
        ended = run(command, saved if is_saved else subprocess.PIPE, PYTHONIOENCODING=encoding)
    text = (ended.stdout or (tmp_path / "out.csv").read_bytes()).decode("utf-8")
    assert text.startswith(start) and "Łukasz Zoë" in text


def test_a_plot_is_the_same_whatever_matplotlib_is_told_elsewhere(tmp_path):
    (tmp_path / "rc").write_text("text.usetex: True\nfont.family: serif\nsavefig.bbox: tight\n")
    told = {"MPLBACKEND": "a_notebooks_own", "MATPLOTLIBRC": str(tmp_path / "rc")}
    for name, environment in (("plain.png", {}), ("told.png", told)):
        ended = run([*NAP, "chart", "counter", "--plot", tmp_path / name], **environment)
        assert ended.returncode == 0, ended.stderr
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "told.png").read_bytes()


def test_a_backend_that_exists_is_left_for_the_users_own_plots():
    script = "import napoleon_sim.present.plots, matplotlib; print(matplotlib.get_backend())"
    assert run([sys.executable, "-c", script], MPLBACKEND="pdf").stdout.split() == [b"pdf"]


def test_an_error_of_the_system_is_not_blamed_on_the_output(cli, monkeypatch):
    def failing():
        raise OSError(errno.EMFILE, "Too many open files", "weights.npz")

    monkeypatch.setattr("napoleon_sim.api.bidders.built_ins", failing)
    code, _, [line] = cli("list")
    assert code == 2
    assert "Too many open files: 'weights.npz'" in line and "print" not in line


def test_with_numba_switched_off_it_says_so_in_one_line():
    ended = run([*NAP, "odds", HAND], NUMBA_DISABLE_JIT="1")
    [line] = ended.stderr.decode().splitlines()
    assert ended.returncode == 2 and "unset NUMBA_DISABLE_JIT" in line
