"""How long a check takes, what hints add to a good run, and what explaining adds to a bad one."""

import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness import bible_times, call, machine, race, table

from mrteach import Job, datasets, engines, runner
from mrteach.errors import TaskFailed
from mrteach.progress import Watch

MAPPER = """\
import sys
for line in sys.stdin:
    assert line != "boom\\n"
    for word in line.split():
        print(word + "\\t1")
"""
REDUCER = """\
import sys
from itertools import groupby
for word, lines in groupby((line.split("\\t") for line in sys.stdin), lambda pair: pair[0]):
    print(word, %s, sep="\\t")
"""
FILES = {
    "mapper.py": MAPPER,
    "sum.py": REDUCER % "sum(int(count) for _, count in lines)",
    "count.py": REDUCER % "len(list(lines))",
    "line.txt": "the cat sat on the mat\n",
    "toy.txt": "the cat sat\non the mat\nthe dog ate the cat\na dog sat\n" * 3,
}


def check(reducer: str, path: Path | str, holds: bool) -> list[object]:
    job = Job("mapper.py", reducer, combiner="sum.py")

    def in_python(_: Path) -> None:
        assert bool(job.check(path)) == holds

    contenders = {"python": in_python}
    if holds:
        words = ["-input", path, "-mapper", "mapper.py", "-reducer", reducer, "-combiner", "sum.py"]
        contenders["command"] = lambda _: call("mrteach", "check", *words)
    seconds = race(contenders)
    verdict = "holds" if holds else "fails, and is shrunk"
    return [Path(path).name, verdict, seconds["python"], seconds.get("command", "")]


def with_and_without_help(name: str, path: Path | str, runs: int) -> list[object]:
    spec = Job("mapper.py", "sum.py", reducers=2).spec(path)

    def contender(run):
        def go(folder: Path) -> None:
            with suppress(TaskFailed):
                run(replace(spec, output=str(folder / "out")), "local", Watch())

        return go

    seconds = race({"bare": contender(engines.run), "helped": contender(runner.run)}, runs)
    return [name, seconds["bare"], seconds["helped"]]


def with_a_bad_last_line(copies: int) -> Path:
    path = bible_times(copies, Path.cwd())
    with path.open("ab") as file:
        file.write(b"boom\n")
    return path


if __name__ == "__main__":
    print(f"Median seconds on {machine()}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for file, text in FILES.items():
            Path(file).write_text(text, encoding="utf-8")
        inputs = ["toy.txt", datasets.bible()]
        table(
            ["Word count with a combiner on", "The answer", "job.check", "mrteach check"],
            (
                check(reducer, path, holds)
                for path in inputs
                for reducer, holds in [("sum.py", True), ("count.py", False)]
            ),
        )
        runs = [
            ("one line", "line.txt", 21),
            ("4 MB", datasets.bible(), 5),
            ("4 MB, failing on its last line", with_a_bad_last_line(1), 3),
            ("50 MB, failing on its last line", with_a_bad_last_line(12), 1),
        ]
        table(
            ["Word count on", "The engine alone", "With hints or an explanation"],
            (with_and_without_help(*run) for run in runs),
        )
        os.chdir(Path.home())
