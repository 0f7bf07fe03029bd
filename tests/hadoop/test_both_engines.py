"""A spread of jobs must give the same bytes and counters on both engines."""

import base64
import json
from dataclasses import replace
from pathlib import Path

import pytest

from mrteach import Job, engines
from mrteach.streaming import compression
from mrteach.streaming.arguments import parse

pytestmark = pytest.mark.hadoop

CASES = Path(__file__).parent.parent / "cases"
SPREAD = [
    "aggregate-all-kinds",
    "archives-zip-alias",
    "combiner-mean-is-wrong",
    "counters",
    "gzip-output",
    "inputs-same-file-twice",
    "invalid-utf8-passes-through",
    "job-conf-in-env",
    "nline-input",
    "only-hidden-files-no-splits",
    "secondary-sort",
    "split-block-size-caps",
    "split-largest-first",
    "typedbytes-wordcount",
    "wordcount-two-reducers",
]


def parts(result):
    contents = {}
    for part in result.parts:
        with compression.reader(part) as file:
            contents[part.name] = file.read()
    return contents


@pytest.mark.parametrize("name", SPREAD)
def test_same_result(name, write):
    case = json.loads((CASES / f"{name}.json").read_bytes())
    for path, text in case.get("files", {}).items():
        write(path, text.encode())
    for path, encoded in case.get("files_b64", {}).items():
        write(path, base64.b64decode(encoded))
    spec = parse(case["args"])

    local, real = (engines.run(replace(spec, output=it), it) for it in ("local", "hadoop"))

    assert case["compare"] == "bytes"
    assert parts(real) == parts(local)
    assert (real.output / "_SUCCESS").exists()
    assert {it: real.counters.get(it) for it in local.counters} == local.counters
    assert real.user_counters == local.user_counters
    assert [(it.kind, it.task) for it in real.attempts] == [
        (it.kind, it.task) for it in local.attempts
    ]


def test_scripts_from_windows_and_awkward_names(write):
    script = """\ufeff#!/usr/bin/env python
import os, sys
folder, name = os.environ["mapreduce_map_input_file"].split("/")[-2:]
for line in sys.stdin:
    print(folder, name, open("côté 1%.txt").read(), line.strip().upper(), sep="|")
"""
    write("mes scripts/carte é.py", script.replace("\n", "\r\n").encode())
    write("côté 1%.txt", "side")
    write("my données/a,b [1] 50%.txt", b"\xc3\xbd and latin-1 \xe9\n")
    write("other/deeper/z.txt", b"same length as that\n"[:17])
    job = Job("mes scripts/carte é.py", reducers=0, maps=1, files=["côté 1%.txt"])
    inputs = ["other/deeper", "my données"]

    local, real = (job.run(inputs, engine=it) for it in ("local", "hadoop"))

    assert parts(real) == parts(local)
    line = "my données|a,b [1] 50%.txt|side|Ý AND LATIN-1 ".encode() + b"\xe9\t\n"
    assert line in parts(real).values()
