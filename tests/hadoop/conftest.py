import uuid

import pytest

from mrteach import hadoop


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def hdfs_folder():
    folder = f"/tmp/test-{uuid.uuid4().hex[:8]}"
    yield folder
    hadoop.run(f"hdfs dfs -rm -r -f {folder}")


@pytest.fixture
def word_count(write):
    write("in.txt", "foo foo quux labs\nfoo bar quux\n")
    write(
        "words.py",
        """
        import sys
        for line in sys.stdin:
            for word in line.split():
                print(word, 1, sep="\\t")
        """,
    )
    write(
        "total.py",
        """
        import itertools, sys
        rows = (line.rstrip("\\n").split("\\t") for line in sys.stdin)
        for word, group in itertools.groupby(rows, lambda row: row[0]):
            print(word, sum(int(count) for _, count in group), sep="\\t")
        """,
    )
    return ["bar\t1", "foo\t3", "labs\t1", "quux\t2"]
