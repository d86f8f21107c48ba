"""A message carries an option's name, and each front end words it."""

import ast
import inspect
import pickle
import re
from pathlib import Path

import pytest

import napoleon_sim as nap
from napoleon_sim.cli.commands import app
from napoleon_sim.cli.terminal import with_flags
from napoleon_sim.errors import BadLines, NapError, option, printable, quoted, summary_of
from napoleon_sim.web.labels import with_labels

PACKAGE = Path(inspect.getfile(nap)).parent
BELOW_CLI = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "cli" not in path.parents]
WRITERS_OF_COMMANDS = {"analysis/setup.py", "api/report.py", "io/rule_file.py"}
"""These spell a table and its rules as flags, for the command that repeats a run."""


def sentences(node):
    """Yield the text of each string in the code, docstrings aside."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def test_nothing_below_the_command_line_spells_a_flag_but_in_a_whole_command():
    spelt = [
        (path.name, text)
        for path in BELOW_CLI
        if path.relative_to(PACKAGE).as_posix() not in WRITERS_OF_COMMANDS
        for text in sentences(ast.parse(path.read_text("utf-8")))
        if re.search(r"(^|[\s(`])--[a-z]", text) and not re.search(r"(^|: |`)nap [a-z]|^x x", text)
    ]
    assert spelt == []


def test_each_option_that_is_named_is_a_flag():
    source = "".join(path.read_text("utf-8") for path in BELOW_CLI)
    named = set(re.findall(r"""\boption\(["'](\w+)["']\)""", source))
    flags = {flag for each in app.commands.values() for its in each.params for flag in its.opts}
    assert "rounds_left" in named
    assert {"--" + name.replace("_", "-") for name in named} <= flags


@pytest.mark.parametrize("kind", [NapError, BadLines])
def test_an_option_survives_wrapping_and_pickling(kind):
    inner = NapError(f"give {option('rounds_left')}.")
    error = pickle.loads(pickle.dumps(kind(f"Row 2: {inner.marked}")))
    assert str(error) == f"{error}" == "Row 2: give `rounds_left`."
    assert with_flags(error.message) == "Row 2: give --rounds-left."
    assert with_labels(error.message) == "Row 2: give “Rounds after this one”."


@pytest.mark.parametrize("text", ["--pool", "`pool`", option("pool")])
@pytest.mark.parametrize("show", [quoted, printable, lambda text: summary_of(ValueError(text))])
def test_a_users_own_text_is_never_taken_for_an_option(text, show):
    error = NapError(show(text))
    assert str(error) == with_flags(error.message) == with_labels(error.message) == show(text)


def test_a_bad_row_of_a_result_keeps_its_option():
    (error,) = nap.advise(hands=["AS KS 9S 4H 2D", "JK KS 9S 4H 2D"], deals=200).errors
    assert error.endswith("turn on `joker`.")
    assert with_flags(error).endswith("turn on --joker.")
