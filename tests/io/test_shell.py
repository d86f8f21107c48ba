import subprocess
import sys

import pytest

from napoleon_sim.io.shell import shell_word


@pytest.mark.parametrize(
    "text", ["club.toml", "My rules\\club.toml", "Ann's & Bob's.toml", "(100%).toml"]
)
def test_a_word_reaches_the_program_whole_through_this_systems_shell(text):
    words = [sys.executable, "-c", "import sys; print(sys.argv[1:])", text]
    shown = subprocess.check_output(" ".join(map(shell_word, words)), shell=True, text=True)
    assert shown.strip() == str([text])
