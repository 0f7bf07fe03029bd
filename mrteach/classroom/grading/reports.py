"""grades.csv, a feedback page for each student, and a summary of the class."""

import csv
import io
import re
from collections import Counter
from itertools import count
from pathlib import Path

from mrteach.classroom.grading.marks import Row
from mrteach.classroom.grading.state import State, digest
from mrteach.classroom.notebooks.master import Master
from mrteach.classroom.pages import render

RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)  # On Windows.


def write(master: Master, rows: list[Row], output: Path, state: State) -> list[Path]:
    """Write every report afresh. Return where any that had been edited by hand are now."""
    pages = dict(zip(_page_names(rows), rows, strict=True))
    most = sum(question.points for question in master.questions)
    tally = {
        question.name: Counter(row.marks[question.name].state for row in rows if row.marks)
        for question in master.questions
    }
    totals = sorted(row.total(master) for row in rows if row.marks)
    texts = {"grades.csv": table(master, rows)}
    texts["summary.html"] = render(
        "summary.html", master=master, pages=pages, most=most, tally=tally, totals=totals
    )
    for name, row in pages.items():
        texts[name] = render("feedback.html", master=master, row=row, most=most)
    reports = {name: text.encode(errors="replace") for name, text in texts.items()}

    earlier, set_aside = state.stored.get("written", {}), []
    for name in sorted(earlier | reports):
        path = output / name
        if not path.exists():
            continue
        if digest(path.read_bytes()) not in (earlier.get(name), digest(reports.get(name))):
            names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
            set_aside.append(path.rename(next(name for name in names if not name.exists())))
        elif name not in reports:
            path.unlink()
    (output / "feedback").mkdir(exist_ok=True)
    for name, content in reports.items():
        (output / name).write_bytes(content)
    state.update(written={name: digest(content) for name, content in reports.items()})
    return set_aside


def table(master: Master, rows: list[Row]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel garbles accents.
    writer = csv.writer(text)
    writer.writerow(
        ["student", *(question.name for question in master.questions), "total", "notes"]
    )
    for row in rows:
        points = [*map(row.points, master.questions), row.total(master)] if row.marks else []
        cells = [f"{point:g}" for point in points] or [""] * (len(master.questions) + 1)
        writer.writerow([_inert(row.student), *cells, _inert(" | ".join(row.notes))])
    return text.getvalue()


def _inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula, even one that cuts lines at `;`."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", " ".join(text.split()))


def _page_names(rows: list[Row]) -> list[str]:
    """Names that every file system takes, and tells apart even if it ignores case."""
    names: dict[str, str] = {}
    for row in rows:
        stem = re.sub(r"[^\w ().,'-]", "_", row.student)[:60].strip(" .") or "_"
        stem = f"_{stem}" if RESERVED.fullmatch(stem) else stem
        choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(choice for choice in choices if choice.casefold() not in names)
        names[name.casefold()] = f"feedback/{name}.html"
    return list(names.values())
