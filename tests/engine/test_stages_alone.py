"""The stages are a whole MapReduce by themselves: a task of a few lines is all that they lack."""

import random
from collections import Counter
from pathlib import Path

import pytest

from mrteach.stages.group import group
from mrteach.stages.pairs import key_of
from mrteach.stages.partition import by_hash
from mrteach.stages.records import own_lines
from mrteach.stages.splits import Split
from mrteach.stages.whole_job import run_job


class WordCount:
    reducers, order, combiner_passes, combines_again = 3, staticmethod(key_of), 1, True

    def __init__(self, parts):
        self.write_part = lambda batches: parts.append([pair for b in batches for pair in b])

    def read_records(self, split):
        return own_lines([split.path.read_bytes()[split.start :]], split)

    def mapper(self, blocks):
        return ([(word, b"1", 1) for word in block.split()] for _, block in blocks)

    def fill_buffers(self, batches):
        return (batch[at : at + 7] for batch in batches for at in range(0, len(batch), 7))

    def partitioner(self, pairs):
        return by_hash(list(map(key_of, pairs)), self.reducers)

    def reducer(self, batches):
        groups = group(pair for batch in batches for pair in batch)
        yield [(key, b"%d" % sum(int(pair[1]) for pair in alike), 1) for key, alike in groups]

    combiner = reducer
    spill = fetch = staticmethod(list)


@pytest.mark.parametrize("seed", range(5))
def test_word_count(seed, write):
    chance = random.Random(seed)
    text = "".join(chance.choices("abc  \n", k=600)).encode()
    path, size, parts = Path(write("in.txt", text)), chance.randint(1, 200), []
    splits = [Split(path, at, min(size, len(text) - at)) for at in range(0, len(text), size)]
    run_job(splits, 3, lambda work, inputs: [work(WordCount(parts), given) for given in inputs])
    assert len(parts) == 3
    assert all(part == sorted(part) for part in parts)
    counted = [(key, int(count)) for part in parts for key, count, _ in part]
    assert sorted(counted) == sorted(Counter(text.split()).items())
