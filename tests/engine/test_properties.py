"""For any bytes at all, the stages agree with the slow and obvious way."""

import bz2
import random
import re
import tempfile
from decimal import Decimal
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mrteach import engines
from mrteach.engines.local import engine, spills, task, workspace
from mrteach.stages import typed_bytes
from mrteach.stages.hashing import hash_code
from mrteach.stages.sort import merge, sort
from mrteach.stages.splits import split_file
from mrteach.streaming import input_formats, key_fields, wire
from mrteach.streaming.settings import RECORD_DELIMITER, SORT_OPTIONS, Settings
from mrteach.streaming.spec import Spec
from mrteach.streaming.writables import TEXT

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
BOM = b"\xef\xbb\xbf"
tricky = st.sampled_from(
    [b"\n", b"\r", b"\r\n", b"\t", b"a", b"b", b"\xff", b"\0", BOM, b"<>", b"<"]
)
files = st.lists(tricky | st.binary(max_size=3), max_size=60).map(b"".join)


def true_records(data, end=rb"\r\n|\r|\n"):
    found = [(it.start(), it[1]) for it in re.finditer(rb"(?s)(?=.)(.*?)(?:%s|\Z)" % end, data)]
    if data.startswith(BOM):
        found = [(0, found[0][1][3:]), *found[1:]] if data != BOM else []
    return found


def read_all(path, size, delimiter=b""):
    reader = input_formats.TextInputFormat(Settings({RECORD_DELIMITER: delimiter.decode()}))
    batches = (batch for split in split_file(path, size) for batch in reader.records(split))
    return [(offset, line) for batch in batches for offset, _, _, line in batch]


@settings(seeded, max_examples=300)
@given(files, st.integers(1, 40), st.integers(1, 30), st.sampled_from([b"", b"", b"<>", b"\t"]))
def test_each_record_is_read_once_with_its_true_offset(data, size, chunk, delimiter):
    Path("file").write_bytes(data)
    with mock.patch.object(input_formats, "CHUNK", chunk):
        read = read_all(Path("file"), size, delimiter)
    assert read == (true_records(data, delimiter) if delimiter else true_records(data))


@pytest.mark.parametrize("size", [3, 9_000, 30_001, 10**6])
def test_each_line_of_bzip2_is_read_once(size):
    chance = random.Random(size)
    lines = [
        b"%d" % chance.getrandbits(20) * chance.randrange(20)
        for _ in range(6000 if size > 3 else 9)
    ]
    text = b"\r\n".join([*lines, b"last"])
    Path("file.bz2").write_bytes(bz2.compress(text[:20], 1) + bz2.compress(text[20:], 1))
    assert [line for _, line in read_all(Path("file.bz2"), size)] == [*lines, b"last"]


def javas_hash(key, hashed=1):
    for byte in key:
        hashed = 31 * hashed + (byte - 256 if byte > 127 else byte)
    return hashed & 0x7FFFFFFF


@settings(seeded, max_examples=300)
@given(st.binary(max_size=20) | st.binary(min_size=120, max_size=400), st.sampled_from([0, 1]))
def test_the_hash_is_javas(key, start):
    assert hash_code(key, start) == javas_hash(key, start)


def reference(data, reducers):
    """MapReduce with `cat` for both scripts."""
    parts = [[] for _ in range(reducers)]
    for _, line in true_records(data):
        key, _, value = line.partition(b"\t")
        parts[javas_hash(key) % reducers].append((key, value))
    return [sorted(part) for part in parts]


@settings(seeded, max_examples=40)
@given(files, st.integers(1, 4), st.integers(1, 3), st.integers(1, 3), st.booleans())
def test_the_engine_equals_the_reference(data, copies, maps, reducers, spilling):
    data *= copies
    Path("file").write_bytes(data)
    properties = {"mapreduce.job.maps": maps, "mapreduce.job.reduces": reducers}
    properties["mapreduce.map.sort.spill.percent"] = "0.0000005" if spilling else "0.8"
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(spills, "BATCH", 400 if spilling else spills.BATCH),
        mock.patch.object(task, "MEMORY", 900 if spilling else task.MEMORY),
        mock.patch.object(task, "MOST_RUNS", 3),
        mock.patch.object(workspace, "SPARE_MEMORY", 0 if spilling else workspace.SPARE_MEMORY),
        mock.patch.object(wire, "NOT_TALLIED", 1 if copies > 1 else 200),
        mock.patch.object(engine, "MANY_LINES", 0 if maps == reducers == 2 else engine.MANY_LINES),
    ):
        spec = Spec(("file",), f"{folder}/out", mapper="cat", reducer="cat").having(properties)
        parts = [part.read_bytes().split(b"\n")[:-1] for part in engines.run(spec).parts]
    pairs = [[tuple(line.split(b"\t", 1)) for line in part] for part in parts]
    expected = reference(data, reducers)
    assert [sorted(part) for part in pairs] == expected
    assert [[key for key, _ in part] for part in pairs] == [[k for k, _ in it] for it in expected]


@seeded
@given(st.lists(st.lists(st.binary(max_size=2), min_size=1), max_size=9), st.integers(1, 5))
def test_a_merge_is_sorted_and_whole(runs, size):
    sorted_runs = [sort((key, key, 1) for key in run) for run in runs]
    batched = [[run[at : at + size] for at in range(0, len(run), size)] for run in sorted_runs]
    merged = [key for pairs in merge(batched) for key, _, _ in pairs]
    assert merged == sorted(key for run in runs for key in run)


def test_one_huge_group_streams():
    runs = [spills.Run([[(b"hot", b"x" * 1000, 1)] * 8000], TEXT, Path("f")) for _ in range(3)]
    sizes = [len(pairs) for pairs in merge(runs)]
    assert sum(sizes) == 24_000
    assert max(sizes) < 1500


def test_spills_are_combined_and_then_combined_again(word_count, write, streaming):
    write("in.txt", "a b a\n" * 40_000)
    small = "-D io.sort.mb=1 -D io.sort.spill.percent=0.5 -D mapreduce.job.maps=1"
    result = streaming(f"{small} -mapper words.py -combiner total.py -reducer total.py")
    assert list(result.lines()) == ["a\t80000", "b\t40000"]
    assert result.counters["Combine input records"] >= 120_000 + 3 * 2
    assert result.counters["Reduce input records"] == 2


@seeded
@given(
    st.lists(
        st.tuples(
            st.binary(min_size=1, max_size=3).filter(lambda it: b"\t" not in it),
            st.decimals(-(10**25), 10**25, places=3) | st.integers(-20, 20).map(Decimal),
        )
    )
)
def test_the_comparator_sorts_as_python_does(rows):
    order = key_fields.comparator(Settings({SORT_OPTIONS: "-k1,1r -k2,2n"}))
    keys = order([b"%s\t%s" % (word, f"{n:f}".encode()) for word, n in rows])
    ours = [row for _, row in sorted(zip(keys, rows, strict=True))]
    assert ours == sorted(sorted(rows), key=lambda row: row[0], reverse=True)


scalars = (
    st.text() | st.binary() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(0, 1)
)
items = st.recursive(
    scalars,
    lambda it: st.lists(it) | st.tuples(it, it) | st.dictionaries(st.text(), it),
    max_leaves=5,
)


@settings(seeded, max_examples=50)
@given(st.lists(st.tuples(items, items), max_size=4), st.integers(1, 50))
def test_typed_bytes_survive_any_chunking(pairs, size):
    data = b"".join(typed_bytes.dumps(item) for pair in pairs for item in pair)
    batches = wire.Wire("typedbytes").decode(
        (data[at : at + size] for at in range(0, len(data), size)), lambda records: None
    )
    rows = [row for batch in batches for row in batch]
    assert [(typed_bytes.loads(key), typed_bytes.loads(value)) for key, value, _ in rows] == pairs
