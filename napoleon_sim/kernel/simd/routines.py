"""Routines: vector functions compiled to machine code, bound to their arguments, and run.

Every routine is a C function of one pointer, to a list of 64-bit words that describe its arguments.
So any bound routine can be an argument of another, which calls it without coming back to Python.
"""

import ctypes
import hashlib
import sys
import threading
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from llvmlite import ir

from napoleon_sim.kernel.cache import is_watched
from napoleon_sim.kernel.simd.buffers import Buffer
from napoleon_sim.kernel.simd.control import stop_unless
from napoleon_sim.kernel.simd.machine_code import SIGNATURE, MachineCode
from napoleon_sim.kernel.simd.records import Memory
from napoleon_sim.kernel.simd.trace import (
    BYTE,
    DONE,
    OUT_OF_BOUNDS,
    STOPPED,
    WORD,
    builder,
    type_of,
)
from napoleon_sim.kernel.simd.values import Value, Vector

_C_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_POINTER = type_of(BYTE).as_pointer()
_ONE_AT_A_TIME = threading.Lock()
"""Were a routine compiled twice, the address of one copy would outlive its code."""


class Stopped(Exception):
    """A routine's `stop_unless` ended it."""


class Bound:
    """A compiled routine with its arguments."""

    def __init__(self, address: int, arguments: Sequence[Any] = ()) -> None:
        self._address, self._arguments = address, arguments  # which must outlive their addresses
        self._words = array("q", chain.from_iterable(map(_words_of, arguments)))
        self.entry = address, self._words.buffer_info()[0]
        """The addresses of its code and its words, which are all that a call needs."""

    def run(self) -> None:
        """Run it, while other threads run too."""
        status = _C_SIGNATURE(self._address)(self.entry[1])
        if status == OUT_OF_BOUNDS:
            raise IndexError("Vector code reached outside an array.")
        if status != DONE:
            raise next(self._errors(), Stopped())

    def _errors(self) -> Iterator[BaseException]:
        for argument in self._arguments:
            for each in argument if isinstance(argument, list) else [argument]:
                if isinstance(each, Bound):
                    yield from each._errors()


class Callback(Bound):
    """A Python function in the place of a routine. What it raises comes out of the outer `run`."""

    def __init__(self, function: Callable[[], object]) -> None:
        raised = self._raised = list[BaseException]()

        def call(words: int) -> int:
            try:
                function()
            except BaseException as error:  # no exception can pass through machine code
                raised.append(error)
                return STOPPED
            return DONE

        self._code = _C_SIGNATURE(call)
        super().__init__(ctypes.c_void_p.from_buffer(self._code).value or 0)

    def _errors(self) -> Iterator[BaseException]:
        return iter(self._raised)


class Callee:
    """A bound routine, as the routine that calls it sees it."""

    def __init__(self, code: Vector, words: Vector) -> None:
        self._code, self._words = code, words

    def __call__(self) -> None:
        function = builder().inttoptr(self._code.code, SIGNATURE.as_pointer())
        status = Vector(builder().call(function, [_pointer(self._words)]))
        stop_unless(status == DONE, status)


class Callees:
    """A list of bound routines, from which one is picked as the code runs."""

    def __init__(self, entries: Buffer) -> None:
        self._entries, self.count = entries, entries.shape[0]

    def __getitem__(self, index: Value) -> Callee:
        return Callee(self._entries[index, 0], self._entries[index, 1])


class routine:
    """Mark a vector function that Python may run. It is compiled when it is first bound.

    It gets an array as a `Buffer`, a `Memory` as its `Record`, a whole number as a single `Vector`,
    a `Bound` as a `Callee`, and a list of those as `Callees`. Keyword arguments are constants, and
    it is compiled anew for each set of them.
    """

    def __init__(self, function: Callable[..., None]) -> None:
        self.function, self.__doc__ = function, function.__doc__

    def bind(self, *arguments: Any, **constants: Hashable) -> Bound:
        kinds = tuple(map(_kind_of, arguments))
        key = self.function, kinds, tuple(constants.items())
        if not (code := _COMPILED.get(key)):
            with _ONE_AT_A_TIME:
                if key not in _COMPILED:
                    _COMPILED[key] = _compile(self.function, kinds, constants)
            code = _COMPILED[key]
        return Bound(code.address, [*map(_listed, arguments)])


_COMPILED: dict[Hashable, MachineCode] = {}


class _Listed(list[Bound]):
    """Bound routines, with the table of their entries that `Callees` reads."""

    def __init__(self, routines: Sequence[Bound]) -> None:
        super().__init__(routines)
        self.entries = np.array([each.entry for each in routines], np.int64).reshape(-1, 2)


def _listed(argument: Any) -> Any:
    return _Listed(argument) if isinstance(argument, list) else argument


def _kind_of(argument: Any) -> Any:
    """Give as much of an argument as the machine code depends on."""
    if isinstance(argument, np.ndarray):
        if argument.size and argument.shape[-1] > 1 and argument.strides[-1] != argument.itemsize:
            raise ValueError("Vector code needs an array whose last axis has no gaps.")
        return argument.itemsize * BYTE, argument.ndim
    if isinstance(argument, Memory):
        return argument.layout
    return Callee if isinstance(argument, Bound) else Callees if isinstance(argument, list) else int


def _words_of(argument: Any) -> Sequence[int]:
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data, *argument.shape, *argument.strides
    if isinstance(argument, Memory):
        return [argument.address]
    if isinstance(argument, _Listed):
        return _words_of(argument.entries)
    return argument.entry if isinstance(argument, Bound) else [argument]


def _traced(kind: Any, words: Iterator[Vector]) -> Any:
    """Read back, in vector code, what `_words_of` wrote."""
    if isinstance(kind, tuple):
        (bits, axes), start = kind, _pointer(next(words))
        shape, strides = ([next(words) for _ in range(axes)] for _ in range(2))
        return Buffer(start, bits, shape, strides)
    if kind is Callees:
        return Callees(_traced((WORD, 2), words))
    if kind is Callee:
        return Callee(next(words), next(words))
    return next(words) if kind is int else kind(_pointer(next(words)))


def _pointer(word: Vector) -> ir.Value:
    return builder().inttoptr(word.code, _POINTER)


def _compile(function: Callable[..., None], kinds: Sequence[Any], constants: Any) -> MachineCode:
    lasting = _lasting_name((function, *kinds, *constants.items()))
    name = (
        f"{function.__name__}_{hashlib.sha256(lasting.encode()).hexdigest()[:16]}"
        if lasting
        else f"{function.__name__}_{next(_SERIAL)}"
    )

    def body(pointer: ir.Value) -> None:
        table = Buffer(pointer, WORD, [1 << 16], [])
        words = (table[index] for index in count())
        function(*[_traced(kind, words) for kind in kinds], **constants)

    return MachineCode(name, body, is_kept=bool(lasting))


_SERIAL = count()


def _lasting_name(value: Any) -> str | None:
    """Give a name that means this same thing in every run, or None if it has no such name.

    A function or class has one if it is what its module holds under its name, and if the cache is
    emptied when that module changes.
    """
    if isinstance(value, tuple):
        names = [*map(_lasting_name, value)]
        return None if None in names else str(names)
    if value is None or isinstance(value, int | str) or value is int:
        return repr(value)
    module = sys.modules.get(value.__module__)
    held = getattr(module, value.__qualname__, None)
    is_held = getattr(held, "function", held) is value
    return (
        f"{value.__module__}.{value.__qualname__}"
        if is_held and is_watched(value.__module__)
        else None
    )
