"""What the Python API is given by mistake gets a message, and costs nobody their files."""

import io
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from function_examples import total, words

from mrteach import Job, MrteachError, Script, datasets, from_mrjob

JOB = Job(words, total)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (None, "not None"),
        (b"line.txt", "type bytes"),
        ([1, 2], "type int"),
        (io.StringIO("a"), "type StringIO"),
        (pd.DataFrame({"line.txt": [1]}), "type DataFrame"),
        (datasets.bible, r"Call it: bible\(\)"),
        ("to be\nor not", "not its text"),
        ("https://example.invalid/a.txt", "Download it"),
        ("word " * 100, "does not exist"),
    ],
)
def test_an_input_that_is_no_path(given, said, line):
    with pytest.raises(MrteachError, match=said):
        JOB.run(given)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: JOB.run("line.txt", 3), "name of a folder"),
        (lambda: Job(words, properties=["a=b"]), "properties is a dict"),
        (lambda: Job(words, env={1: 2}), "env is a dict"),
        (lambda: Job(words, files=3), "files must be a path"),
        (lambda: Job(words, input_format=3), "input_format is a string"),
        (lambda: Job(words, partitioner=3).run("line.txt"), "must be a function"),
        (lambda: Job(" ").run("line.txt"), "mapper is an empty command"),
        (lambda: Job("import sys\nprint(1)\n").run("line.txt"), r"Script\(text\)"),
        (lambda: Script(words), "made from text"),
        (lambda: from_mrjob(3), "class or its file"),
        (lambda: JOB.export("line.txt/job"), "Cannot write the job"),
    ],
)
def test_a_wrong_option(mistake, said, line):
    with pytest.raises(MrteachError, match=said):
        mistake()


def test_none_leaves_a_property_unset():
    assert "a.b" not in Job("cat", properties={"a.b": None}).spec().properties


def test_a_glob_generator_is_an_input_like_a_list(line):
    result = Job("cat").then(Job("cat")).run(Path().glob("*.txt"), "out")
    assert list(result.lines()) == ["x\t"]
    with pytest.raises(MrteachError, match="cannot write there"):
        JOB.run(Path("out").glob("part-*"), "out")


def test_a_tilde_is_the_home_folder(write, monkeypatch):
    write("home/in.txt", "x\n")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, os.path.abspath("home"))
    JOB.run("~/*.txt", "~/out")
    assert Path("home/out/part-00000").read_bytes() == b"x\t1\n"


def test_the_working_folder_is_never_replaced(line, monkeypatch):
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    with pytest.raises(MrteachError, match="folder that you work in"):
        JOB.run(f"../{line}", ".")
    assert os.listdir() == []


def test_an_output_that_cannot_be_replaced_stays(line, text, monkeypatch):
    earlier, rename = JOB.run(line, "out"), Path.rename

    def refusing(path, target):
        if target == earlier.output and path.name == "out":
            raise PermissionError("in use")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    with pytest.raises(MrteachError, match="open somewhere"):
        JOB.run(text, "out")
    assert dict(earlier.pairs()) == {"x": 1}


def test_a_removed_output_is_not_an_empty_one(line):
    result = JOB.run(line, "out")
    shutil.rmtree("out")
    with pytest.raises(MrteachError, match="is gone"):
        result.to_frame()
