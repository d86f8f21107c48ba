"""A user's own functions: loading them from a file, and compiling a player."""

import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from napoleon_sim.errors import NapError, quoted, unknown
from napoleon_sim.io.files import MEGABYTE, expanded, named, read_bytes
from napoleon_sim.kernel.functions import with_helpers
from napoleon_sim.kernel.jobs.compiling import compile_plain
from napoleon_sim.kernel.players import Choose, Player
from napoleon_sim.strategies.faults import place_of, summary_of
from napoleon_sim.strategies.user_modules import IMPORT_STATE, importing_from, modules_from

FILE_AND_FUNCTION = re.compile(r"(?P<path>.+\.py)(?::(?P<function>[^:+]*))?", re.IGNORECASE)


@contextmanager
def loaded_function(path: str, name: str | None) -> Iterator[Callable[..., Any]]:
    """Run `file.py`, as Python would, and lend one function of it, with the modules beside it."""
    source, file = read_bytes(path, 10 * MEGABYTE), expanded(path)
    with importing_from(os.path.dirname(os.path.abspath(file))):
        yield _function_in(_run(source, file), path, name)


def _run(source: bytes, path: str) -> ModuleType:
    module = ModuleType("nap_strategy")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look for it there
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        is_unreadable = not lines and re.search("null bytes|codec can't|utf-8", str(error), re.I)
        cure = "Save it as UTF-8." if is_unreadable else "Fix it there."
        raise NapError(f"{path}, line {line}, raised {summary_of(error)}. {cure}") from error
    finally:
        sys.modules.pop(module.__name__, None)
    return module


def _function_in(module: ModuleType, path: str, name: str | None) -> Callable[..., Any]:
    own = [
        key for key, value in vars(module).items() if callable(value) and not key.startswith("_")
    ]
    defined = [key for key in own if getattr(vars(module)[key], "__module__", "") == "nap_strategy"]
    if not name or not own:
        example = f"{path}:{defined[0] if defined else 'mine'}"
        raise NapError(f"Name a function that {named(path)} defines, as in {example}.")
    if not callable(function := vars(module).get(name)):
        raise NapError(f"{named(path)}: {unknown('function', name, defined or own)}")
    return function  # type: ignore[no-any-return]


def compile_player(choose: Choose, name: str) -> Player:
    """Compile a snapshot of the function and the globals it uses, as they are now.

    numba freezes globals, so a changed one must give a new player. The snapshot is also what
    workers receive, so they need none of the user's files.
    """
    choose = getattr(choose, "py_func", choose)
    if not isinstance(choose, FunctionType) or choose.__code__.co_argcount - len(
        choose.__defaults__ or ()
    ) not in (0, 1):
        raise NapError(
            f"Player {quoted(name)}{place_of(choose)} must be a plain function of one argument: "
            "write def mine(view)."
        )
    try:
        with IMPORT_STATE:
            snapshot = _restored(_snapshot(choose), choose.__code__.co_filename)
        return compile_plain(name, snapshot)
    except Exception as error:
        raise NapError(_not_compiled(choose, name, error)) from error


def _snapshot(function: FunctionType) -> bytes:
    """By value, for the function's own module, and the modules and packages in its folder."""
    folder = os.path.dirname(os.path.abspath(function.__code__.co_filename))
    packaged = modules_from(folder)
    own = [
        module
        for name, module in list(sys.modules.items())
        if name in packaged
        or os.path.dirname(getattr(module, "__dict__", {}).get("__file__") or "") == folder
        if getattr(module, "__name__", None) == name
        and name not in cloudpickle.list_registry_pickle_by_value()
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=64)
def _restored(snapshot: bytes, file: str) -> Any:
    restored = cloudpickle.loads(snapshot)
    for function in with_helpers(restored):  # pickling forgets the file, which messages need
        if function.__code__.co_filename == "<dynamic-code>":
            own = file if function.__globals__ is restored.__globals__ else function.__module__
            function.__code__ = function.__code__.replace(co_filename=own)
    return restored


def _not_compiled(choose: FunctionType, name: str, error: Exception) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    own_file = re.escape(os.path.basename(choose.__code__.co_filename))
    at = re.search(rf'{own_file}(?:", line | \()(\d+)', text)
    place = f" ({choose.__code__.co_filename}, line {at[1]})" if at else place_of(choose)
    causes = re.findall(
        r"(Unknown attribute '\w+'|Untyped global name '\w+'|NameError: .*|Cannot unify \S+ and \S+"
        r"|Unsupported .*|Use of unsupported .*|Invalid use of \S+)",
        text,
    )
    if not causes and "setitem" in text:
        causes = ["it doesn't return a card"]
    cause = f": {causes[0][:120].rstrip('. ')}" if causes else ""
    return (
        f"Player {quoted(name)}{place} can't be compiled by numba{cause}. Use only numbers, "
        "the view's fields and napoleon_sim.cards, and return a card on every path."
    )
