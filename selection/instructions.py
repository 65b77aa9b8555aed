"""Two processor instructions that numba does not reach on its own. LLVM emulates them where they are absent."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


def _popcount(typing_context: Any, word: Any) -> Any:
    """popcount(word): the number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


def _sum_rows(typing_context: Any, table: Any, rows: Any, total: Any) -> Any:
    """sum_rows(table, rows, total): total[:] = table[rows].sum(axis=0), for contiguous rows of LANES int32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, rows, total = (
            context.make_array(kind)(context, builder, argument)
            for kind, argument in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.IntType(32), LANES)
        vectors = builder.bitcast(table.data, vector.as_pointer())
        running = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, rows.nitems) as loop:
            row = builder.zext(builder.load(builder.gep(rows.data, [loop.index])), ir.IntType(64))
            addend = builder.load(builder.gep(vectors, [row]), align=4)
            builder.store(builder.add(builder.load(running), addend), running)
        builder.store(builder.load(running), builder.bitcast(total.data, vector.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.void(table, rows, total), generate


popcount = intrinsic(_popcount)
sum_rows = intrinsic(_sum_rows)
