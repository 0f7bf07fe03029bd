"""A notebook as its student left it, and which of its cells are answers and checks."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from mrteach.classroom.grading.order import Order, Piece
from mrteach.classroom.grading.written import written_answers
from mrteach.classroom.notebooks import copies, files, names
from mrteach.classroom.notebooks.files import Json
from mrteach.classroom.notebooks.master import OPENS_CHECK, Cell, Master, Question
from mrteach.errors import MrteachError
from mrteach.streaming.shipping import as_saved_on_unix

MOST_CELLS = 2000
MOST_CODE = 1 << 20
CHECK_BLOCK = re.compile(r"^(with +\w+\.exercise\(.*(?:\n(?:[ \t)#].*)?)*$)", re.M)


@dataclass
class Work:
    """One submission, fitted to the master."""

    steps: dict[str, list[str]] = field(default_factory=dict)  # What runs before each check.
    answers: dict[str, list[str]] = field(default_factory=dict)  # Nothing, if it is unanswered.
    written: dict[str, str] = field(default_factory=dict)  # Answers in prose, to mark by hand.
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # What the instructor must look at.
    files: dict[str, bytes] = field(default_factory=dict)  # Those that came with the notebook.
    shown_passed: list[str] = field(default_factory=list)  # In the saved notebook.

    def attempted(self, question: Question, master: Master) -> bool:
        return bool(self.answers[master.answered(question).name])


class Sheet:
    """What was handed out, ready to be compared with each notebook that comes back."""

    def __init__(self, master: Master) -> None:
        self.master = master
        self.handout = copies.student_copy(master)
        handed_out = dict(zip(master.cells, self.handout["cells"], strict=True))
        self.text = {cell: copy["source"].strip() for cell, copy in handed_out.items()}
        self.ids = {copy["id"]: cell for cell, copy in handed_out.items()}
        self.checks = {question.name: question.check for question in master.questions}
        self.question = {
            cell: question for question in master.questions for cell in question.answers
        }

    @property
    def scripts(self) -> list[str]:
        """The files that are answers. They may be handed in with no notebook."""
        return [name for cell in self.question if (name := names.written_file(cell.source))]

    def read(self, notebook: Json | None, beside: dict[str, bytes] | None = None) -> Work:
        work, has_notebook = Work(files=beside or {}), notebook is not None
        notebook = notebook or self.handout
        pieces = self._pieces(notebook)
        ours = self.master.name
        if (name := str(files.ours(notebook).get("name", ours))[:50]) != ours:
            work.doubts.append(f"the notebook is a copy of {name}, not of {ours}")
        elif not any(piece.place for piece in pieces):
            work.doubts.append(f"the notebook is not a copy of {ours}")
        is_foreign = bool(work.doubts)

        self._take_scripts(pieces, work, has_notebook)
        strayed = self._release_strayed_copies(pieces)
        for cell in self.question:
            self._settle(cell, pieces, work, notebook)
        if is_foreign and not any(work.answers.values()):
            raise MrteachError(work.doubts[0])
        order = Order(self._restored(pieces), self.master)
        for piece, name in strayed.items():
            if piece in order.corrections:
                work.answers[name].append(piece.source)
            elif not piece.place and not any(
                piece.source in said for said in work.answers.values()
            ):
                work.doubts.append(f"{name}: a different copy of the answer stands elsewhere")
        if any("### BEGIN HIDDEN TESTS" in cell["source"] for cell in notebook["cells"]):
            work.doubts.append("the notebook has hidden tests, so it may come from the master")
        work.steps = order.steps
        work.written = written_answers(self.master, notebook, self.ids)
        passed = [piece.place for piece in pieces if piece.shows_a_pass]
        work.shown_passed = [name for name, check in self.checks.items() if check in passed]
        return work

    def _pieces(self, notebook: Json) -> list[Piece]:
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        if len(cells) > MOST_CELLS or sum(len(cell["source"]) for cell in cells) > MOST_CODE:
            raise MrteachError(f"over the limit of {MOST_CELLS:,} cells or 1 MB of code")
        pieces = []
        for cell in cells:  # A check may have been merged with an answer, or have one typed in it.
            for source in filter(str.strip, CHECK_BLOCK.split(cell["source"])):
                count = cell.get("execution_count")
                place = self._place(source.strip(), cell)
                passed = bool(place and place.role == "check" and _shows_a_pass(cell))
                pieces.append(Piece(source, place, count if type(count) is int else None, passed))
        return pieces

    def _place(self, source: str, cell: Json) -> Cell | None:
        if check := OPENS_CHECK.match(source):
            return self.checks.get(check[1])
        # An id stays with its cell. A label is pasted along, and metadata is copied along unseen.
        labels = [f"answer-{name}-{part or 1}" for name, part in copies.LABEL.findall(source)]
        for id in [cell["id"], *labels, str(files.ours(cell).get("answer"))]:
            if self.ids.get(id) in self.question:
                return self.ids[id]
        same = [
            piece for piece, text in self.text.items() if text == source and piece.role != "text"
        ]
        edited = None if cell["id"].startswith("cell-") else self.ids.get(cell["id"])
        return next(iter(same), edited if edited and edited.role == "given" else None)

    def _filled(self, cell: Cell, pieces: list[Piece]) -> list[Piece]:
        blank = _code(self.text[cell])
        return [piece for piece in pieces if piece.place is cell and _code(piece.source) != blank]

    def _release_strayed_copies(self, pieces: list[Piece]) -> dict[Piece, str]:
        """A changed copy of an answer, under another question, is more likely that one's answer."""
        strayed = {}
        for cell, question in self.question.items():
            filled = self._filled(cell, pieces)
            at_home = [piece for piece in filled if self._question_at(piece, pieces) is question]
            for piece in filled if at_home else []:
                if piece not in at_home and _code(piece.source) != _code(at_home[-1].source):
                    piece.place, piece.copy_of, strayed[piece] = None, cell, question.name
        return strayed

    def _settle(self, cell: Cell, pieces: list[Piece], work: Work, notebook: Json) -> None:
        """Decide which of the student's cells are this answer."""
        name = self.question[cell].name
        mine = [piece for piece in pieces if piece.place is cell]
        if not (filled := self._filled(cell, pieces)):
            filled = self._strays(cell, pieces)
            if len(filled) == 1 and not filled[0].source.startswith("%%"):
                work.notes.append(f"{name}: the answer was found by the names that it defines")
        if len({_code(piece.source) for piece in filled}) > 1:
            work.doubts.append(f"{name}: {len(filled)} cells answer it, and all were run in order")
        elif not filled and self._is_in_prose(cell, notebook):
            work.doubts.append(f"{name}: the answer may be in a text cell")
        elif not filled and not mine:
            work.doubts.append(f"{name}: the answer cell is missing")
        for piece in mine if filled else []:
            if piece not in filled:  # A blank would undo the answer.
                pieces.remove(piece)
        for piece in filled:
            piece.place = cell
        work.answers.setdefault(name, []).extend(dict.fromkeys(piece.source for piece in filled))

    def _strays(self, cell: Cell, pieces: list[Piece]) -> list[Piece]:
        """Cells with no place of their own that define what this answer should."""
        wanted = names.bound(self.text[cell])
        strays = [
            piece for piece in pieces if not piece.place and names.bound(piece.source) & wanted
        ]
        if any(
            other is not cell and names.bound(self.text[other]) & wanted for other in self.question
        ):
            # Several questions use these names, so only where a cell stands can tell whose it is.
            return [
                stray for stray in strays if self._question_at(stray, pieces) is self.question[cell]
            ]
        return strays

    def _question_at(self, piece: Piece, pieces: list[Piece]) -> Question | None:
        """The question of the next check down, or else of whatever landmark is nearest."""
        index = pieces.index(piece)
        below = [piece.place for piece in pieces[index + 1 :] if piece.place]
        above = [piece.place for piece in pieces[:index] if piece.place]
        landmarks = [piece.number for piece in below if piece.role == "check"] or [
            piece.number for piece in below
        ]
        number = landmarks[0] if landmarks else above[-1].number + 1 if above else 0
        return next(
            (question for question in self.master.questions if question.check.number >= number),
            None,
        )

    def _is_in_prose(self, cell: Cell, notebook: Json) -> bool:
        wanted = names.bound(self.text[cell])
        texts = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] != "code")
        return any(len(text) < MOST_CODE // 50 and names.bound(text) & wanted for text in texts)

    def _take_scripts(self, pieces: list[Piece], work: Work, has_notebook: bool) -> None:
        """A file counts for the cell that would write it, if that cell is as it was handed out."""
        by_name = {name.casefold(): content for name, content in work.files.items()}
        for cell in self.master.cells:
            name = names.written_file(cell.source)
            may_change = cell.role == "answer" or not (has_notebook or cell.is_locked)
            if not (name and name.casefold() in by_name and may_change):
                continue
            text = as_saved_on_unix(by_name[name.casefold()]).decode(errors="replace")
            script = Piece(f"%%writefile {name}\n{text}", cell)
            if not self._filled(cell, pieces) and self._filled(cell, [script]):
                at = next((at for at, piece in enumerate(pieces) if piece.place is cell), 0)
                pieces[:] = [piece for piece in pieces if piece.place is not cell]
                pieces.insert(at, script)
                work.notes += [f"{name} was used, as its cell is blank"] * has_notebook

    def _restored(self, pieces: list[Piece]) -> list[Piece]:
        """With each locked cell as the master has it, and with the given cells that are missing."""
        pieces = list(pieces)
        for piece in pieces:
            if piece.place and piece.place.is_locked:
                piece.source = piece.place.source
        for cell in self.master.cells:
            if cell.role in ("given", "check") and all(piece.place is not cell for piece in pieces):
                pieces.insert(_place_for(cell, pieces), Piece(self.text[cell], cell))
        return pieces


def _place_for(cell: Cell, pieces: list[Piece]) -> int:
    """A check goes below the student's own cells. A given cell goes above them: one may be it."""
    numbers = {at: piece.place.number for at, piece in enumerate(pieces) if piece.place}
    above = max((at + 1 for at, number in numbers.items() if number < cell.number), default=0)
    if cell.role == "given":
        return above
    return min((at for at in numbers if at >= above), default=len(pieces))


def _shows_a_pass(cell: Json) -> bool:
    with suppress(LookupError, TypeError, ValueError):
        return any(
            "mrteach" in output.get("metadata", {})
            and output["metadata"]["mrteach"]["state"] == "passed"
            for output in map(dict, cell["outputs"])
        )
    return False


def _code(source: str) -> str:
    """What a cell says, whatever became of its comments and its blank lines."""
    return "\n".join(filter(None, map(str.rstrip, re.sub(r"#.*", "", source).split("\n"))))
