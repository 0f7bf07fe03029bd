"""What grading finds out, and what the instructor adds by hand."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from mrteach.classroom.grading.answers import Work
from mrteach.classroom.grading.exports import Sender
from mrteach.classroom.notebooks.master import Master, Question, WrittenQuestion

ADJUSTMENT = "hand adjustment"  # No question can have a space in its name.
CHANGED = "the work changed after it was marked by hand"


class Mark(NamedTuple):
    state: str  # "passed", "failed" or "unanswered".
    feedback: str = ""  # For the student.
    details: str = ""  # For the instructor alone: it may show a hidden check.
    limits: str = ""  # A limit that was hit on the way, which a busy machine can cause too.
    is_visible: bool = False  # Whether it fails a check that the student could run.


@dataclass
class ByHand:
    points: dict[str, float] = field(default_factory=dict)  # By question, or an ADJUSTMENT.
    basis: dict[str, str] = field(default_factory=dict)  # The work that each was given for.
    comments: dict[str, str] = field(default_factory=dict)
    note: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # The instructor's own, in grades.csv.


@dataclass
class Row:
    """One student. With no marks, the submission could not be graded, which is not a zero."""

    student: str
    work: Work = field(default_factory=Work)
    marks: dict[str, Mark] = field(default_factory=dict)
    sender: Sender = field(default_factory=lambda: Sender(""))
    by_hand: ByHand = field(default_factory=ByHand)
    carried: dict[str, float] | None = None  # Points from a folder that did not keep the work.
    page: str = ""  # Of feedback.

    def automatic(self, question: Question | WrittenQuestion) -> float | None:
        if self.carried is not None:
            return self.carried.get(question.name)
        mark = self.marks.get(question.name)
        return mark and (question.points if mark.state == "passed" else 0)

    def points(self, question: Question | WrittenQuestion) -> float | None:
        return self.by_hand.points.get(question.name, self.automatic(question))

    def total(self, master: Master) -> float | None:
        """None until every question has a mark, so that half a total never reaches a gradebook."""
        points = [self.points(question) for question in master.marked]
        given = [number for number in points if number is not None]
        total = round(sum(given) + self.by_hand.points.get(ADJUSTMENT, 0), 6)
        return total if len(given) == len(points) else None

    def basis(self, name: str) -> str:
        """It changes when the work under a mark does."""
        work, mark = self.work, self.marks.get(name)
        if name == ADJUSTMENT:
            return digest(work.answers, work.written)
        return digest(work.answers.get(name), work.written.get(name), mark and mark.state)

    def doubts(self, master: Master) -> list[str]:
        """All that the instructor must look at. A mark by hand settles a doubt about a question."""
        found = list(self.work.doubts)
        for name, mark in self.marks.items():
            if name in self.work.shown_passed and mark.is_visible:
                reason = " ".join(mark.details.split("\n\n")[0].split())[:200]
                found.append(f"{name}: it passes in the saved notebook, but not here. {reason}")
        found = [doubt for doubt in found if doubt.partition(":")[0] not in self.by_hand.points]
        for name, basis in self.by_hand.basis.items():
            found += [f"{name}: {CHANGED}"] * (basis != self.basis(name))
        for question in master.marked:
            if not 0 <= (self.points(question) or 0) <= question.points:
                found.append(f"{question.name}: the mark is outside 0 to {question.points:g}")
        return found

    def notes(self, master: Master) -> list[str]:
        limits = [f"{name}: {mark.limits}" for name, mark in self.marks.items() if mark.limits]
        lists = {
            "unmarked": [
                question.name
                for question in master.written_questions
                if self.points(question) is None
            ],
            "by hand": [
                question.name for question in master.marked if question.name in self.by_hand.points
            ],
        }
        return [
            *(f"CHECK: {doubt}" for doubt in self.doubts(master)),
            *(f"{title}: {', '.join(names)}" for title, names in lists.items() if names),
            *limits,
            *self.work.notes,
            *filter(None, [self.by_hand.note]),
        ]


def digest(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:24]
