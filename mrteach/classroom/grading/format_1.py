"""Open a grading folder of format 1. It kept no students, so they come from its summary page."""

import re
from html import unescape
from urllib.parse import unquote

from mrteach.classroom.grading.exports import Sender
from mrteach.classroom.grading.spreadsheets import inert, number
from mrteach.classroom.grading.state import State, Student
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError


def migrate(state: State, master: Master) -> None:
    if state.stored.get("format") != 1 or not state.stored.get("written"):
        return
    try:
        page = (state.output / "summary.html").read_text(encoding="utf-8")
    except FileNotFoundError:
        raise MrteachError(
            f"{state.output} has lost its summary.html. Name another folder."
        ) from None
    names = re.findall(r'<th class="number">(.*?)</th>', page)[:-1]
    title = unescape(page.partition("<h1>")[2].partition(": the class</h1>")[0])
    if title != master.title and names != [question.name for question in master.questions]:
        raise MrteachError(
            f"{state.output} holds the marks for {title}, and is left alone. Name another folder."
        )
    for row in re.findall(r"<tr>\n(.*?)</tr>", page, re.S):
        link, *points, total, notes = re.findall(r"<td[^>]*>(.*?)</td>", row, re.S)
        path, label = map(unescape, re.findall(r'href="(.*?)">(.*)</a>', link, re.S)[0])
        notes = [unescape(note) for note in re.findall(r"<div>(.*?)</div>", notes, re.S)]
        cells = dict(zip(names, points, strict=True))
        carried = {name: number(cell, name) or 0 for name, cell in cells.items() if cell}
        cells |= {"total": re.sub("</?b>", "", total), "notes": inert(" | ".join(notes))}
        student = Student(label, Sender(label), notes=notes, carried=carried, cells=cells)
        student.page = unquote(path)
        state.students.append(student)
