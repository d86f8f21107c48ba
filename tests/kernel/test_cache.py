import os
import subprocess
import sys

import pytest

from napoleon_sim.kernel import cache
from tests.reference import random_in_play

CACHE_VARIABLES = ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
COMPILE = "from napoleon_sim.kernel.engine.randomness import random_in_play as r; print(r(1, 2, 3))"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    cache._folder.cache_clear()
    yield tmp_path
    cache._folder.cache_clear()


@pytest.mark.parametrize("left", [0, 3, 4, 9])
def test_a_damaged_entry_is_a_missing_one(home, left):
    cache.keep(b"machine code", "key")
    assert cache.fetch("key") == b"machine code"
    [entry] = home.glob("*/*")
    entry.write_bytes(entry.read_bytes()[:left])
    assert cache.fetch("key") is None


def test_a_full_disk_is_done_without(home, monkeypatch):
    def full(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    assert cache.kept_arrays(lambda: [[1, 2]], "key") == [[1, 2]]
    assert list(home.glob("*/*")) == []


def test_old_versions_are_pruned_and_nothing_else(home):
    names = [f"{age:016x}" for age in range(1, 5)]
    for age, name in enumerate([*names, "mine"], start=1):
        (home / name).mkdir()
        os.utime(home / name, (10**9 - age,) * 2)
    own = cache._folder().name
    assert {path.name for path in home.iterdir()} == {own, *names[:2], "mine"}


def test_two_first_runs_at_once_both_work_and_so_does_one_after_damage(tmp_path):
    def start():
        where = os.environ | dict.fromkeys(CACHE_VARIABLES, str(tmp_path))
        return subprocess.Popen([sys.executable, "-c", COMPILE], env=where, stdout=subprocess.PIPE)

    answers = [run.communicate()[0] for run in [start(), start()]]
    [entry] = filter(os.path.isfile, tmp_path.rglob("*"))
    entry.write_bytes(b"")
    answers.append(start().communicate()[0])
    assert [int(answer) for answer in answers] == [random_in_play(1, 2, 3)] * 3
    assert entry.stat().st_size > 0
