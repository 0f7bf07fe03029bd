"""Rebuild a notebook from the master and one student's work, and have nbval run it.

A question earns its points only when nbval reports a clean pass of its cell. No student's code
runs in the kernel, so one kernel serves many submissions, each with a sandbox of its own.
"""

import io
import os
import pickle
import re
import tempfile
from contextlib import redirect_stdout, suppress
from pathlib import Path
from queue import Empty
from typing import Any

import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel
from nbval.plugin import IPyNbFile

from mrteach.classroom.grading.answers import Work
from mrteach.classroom.grading.isolation import Isolation
from mrteach.classroom.grading.marks import Mark
from mrteach.classroom.notebooks import files, markup
from mrteach.classroom.notebooks.master import Master, Question
from mrteach.errors import MrteachError

PYTEST = ["--nbval-lax", "--noconftest", "--assert=plain", "--capture=no", "-p", "nbval.plugin"]
UNUSED = ["cacheprovider", "faulthandler", "logging", "unraisableexception", "junitxml", "doctest"]
OPENING = """\
from mrteach.classroom.grading.isolation import Isolation as _Isolation
from mrteach.classroom.grading.judge import Judge as _Judge
_judge = _Judge(globals(), {master!a}, _{isolation!a}, {seed!a})"""


class Kernel(RunningKernel):  # type: ignore[misc]
    def await_reply(self, msg_id: str, timeout: float | None = None) -> None:
        """The judge keeps the time. All that is left is to notice if the kernel dies."""
        while self.is_alive():
            with suppress(Empty):
                super().await_reply(msg_id, timeout=1)
                return
        raise MrteachError("the kernel died")


class Rebuilt(IPyNbFile):  # type: ignore[misc]
    def setup(self) -> None:
        """The kernel is lent, already running."""

    def teardown(self) -> None:
        """And it is needed again."""


class Run:
    """A pytest plugin that runs one notebook, and keeps each cell's fate."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.passed: set[str] = set()
        self.errors: dict[str, str] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        if not (yield):
            return []
        notebook = Rebuilt.from_parent(parent, path=file_path)
        notebook.kernel = self.kernel
        return [notebook]

    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> None:
        if call.when == "call" and call.excinfo is None:
            self.passed.add(item.cell.id)
        elif call.excinfo:
            error = call.excinfo.value
            text = getattr(error, "inner_traceback", None) or str(error)
            self.errors[item.cell.id] = re.sub(r"\x1b\[[\d;]*m", "", text).strip()


class Validator:
    def __init__(self, master: Master, isolation: Isolation, seed: str) -> None:
        self.master = master
        self.folder = Path(tempfile.mkdtemp())
        (self.folder / "kernel").mkdir()
        self.kernel = Kernel(CURRENT_ENV_KERNEL_NAME, cwd=str(self.folder / "kernel"))
        cells = {"opening": OPENING.format(master=str(master.path), isolation=isolation, seed=seed)}
        checks = {question.check: question.name for question in master.questions}
        for cell in master.cells[: master.questions[-1].check.number]:
            if cell.role == "check":
                cells[f"cell-{cell.number}"] = f"_judge.remember({checks[cell]!a})"
            elif cell.role in ("given", "answer") and not cell.may_raise:
                cells[f"cell-{cell.number}"] = cell.source
        for id, error in self._run(cells | {"closing": "_judge.take_over()"}).errors.items():
            self.kernel.stop()
            raise MrteachError(f"{master.path}, {id.replace('-', ' ')} fails:\n{error}")

    def grade(self, work: Work) -> dict[str, Mark]:
        questions = self.master.questions
        passed, findings = self._examine(
            work, {question.name: _with_hiding(question) for question in questions}
        )
        failed = {name: findings[name] for name in findings if name not in passed}
        # What a student is told comes from a sandbox that never saw a hidden input.
        again = {
            question.name: markup.visible(question.check.source)
            for question in questions
            if (found := failed.get(question.name)) and work.attempted(question, self.master)
            if not (found["safe"] or found["stopped"])
            if found["mishaps"] or not found["hidden"]
        }
        passed_now, retold = self._examine(work, again) if again else (set(), {})

        marks = {}
        for question in questions:
            name = question.name
            if name in passed:
                marks[name] = Mark("passed")
                continue
            found = failed[name]
            if not work.attempted(question, self.master):
                feedback = "Not answered."
            elif found["stopped"]:
                feedback = f"Your answer {found['stopped']}."
            elif found["hidden"]:
                mishaps = (found if found["safe"] else retold.get(name, {})).get("mishaps")
                feedback = "\n\n".join(filter(None, [mishaps, _fails_a_hidden_check(question)]))
            elif name in passed_now:
                feedback = "Your answer passes the checks that you saw only some of the time."
            else:
                feedback = retold.get(name, found)["explanation"]
            state = "failed" if work.attempted(question, self.master) else "unanswered"
            marks[name] = Mark(
                state, feedback, found["explanation"], found["limits"], not found["hidden"]
            )
        return marks

    def _examine(self, work: Work, checks: dict[str, str]) -> tuple[set[str], files.Json]:
        report = self.folder / "findings.json"
        handed_in = self.folder / "files.pickle"
        handed_in.write_bytes(pickle.dumps(work.files))
        cells = {"opening": f"_judge.begin({str(handed_in)!a})"}
        steps: list[str] = []
        for name in work.steps:
            steps += work.steps[name]
            if name in checks:
                enter = f"_judge.enter({name!a}, {steps!a}, {work.answers.get(name, [])!a})"
                cells[f"check-{name}"] = f"{enter}\n{checks[name]}\n_judge.leave()"
                steps = []
        run = self._run(cells | {"closing": f"_judge.end({str(report)!a})"})
        for id in ("opening", "closing"):
            if id not in run.passed:
                raise MrteachError(f"grading broke down: {run.errors.get(id, 'it was stopped')}")
        findings = files.load(report)
        if lost := [name for name in checks if name not in findings]:
            raise MrteachError(f"grading broke down: {run.errors[f'check-{lost[0]}']}")
        return {name for name in checks if f"check-{name}" in run.passed}, findings

    def _run(self, cells: dict[str, str]) -> Run:
        path = self.folder / "rebuilt.ipynb"
        files.write(
            path, files.notebook_of([files.code_cell(source, id) for id, source in cells.items()])
        )
        (self.folder / "pytest.ini").touch()  # So that nobody else's settings apply.
        os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", PYTEST_PLUGINS="")
        run = Run(self.kernel)
        with redirect_stdout(io.StringIO()) as said:
            status = pytest.main(
                [str(path), *PYTEST, *(f"-pno:{plugin}" for plugin in UNUSED)], [run]
            )
        if status == pytest.ExitCode.INTERRUPTED and (run.passed or run.errors):
            raise KeyboardInterrupt
        if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise MrteachError(f"nbval could not run:\n{said.getvalue()}")
        return run


def _fails_a_hidden_check(question: Question) -> str:
    if markup.is_all_hidden(question.check.source):
        return "Your answer fails a hidden check."
    return "Your answer passes the checks that you saw, but fails a hidden one."


def _with_hiding(question: Question) -> str:
    """The whole check, telling the judge where its hidden tests begin."""
    lines = []
    for region in markup.regions(question.check.source):
        lines += [f"{region.indent}_judge.hide()"] * bool(region.kind) + region.lines
    return "\n".join(lines)
