"""A user's own functions: loading them from a file, and making a player of one.

numba compiles a player, with the plain functions that it calls, if it keeps to numbers, tuples and
numpy. A `partial`, an object or a player that prints runs as plain Python. To tune a compiled
player, have another function make it, with the settings as that function's arguments. One in plain
Python is asked by one thread at a time, so it needs Dask to use more cores. As an opponent in
advice on a card, it is asked about every hand that its seat may hold, however few the deals.
"""

import copy
import inspect
import io
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from napoleon_sim.errors import CodeFault, NapError, NapWarning, quoted, summary_of, unknown
from napoleon_sim.io.files import MEGABYTE, expanded, named, read_bytes
from napoleon_sim.kernel.jobs.compiling import compile_plain, in_python, with_discard
from napoleon_sim.kernel.players import Choose, Player
from napoleon_sim.kernel.purity import shared_generator_of
from napoleon_sim.strategies.faults import file_of, place_of, where_it_prints, why_not_compiled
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
        raise CodeFault(f"{path}, line {line}, raised {summary_of(error)}. {cure}") from error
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


def player_of(choose: Choose, name: str) -> Player:
    """Make a player of a function, which may have another as its attribute `discard`."""
    choose = _with_defaults(choose)
    player, discard = _card_player(choose, name), getattr(choose, "discard", None)
    if discard is None:
        return player
    if not callable(discard) or not takes(discard, 1):
        raise NapError(
            f"Player {quoted(name)} has a discard that isn't a function of one argument: "
            "write def throw(draw), and then mine.discard = throw."
        )
    parcel = None
    with IMPORT_STATE, suppress(Exception):  # one that can't be pickled still runs on this machine
        parcel = _snapshot(discard)
    return with_discard(player, discard, parcel)


def _with_defaults(choose: Choose) -> Choose:
    """Turn a partial that sets parameters into a copy of its function, which numba can compile."""
    if not isinstance(choose, partial):
        return choose
    inner: Any = getattr(choose.func, "py_func", choose.func)
    own: Any = copy.copy(choose)
    if isinstance(inner, FunctionType) and not choose.args and takes(choose, 1):
        names = inner.__code__.co_varnames[1 : inner.__code__.co_argcount]
        usual = dict(zip(names[::-1], (inner.__defaults__ or ())[::-1], strict=False))
        if choose.keywords.keys() <= set(names):
            values = tuple((usual | choose.keywords)[name] for name in names)
            own = FunctionType(inner.__code__, inner.__globals__, None, values, inner.__closure__)
            own.__kwdefaults__ = inner.__kwdefaults__
    own.discard = getattr(choose, "discard", getattr(choose.func, "discard", None))
    return own  # type: ignore[no-any-return]


def _card_player(choose: Choose, name: str) -> Player:
    """Compile a snapshot of the function and the globals it uses, or else run it as plain Python.

    numba freezes globals, so a changed one must give a new player. The snapshot is also what
    workers receive, so they need none of the user's files.
    """
    choose = getattr(choose, "py_func", choose)
    if isinstance(choose, type):
        raise NapError(
            f"Player {quoted(name)} is a class: name an object of it, "
            f"as with mine = {choose.__name__}()."
        )
    if not takes(choose, 1):
        raise NapError(
            f"Player {quoted(name)}{place_of(choose)} must be a function of one argument: "
            "write def mine(view)."
        )
    snapshot, is_plain = None, isinstance(choose, FunctionType)
    try:
        with IMPORT_STATE:
            snapshot = _snapshot(choose)
            frozen = _restored(snapshot) if is_plain else None
        if not frozen:
            why = f"numba compiles only a plain function{place_of(choose)}"
        elif not (why := where_it_prints(frozen)):
            return compile_plain(name, frozen)
    except Exception as error:
        why = why_not_compiled(choose, error)
    slow = f"Player {quoted(name)} runs as plain Python, which is slow, because {why}."
    warnings.warn(slow, NapWarning, stacklevel=2)
    return in_python(name, choose, snapshot)


def takes(function: Callable[..., Any], arguments: int) -> bool:
    """Tell whether it can be called with so many arguments, or doesn't say."""
    try:
        with suppress(ValueError):
            inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True


def looks_like_a_player(function: Callable[..., Any]) -> bool:
    """Tell a player from a bidder: it takes just one argument, or else calls its first `view`."""
    names: list[str] = []
    with suppress(ValueError):
        names += inspect.signature(function).parameters
    return takes(function, 1) and (not takes(function, 2) or names[:1] == ["view"])


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that keeps the file of each piece of code, which messages need."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return _code_in, (value.co_filename, *self.dispatch_table[CodeType](value))
        if home := shared_generator_of(value):  # or it would take along a copy of its generator
            return getattr, (home, value.__name__)
        return super().reducer_override(value)


def _code_in(file: str, make: Callable[..., CodeType], parts: tuple[Any, ...]) -> CodeType:
    return make(*parts).replace(co_filename=file)


def _snapshot(function: Callable[..., Any]) -> bytes:
    """Pickle a function, taking its own module and the others in its folder by value."""
    folder = os.path.dirname(os.path.abspath(file_of(function)))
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
        _Pickler(parcel := io.BytesIO()).dump(function)
        return parcel.getvalue()
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=64)
def _restored(snapshot: bytes) -> Any:
    """Unpickle a function. The same snapshot gives the same one, which so is compiled once."""
    return cloudpickle.loads(snapshot)
