"""What a user's function may depend on besides its arguments, as far as its code shows.

It errs towards doubt. A player may keep state if it reads a file or the clock, calls a library
other than numpy and pandas, or both reaches a global list, dict or array and changes any. One that
may draw has `random` and `numpy.random` seeded from `view.random` before each turn, and the
program's own draws are left as they were. `random` draws other numbers when compiled than in plain
Python.
"""

import dis
import pickle
import random
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel.functions import codes_in, module_of, values_used

ONE_AT_A_TIME = threading.RLock()
"""This is held while a user's code runs in plain Python. Threads would gain nothing there, and
would draw from one generator, and talk to one debugger, all at once."""

_CONSTANTS = (int, float, str, bytes, range, type(None), np.generic, np.ufunc)
_CONTAINERS = (list, set, dict, np.ndarray)
_PURE = {"napoleon_sim", "numpy", "pandas", "math", "_operator", "builtins", "typing", "enum"}
_PURE |= {"itertools", "collections", "functools", "_functools", "_heapq", "_bisect"}
"""The libraries whose functions depend only on their arguments, but for any module `random`."""
_SHARED = ("random", "numpy.random")
_APART = 1 << 31
"""Added to a seed, this keeps the two shared generators from drawing the same numbers."""
_OUTSIDE = {"default_rng", "Generator", "RandomState", "Random", "SystemRandom", "open", "input"}
"""The names by which code makes a generator of its own, or reads from outside the program."""
_WRITES = {"STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE", "append", "appendleft", "extend", "add"}
_WRITES |= {"insert", "pop", "popitem", "remove", "discard", "clear", "update", "setdefault"}
_WRITES |= {"sort", "reverse", "shuffle", "fill", "heappush", "heappop"}
"""The instructions and methods that change a container."""
_MOST_FUNCTIONS = 500
"""Code that reaches more than this has led into a library, and the worst is assumed of it."""


class Reach(NamedTuple):
    draws: bool
    """Whether it may draw from the shared generator of `random` or of `numpy.random`."""
    has_state: bool
    """Whether it may depend on anything else, such as a count that it keeps, or the clock."""
    names_random: bool
    """Whether its code has the word `random`, as it must to read that field of a view."""


def reach_of(function: Callable[..., Any]) -> Reach:
    """Follow all that a callable uses. Whatever isn't known to be harmless counts as state."""
    reached: list[Any] = [function]
    seen: set[int] = set()
    codes: list[CodeType] = []
    draws = has_state = has_container = False
    for value in reached:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if shared_generator_of(value):
            draws = True
        elif (parts := _parts_of(value)) is None:
            has_state = True
        else:
            reached += parts
            has_container |= isinstance(value, _CONTAINERS)
        if isinstance(value, CodeType):
            codes.append(value)
        if len(codes) > _MOST_FUNCTIONS:
            return Reach(draws=True, has_state=True, names_random=True)
    for code in codes:
        steps = list(dis.get_instructions(code))
        writes = not _WRITES.isdisjoint([*code.co_names, *(step.opname for step in steps)])
        draws |= _names_a_generator(steps)
        has_state |= (has_container and writes) or any(_keeps_state(step, code) for step in steps)
    return Reach(draws, has_state, any("random" in code.co_names for code in codes))


def shared_generator_of(value: Any) -> ModuleType | None:
    """Give `random` or `numpy.random`, if this is one of the functions that draw from it."""
    if isinstance(value, type) or not callable(value):
        return None
    name = str(getattr(value, "__name__", ""))
    homes = (home for home in (random, np.random) if getattr(home, name, None) is value)
    return None if name in _OUTSIDE else next(homes, None)


def _parts_of(value: Any) -> Iterable[Any] | None:
    """Give what else a value brings within reach, or None if there is no telling."""
    if isinstance(value, (*_CONSTANTS, np.ndarray, ModuleType, CodeType)):
        return ()
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    if isinstance(value, tuple | frozenset | list | set):
        return value
    if isinstance(value, partial):
        return value.func, *value.args, *value.keywords.values()
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, property | staticmethod | classmethod):
        return [value.fget if isinstance(value, property) else value.__func__]
    library = module_of(value if callable(value) else type(value)).split(".")
    if "random" in library:
        return None
    if library[0] in _PURE and callable(value):
        return ()
    if isinstance(value, FunctionType):
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return [*codes_in(value.__code__), *values_used(value), *defaults]
    if isinstance(value, type):
        own = vars(value).items()
        members = (each for name, each in own if callable(each) or not name.startswith("__"))
        return [*value.__bases__, *members]
    is_users = library[0] not in _PURE and hasattr(value, "__dict__")
    return [type(value), *vars(value).values()] if is_users else None


def _names_a_generator(steps: list[dis.Instruction]) -> bool:
    """Tell `np.random` and `import random` from `view.random`, which is read off a local."""
    return any(
        step.opcode in dis.hasname and step.argval in _SHARED and "FAST" not in before.opname
        for before, step in pairwise(steps)
    )


def _keeps_state(step: dis.Instruction, code: CodeType) -> bool:
    match step.opname:
        case "STORE_GLOBAL":
            return True
        case "STORE_DEREF":
            return step.argval in code.co_freevars
        case "STORE_ATTR":
            return code.co_name not in ("__init__", "__post_init__")
        case "IMPORT_NAME":
            return step.argval not in _SHARED
    return step.opcode in dis.hasname and step.argval in _OUTSIDE


def seed_generators(number: int) -> None:
    """Seed the shared generators apart, from a number under 2**31. This compiles, too."""
    np.random.seed(number)
    random.seed(number + _APART)


def seed_as_compiled(number: int) -> None:
    """Do what `seed_generators` does when compiled, as numba seeds `random` in numpy's way."""
    seed_generators(number)
    key = np.random.RandomState(number + _APART).get_state(legacy=False)["state"]["key"]
    random.setstate((random.getstate()[0], (*key.tolist(), len(key)), None))


def generator_states() -> tuple[Any, ...]:
    """Give the state of the shared generators, as a value that can be compared."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


@contextmanager
def borrowing_generators() -> Iterator[None]:
    """Leave the shared generators as they were, as the rest of a user's program draws from them."""
    ours, numpys = random.getstate(), np.random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(ours)
        np.random.set_state(numpys)
