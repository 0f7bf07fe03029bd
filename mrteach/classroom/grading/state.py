"""What grading remembers in its output folder: each student's work, and all their marks.

.grading/state.json      the assignment, the seed, the students, and the reports as written
.grading/work/ID.zip     a submission, so that it can be graded again when it has gone
.grading/KEY.json        the marks that some work earned
"""

import hashlib
import secrets
import zipfile
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from mrteach.classroom.grading.answers import Work
from mrteach.classroom.grading.exports import Sender
from mrteach.classroom.grading.handed_in import in_zip
from mrteach.classroom.grading.isolation import Isolation
from mrteach.classroom.grading.marks import ByHand, Mark, digest
from mrteach.classroom.grading.spreadsheets import folded
from mrteach.classroom.grading.submissions import Submission
from mrteach.classroom.notebooks import files
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError

FORMAT = 2


@dataclass
class Student:
    label: str  # As in grades.csv.
    sender: Sender
    versions: list[str] = field(default_factory=list)  # Of their work, the latest last.
    source: str = ""  # Where the latest was found.
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    by_hand: ByHand = field(default_factory=ByHand)
    carried: dict[str, float] | None = None  # Points, if there is no work to grade.
    page: str = ""
    cells: dict[str, str] = field(
        default_factory=dict
    )  # Their row of grades.csv, as last read or written.


class State:
    def __init__(
        self, output: Path, master: Master, isolation: Isolation, seed: str | None
    ) -> None:
        self.output, self.folder = output, output / ".grading"
        self.stored = files.load(self.folder / "state.json", FORMAT)
        if (name := self.stored.get("assignment", master.name)) != master.name:
            raise MrteachError(
                f"{output} holds the marks for {name}, and is left alone. Name another folder."
            )
        self.students = [
            Student(
                **stored
                | {"sender": Sender(*stored["sender"]), "by_hand": ByHand(**stored["by_hand"])}
            )
            for stored in self.stored.get("students", [])
        ]
        self.assignment = master.name
        # The course is public, so unless the instructor has a seed, we make up a secret one.
        self.seed = seed or self.stored.get("seed") or secrets.token_hex(8)
        code = [(cell.source, cell.is_locked) for cell in master.cells if cell.role != "text"]
        limits = isolation.seconds, isolation.megabytes, isolation.kind == "none"
        self._setting = digest(version("mrteach"), FORMAT, code, master.files, self.seed, limits)

    def save(self, **facts: object) -> None:
        self.stored |= facts | {"format": FORMAT, "assignment": self.assignment, "seed": self.seed}
        self.stored["students"] = list(map(asdict, self.students))
        files.write(self.folder / "state.json", self.stored)

    def key(self, work: Work) -> str:
        """All that marks depend on. A file's name, date, outputs and prose are no part of it."""
        return digest(self._setting, work.steps, work.answers, _hashes(work.files))

    def marks(self, key: str) -> dict[str, Mark] | None:
        stored = files.load(self.folder / f"{key}.json", FORMAT)
        return {name: Mark(**mark) for name, mark in stored["marks"].items()} if stored else None

    def keep(self, key: str, marks: dict[str, Mark]) -> None:
        stored = {name: mark._asdict() for name, mark in marks.items()}
        files.write(self.folder / f"{key}.json", {"format": FORMAT, "marks": stored})

    def take_in(self, submissions: list[Submission], source: Path) -> None:
        """Add these to the class. Nobody who is missing from them is dropped."""
        free = list(self.students)
        for submission in submissions:
            student = _the_same(submission.sender, free)
            if student:
                free.remove(student)
            else:
                self.students.append(
                    student := Student(self._label(submission.sender), submission.sender)
                )
            work, doubts = self._stored(submission)
            is_elsewhere = bool(student.versions) and student.source != str(source)
            if is_elsewhere and work in student.versions:
                continue  # The first folder again must not undo a late submission.
            if work not in student.versions[-1:]:
                student.versions.append(work)
                student.notes = ["it replaces an earlier submission"] * is_elsewhere
            student.notes = list(dict.fromkeys(student.notes + submission.notes))
            student.sender, student.source = submission.sender, str(source)
            student.doubts, student.carried = submission.doubts + doubts, None
        self.students.sort(key=lambda student: student.label.casefold())

    def submission(self, student: Student) -> Submission:
        work = in_zip(self.folder / f"work/{student.versions[-1]}.zip")
        return Submission(student.sender, [file.at(*file.path.parts[1:]) for file in work])

    def _label(self, sender: Sender) -> str:
        """Namesakes are told apart by their ids."""
        for other in self.students:
            if other.label == other.sender.name == sender.name and other.sender.id:
                other.label = f"{other.label} ({other.sender.id})"
        has_namesake = any(other.sender.name == sender.name for other in self.students)
        label = f"{sender.name} ({sender.id})" if has_namesake and sender.id else sender.name
        while any(folded(other.label) == folded(label) for other in self.students):
            label += " (another)"
        return label

    def _stored(self, submission: Submission) -> tuple[str, list[str]]:
        """The name of our copy of it, and why any file is not in that."""
        contents, problems = {}, []
        for number, file in enumerate(submission.files):
            try:
                contents[f"{number}/{file.path}"] = file.read()
            except MrteachError as error:
                problems.append(f"{file.path.name}: {error}")
        work = digest(_hashes(contents))
        if not (path := self.folder / f"work/{work}.zip").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with zipfile.ZipFile(draft := path.with_suffix(".draft"), "w") as archive:
                for name, data in contents.items():
                    with suppress(UnicodeEncodeError):
                        archive.writestr(name, data)
            draft.replace(path)
        return work, problems


def _hashes(contents: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}


def _the_same(sender: Sender, students: list[Student]) -> Student | None:
    """An LMS's id decides. Names count only where there is no id to go by."""
    for student in students:
        if (student.sender.lms, student.sender.id or student.sender.name) == (
            sender.lms,
            sender.id or sender.name,
        ):
            return student
    labels = (sender.name, f"{sender.name} ({sender.id})")
    return next(
        (student for student in students if not student.versions and student.label in labels), None
    )
