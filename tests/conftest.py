import random
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from napoleon_sim.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def keep_data_in(folder, patch):
    """For this process and any that it starts. On Windows those get their own cache there too."""
    cache = platformdirs.user_cache_path("napoleon-sim")
    patch.setattr("platformdirs.user_cache_path", lambda name: cache)
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        patch.setenv(variable, str(folder))
    data = Path(platformdirs.user_data_dir("napoleon-sim"))
    patch.setattr("platformdirs.user_data_path", lambda name: data)
    assert data.is_relative_to(folder), "Upgrade platformdirs, which can't be redirected here"
    return data


@pytest.fixture(autouse=True, scope="session")
def shared_shelf(tmp_path_factory):
    """Nothing that a test stores may reach the user's data folder."""
    with pytest.MonkeyPatch.context() as patch:
        keep_data_in(tmp_path_factory.mktemp("data"), patch)
        yield


@pytest.fixture(autouse=True)
def seeded_practice(monkeypatch):
    """Practice has no seed of its own, and a test must meet the same deals each time."""
    monkeypatch.setattr("napoleon_sim.practice.match._RANDOM", random.Random(1))


@pytest.fixture
def own_shelf(tmp_path, monkeypatch):
    """An empty data folder, for a test of what is kept there."""
    return keep_data_in(tmp_path / "data", monkeypatch)


@pytest.fixture
def rough_solves(own_shelf, monkeypatch):
    """For a test that needs new rules to be solved, but not well."""
    monkeypatch.setattr("napoleon_sim.analysis.solver.first_use._MOST_DEALS", 20_000)
    monkeypatch.setattr("napoleon_sim.analysis.values.smoothing._STEPS", 300)


@pytest.fixture
def cli(capsys):
    """Run `nap` in this process, and return its exit code, output and warnings."""

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return (
            code,
            out,
            [line for line in err.splitlines() if not line.startswith(("Compiling", "Solving"))],
        )

    return invoke
