"""The modules beside a user's file, kept apart from those beside any other.

Python knows a module by its name alone. So two versions of a bot, each with its own `settings.py`,
would both get the one that was imported first, and an edited one would never be read again.
"""

import importlib
import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

IMPORT_STATE = threading.RLock()
"""This lock is held while `sys.path`, `sys.modules` or cloudpickle's registry is changed."""

_LIBRARY_FOLDERS = {
    os.path.abspath(folder)
    for folder in (
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
}
_NEVER_A_USERS = {"__main__", "napoleon_sim", *sys.stdlib_module_names}


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Inside, imports look in this folder first. Afterwards, what came from it is forgotten."""
    with IMPORT_STATE:
        importlib.invalidate_caches()
        namesakes = {name: sys.modules.pop(name) for name in _namesakes_of(folder)}
        known, was_quiet = set(sys.modules), sys.dont_write_bytecode
        sys.path.insert(0, folder)
        sys.dont_write_bytecode = True  # which would hide an edit made within the same second
        try:
            yield
        finally:
            for name in modules_from(folder).keys() - known:
                del sys.modules[name]
            sys.modules.update(namesakes)
            sys.path.remove(folder)
            sys.dont_write_bytecode = was_quiet


def modules_from(folder: str) -> dict[str, ModuleType]:
    """Give the user's loaded modules and packages in this folder, with their submodules."""
    return _with_submodules({name for name, home in _homes().items() if home == folder})


def _namesakes_of(folder: str) -> dict[str, ModuleType]:
    """Give the user's modules from elsewhere that would stand in for one of this folder's."""
    elsewhere = (name for name, home in _homes().items() if home != folder)
    return _with_submodules({name for name in elsewhere if PathFinder.find_spec(name, [folder])})


def _homes() -> dict[str, str]:
    """Give the folder from which each top-level module came, leaving out installed libraries."""
    homes = {}
    for name, module in list(sys.modules.items()):
        own = getattr(module, "__dict__", {})
        if "." in name or name in _NEVER_A_USERS or own.get("__name__") != name:
            continue
        if place := next(iter(own.get("__path__", ())), None) or own.get("__file__"):
            homes[name] = str(Path(os.path.abspath(place)).parent)
    return {name: home for name, home in homes.items() if home not in _LIBRARY_FOLDERS}


def _with_submodules(names: set[str]) -> dict[str, ModuleType]:
    loaded = list(sys.modules.items())
    return {name: module for name, module in loaded if name.partition(".")[0] in names}
