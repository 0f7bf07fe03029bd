"""mrteach grade: grade a folder or a zip of submissions."""

import argparse
from pathlib import Path

from mrteach.classroom.grading import batch, format_1, hand_marks, reports, submissions
from mrteach.classroom.grading.isolation import Isolation, first_that_works
from mrteach.classroom.grading.roster import Roster
from mrteach.classroom.grading.state import State
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError
from mrteach.result import counted


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mrteach grade", description=__doc__.partition(": ")[2])
    option = parser.add_argument
    option("master", type=Path, metavar="MASTER.ipynb")
    option("submissions", type=Path, metavar="SUBMISSIONS")
    option("-o", "--output", type=Path, required=True, metavar="DIR")
    option("--roster", type=Path, metavar="FILE", help="a gradebook or a class list, to fill in")
    option("--column", metavar="NAME", help="the roster's column for the totals")
    option("--forget", action="append", default=[], metavar="STUDENT", help="drop that row")
    option("--seed", help="for hidden inputs; by default a secret one, kept in DIR")
    option(
        "--timeout",
        type=float,
        default=Isolation.seconds,
        metavar="SECONDS",
        help="for a cell, or for the checks of a question (%(default)s)",
    )
    option("--memory", type=int, default=Isolation.megabytes, metavar="MB", help="(%(default)s)")
    option("--workers", type=int, default=0, metavar="N", help="by default, one for each core")
    option("--base-image", metavar="IMAGE", help="for Docker, in place of python:3.x-slim")
    sandbox_option = parser.add_mutually_exclusive_group().add_argument
    sandbox_option(
        "--sandbox", choices=["bubblewrap", "docker"], help="by default, the first that works"
    )
    sandbox_option(
        "--trust-submissions",
        dest="sandbox",
        action="store_const",
        const="none",
        help="use no sandbox: submissions can reach your files and the network",
    )
    return parser


def main(argv: list[str]) -> int:
    parser = _parser()
    given = parser.parse_args(argv)
    if not 0 < given.timeout <= 86400 or given.memory < 256 or given.workers < 0:
        parser.error("--timeout and --workers must be above 0, and --memory at least 256")
    master = Master(given.master)
    if not master.questions:
        raise MrteachError(f"{given.master} has no exercises to grade.")
    source, output = given.submissions.resolve(), given.output.resolve()
    if output.is_relative_to(source):
        raise MrteachError("Name an output folder outside the submissions, which never change.")
    if given.roster and given.roster.resolve().parent == output:
        raise MrteachError(
            "Keep the roster outside the output folder, which gets a filled-in copy."
        )
    roster = given.roster and Roster(given.roster, master, given.column)
    found, strays = submissions.find(source, given.master.resolve())

    private = tuple(map(str, [given.master.resolve(), source, output]))
    isolation = Isolation(seconds=given.timeout, megabytes=given.memory, private=private)
    kinds = [given.sandbox] if given.sandbox else ["bubblewrap", "docker"]
    isolation = first_that_works(isolation, kinds, given.base_image)
    state = State(output, master, isolation, given.seed)
    format_1.migrate(state, master)
    edited = hand_marks.read_edits(state, master)
    _forget(given.forget, state)
    state.take_in(found, source)
    state.save()
    rows, fresh = batch.grade(master, state, isolation, given.workers)
    said = roster.fill(rows) if roster else []
    filled = {f"roster-{given.roster.name}": roster.table.as_bytes()} if roster else {}
    for path in reports.write(master, rows, state, filled):
        print(f"A report had been edited. That version is now {path}.")

    graded = sum(bool(row.marks or row.carried) for row in rows)
    unchanged = f" ({graded - fresh} unchanged since the last run)" * (graded > fresh)
    print(f"Graded {graded} of {counted(len(rows), 'submission')}{unchanged}.")
    said += [f"Kept your changes in {name}." for name in edited]
    said += [f"Not used, as it is no student's: {', '.join(strays[:20])}"] * bool(strays)
    if doubtful := sum(bool(row.doubts(master)) for row in rows):
        said.append(f"Look at {counted(doubtful, 'row')} with CHECK in the notes.")
    for question in master.written_questions:
        if left := sum(row.points(question) is None for row in rows):
            said.append(f"Mark {counted(left, 'answer')} in written/{question.name}.html")
    written = ", ".join(["grades.csv", *filled, "summary.html", "feedback/ and feedback.zip"])
    print(*said, f"Wrote {written} in {given.output}", sep="\n")
    return 0


def _forget(labels: list[str], state: State) -> None:
    for label in labels:
        if all(student.label != label for student in state.students):
            raise MrteachError(f"No row of grades.csv is called {label}. Nothing was changed.")
        state.students = [student for student in state.students if student.label != label]
