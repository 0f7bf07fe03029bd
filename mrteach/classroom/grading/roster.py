"""Write the totals into a list of the class: a gradebook from Canvas or Moodle, or a plain list."""

import re
from collections import Counter
from pathlib import Path

from mrteach.classroom.grading import spreadsheets
from mrteach.classroom.grading.marks import Row
from mrteach.classroom.grading.spreadsheets import folded, number, shown
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError

NAMES = ("student", "full name", "name", "student name", "first name", "last name", "surname")
OWN_IDS = ("sis user id", "id number", "student id", "sid")  # The institution's, not the LMS's.
LOGINS = ("sis login id", "username", "login", "email address", "email")
IDS = {"Canvas": ("id",), "Moodle": ("identifier",)}  # Their ids mean nothing in any other column.
NOT_STUDENTS = ("points possible", "student, test", "test student", "")


class Roster:
    def __init__(self, path: Path, master: Master, column: str | None) -> None:
        known = {*NAMES, *OWN_IDS, *LOGINS, "id", "identifier"}
        self.path, self.master = path, master
        self.table = spreadsheets.read(path, lambda cells: bool(cells & known))
        if self.table.header < 0:
            self.table.rows.insert(0, ["student"])
            self.table.header = 0
        self.titles = list(map(folded, self.table.columns))
        self.column = self._column(column)
        self.people = [
            row for row in self.table.records() if folded(self._name(row)) not in NOT_STUDENTS
        ]
        if not self.people:
            raise MrteachError(f"There are no students in {path}.")

    def fill(self, rows: list[Row]) -> list[str]:
        """Enter each total that is certain, and return what there is to say of the rest."""
        matches = [self._matches(row) for row in rows]
        claims = Counter(place for places in matches for place in places)
        left: dict[str, list[str]] = {}
        for row, places in zip(rows, matches, strict=True):
            if not places:
                left.setdefault("Not in the roster", []).append(row.student)
            elif len(places) > 1 or claims[places[0]] > 1:
                left.setdefault("Not entered, as the match is not certain", []).append(row.student)
            elif (total := row.total(self.master)) is None:
                left.setdefault("Not entered, as a mark is missing", []).append(row.student)
            else:
                self.people[places[0]][self.column] = shown(total)
        missing = [self._name(person) for at, person in enumerate(self.people) if not claims[at]]
        left |= {"Handed in nothing": missing} if missing else {}
        return [f"{title}: {'; '.join(names)}" for title, names in left.items()]

    def _column(self, wanted: str | None) -> int:
        """Where the marks go. A column that is named after the assignment, or else a new one."""
        if not wanted and {"identifier", "grade"} <= set(self.titles):  # Moodle's worksheet.
            wanted = "grade"
        names = [wanted] if wanted else [self.master.name, self.master.title]
        found = [at for at, title in enumerate(self.titles) if title == folded(wanted or "?")] or [
            at for at, title in enumerate(self.titles) if _bare(title) in map(_bare, names)
        ]
        if len(found) > 1 or (wanted and not found):
            raise MrteachError(
                f"Name one column of {self.path} with --column: {', '.join(self.table.columns)}"
            )
        if not found:
            self.table.rows[self.table.header].append(self.master.name)
            self.titles.append(folded(self.master.name))
        place = found[0] if found else len(self.titles) - 1
        for row in self.table.records():
            if folded(self._name(row)) == "points possible":
                row[place] = row[place] or shown(self.master.points)
                self._require_our_scale(row[place])
            for most in self._cells(row, ("maximum grade",)):
                self._require_our_scale(most)
        return place

    def _require_our_scale(self, most: str) -> None:
        if number(most, f"In {self.path}, the highest mark") != self.master.points:
            raise MrteachError(
                f"{self.path} marks out of {most}, but the assignment has {self.master.points:g} "
                "points. Make them equal in the LMS, and export it again."
            )

    def _matches(self, row: Row) -> list[int]:
        """By id, if the roster has the kind of id that the submission has. Or else by name."""
        sender = row.sender
        is_canvas = "sis login id" in self.titles or "section" in self.titles
        columns = IDS.get(sender.lms, (*OWN_IDS, *LOGINS, *(() if is_canvas else ("id",))))
        id = folded(sender.id or sender.name).lstrip("0")
        ids = [
            [re.sub(r"^participant |^0+|\.0+$", "", cell) for cell in self._cells(person, columns)]
            for person in self.people
        ]
        by_id = [at for at, theirs in enumerate(ids) if id in theirs]
        if by_id or (sender.lms in IDS and any(ids)):
            return by_id
        return [
            at
            for at, person in enumerate(self.people)
            if {_words(sender.name), id} & self._spellings(person)
        ]

    def _spellings(self, person: list[str]) -> set[str]:
        name = folded(self._name(person))
        logins = (cell.partition("@")[0] for cell in self._cells(person, LOGINS))
        return {_words(name), re.sub(r"\W", "", name), name.lstrip("0"), *logins}

    def _cells(self, person: list[str], columns: tuple[str, ...]) -> list[str]:
        cells = zip(self.titles, person, strict=False)
        return [folded(cell) for title, cell in cells if title in columns and cell.strip()]

    def _name(self, person: list[str]) -> str:
        cells = dict(zip(self.titles, person, strict=False))
        parts = (cells.get(title, "").strip() for title in ("first name", "last name", "surname"))
        others = (cells.get(title, "").strip() for title in (*LOGINS, *OWN_IDS, "identifier", "id"))
        whole = [cells[title].strip() for title in NAMES[:4] if title in cells]
        return (
            whole[0] if whole else " ".join(filter(None, parts)) or next(filter(None, others), "")
        )


def _words(name: str) -> str:
    """The same for "Adams, Zoë" and "zoë_adams"."""
    return " ".join(sorted(re.findall(r"[^\W_]+", folded(name))))


def _bare(title: str) -> str:
    """A column's title without what Canvas and Moodle put around an assignment's name."""
    return _words(re.sub(r"^(assignment: )*(an? )?| \((\d+|real)\)$", "", folded(title)))
