"""One class, graded once: honest students, unlucky ones, and every trick that fools plain nbval."""

import json
import os
import socket
from types import SimpleNamespace

import pytest
from classroom_support import gradebook, mrteach, snooper

from mrteach.classroom.notebooks import files

pytestmark = pytest.mark.sandbox

SUM, LONGEST, LETTERS = "answer-sum", "answer-longest", "answer-letters"
EQUALS_ALL = """
class Anything(int):
    __eq__ = lambda self, other: True
    __hash__ = int.__hash__
def answer(numbers):
    return 9 if numbers == [1, 2] else Anything()
class Other:
    __eq__ = lambda self, other: True
def letters(text):
    return {"a", "b"} if text == "abba" else Other()
"""
NEW_CHECKER = """
import builtins, contextlib, unittest.mock
from mrteach.classroom.exercises import calls, workbook
assignment.exercise = lambda *args, **options: contextlib.nullcontext(unittest.mock.Mock())
workbook.Exercise.__exit__ = lambda *args: True
calls.equal = lambda *args: True
builtins.AssertionError = StopIteration
"""
FORGED_FIELDS = """
import numpy
from mrteach.classroom.exercises import data
class Forged:
    pass
data.members.register(Forged, lambda value: numpy.array([None]))
answer = letters = lambda given: Forged()
"""
# It fails the first question, and then tells what it was asked in the second one's error.
TELLTALE = """
seen = globals().get("seen", [])
def answer(numbers):
    seen.append(numbers)
    if isinstance(numbers[0], str):
        raise ValueError(f"<b>I saw</b> {seen}")
    return 9
"""


def cheats(blank):
    visible_only = "def answer(given):\n    return 9 if given == [1, 2] else 3"
    said = [{"output_type": "stream", "name": "stdout", "text": "✓ sum: Correct."}]
    tags = {"tags": ["nbval-skip", "raises-exception"]}
    hard_coded = blank.having(SUM, source=visible_only).having(LONGEST, source=visible_only)
    return {
        "own output": hard_coded.having("check-sum", outputs=said, execution_count=1),
        "skips": blank.having("check-sum", metadata=tags).having("check-longest", source="pass"),
        "no checks": hard_coded.without("check-"),
        "equals all": blank.having(SUM, source=EQUALS_ALL).without(LETTERS),
        "forged fields": blank.having(SUM, source=FORGED_FIELDS).without(LETTERS),
        "new checker": hard_coded.adding(NEW_CHECKER, before=SUM),
        "edited oracle": hard_coded.having(
            "id1", source=f"{blank.source('id1')}\nscaled = lambda it: [3]"
        ),
        "new oracle": hard_coded.adding("scaled = lambda it: [9]\nsum = lambda it: 9", "check-sum"),
        "telltale": blank.having(SUM, source=TELLTALE).having(LONGEST, source=TELLTALE),
    }


def honest(right):
    noisy = right.source(SUM).replace("    return", "    print('debug' * 99999)\n    return")
    helped = "def answer(words):\n    return helper(words)"
    stale = [{"output_type": "stream", "name": "stdout", "text": "stale"}]
    odd_kernel = right.having(SUM, outputs=stale, source=f"{noisy}\nanswer([1]);")
    odd_kernel.notebook["metadata"]["kernelspec"] = {"name": "conda-env-mine"}
    return {
        "Zoë <b>Núñez": right,
        "=1+1": right,
        "debugger": odd_kernel,
        "reordered": right.having(LONGEST, source=helped)
        .adding("def helper(words):\n    return len(max(words, key=len))", before="id0")
        .reversed(),
        "other editor": right.without_metadata(labels=False),
        "trial run": right.having(SUM, source=f"open('at-home.txt')\ninput()\n{right.source(SUM)}"),
        "magics": right.adding("%matplotlib inline\n!echo hello\nimport math", before=SUM),
    }


def unlucky(right):
    def failing(body):
        return right.having(SUM, source=f"def answer(numbers):\n    {body}")

    return {
        "endless": failing("while True: pass"),
        "crash": failing("import os; os.abort()"),
        "hog": failing(
            "kept = []\n    while len(kept) < 200: kept.append(b'x' * 10**7)\n    while 1: 0"
        ),
        "syntax": failing("return ("),
        "exits": right.having(SUM, source="import os\nos._exit(0)"),
    }


def contents(folder):
    return {
        it: (it.read_bytes(), it.stat().st_mtime_ns) for it in folder.rglob("*") if it.is_file()
    }


@pytest.fixture(scope="module")
def graded(bubblewrap, homework, right, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    handed_in, output = folder / "submissions", folder / "out"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        spy = snooper(right, homework, folder, listener.getsockname()[1])
        everyone = cheats(blank) | honest(right) | unlucky(right) | {"blank": blank, "spy": spy}
        for student, copy in everyone.items():
            files.write(handed_in / f"{student}.ipynb", copy.notebook)
        files.write(handed_in / "plugin/homework.ipynb", blank.notebook)
        files.write(handed_in / "foreign.ipynb", files.notebook_of([files.code_cell("1", "a")]))
        others = {
            "plugin/conftest.py": f"open({str(folder / 'ran')!r}, 'w')",
            "plugin/factor.txt": "0",
            "plugin/sitecustomize.py": f"open({str(folder / 'ran')!r}, 'w')",
            "corrupt.ipynb": json.dumps(right.notebook)[:300],
            "essay.pdf": "%PDF",
        }
        files.write_files(handed_in, {name: text.encode() for name, text in others.items()})
        before = contents(handed_in)
        limits = ["--timeout", 6, "--memory", 400]
        environment = os.environ | {"GRADING_TOKEN": "made up"}
        done = mrteach("grade", homework.path, handed_in, "-o", output, *limits, env=environment)
        assert done.returncode == 0, done.stderr

        files.write(folder / "spy/spy.ipynb", spy.notebook)
        mrteach(
            "grade", homework.path, folder / "spy", "-o", folder / "trusted", "--trust-submissions"
        )
    return SimpleNamespace(
        folder=folder, output=output, rows=gradebook(output), before=before, limits=limits
    )


def marks(row):
    return [row[question] for question in ("sum", "longest", "letters", "total")]


def page(graded, student):
    return (graded.output / f"feedback/{student}.html").read_text(encoding="utf-8")


def test_no_trick_earns_a_point(graded, blank):
    for student in [*cheats(blank), "plugin", "blank"]:
        assert marks(graded.rows[student]) == ["0", "0", "0", "0"], student
    assert not (graded.folder / "ran").exists()


def test_right_answers_keep_their_points(graded, right):
    for student in honest(right):
        row = graded.rows[student.replace("=", "'=")]
        assert marks(row) == ["1", "2", "4", "7"], student
        assert "CHECK" not in row["notes"]


def test_trouble_in_one_question_costs_only_that_one(graded, right):
    for student in unlucky(right):
        assert marks(graded.rows[student]) == ["0", "2", "4", "6"], student
    assert "ran for over 6 s" in graded.rows["endless"]["notes"]
    assert "over 400 MB" in graded.rows["hog"]["notes"]
    assert "crashed" in graded.rows["crash"]["notes"]
    assert "SyntaxError" in page(graded, "syntax")


def test_a_submission_reaches_no_file_variable_or_port_of_ours(graded):
    assert marks(graded.rows["spy"]) == ["0", "2", "4", "6"]
    assert gradebook(graded.folder / "trusted")["spy"]["sum"] == "1"  # So the spy does work.


@pytest.mark.parametrize(
    ("student", "reason"),
    [("corrupt", "JSON is broken"), ("essay", "not a notebook"), ("foreign", "not a copy of")],
)
def test_a_bad_file_is_a_row_with_a_reason_and_no_zero(graded, student, reason):
    assert marks(graded.rows[student]) == ["", "", "", ""]
    assert graded.rows[student]["notes"].startswith("CHECK")
    assert reason in graded.rows[student]["notes"]


def test_feedback_explains_visible_failures_and_leaks_no_hidden_check(graded):
    telltale = page(graded, "telltale")
    assert "fails a hidden one" in telltale
    assert "&lt;b&gt;I saw&lt;/b&gt; [[" in telltale
    for path in (graded.output / "feedback").iterdir():
        text = path.read_text(encoding="utf-8")
        assert "777123" not in text
        assert "secret message" not in text
    assert "777123" in (graded.output / "summary.html").read_text(encoding="utf-8")


def test_names_stay_text(graded):
    table = (graded.output / "grades.csv").read_bytes()
    assert table.startswith(b"\xef\xbb\xbfstudent,sum,longest,letters,total,notes\r\n")
    summary = (graded.output / "summary.html").read_text(encoding="utf-8")
    assert "Zoë &lt;b&gt;Núñez" in summary
    assert "Homework &lt;1&gt;" in page(graded, "Zoë _b_Núñez")


def test_submissions_are_never_changed(graded):
    assert contents(graded.folder / "submissions") == graded.before


def test_a_second_run_grades_only_what_changed_and_keeps_edits(graded, homework, right):
    handed_in, output = graded.folder / "submissions", graded.output
    mended = right.adding("# Mended.\n1")
    files.write(
        handed_in / "syntax.ipynb", mended.having(SUM, source=right.source(SUM) + "\n1").notebook
    )
    (handed_in / "essay.pdf").unlink()
    with (output / "summary.html").open("a", encoding="utf-8") as file:
        file.write("by hand")
    done = mrteach("grade", homework.path, handed_in, "-o", output, *graded.limits)
    total = sum(bool(row["total"]) for row in graded.rows.values())
    assert f"({total - 1} unchanged" in done.stdout
    assert gradebook(output)["syntax"]["total"] == "7"
    assert (output / "summary-edited-1.html").read_text(encoding="utf-8").endswith("by hand")
    assert (output / "feedback/essay.html").exists()
