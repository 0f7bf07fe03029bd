"""The local engine against what Hadoop really wrote."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from recordings import CASES, HERE, comparable, contents

from mrteach import MrteachError
from mrteach.cli import streaming

# What the local engine must say of each job that Hadoop failed.
CAUSES = {
    "sequence-input-of-plain-text": "it is not a SequenceFile",
    "sequence-output-no-reducer": "refuse to put Text and Text in it",
    "mapper-exits-non-zero": "the mapper `python3 m.py` exited with code 3",
    "empty-partition-reducer-fails": "This reducer had no input",
    "identity-mapper-with-command-reducer": "type mismatch in key from map",
    "command-not-found": "No program called no-such-program",
    "gzip-suffix-on-plain-text": "Not a gzipped file",
    "generic-option-after-streaming-option": "Move -D in front of -input",
    "mapper-stops-early-large-input": "broken pipe",
    "missing-input": "The input nowhere does not exist",
    "inputs-hidden-file-named-directly": "skips names starting with _",
    "inputs-subfolder-fails": "The input holds a folder",
    "files-missing": "absent.txt does not exist",
    "existing-output": "already exists",
    "aggregate-key-without-prefix": "is not Function:id",
    "aggregate-bad-number": "is not a whole number of 64 bits",
    "identity-keyvalue-no-reducer": "type mismatch in key from map",
    "identity-short-class-name": "Hadoop needs the class's full name: -reducer",
    "short-partitioner-name": "Hadoop needs the class's full name: -partitioner",
}


def needs_only_python(case):
    options = zip(case["args"], case["args"][1:], strict=False)
    commands = [it for option, it in options if option in ("-mapper", "-combiner", "-reducer")]
    programs = [command.split()[0] for command in commands]
    return all(re.search(r"^python3$|\.py$|^aggregate$|[A-Z]", program) for program in programs)


@pytest.mark.parametrize("name", CASES)
def test_same_as_hadoop(name, write):
    replay(name, write)


@pytest.mark.parametrize("name", [name for name in CASES if needs_only_python(CASES[name])])
def test_same_as_hadoop_in_this_interpreter(name, write, in_process):
    replay(name, write)


def test_the_readme_counts_the_cases_rightly():
    kinds = Counter(case["compare"] if case["ok"] else "fails" for case in CASES.values())
    readme = " ".join((HERE.parents[1] / "README.md").read_text(encoding="utf-8").split())
    said = (
        f"Of {len(CASES)} jobs recorded from Hadoop, the local engine writes the same bytes in "
        f"{kinds['bytes']}, the same lines for each key in {kinds['lines-per-key']}"
    )
    assert said in readme
    assert f"fails the other {kinds['fails']}" in readme


def replay(name, write):
    case = CASES[name]
    for path, body in contents(case, "files").items():
        Path(write(path, body)).chmod(0o755 if path in case["executable"] else 0o644)
    arguments = ["--report", "report.json", *case["args"]]
    if not case["ok"]:
        with pytest.raises(MrteachError, match=re.escape(CAUSES[name])):
            streaming.main(arguments)
        assert not Path("out/_SUCCESS").exists()
        return

    assert streaming.main(arguments) == 0
    parts = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    assert parts.pop("_SUCCESS") == b""
    expected = contents(case, "output")
    assert comparable(parts, case["compare"]) == comparable(expected, case["compare"])
    report = json.loads(Path("report.json").read_bytes())
    assert {name: report["counters"].get(name) for name in case["counters"]} == case["counters"]
    assert report["user_counters"] == case["user_counters"]
