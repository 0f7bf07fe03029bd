"""Read what the instructor has changed in grades.csv, or has saved from a page of answers."""

import re
from pathlib import Path

from mrteach.classroom.grading import spreadsheets
from mrteach.classroom.grading.exports import Sender
from mrteach.classroom.grading.marks import ADJUSTMENT, CHANGED, digest
from mrteach.classroom.grading.spreadsheets import folded, inert, number
from mrteach.classroom.grading.state import State, Student
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError

ID = "lms id"
NOT_A_STUDENT = r"\W*((class |grand )?(total|sum|average|mean|median|min|max)s?)?\W*"


def read_edits(state: State, master: Master) -> list[str]:
    """Keep each edit with its student. Return the names of the files that had any."""
    used = state.stored.setdefault("marks files", [])
    saved = sorted(state.output.glob("marks-*.csv"), key=lambda path: path.stat().st_mtime)
    read = []
    for path in [*state.output.glob("grades.csv"), *saved]:
        version = digest(path.read_bytes())
        is_new = [version, path.stat().st_mtime] not in used
        if is_new and version != state.stored.get("written", {}).get(path.name):
            _read(path, state, master)
            read.append(path.name)
            used += [[version, path.stat().st_mtime]] * (path in saved)
    return read


def _read(path: Path, state: State, master: Master) -> None:
    table = spreadsheets.read(path, lambda cells: "student" in cells and len(cells) > 1)
    if not (table.columns and state.students):
        raise MrteachError(f"{path} is not a table of marks for this folder. Move it away.")
    names = [question.name for question in master.marked]
    ours = [*names, *(f"{name} comment" for name in names), ADJUSTMENT, "total", "notes", ID]
    spelling = {folded(column): column for column in ["student", *ours]}
    columns = [spelling.get(folded(column), column) for column in table.columns]
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise MrteachError(f"{path} has two columns called {twice[0]}. Nothing was changed.")
    records = [dict(zip(columns, row, strict=False)) for row in table.records()]
    for student, cells in _matched(
        [cells for cells in records if cells["student"].strip()], state, path
    ):
        # The page of answers saves only what was typed, so there an empty cell is no edit.
        is_grades = path.name == "grades.csv"
        given = {column: cell for column, cell in cells.items() if is_grades or cell.strip()}
        _apply(student, given, names, f"In {path.name}, {student.label}'s")
        if is_grades:
            own = (
                cells.keys()
                - {"", "student", *ours}
                - (student.cells.keys() - student.by_hand.columns.keys())
            )
            student.by_hand.columns = {column: cells[column] for column in columns if column in own}
            student.cells |= cells


def _matched(
    records: list[dict[str, str]], state: State, path: Path
) -> list[tuple[Student, dict[str, str]]]:
    """A spreadsheet may have dropped the zeros in front of a student's number."""
    found: dict[str, tuple[Student, dict[str, str]]] = {}
    unknown = []
    by_label = {folded(student.label).lstrip("0"): student for student in state.students}
    by_label |= {folded(student.label): student for student in state.students}
    for cells in records:
        student = by_label.get(folded(cells["student"]))
        if student and student.label in found:
            raise MrteachError(f"{path} has two rows for {student.label}. Nothing was changed.")
        if student:
            found[student.label] = student, cells
        elif not re.fullmatch(NOT_A_STUDENT, folded(cells["student"])):
            unknown.append(cells)
    for cells in unknown:
        name = cells["student"].strip()
        if any(student.cells and student.label not in found for student in state.students):
            raise MrteachError(
                f"{path} has a row for {name}, who is not in this class, and lacks another. "
                "Put the name back as it was. Nothing was changed."
            )
        state.students.append(
            added := Student(name, Sender(name), doubts=["this row was added by hand"])
        )
        found[name] = added, cells
    return list(found.values())


def _apply(student: Student, cells: dict[str, str], names: list[str], whose: str) -> None:
    by_hand, before = student.by_hand, student.cells

    def points(of: dict[str, str], column: str) -> float | None:
        return number(of.get(column, before.get(column, "")), f"{whose} {column}")

    def give(name: str, given: float | None) -> None:
        by_hand.points.pop(name, None)
        by_hand.basis.pop(name, None)
        if given is not None:
            by_hand.points[name] = given

    for name in [*names, ADJUSTMENT]:
        if points(cells, name) != points(before, name):
            give(name, points(cells, name))
        comment = cells.get(column := f"{name} comment")
        if comment is not None and folded(comment) != folded(before.get(column, "")):
            by_hand.comments[name] = comment.strip()
    if (total := points(cells, "total")) is not None and total != points(before, "total"):
        marks = [points(cells, name) for name in names]
        if None in marks:
            raise MrteachError(
                f"{whose} total is filled in, but not each question. Nothing was changed."
            )
        give(ADJUSTMENT, round(total - sum(mark or 0 for mark in marks), 6) or None)
    if folded(notes := cells.get("notes", before.get("notes", ""))) != folded(
        before.get("notes", "")
    ):
        for name in [name for name in by_hand.basis if f"{name}: {CHANGED}" not in notes]:
            del by_hand.basis[name]  # The flag was deleted, so the mark is meant for the new work.
        for old in before.get("notes", "").split(" | "):
            notes = notes if old == inert(by_hand.note) else notes.replace(old, "", 1)
        by_hand.note = notes.strip(" |")
