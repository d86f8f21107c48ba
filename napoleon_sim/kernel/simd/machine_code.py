"""Tracing a function, and having numba's LLVM turn it into machine code, which is kept."""

import pickle
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from napoleon_sim.kernel.cache import fetch, keep
from napoleon_sim.kernel.jit import compiler_version
from napoleon_sim.kernel.simd.trace import BYTE, CURRENT, DONE, WORD, Trace, type_of

SIGNATURE = ir.FunctionType(type_of(WORD), [type_of(BYTE).as_pointer()])
"""Every routine takes one pointer, and returns a status."""


class MachineCode:
    """A compiled function, whose `address` is good for as long as this object lasts."""

    def __init__(self, name: str, body: Callable[[ir.Value], None], is_kept: bool) -> None:
        """`body` is traced with the function's pointer, unless code of this name has been kept."""
        context, key = cpu_target.target_context, (name, compiler_version())
        with global_compiler_lock:
            if is_kept and (stored := fetch(key)):
                self._library = context.codegen().unserialize_library(pickle.loads(stored))
            else:
                self._library = _traced(name, body, context)
                if is_kept:
                    keep(pickle.dumps(self._library.serialize_using_object_code()), key)
            self.address: int = self._library.get_pointer_to_function(name)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """numba's library, with one run of the optimiser in place of its three."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization = True  # for the loop that calls a plain function
        passes = llvm.create_pass_builder(self._codegen._tm, options)
        passes.getModulePassManager().run(self._final_module, passes)


def _traced(name: str, body: Callable[[ir.Value], None], context: Any) -> Any:
    library = _Library(context.codegen(), name)
    library.enable_object_caching()
    function = ir.Function(library.create_ir_module(name), SIGNATURE, name)
    emitter = ir.IRBuilder(function.append_basic_block())  # the first block is for `on_stack`
    emitter.position_at_end(emitter.branch(function.append_basic_block()).operands[0])
    previous = CURRENT.set(Trace(emitter, context))
    try:
        with context.push_code_library(library):
            body(function.args[0])
    finally:
        CURRENT.reset(previous)
    emitter.ret(type_of(WORD)(DONE))
    library.add_ir_module(function.module)
    library.finalize()
    return library
