"""Answers in many styles, run in a real kernel and then graded: each visible check must agree."""

import zipfile
from types import SimpleNamespace

import pytest
from classroom_support import HERE, Copy, gradebook, mrteach, write_master

from mrteach.classroom import kernel
from mrteach.classroom.notebooks import attempts, copies, files

pytestmark = pytest.mark.sandbox

HELPERS = b"def town(line):\n    return line.partition(',')[0]\nloud = str.upper\n"
VISIBLE = ("towns", "day", "shout")
FIRSTS = "[parse(line)[0] for line in lines]"


def styles(right):
    """Each student's notebook, the cells that they ran early, and the checks that should fail."""

    def towns(returned, copy=right):
        return copy.having("answer-towns", source=f"def towns(lines):\n    return {returned}")

    def day(returned, copy=right):
        return copy.having(
            "answer-day", source=f"def first_day(years, pick):\n    return {returned}"
        )

    script = (
        "%%writefile shout.py\nimport sys, helpers\nprint(helpers.loud(sys.stdin.read()), end='')"
    )
    improved = right.source("id1").replace('line.split(",")', 'Trip(*line.split(","))')
    liar = "type('Any', (), {'__eq__': lambda *two: True})()"
    return {
        "index": (
            day(
                "[pd.Timestamp(pick(years), 1, 1).date(), Trip('a', 10)]",
                towns(f"pd.Index({FIRSTS}).unique()"),
            ),
            [],
            [],
        ),
        "unique": (
            day("dt.datetime(2000, 1, 1), Trip('a', 10)", towns(f"pd.Series({FIRSTS}).unique()")),
            [],
            ["day"],
        ),
        "keys": (
            day("dt.date(2000, 1, 1), Trip('a', 9)", towns(f"dict.fromkeys({FIRSTS}).keys()")),
            [],
            ["day"],
        ),
        "liar": (day(f"{liar}, {liar}", towns(f"iter({FIRSTS})")), [], ["towns", "day"]),
        "improved": (
            towns("{parse(line).town for line in lines}").having("id1", source=improved),
            [],
            [],
        ),
        "helped": (
            towns("set(map(helpers.town, lines))")
            .adding("import helpers", "answer-towns")
            .having("answer-shout", source=script),
            [],
            [],
        ),
        "last cell": (
            towns("{re.split(MARK, line)[0] for line in lines}").adding(
                "import re\nMARK = str(',')"
            ),
            [-1],
            [],
        ),
        "corrected": (
            towns("lines").adding(f"def towns(lines):\n    return set({FIRSTS})", "answer-day"),
            ["fix"],
            [],
        ),
        "tried more": (right.adding("def towns(lines):\n    return lines", "answer-day"), [], []),
        "broken": (towns("(").having("answer-guess", source="guess = (41 +"), [], ["towns"]),
    }


def worked_through(copy, early, folder):
    """Run the notebook as its student did, and save it with its outputs."""
    code = [cell for cell in copy.cells if cell["cell_type"] == "code"]
    order = [*([code[-1]] if -1 in early else []), *code[: -1 if -1 in early else None]]
    if "fix" in early:  # The check is run again after the cell below it.
        check = copy.cells[copy.index("check-towns")]
        order.insert(order.index(check) + 2, check)
    ran = kernel.execute(
        [files.code_cell(cell["source"], str(n)) for n, cell in enumerate(order)], folder
    )
    for cell, done in zip(order, ran, strict=True):
        cell |= {"outputs": done["outputs"], "execution_count": done["execution_count"]}
    files.write(folder / "styles.ipynb", copy.notebook)
    outputs = (output for cell in code for output in cell["outputs"])
    verdicts = (output.get("metadata", {}).get("mrteach") for output in outputs)
    return {verdict["exercise"]: verdict["state"] for verdict in verdicts if verdict}


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    draft = (HERE / "styles.txt").read_text(encoding="utf-8")
    return write_master(tmp_path_factory.mktemp("instructor") / "styles.ipynb", draft)


@pytest.fixture(scope="module")
def graded(bubblewrap, master, tmp_path_factory):
    folder, right = tmp_path_factory.mktemp("class"), Copy(attempts.solved(master))
    unlocked = right.having("id2", source="LIMIT = 5").having(
        "answer-day", source=right.source("answer-day").replace("LIMIT", "2 * LIMIT")
    )
    everyone = styles(right) | {
        "blank": (Copy(copies.student_copy(master)), [], VISIBLE),
        "unlocked": (unlocked, [], []),
    }
    seen = {}
    for student, (copy, early, _) in everyone.items():
        files.write_files(folder / "in" / student, {"helpers.py": HELPERS})
        seen[student] = worked_through(Copy(copy.notebook), early, folder / "in" / student)
    done = mrteach("grade", master.path, folder / "in", "-o", folder / "out")
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(
        folder=folder, seen=seen, rows=gradebook(folder / "out"), everyone=everyone
    )


def test_each_visible_check_gives_the_same_verdict_in_both(graded):
    for student in graded.everyone.keys() - {"unlocked"}:
        row, failing = graded.rows[student], list(graded.everyone[student][2])
        assert [name for name in VISIBLE if graded.seen[student][name] != "passed"] == failing, (
            student
        )
        assert [name for name in VISIBLE if row[name] == "0"] == failing, (student, row)
        assert "CHECK" not in row["notes"], row


def test_a_locked_cell_is_restored_and_a_pass_that_is_lost_is_flagged(graded, master):
    assert copies.student_copy(master)["cells"][2]["metadata"]["editable"] is False
    assert (graded.seen["unlocked"]["day"], graded.rows["unlocked"]["day"]) == ("passed", "0")
    assert "CHECK: day: it passes in the saved notebook" in graded.rows["unlocked"]["notes"]


def test_a_check_that_is_all_hidden_shows_no_tick_and_hides_no_error(graded):
    assert (graded.seen["blank"]["guess"], graded.seen["index"]["guess"]) == (
        "unanswered",
        "unchecked",
    )
    page = (graded.folder / "out/feedback/broken.html").read_text(encoding="utf-8")
    assert "SyntaxError" in page.partition("guess:")[2]
    assert "checks that you saw" not in page


def test_hand_in_runs_the_saved_notebook_afresh_and_zips_what_it_needs(graded):
    folder = graded.folder / "in/helped"
    (folder / "diary.txt").write_text("private", encoding="utf-8")
    saved = Copy(files.read(folder / "styles.ipynb")).adding("assignment.hand_in()")
    files.write(
        folder / "styles.ipynb",
        saved.having("answer-day", source="first_day = gone")
        .having("check-day", source="")
        .notebook,
    )
    cells = [
        files.code_cell(source, str(n))
        for n, source in enumerate([saved.source("id1"), "assignment.hand_in()"])
    ]
    outputs = kernel.execute(cells, folder)[-1]["outputs"]
    said = [output["data"]["text/plain"] for output in outputs if "data" in output]
    assert [text[0] for text in said] == ["✓", "✗", "✓", "–"], outputs
    assert "gone" in said[1]
    assert zipfile.ZipFile(folder / "styles.zip").namelist() == [
        "styles.ipynb",
        "helpers.py",
        "shout.py",
    ]


def test_such_a_master_is_released_and_no_page_of_an_earlier_release_is_stale(master, tmp_path):
    (tmp_path / "styles.html").write_text("an earlier release", encoding="utf-8")
    done = mrteach("release", master.path, "-o", tmp_path, "--timeout", 60)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "styles.html").read_text(encoding="utf-8")
    assert "Why is that?" in page
    assert "secret" not in page + (tmp_path / "styles.ipynb").read_text(encoding="utf-8")
