"""The order in which a student's cells run: from the top, as with Run All, but for two things.

People run cells out of order. So a cell comes earlier if one above needs what it defines, or if it
corrects an answer below that answer's check.
"""

import ast
from dataclasses import dataclass
from functools import cached_property

from mrteach.classroom.exercises.neighbours import named_in
from mrteach.classroom.notebooks import names
from mrteach.classroom.notebooks.master import Cell, Master, Question


@dataclass(eq=False)
class Piece:
    """Some code of the student's, and the master's cell that it stands for. A helper has none."""

    source: str
    place: Cell | None
    count: int | None = None  # Jupyter's number for its last run.
    shows_a_pass: bool = False
    copy_of: Cell | None = None  # The answer cell that it was copied from, to another place.

    @property
    def is_check(self) -> bool:
        return bool(self.place and self.place.role == "check")

    @cached_property
    def binds(self) -> set[str]:
        statements = [] if self.is_check else names.statements(self.source)
        return {name for statement in statements for name in statement.binds}

    @cached_property
    def needs(self) -> set[str]:
        source = self.place.source if self.place and self.is_check else self.source
        return names.used(source) | {name for name in named_in(source) if "." in name}


class Order:
    def __init__(self, pieces: list[Piece], master: Master) -> None:
        self.pieces, self.master = pieces, master
        self.steps: dict[str, list[str]] = {}  # What runs before each check, in the checks' order.
        self.corrections: list[Piece] = []
        self._done: list[Piece] = []
        self._waiting: list[str] = []
        self._bound: set[str] = set()
        questions = {question.check: question for question in master.questions}
        for piece in pieces:
            if not (piece.place and piece.is_check):
                self._run(piece)
                continue
            question = questions[piece.place]
            if question.name not in self.steps:
                self._check(piece, question)

    def _run(self, piece: Piece) -> None:
        if piece not in self._done:
            self._done.append(piece)
            self._supply(piece)
            self._waiting.append(piece.source)
            self._bound |= piece.binds

    def _supply(self, piece: Piece) -> None:
        """Run the cells further down that define what it needs, if nothing has defined that yet."""
        for other in self.pieces[self.pieces.index(piece) + 1 :]:
            if other.binds & piece.needs - piece.binds - self._bound:
                self._run(other)

    def _check(self, check: Piece, question: Question) -> None:
        answers = self.master.answered(question).answers
        for piece in self.pieces:
            if piece.place in answers:
                self._run(piece)
        self._supply(check)
        for piece in self._corrections_of(check, answers):
            self.corrections.append(piece)
            self._run(piece)
        self.steps[question.name], self._waiting = self._waiting, self._set_up_in(check)

    def _corrections_of(self, check: Piece, answers: list[Cell]) -> list[Piece]:
        """Added cells below the check that define again something that it depends on."""
        used = set(check.needs)
        for piece in self._done[::-1] * 2:  # Twice, for a function may use what comes after it.
            used |= piece.needs if piece.binds & used else set()
        own = {name for piece in self._done if piece.place in answers for name in piece.binds}
        below = self.pieces[self.pieces.index(check) + 1 :]
        for piece in below:  # What another answer uses may have been defined again for that one.
            if piece.place and piece.place.role == "answer" and piece.place not in answers:
                own -= piece.binds | piece.needs | names.bound(piece.place.source)
        found = []
        for piece in below:
            if piece.place:
                used -= piece.binds
            elif piece.copy_of and piece.copy_of not in answers:
                continue
            elif check.count and piece.count and piece.count < check.count:
                found += [piece] * bool(piece.binds & used)
            elif not check.shows_a_pass:  # A pass stands, whatever was tried after it.
                found += [piece] * bool(piece.binds & used & own)
        return found

    def _set_up_in(self, check: Piece) -> list[str]:
        """The variables of a check cell that the student's later cells use, such as its job."""
        later = self.pieces[self.pieces.index(check) + 1 :]
        needed = {name for piece in later if not piece.is_check for name in piece.needs}
        blocks = [block for block in names.parse(check.source) if isinstance(block, ast.With)]
        lines = [ast.unparse(statement) for block in blocks for statement in block.body]
        lines = [line for line in lines if names.bound(line) and "check" not in names.used(line)]
        return lines if any(names.bound(line) & needed for line in lines) else []
