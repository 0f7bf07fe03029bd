"""Keys, values and part-file fields, against Python's own ordering and equality."""

import math
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrteach.stages.hashing import label_for
from mrteach.streaming import key_fields
from mrteach.streaming.settings import PARTITION_OPTIONS, Settings
from mrteach.values import fields, keys, literals

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
tricky = st.lists(
    st.sampled_from([*"\0\1\7\10\t\n\r\16 '\"\\=-.,:()[]{}01ebé", "None", "inf", "\\t", "set("])
).map("".join)
texts = st.text() | tricky
numbers = st.integers(-(2**53), 2**53) | st.floats(allow_nan=False).map(lambda it: it + 0.0)
atoms = st.none() | st.booleans() | st.integers() | numbers | texts | st.binary()
items = st.recursive(atoms, lambda it: st.lists(it) | st.lists(it).map(tuple), max_leaves=6)
values = items | st.dictionaries(atoms, items, max_size=3)


def on_the_wire(key):
    return keys.encode(key).encode()


@seeded
@given(items)
def test_a_key_comes_back_with_its_type(key):
    text = keys.encode(key)
    assert repr(keys.key_and_value(text, keys.in_full(key) + "value")) == repr((key, "value"))
    assert not set(text) & set("\t\r\n\0" + keys.THEN + keys.PART)


@seeded
@given(
    st.lists(numbers)
    | st.lists(st.integers())
    | st.lists(texts)
    | st.lists(st.tuples(texts, st.integers(), numbers))
    | st.lists(st.lists(st.integers(-20, 20)))
)
def test_bytes_sort_as_python_sorts_the_keys(unsorted):
    assert all(a <= b for a, b in pairwise(sorted(unsorted, key=on_the_wire)))


alike = st.recursive(
    st.builds(
        lambda kind, number: kind(number),
        st.sampled_from([int, float, bool, Decimal, Fraction]),
        st.sampled_from([0, 1, -1, 0.5, 0.1, 2**53 + 1, 1e22]),
    )
    | st.sampled_from([Decimal("0.1"), Fraction(1, 10), "1", b"1", None, date(2020, 1, 1)]),
    lambda it: st.tuples(it) | st.frozensets(it, max_size=2),
    max_leaves=2,
)


@seeded
@given(st.lists(alike, max_size=30))
def test_keys_have_one_text_just_when_python_calls_them_equal(some):
    for one, other in combinations(some, 2):
        assert (keys.encode(one) == keys.encode(other)) == (one == other)


def test_an_ordinary_string_is_its_own_key():
    for word in ["the", "café", "1950", "'tis", "a b", "C:\\new", ""]:
        assert keys.encode(word) == word


def test_equal_dicts_are_one_key():
    one, other = {"a": [{1: 2, 3: 4}], "b": 0}, {"b": 0, "a": [{3: 4, 1: 2}]}
    assert keys.encode(one) == keys.encode(other)
    assert keys.key_and_value(keys.encode(other), keys.in_full(other))[0] == one


def test_zero_has_one_sign_and_nan_is_one_key():
    assert keys.encode(-0.0) == keys.encode(0.0)
    assert math.isnan(keys.decode(keys.encode(math.nan)))


@seeded
@given(st.lists(values | tricky), st.sampled_from([None, fields.TYPED]))
def test_a_column_is_read_back_whatever_it_mixes(written, form):
    column = fields.FieldWriter("\t\r\n", form)
    texts = [column.write(item) for item in written]
    read = fields.READERS[column.form or fields.TYPED]
    assert repr([read(text) for text in texts]) == repr(written)
    assert not set("".join(texts)) & set("\t\r\n")


@pytest.mark.parametrize("item", [set(), {1, "a"}, frozenset(), {frozenset({(1,)}): {2}}, {}])
def test_sets_come_back(item):
    again = literals.read(literals.show(item))
    assert (type(again), again) == (type(item), item)


@pytest.mark.parametrize("text", ["007", "1e5", "1_000", "+1", "(a)", "[1", "'", "(print(1),)"])
def test_other_text_stays_text(text):
    assert literals.read(text) is text


@seeded
@given(st.text(), st.integers(1, 5000), st.integers(0))
def test_a_label_sends_a_key_to_its_reducer(key, reducers, number):
    by_label = key_fields.partitioner(Settings({PARTITION_OPTIONS: "-k1.2,1.5"}), reducers)
    labelled = keys.PART + label_for(number % reducers, reducers) + key
    assert by_label([labelled.encode()]) == [number % reducers]
