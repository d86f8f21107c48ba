import pytest
from hypothesis import settings

from napoleon_sim.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def shared_shelf(tmp_path_factory):
    """Nothing that a test stores may reach the user's data folder."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("data")
        patch.setattr("platformdirs.user_data_path", lambda name: folder / name)
        patch.setenv("XDG_DATA_HOME", str(folder))
        yield


@pytest.fixture
def own_shelf(tmp_path, monkeypatch):
    """An empty data folder, for a test of what is kept there."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "napoleon-sim"


@pytest.fixture
def rough_solves(own_shelf, monkeypatch):
    """For a test that needs new rules to be solved, but not well."""
    monkeypatch.setattr("napoleon_sim.analysis.seating._MOST_DEALS", 20_000)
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
