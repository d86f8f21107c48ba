"""Each operation of the tracing compiler, against numpy."""

import operator
import subprocess
import sys

import numba
import numpy as np
import pytest

from napoleon_sim.kernel import simd
from napoleon_sim.kernel.simd import Span, counting, routine, spans, when, where

COUNT = 203  # which ends in part of a vector
WIDTHS = [np.uint8, np.uint16, np.uint32, np.uint64]


def numbers(dtype, seed=1):
    """Random ones, after every pair of the edge values and some small ones."""
    top = np.iinfo(dtype).max
    edges = np.array([0, 1, 2, 7, 8, top // 2, top // 2 + 1, top], dtype)
    pairs = np.repeat(edges, len(edges)) if seed == 1 else np.tile(edges, len(edges))
    rest = np.random.default_rng(seed).integers(0, top, COUNT - len(pairs), dtype, endpoint=True)
    return np.concatenate([pairs, rest])


def mapped(functions, *arrays):
    """What each function gives for the arrays, as rows of 64 bits. It is compiled just once."""

    @routine
    def apply(out, *inputs):
        for span in spans(out.shape[1]):
            for row, function in enumerate(functions):
                out[row, span] = function(*(each[span] for each in inputs))

    out = np.zeros((len(functions), len(arrays[0])), np.uint64)
    apply.bind(out, *arrays).run()
    return out


def lowest_bit(a):
    return np.bitwise_count((a & -a) - 1)


OPERATORS = "add sub mul and_ or_ xor lshift rshift lt le gt ge eq ne"
OPERATIONS = {name: (getattr(operator, name),) * 2 for name in OPERATORS.split()} | {
    "divide": (lambda a, b: a // (b | 1),) * 2,
    "remainder": (lambda a, b: a % (b | 1),) * 2,
    "invert": (lambda a, b: ~a,) * 2,
    "literals": (lambda a, b: (200 - a) + (3 * b ^ 9) + (a >> 3 << 1) + (1 << (b & 7)),) * 2,
    "truths": (lambda a, b: (a < b) & ~(a == 1) | (b == 2) ^ (a == 7),) * 2,
    "adding truths": (lambda a, b: (a <= b) + (a >= b), lambda a, b: 1 * (a <= b) + (a >= b)),
    "where": (lambda a, b: where(a & 1, a, b), lambda a, b: np.where(a & 1, a, b)),
    "where, else 0": (lambda a, b: where(a > b, 5), lambda a, b: 5 * (a > b)),
    "smallest": (lambda a, b: simd.smallest(a, b, 100), lambda a, b: np.minimum(a, b).clip(0, 100)),
    "largest": (simd.largest, np.maximum),
    "first_of": (simd.first_of, lambda a, b: np.where(a, a, b)),
    "total": (lambda a, b: simd.total([a, b, a]), lambda a, b: a + b + a),
    "narrowed": (lambda a, b: a.to(8), lambda a, b: a.astype(np.uint8)),
    "widened": (lambda a, b: a.to(64) * b, lambda a, b: a.astype(np.uint64) * b),
    "signed": (lambda a, b: a.signed(64), lambda a, b: a.view(f"i{a.itemsize}")),
    "rectified": (lambda a, b: a.rectified(), lambda a, b: a.view(f"i{a.itemsize}").clip(0)),
    "count_bits": (lambda a, b: a.count_bits(), lambda a, b: np.bitwise_count(a)),
    "trailing_zeros": (lambda a, b: a.trailing_zeros(), lambda a, b: lowest_bit(a)),
    "lane_by_lane": (
        lambda a, b: simd.lane_by_lane(lambda x, y: x % 7 + y % 3, a, b, only=a > b),
        lambda a, b: np.where(a > b, a % 7 + b % 3, 0),
    ),
    "folded": (
        lambda a, b: simd.folded(4, [a, b], lambda at, last: [last[1] + at, last[0]])[0],
        lambda a, b: a + 4,
    ),
}


@pytest.mark.parametrize("dtype", WIDTHS)
def test_each_operation_agrees_with_numpy(dtype):
    a, b = numbers(dtype), numbers(dtype, seed=2)
    found = mapped([ours for ours, _ in OPERATIONS.values()], a, b)
    for (name, (_, twin)), row in zip(OPERATIONS.items(), found, strict=True):
        assert row.tolist() == twin(a, b).astype(np.uint64).tolist(), name


@pytest.mark.parametrize(
    "slip",
    [
        lambda a: a + 256,
        lambda a: a < 300,
        lambda a: a & -2,
        lambda a: 1000 - a,
        lambda a: where(a, 256),
        lambda a: a.to(16) * 2**16,
        lambda a: a.to(64) + 2**64,
        lambda a: a << 8,
    ],
)
def test_a_literal_that_does_not_fit_is_refused(slip):
    with pytest.raises(OverflowError):
        mapped([slip], numbers(np.uint8))


def test_python_cannot_branch_on_a_vector():
    with pytest.raises(TypeError, match="use where"):
        mapped([lambda a: a if a > 3 else 0], numbers(np.uint8))


def test_lanes_are_summed_tested_and_visited():
    @routine
    def survey(values, out):
        for span in spans(values.shape[0]):
            own = values[span]
            out[0] += own.to(64).sum()
            out[1] += (own == 7).lane_bits().count_bits()
            out[2] |= (own == 7).any()
            out[3] |= ((own == 7) & (own == 8)).any()
            for lane in simd.lanes_where(own > 200):
                out[4] += span.first + lane
            out[5] += span.is_filled.to(64).sum()

    values, out = numbers(np.uint8), np.zeros(6, np.int64)
    survey.bind(values, out).run()
    places = np.flatnonzero(values > 200).sum()
    assert out.tolist() == [values.sum(), (values == 7).sum(), 1, 0, places, COUNT]


def test_an_array_is_gathered_from_and_added_to_and_never_written_past_its_end():
    @routine
    def use(table, rows, columns, picked, counts):
        for span in spans(rows.shape[0]):
            picked[0, span] = table[rows[span], columns[span]]
            picked[1, span] = rows[span.indexes]
            counts.add_at((rows[span], columns[span]), span.is_filled)

    rows, columns = numbers(np.uint8) % 5, numbers(np.uint16, seed=2) % 9
    table = np.arange(100, dtype=np.uint32).reshape(5, 20)[:, :9]
    room, counts = np.full((2, COUNT + 64), 77, np.uint32), np.zeros((5, 9), np.int64)
    use.bind(table, rows, columns, room[:, :COUNT], counts).run()
    assert np.array_equal(room[:, :COUNT], [table[rows, columns], rows])
    assert (room[:, COUNT:] == 77).all()
    assert np.array_equal(counts.ravel(), np.bincount(rows * 9 + columns, minlength=45))
    with pytest.raises(ValueError, match="no gaps"):
        use.bind(table.T, rows, columns, room, counts)


class Shop(simd.Record):
    tax = simd.single()
    price = simd.per_lane(np.uint16)
    prices = simd.singles(2)
    stock = simd.rows(2, 3)


def test_a_record_is_the_same_to_python_and_to_vector_code():
    @routine
    def restock(shop):
        for items in shop.vectors():
            spare = simd.stack_rows(items, 2)
            spare[1] = items.stock[0, 2] + 1
            items.stock[1, 0] = spare[1]
            items.price = items.rows_of("stock")[3].to(16) * shop.prices[1] + shop.tax
            for _, item in items.one_by_one(items.price == 3001):
                item.price = 0

    shop = simd.Memory(Shop)
    shop["active"], shop["tax"], shop["prices"] = 100, 1, [0, 300]
    shop["stock"][0, 2] = np.arange(simd.LANES)
    restock.bind(shop).run()
    expected = np.where(np.arange(100) == 9, 0, 300 * np.arange(1, 101) + 1)
    assert shop["price"][:100].tolist() == expected.tolist()
    assert not shop["price"][128:].any()


@routine
def _append(log, digit, *, base=10):
    simd.stop_unless(digit < base)
    log[0] = log[0] * base + digit


@routine
def _call_all(log, callees, last):
    for index in counting(callees.count):
        callees[index]()
        with when(log[0] > 100):
            last()


def test_routines_call_each_other_and_python_and_stop_together():
    log, seen = np.zeros(1, np.int64), []
    note = simd.Callback(lambda: seen.append(int(log[0])))
    _call_all.bind(log, [_append.bind(log, digit) for digit in (1, 2, 3, 4)], note).run()
    assert seen == [123, 1234]
    with pytest.raises(simd.Stopped):
        _call_all.bind(log, [_append.bind(log, digit, base=2) for digit in (1, 2, 1)], note).run()
    assert seen[2:] == [2469]
    with pytest.raises(ZeroDivisionError):
        _call_all.bind(log, [simd.Callback(lambda: 1 / 0), note], note).run()
    assert len(seen) == 3


def test_a_plain_function_gets_tuples_and_gives_0_where_it_raises():
    def plain(pair, is_odd, withheld):
        if pair[0] == 7:
            raise ValueError
        return pair[1] if is_odd else -1

    def apply(a):
        return simd.lane_by_lane(lambda x: simd.call_plain(plain, (x, x + 1), x & 1 != 0, None), a)

    a = numbers(np.uint8).astype(np.int64)
    assert np.array_equal(mapped([apply], a)[0].view("i8"), np.where(a & 1, a + 1, -1) * (a != 7))
    for misuse in (lambda x: x + 1, lambda x: x == 0, lambda x: 1 if x else 2):
        with pytest.raises(numba.core.errors.NumbaError):
            mapped([lambda a, misuse=misuse: a + simd.call_plain(misuse, None)], a)


def test_two_functions_of_one_name_do_not_share_code():
    def adding(amount):
        def add(out):
            out[Span(0, 8)] += amount

        return routine(add)

    out = np.zeros(8, np.uint8)
    adding(1).bind(out).run()
    adding(10).bind(out).run()
    assert out.tolist() == [11] * 8


STRAY = """
import numpy as np
from napoleon_sim.kernel.simd import routine
@routine
def read(values, at): values[0] = values[at]
read.bind(np.zeros(4, np.uint8), 3).run()
print("in range", flush=True)
read.bind(np.zeros(4, np.uint8), 4).run()
"""


def test_a_stray_index_raises_where_indexes_are_checked(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    run = subprocess.run([sys.executable, "-c", STRAY], capture_output=True, text=True, check=False)
    assert run.stdout.strip() == "in range"
    assert "IndexError" in run.stderr
