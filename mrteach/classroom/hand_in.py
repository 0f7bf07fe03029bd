"""A student's last step: zip the saved notebook with its files, and run its visible checks."""

import os
import tempfile
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from IPython.display import display

from mrteach.classroom.exercises import neighbours
from mrteach.classroom.exercises.bench import PUBLIC_SEED
from mrteach.classroom.exercises.outcome import Outcome
from mrteach.classroom.grading import batch, submissions
from mrteach.classroom.grading.answers import Sheet
from mrteach.classroom.grading.isolation import IN_GRADING, Isolation
from mrteach.classroom.grading.marks import Mark
from mrteach.classroom.notebooks import files, markup
from mrteach.classroom.notebooks.files import Json
from mrteach.classroom.notebooks.master import Master, Question
from mrteach.errors import MrteachError


def hand_in(name: str, folder: Path, notebook: str | None, more: Sequence[str]) -> None:
    if IN_GRADING in os.environ:
        return
    if not (path := folder / notebook if notebook else _saved_copy(name, folder)):
        print("Save your copy of this notebook in this folder, and run this cell again.")
        return
    saved = files.read(path)
    archive = path.with_suffix(".zip")
    included = _write_zip(archive, path, saved, more)
    with tempfile.TemporaryDirectory(prefix="mrteach-", ignore_cleanup_errors=True) as scratch:
        master = _as_handed_out(saved, Path(scratch, path.name), folder)
        [submission], _ = submissions.find(archive, master.path)
        work = batch.read(Sheet(master), submission)
        [(_, marks)] = batch.run(master, {name: work}, Isolation(), PUBLIC_SEED)
    if isinstance(marks, str):
        raise MrteachError(f"{archive.name} was written, but could not be tried: {marks}")
    print(
        f"{path.name}, as saved at {time.strftime('%H:%M', time.localtime(path.stat().st_mtime))}:"
    )
    for question in master.questions:
        display(_outcome(question, marks[question.name]))
    print(
        *(f"Look at this: {doubt}." for doubt in work.doubts),
        f"Hand in {archive.name}. It holds {', '.join(included)}.",
        sep="\n",
    )


def _saved_copy(name: str, folder: Path) -> Path | None:
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(MrteachError):
            found += [path] * (files.ours(files.read(path)).get("name") == name)
    running = Path(os.environ.get("JPY_SESSION_NAME", "")).name  # JupyterLab sets it.
    found = [path for path in found if path.name == running] or found
    if len(found) > 1:
        raise MrteachError(
            f"This folder has {len(found)} copies of the notebook. Say which is yours, as in "
            f"hand_in(notebook={found[0].name!r})."
        )
    return found[0] if found else None


def _write_zip(archive: Path, path: Path, saved: Json, more: Sequence[str]) -> list[str]:
    folder = path.parent
    if archive.exists() and not _holds(archive, path.name):
        raise MrteachError(f"{archive.name} exists and is no earlier hand-in. Rename it first.")
    code = [cell["source"] for cell in saved["cells"] if cell["cell_type"] == "code"]
    needed = [
        name
        for name in neighbours.needed_by(code, folder)
        if not name.endswith((".ipynb", archive.name))
    ]
    for name in more:
        if not (folder / name).exists() or Path(name).is_absolute() or ".." in Path(name).parts:
            raise MrteachError(f"There is no {name} in the notebook's folder.")
    names = list(dict.fromkeys([path.name, *needed, *more]))
    with zipfile.ZipFile(
        draft := archive.with_name(f".{archive.name}.draft"), "w", zipfile.ZIP_DEFLATED
    ) as zipped:
        paths = (file for name in names for file in [folder / name, *(folder / name).rglob("*")])
        for file in dict.fromkeys(paths):
            if file.is_file() and "__pycache__" not in file.parts:
                zipped.write(file, file.relative_to(folder))
    draft.replace(archive)
    return names


def _holds(archive: Path, name: str) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(archive) as zipped:
        return name in zipped.namelist()
    return False


def _as_handed_out(saved: Json, path: Path, folder: Path) -> Master:
    """A master with the handout's own checks, and its blanks in place of the solutions."""
    as_saved = [
        [cell["id"], cell["source"], cell["metadata"].get("tags", [])]
        for cell in saved["cells"]
        if cell["cell_type"] == "code"
    ]
    cells = []
    for id, source, tags in files.ours(saved).get("handout", as_saved):
        if id.startswith("answer-"):
            source += f"\n### BEGIN {markup.SOLUTION}\n### END {markup.SOLUTION}"
            source += f"\n### BEGIN {markup.STARTER}\n### END {markup.STARTER}"
        if ".written(" not in source:
            cells.append(files.code_cell(source, id) | {"metadata": {"tags": tags}})
    files.write(path, files.notebook_of(cells))
    master = Master(path)
    files.write_files(path.parent, master.files_in(folder))
    return master


def _outcome(question: Question, mark: Mark) -> Outcome:
    if mark.state == "unanswered":
        return Outcome(question.name, mark.state, "Not answered yet.")
    if mark.state == "passed" and not markup.is_all_hidden(question.check.source):
        return Outcome(question.name, mark.state, "It passes the checks that you can see.")
    if markup.is_all_hidden(question.check.source) and "raised" not in mark.feedback:
        return Outcome(question.name, "unchecked", "This answer is checked only in grading.")
    return Outcome(
        question.name, "failed", "It fails.", [("What happened", mark.feedback.splitlines())]
    )
