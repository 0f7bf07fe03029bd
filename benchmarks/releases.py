"""This checkout beside another release, in Python: a check, and a large table.

uv run --group bench python benchmarks/releases.py OTHER_PYTHON
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from checking import FILES
from engine import written
from features import mapper
from harness import machine, table

from mrteach import Job


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def one_turn():
    job = Job("mapper.py", "sum.py", combiner="sum.py")
    job.check("toy.txt")
    job.run("toy.txt").to_frame()
    rows = Job(mapper, reducers=0).run("rows")
    print(timed(lambda: job.check("toy.txt")), timed(rows.to_frame))


def compare(other):
    chance = random.Random(3)
    lines = (f"id{chance.getrandbits(40)}\t{chance.randrange(10**6)}\n" for _ in range(3 * 10**6))
    turns = {sys.executable: [], os.path.abspath(other): []}
    with tempfile.TemporaryDirectory() as folder:
        written(Path(folder, "rows"), lines)
        for name, text in FILES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        for python in [*turns] * 3:
            printed = subprocess.check_output([python, os.path.abspath(__file__)], cwd=folder)
            turns[python].append(list(map(float, printed.split())))
    medians = [map(statistics.median, zip(*turn, strict=True)) for turn in turns.values()]
    names = ["`job.check`, toy", "`to_frame()`, 3 million tuple keys"]
    print(machine())
    table(["Seconds", "this", "other"], zip(names, *medians, strict=True))


if __name__ == "__main__":
    compare(sys.argv[1]) if sys.argv[1:] else one_turn()
