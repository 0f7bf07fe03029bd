import shlex
import subprocess
import sys
import tempfile

import pytest

from mrteach import engines
from mrteach.streaming.arguments import parse

WORDS = """
    import sys
    for line in sys.stdin:
        for word in line.split():
            print(word, 1, sep="\\t")
"""
TOTAL = """
    import itertools, sys
    rows = (line.rstrip("\\n").split("\\t") for line in sys.stdin)
    for word, group in itertools.groupby(rows, lambda row: row[0]):
        print(word, sum(int(count) for _, count in group), sep="\\t")
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Work in an empty folder, and have the engine's temporary files where we can see them."""
    for name in ("work", "scratch"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.fixture
def word_count(write):
    write("words.py", WORDS)
    write("total.py", TOTAL)
    write("in.txt", "foo foo quux labs foo bar quux\n")


@pytest.fixture
def mrteach():
    def mrteach(line):
        command = [sys.executable, "-m", "mrteach", *line.split()]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    return mrteach


@pytest.fixture
def streaming():
    """Run a command line on the bare local engine, from in.txt to out unless it says otherwise."""

    def streaming(line):
        words = shlex.split(line)
        for option, default in [("-input", "in.txt"), ("-output", "out")]:
            words += [] if option in words else [option, default]
        return engines.run(parse(words))

    return streaming
