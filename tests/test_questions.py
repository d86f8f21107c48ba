"""The manual's table of questions: each of its commands runs, and draws its picture."""

import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs/advice.md").read_text("utf-8")
SECTION = PAGE.partition("## Kinds of hand")[2]
COMMANDS = re.findall(r"^\|.*\| `nap (.*)` \|$", SECTION, re.M)


def test_every_row_of_the_table_has_a_command():
    assert len(COMMANDS) == SECTION.count("\n| ") - 1 > 0


@pytest.mark.parametrize("command", COMMANDS)
def test_each_question_is_answered_with_a_picture(cli, rough_solves, tmp_path, command):
    picture = tmp_path / "answer.png"
    code, out, _ = cli(*shlex.split(command), "--deals", 2000, "--plot", picture)
    assert (code, "%" in out, "nan" in out.lower().split()) == (0, True, False)
    assert picture.read_bytes().startswith(b"\x89PNG")
