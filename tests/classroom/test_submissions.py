"""Finding students in an export, and answers in a notebook."""

import json
import zipfile

import pytest
from classroom_support import Copy
from hypothesis import given, settings
from hypothesis import strategies as st

from mrteach import MrteachError
from mrteach.classroom.exercises import data as values
from mrteach.classroom.grading import batch, reports, submissions
from mrteach.classroom.grading.answers import Sheet, Work
from mrteach.classroom.grading.marks import Row
from mrteach.classroom.notebooks import files

SUM, LONGEST, LETTERS = "answer-sum", "answer-longest", "answer-letters"
MOODLE = "{}_assignsubmission_file/homework.ipynb"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["a.b.ipynb", "Zoe\u0308.IPYNB", "c.ipynb.json"], ["a.b", "c", "Zoë"]),
        (["ann/x.ipynb", "ann/.ipynb_checkpoints/x.ipynb", "bob/deep/x.ipynb"], ["ann", "bob"]),
        (["class/ann.ipynb", "class/bob.ipynb", "__MACOSX/class/._ann.ipynb"], ["ann", "bob"]),
        (["ann/homework.ipynb", "ann/Untitled.ipynb"], ["ann"]),
        ([MOODLE.format("Jo Li_1"), MOODLE.format("Jo Li_2")], ["Jo Li", "Jo Li"]),
        (["Jo Li_7_assignsubmission_file_homework.ipynb"], ["Jo Li"]),
        (["lijo_1_20_hw.ipynb", "lijo_1_21_hw-1.ipynb", "wu_LATE_2_30_a_b.ipynb"], ["lijo", "wu"]),
        (
            ["hw2_2027_01_ada.ipynb", "hw2_2027_01_ben.ipynb"],
            ["hw2_2027_01_ada", "hw2_2027_01_ben"],
        ),
        (["hw_2026_11_ada.ipynb", "hw_2026_11_ben.ipynb"], ["hw_2026_11_ada", "hw_2026_11_ben"]),
        (["hw_3_14_ada.ipynb", "hw_3_14_ben.ipynb"], ["hw_3_14_ada", "hw_3_14_ben"]),
        (["cs1/ann.ipynb", "cs1/bob.ipynb", "cs1/homework.ipynb"], ["ann", "bob", "homework"]),
        (["class/ann.ipynb", "class/homework.ipynb"], ["ann", "homework"]),
        (["cs1/ann.ipynb", "cs1/homework.ipynb"], ["ann", "homework"]),
        (
            ["am/ann.ipynb", "am/bob.ipynb", "pm/cy.ipynb", "pm/di.ipynb"],
            ["ann", "bob", "cy", "di"],
        ),
        (["zoe/draft.ipynb", "zoe/final.ipynb"], ["zoe"]),
        (["zoe/zoe_v1.ipynb", "zoe/zoe_v2.ipynb", "ann.ipynb"], ["ann", "zoe"]),
        (["homework (1).ipynb", "homework (2).ipynb"], ["homework (1)", "homework (2)"]),
        (["1001.ipynb", "1002.ipynb", "trips.csv", "data/trips.csv"], ["1001", "1002"]),
        (["ann/mapper.py", "ann/run.sh", "bob/mapper.py"], ["ann", "bob"]),
    ],
)
def test_students_are_named_as_the_export_names_them(tmp_path, homework, zipped, names, students):
    source = tmp_path / "export"
    if zipped:
        with zipfile.ZipFile(source, "w") as archive:
            for name in names:
                archive.writestr(name, "{}")
    else:
        files.write_files(source, dict.fromkeys(names, b"{}"))
    assert [it.sender.name for it in submissions.find(source, homework.path)[0]] == students


def rows(folder, homework):
    sheet = Sheet(homework)
    return {
        it.sender.name: batch.read(sheet, it) for it in submissions.find(folder, homework.path)[0]
    }


def test_notebooks_as_editors_save_them_give_the_same_work(tmp_path, homework, right):
    text = json.dumps(right.notebook, indent=1, ensure_ascii=False)
    in_lines = Copy(right.notebook)
    for cell in in_lines.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)
    saved = {
        "clean.ipynb": text.encode(),
        "bom.ipynb": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "wide.ipynb": text.encode("utf-16"),
        "lines.ipynb": json.dumps(in_lines.notebook).encode(),
    }
    files.write_files(tmp_path, saved)
    with zipfile.ZipFile(tmp_path / "zipped.zip", "w") as archive:
        archive.writestr("work/homework.ipynb", text)
    found = rows(tmp_path, homework)
    assert len(found) == 5
    assert all(row == found["clean"] for row in found.values())


def test_a_link_to_the_master_is_not_followed(tmp_path, homework):
    (tmp_path / "eve.ipynb").symlink_to(homework.path)
    assert "link" in rows(tmp_path, homework)["eve"].doubts[0]


def test_of_several_notebooks_the_fullest_is_graded_and_flagged(tmp_path, homework, right, blank):
    files.write(tmp_path / "ann/homework.ipynb", blank.notebook)
    files.write(tmp_path / "ann/final.ipynb", right.notebook)
    files.write(tmp_path / "bob/homework.ipynb", right.notebook)
    files.write(tmp_path / "bob/draft.ipynb", right.without(LETTERS).notebook)
    found = rows(tmp_path, homework)
    assert all(all(row.answers.values()) for row in found.values())
    assert not found["ann"].doubts
    assert "homework.ipynb was graded" in found["bob"].doubts[0]


@pytest.mark.parametrize(
    "text",
    ["", "[]", "null", '{"nbformat": "4"}', '{"nbformat": 4, "cells": [1]}', "[" * 99999, "\xff"],
    ids=range(7),
)
def test_what_is_no_notebook_is_said_to_be_none(text):
    with pytest.raises(MrteachError, match="not a notebook"):
        files.parse(text.encode("latin-1"))


def test_a_later_format_is_refused(right):
    later = right.notebook | {"metadata": {"mrteach": {"format": 99}}}
    with pytest.raises(MrteachError, match="Upgrade"):
        files.parse(json.dumps(later).encode())


@pytest.fixture
def read(homework):
    return lambda copy: Sheet(homework).read(files.parse(json.dumps(copy.notebook).encode()))


def test_answers_are_recovered_where_there_is_no_doubt(read, right, blank):
    def answers(work):
        return {
            name: [it.strip().split("\n")[-1] for it in found]
            for name, found in work.answers.items()
        }

    metadata = right.cells[right.index(SUM)]["metadata"]
    unlabelled = right.source(LONGEST).partition("\n")[2]
    merged = f"{right.source(SUM)}\n\n{right.source('check-sum')}"
    for copy in [
        right.without_metadata().reversed(),
        right.without_metadata(labels=False),
        right.adding(right.source(SUM), "check-sum", metadata=metadata),
        right.having(SUM, source=blank.source(SUM)).adding(
            right.source(SUM), SUM, metadata=metadata
        ),
        right.without(LONGEST).adding(unlabelled, "check-longest"),
        right.without(LETTERS).adding(right.source(LETTERS).partition("\n")[2], "id0"),
        right.without(SUM).having("check-sum", source=merged),
        # The second answer began as a copy of the first, label and all.
        right.having(LONGEST, source=f"# Your answer to sum\n{unlabelled}"),
        right.without(LONGEST).adding(f"# Your answer to sum\n{unlabelled}", "check-longest"),
    ]:
        work = read(copy)
        assert answers(work) == answers(read(right))
        assert not work.doubts


def test_doubt_is_flagged_and_never_a_silent_zero(read, right, homework):
    other = right.source(SUM).replace("FACTOR", "4")
    for copy, doubt in [
        (right.without(LETTERS), "letters: the answer cell is missing"),
        (right.adding(other, "check-sum"), "sum: 2 cells answer it"),
        (right.adding(other), "sum: a different copy"),
        (right.having(LETTERS, cell_type="markdown"), "letters: the answer may be in a text cell"),
        (Copy(homework.notebook), "may come from the master"),
    ]:
        assert any(doubt in it for it in read(copy).doubts), doubt


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1+1"])
def test_no_cell_of_the_gradebook_is_a_formula(homework, name):
    line = ",".join(reports.table(homework, [Row(name, Work(notes=[name]))])[1])
    assert not any(cell.startswith(tuple("=+-@")) for cell in line.replace(";", ",").split(","))


atoms = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
)
data = st.recursive(
    atoms,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(atoms, inner) | st.sets(atoms)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(data)
def test_data_leaves_the_sandbox_unchanged(value):
    assert values.unpack(json.loads(json.dumps(values.pack(value, id))), int) == value


def test_tables_leave_the_sandbox_unchanged():
    import pandas as pd

    frame = pd.DataFrame({"key": ["a", "b"], "value": [1.5, 2.0]}, index=[3, 4])
    for table in frame, frame["value"]:
        assert values.unpack(json.loads(json.dumps(values.pack(table, id))), int).equals(table)
