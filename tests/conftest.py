import pytest
from hypothesis import settings

from napoleon_sim.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_shelf(tmp_path, monkeypatch):
    """Solves that a test makes must not reach the user's data folder, or another test."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)


@pytest.fixture
def cli(capsys):
    """Run `nap` in this process, and return its exit code, output and warnings."""

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return code, out, [line for line in err.splitlines() if not line.startswith("Compiling")]

    return invoke
