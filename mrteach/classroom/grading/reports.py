"""grades.csv, a feedback page for each student, the written answers, and a summary of the class."""

import io
import re
import zipfile
from collections import Counter
from itertools import count
from pathlib import Path

from mrteach.classroom.grading.hand_marks import ID
from mrteach.classroom.grading.marks import ADJUSTMENT, Row, digest
from mrteach.classroom.grading.spreadsheets import Table, inert, shown
from mrteach.classroom.grading.state import State
from mrteach.classroom.notebooks.master import Master
from mrteach.classroom.pages import render
from mrteach.errors import MrteachError

RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)  # On Windows.


def write(master: Master, rows: list[Row], state: State, more: dict[str, bytes]) -> list[Path]:
    """Write every report afresh. Return where any that had been edited by hand are now."""
    _name_pages(rows)
    cells = table(master, rows)
    pages = {row.page: _feedback(master, row, state.output) for row in rows}
    texts = {"summary.html": _summary(master, rows)}
    for question in master.written_questions:
        page = render("written.html", master=master, question=question, rows=rows)
        texts[f"written/{question.name}.html"] = page
    reports = {name: text.encode(errors="replace") for name, text in texts.items()}
    reports = {"grades.csv": Table(cells).as_bytes(), **reports, **pages, **more}
    reports["feedback.zip"] = _for_the_lms(rows, pages)

    earlier, set_aside = state.stored.get("written", {}), []
    for name, content in reports.items():
        path = state.output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        was = digest(path.read_bytes()) if path.exists() else None
        try:
            # What was changed in grades.csv has been read, and is in the new one.
            if was not in (None, earlier.get(name), digest(content)) and name != "grades.csv":
                names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
                set_aside.append(path.rename(next(name for name in names if not name.exists())))
            path.write_bytes(content)
        except PermissionError:
            raise MrteachError(f"Cannot write {path}. Close it, and run this again.") from None
        if name == "grades.csv":
            for student, row, line in zip(state.students, rows, cells[1:], strict=True):
                student.page, student.cells = row.page, dict(zip(cells[0], line, strict=True))
            state.save(written=earlier | {name: digest(content)})
    state.save(written=earlier | {name: digest(content) for name, content in reports.items()})
    return set_aside


def table(master: Master, rows: list[Row]) -> list[list[str]]:
    """The columns that every class has come first."""
    commented = {name for row in rows for name, text in row.by_hand.comments.items() if text}
    commented |= {question.name for question in master.written_questions}
    lines = []
    for row in rows:
        by_hand = row.by_hand
        line = {"student": inert(row.student)}
        line |= {question.name: shown(row.points(question)) for question in master.marked}
        line |= {"total": shown(row.total(master)), "notes": inert(" | ".join(row.notes(master)))}
        line |= {
            f"{name} comment": inert(by_hand.comments.get(name, "")) for name in sorted(commented)
        }
        rare = {ADJUSTMENT: shown(by_hand.points.get(ADJUSTMENT)), ID: inert(row.sender.id)}
        lines.append(
            line | {column: cell for column, cell in rare.items() if cell} | by_hand.columns
        )
    columns = list(dict.fromkeys(column for line in lines for column in line))
    return [columns, *([line.get(column, "") for column in columns] for line in lines)]


def _feedback(master: Master, row: Row, output: Path) -> bytes:
    """With no work to go by, the page that is there is the only one that shows any."""
    if row.carried is not None and (output / row.page).exists():
        page = (output / row.page).read_text(encoding="utf-8")
        earlier = re.sub(r"(?s)<aside>.*</aside>\n", "", page)
        changes = (
            render("by_hand.html", master=master, row=row)
            if row.by_hand.points or row.by_hand.comments
            else ""
        )
        return earlier.replace("<main>\n", f"<main>\n{changes}", 1).encode()
    return render("feedback.html", master=master, row=row).encode(errors="replace")


def _summary(master: Master, rows: list[Row]) -> str:
    tally = {
        question.name: Counter(_state(row, question.name, row.automatic(question)) for row in rows)
        for question in master.questions
    }
    totals = sorted(total for row in rows if (total := row.total(master)) is not None)
    return render("summary.html", master=master, rows=rows, tally=tally, totals=totals)


def _state(row: Row, name: str, points: float | None) -> str:
    return (
        row.marks[name].state
        if row.marks
        else ""
        if points is None
        else "passed"
        if points
        else "failed"
    )


def _for_the_lms(rows: list[Row], pages: dict[str, bytes]) -> bytes:
    """Each page under the name by which the LMS finds its student."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for row in rows:
            is_known = row.sender.prefix and row.sender.lms != "Blackboard"
            name = f"{row.sender.prefix}feedback.html" if is_known else Path(row.page).name
            archive.writestr(zipfile.ZipInfo(name), pages[row.page], zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _name_pages(rows: list[Row]) -> None:
    """Names that every file system takes, and tells apart even if it ignores case."""
    for row in (row for row in rows if not row.page):
        taken = {other.page.casefold() for other in rows}
        stem = re.sub(r"[^\w ().,'-]", "_", row.student)[:60].strip(" .") or "_"
        stem = f"_{stem}" if RESERVED.fullmatch(stem) else stem
        pages = (f"feedback/{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
        row.page = next(page for page in pages if page.casefold() not in taken)
