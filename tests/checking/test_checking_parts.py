"""The parts of a check that others build on."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrteach.checking import Sample, difference, shrink
from mrteach.checking.cuts import lines_by_split
from mrteach.checking.shrinking import turning_point
from mrteach.stages.splits import split_file
from mrteach.streaming.input_formats import TextInputFormat
from mrteach.streaming.settings import Settings
from mrteach.streaming.spec import Spec

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (["a\t1", "b\t2"], ["b\t2", "a\t1"], True),
        (["a\t0.30000000000000004"], ["a\t0.3"], True),
        (["[5.5e-17, 2]"], ["[0, 2]"], True),
        (["1.0000000000000002 5", "1.0 7"], ["1.0 5", "1.0000000000000002 7"], True),
        (['k\t{"a": 1, "b": true}'], ['k\t{"b": true, "a": 1}'], True),
        (
            ["k\t(2, {'a': 0.1, 'b': {1, 2}})"],
            ["k\t(2, {'b': {2, 1}, 'a': 0.10000000000000002})"],
            True,
        ),
        (["k\t{'a': 1, 'b': 2}"], ["k\t{'b': 1, 'a': 2}"], False),
        (["k\t[1, 2]"], ["k\t[2, 1]"], False),
        (["a\t1", "a\t1"], ["a\t1"], False),
        (["a\t20.1"], ["a\t20.2"], False),
        (["10000000000000001"], ["10000000000000002"], False),
        (["1700000000.5"], ["1700000001.5"], False),
        (["007"], ["7"], False),
        (["10.0.0.1"], ["10.00.0.1"], False),
        (["a 1.0"], ["a\t1.0"], False),
    ],
)
def test_which_answers_are_the_same(one, other, alike):
    assert (difference(one, other) == ([], [])) == alike


@quick
@given(st.lists(st.floats(-1000, 1000), max_size=50))
def test_the_order_of_a_sum_makes_no_difference(terms):
    assert difference([f"k\t{sum(terms)}"], [f"k\t{math.fsum(terms)}"]) == ([], [])


@quick
@given(st.sets(st.integers(0, 999), min_size=1, max_size=3))
def test_shrinking_keeps_just_what_is_needed(needed):
    assert shrink(range(1000), needed.issubset, tries=100) == sorted(needed)


@quick
@given(st.lists(st.integers(0, 30), max_size=40))
def test_the_turning_point_is_the_first_repeat(items):
    def repeats(start, stop):
        return len(set(items[start:stop])) < stop - start

    first = next((at for at, item in enumerate(items) if item in items[:at]), None)
    assert turning_point(len(items), repeats) == first


def test_the_lines_of_each_split_are_those_that_the_engine_reads(write):
    path = Path(write("in.txt", "a\n\nccc\ndd\neeeeeeeeeeee\nf\n"))
    offsets = Sample.of(Spec(inputs=(path,))).offsets(path)
    for size in range(1, 30):
        splits = split_file(path, size)
        read = [sum(map(len, TextInputFormat(Settings({})).records(split))) for split in splits]
        assert lines_by_split(offsets, size) == read


def test_a_sample_has_both_ends_of_a_large_file_and_all_of_a_small_one(write):
    write("in/large", "".join(f"{n}\n" for n in range(200_000)))
    write("in/small", "a\r\nb")
    sample = Sample.of(Spec(inputs=("in",)), seed=1)
    numbers = [int(text) for text in sample.texts(Path("in/large"))]
    assert (numbers[0], numbers[-1]) == (0, 199_999)
    assert numbers == sorted(set(numbers))
    assert len(numbers) < 20_000
    assert sample.texts(Path("in/small")) == [b"a", b"b"]
    assert sample != Sample.of(Spec(inputs=("in",)), seed=2)
