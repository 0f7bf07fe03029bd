"""An output folder over a term: late work, marks by hand, written answers, and the LMS."""

import csv
import io
import json
import shutil
import zipfile

import pytest
from classroom_support import HERE, Copy, gradebook, mrteach, write_master

from mrteach.classroom.notebooks import attempts, files

DRAFT = """--- md
# Quiz
--- code
from mrteach.classroom import Assignment

assignment = Assignment("quiz")
--- code
### BEGIN SOLUTION
answer = 42
### END SOLUTION
--- code
with assignment.exercise("number", points=3) as check:
    check.equal(answer, 42)
--- md
Why?

### BEGIN SOLUTION
Because.
### END SOLUTION
--- code
assignment.written("why", points=2)
"""


class Term:
    def __init__(self, folder, draft=DRAFT):
        self.folder, self.output = folder, folder / "marks"
        self.master = write_master(folder / "quiz.ipynb", draft)
        self.right = Copy(attempts.solved(self.master))
        self.wrong = self.right.having("answer-number", source="answer = 41")

    def grade(self, source, notebooks, *options, status=0):
        for name, copy in notebooks.items():
            files.write(self.folder / source / name, copy.notebook)
        arguments = [self.folder / source, "-o", self.output, "--trust-submissions", *options]
        done = mrteach("grade", self.master.path, *arguments)
        assert done.returncode == status, done.stderr
        self.said = done.stdout + done.stderr
        return None if status else gradebook(self.output)

    def edit(self, student, /, **cells):
        """As a spreadsheet in Germany saves it, sorted another way."""
        rows = gradebook(self.output)
        rows[student] |= cells
        with (self.output / "grades.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[student]), delimiter=";")
            writer.writeheader()
            writer.writerows([*reversed(rows.values()), {"student": "Average", "total": "2,25"}])

    def page(self, name):
        return (self.output / f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


@pytest.fixture
def plain(tmp_path):
    return Term(tmp_path, DRAFT.partition("--- md\nWhy?")[0])


def test_marks_by_hand_and_earlier_students_outlast_every_run(plain):
    term = plain
    term.grade("class", {"ann.ipynb": term.right, "007.ipynb": term.wrong})
    term.edit("007", student="7", number="1,5", group="B", notes="=seen")
    rows = term.grade("late", {"cy.ipynb": term.right})
    assert {name: row["total"] for name, row in rows.items()} == {
        "007": "1.5",
        "ann": "3",
        "cy": "3",
    }
    assert (rows["007"]["group"], rows["007"]["notes"]) == ("B", "by hand: number | =seen")
    assert "1.5 of 3 points" in term.page("feedback/007")
    assert "by hand: number" in term.page("summary")

    term.edit("cy", total="2")
    rows = term.grade(
        "late", {"007.ipynb": term.wrong.having("answer-number", source="answer = 40")}
    )
    assert (rows["cy"]["total"], rows["cy"]["hand adjustment"], rows["007"]["total"]) == (
        "2",
        "-1",
        "1.5",
    )
    assert "CHECK: number: the work changed" in rows["007"]["notes"]
    assert term.grade("class", {}) == rows  # It has the earlier work of 007.

    term.edit("007", number="")
    assert term.grade("class", {})["007"]["total"] == "0"
    term.edit("ann", number="three")
    term.grade("class", {}, status=1)
    assert "ann's number is 'three'" in term.said


def test_another_assignment_is_refused(plain):
    before = plain.grade("class", {"ann.ipynb": plain.right})
    Term(plain.folder, DRAFT.replace('"quiz"', '"exam"')).grade("class", {}, status=1)
    assert gradebook(plain.output) == before


def answered(term):
    typed = term.right.source("id4").replace("*Your answer here.*", "It <b>just</b> is.")
    new_cell = term.right.adding("In a cell of my own.", "id5", cell_type="markdown")
    return {
        "ann.ipynb": term.right.having("id4", source=typed),
        "bob.ipynb": new_cell,
        "cy.ipynb": new_cell.without_metadata(),
    }


@pytest.mark.browser
def test_written_answers_are_read_and_marked_on_one_page(term, unmet):
    from playwright.sync_api import sync_playwright

    rows = term.grade("class", answered(term))
    assert (rows["ann"]["total"], rows["ann"]["notes"]) == ("", "unmarked: why")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or unmet("Needs Chromium.")
        )
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.goto((term.output / "written/why.html").as_uri())
        assert page.locator("blockquote").all_inner_texts() == [
            "It <b>just</b> is.",
            *["In a cell of my own."] * 2,
        ]
        page.get_by_label("Mark").first.fill("1.5")
        page.get_by_label("Comment").first.fill('Say "why", too.')
        with page.expect_download() as saving:
            page.get_by_role("button").click()
        saving.value.save_as(term.output / saving.value.suggested_filename)
        rows = term.grade("class", {})
        for name in ("summary", "written/why", "feedback/ann"):
            page.goto((term.output / f"{name}.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert [row["total"] for row in rows.values()] == ["4.5", "", ""]
    assert "Say &#34;why&#34;, too." in term.page("feedback/ann")
    term.edit("ann", why="2")
    assert term.grade("class", {})["ann"]["total"] == "5"


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_folder_and_a_handout_of_format_1_open_whole(tmp_path, is_edited):
    with zipfile.ZipFile(HERE / "format_1.zip") as archive:
        archive.extractall(tmp_path)
    term = Term(tmp_path, DRAFT.partition("--- md\nWhy?")[0])
    before, page = gradebook(term.output), term.page("feedback/Zoë")
    if is_edited:
        term.edit("bob", number="2")
    handout = Copy(files.read(tmp_path / "handout/quiz.ipynb"))
    rows = term.grade("late", {"cy.ipynb": handout.having("answer-number", source="answer = 42")})
    assert (rows["Zoë"], term.page("feedback/Zoë")) == (before["Zoë"], page)
    totals = {"bob": "2" if is_edited else "0", "cy": "3", "Zoë": "3"}
    assert {name: row["total"] for name, row in rows.items()} == totals
    assert ("2 of 3 points" in term.page("feedback/bob")) == is_edited
    assert {name: row["total"] for name, row in term.grade("class", {}).items()} == totals


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Current Score
    Points Possible,,,,,3.00,(read only)
"Adams, Zoë",12,S1,zadams,A,,
"Adams, Zoë",13,12,zadams2,A,,
"Wu, Ben",14,S3,bwu,A,,
"""
WORKSHEET = """Identifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 12,Zoë Adams,,,,3.00
Participant 13,Zoë Adams,,,,3.00
Participant 14,Ben Wu,,,,3.00
"""
BY_NAME = """First name,Last name,ID number,Email address,Assignment: Quiz (Real)
Zoë,Adams,13,,-
Zed,Adams,12,,-
Ben,Wu,14,,-
"""
LIST = "Name;Username;ID\nZoë Adams;zadams;12\nZoë Adams;zadams2;13\nBen Wu;bwu;14\n"
BLACKBOARD, BRIGHTSPACE = (
    "Quiz_1_{}_attempt_2027-01-0{}-10-00-00",
    "{}-900 - Zoë Adams - Jan {}, 2027 930 AM/",
)
MOODLE = "{}_assignsubmission_file/"
GRADESCOPE = "".join(
    f"submission_{n}:\n  :submitters:\n  - :name: Zoë Adams\n    :sid: '{n}'\n    :email: ''\n"
    for n in (12, 13)
)
# What the LMS puts in front of a right answer and of a wrong one, and its other files.
EXPORTS = {
    "Canvas": ("adamszoë_12_501_", "adamszoë_LATE_13_502_", {"wu_x_15_text.txt": ""}, CANVAS),
    "Moodle": (MOODLE.format("Zoë Adams_12"), MOODLE.format("Zoë Adams_13"), {}, WORKSHEET),
    "Moodle's gradebook": (
        MOODLE.format("Zoë Adams_12"),
        MOODLE.format("Zed Adams_13"),
        {},
        BY_NAME,
    ),
    "Blackboard": (
        BLACKBOARD.format("zadams", 3) + "_",
        BLACKBOARD.format("zadams2", 3) + "_",
        {
            BLACKBOARD.format("zadams", 3)
            + ".txt": "Name: Zoë Adams (zadams)\nAssignment: Quiz_1\n",
            BLACKBOARD.format("zadams", 2) + "_old.ipynb": "{}",
        },
        LIST,
    ),
    "Brightspace": (
        BRIGHTSPACE.format(12, 10),
        BRIGHTSPACE.format(13, 3),
        {"index.html": "", BRIGHTSPACE.format(12, 9) + "quiz.ipynb": "{}"},
        LIST,
    ),
    "Gradescope": (
        "export/submission_12/",
        "export/submission_13/",
        {"export/submission_metadata.yml": GRADESCOPE},
        LIST,
    ),
}


@pytest.mark.parametrize("lms", EXPORTS)
def test_marks_and_feedback_go_back_to_the_right_student(lms, plain):
    right, wrong, others, roster = EXPORTS[lms]
    (plain.folder / "in").mkdir()
    with zipfile.ZipFile(plain.folder / "in/download.zip", "w") as archive:
        archive.writestr(f"{right}quiz.ipynb", json.dumps(plain.right.notebook))
        archive.writestr(f"{wrong}quiz.ipynb", json.dumps(plain.wrong.notebook))
        for name, text in others.items():
            archive.writestr(name, text)
    (plain.folder / "class.csv").write_text(roster, encoding="utf-8")
    rows = plain.grade(
        "in", {"late kim.ipynb": plain.right}, "--roster", plain.folder / "class.csv"
    )
    assert sorted(row["total"] for row in rows.values()) == ["0", "3", "3"]
    assert not any("CHECK" in row["notes"] for row in rows.values())
    assert "Not in the roster: late kim" in plain.said
    assert "Wu" in plain.said.partition("Handed in nothing:")[2]

    separator = ";" if roster is LIST else ","
    before = list(csv.reader(io.StringIO(roster), delimiter=separator))
    text = (plain.output / "roster-class.csv").read_text(encoding="utf-8")
    after = list(csv.reader(io.StringIO(text), delimiter=separator))
    changed = [
        [new for old, new in zip([*was, ""], now, strict=False) if old != new]
        for was, now in zip(before, after, strict=True)
    ]
    assert changed[-3:] == [["3"], ["0"], []]
    if lms not in ("Blackboard", "Gradescope"):
        page = zipfile.ZipFile(plain.output / "feedback.zip").read(f"{right}feedback.html")
        assert b"3 of 3 points" in page


def test_anonymous_work_from_canvas_keeps_its_ids(plain):
    rows = plain.grade(
        "in",
        {"anon_aB3xZ_501_quiz.ipynb": plain.right, "LATE_anon_77777_502_quiz.ipynb": plain.wrong},
    )
    assert [(row["lms id"], row["total"], row["notes"]) for row in rows.values()] == [
        ("anon_77777", "0", "late"),
        ("anon_aB3xZ", "3", ""),
    ]


def test_a_late_file_beside_an_export_is_never_merged(plain):
    rows = plain.grade(
        "in",
        {MOODLE.format("Zoë Adams_12") + "quiz.ipynb": plain.wrong, "Zoë Adams.ipynb": plain.right},
    )
    assert sorted(row["total"] for row in rows.values()) == ["0", "3"]
    assert all("may be the same student" in row["notes"] for row in rows.values())
