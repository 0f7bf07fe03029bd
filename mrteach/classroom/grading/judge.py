"""The judge lives in nbval's kernel, where only the master's own code ever runs.

Before each check it sends the student's cells to the sandbox, and puts what they define there in
the place of the solutions. The check then runs as the instructor wrote it, out of their reach.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mrteach import Chain, Job
from mrteach.classroom.exercises import bench
from mrteach.classroom.exercises.outcome import Outcome
from mrteach.classroom.grading import guest
from mrteach.classroom.grading.isolation import Isolation
from mrteach.classroom.grading.sandbox import Sandbox, Stopped
from mrteach.classroom.notebooks import files, names
from mrteach.classroom.notebooks.master import Master
from mrteach.errors import MrteachError
from mrteach.launch import Runnable

START = 120  # Seconds for a sandbox to start, on a machine that may be very busy.
MOST_STOPS = 3  # Of the cells before one check. Each costs a time limit and a restart.


class Judge(bench.Bench):
    shrinks = False
    reads_keys = False
    stops_loops = False

    def __init__(
        self, namespace: dict[str, Any], master: str, isolation: Isolation, seed: str
    ) -> None:
        self.namespace = namespace
        self.master = Master(Path(master))
        self.questions = {question.name: question for question in self.master.questions}
        self.files = self.master.files
        self.isolation, self.secret = isolation, seed
        self.patience = 2 * isolation.seconds  # The sandbox keeps the time.
        self.trusted: dict[str, dict[str, Any]] = {}
        self.wanted: dict[str, list[str]] = {}
        self.sandbox: Sandbox | None = None
        files.write_files(Path(), self.files)

    def remember(self, name: str) -> None:
        """Note what the master has defined where this check stands, leaving out its solutions."""
        check = self.questions[name].check
        jobs = {  # Even a job that the master defines may run a student's script, so all run there.
            variable
            for variable, value in self.namespace.items()
            if value is Job or value is Chain or isinstance(value, Runnable)
        }
        theirs = check.theirs | jobs
        self.trusted[name] = {
            variable: value for variable, value in self.namespace.items() if variable not in theirs
        }
        readers = [check, *(cell for cell in self.master.cells if cell.role == "given")]
        self.wanted[name] = sorted(
            theirs & {variable for cell in readers for variable in names.used(cell.source)}
        )

    def take_over(self) -> None:
        for cell in self.master.cells:
            if cell.role == "answer" and (script := names.written_file(cell.source)):
                Path(script).unlink(missing_ok=True)
        bench.current = self

    def begin(self, handed_in: str) -> None:
        """`handed_in` is a file of ours, with the files that came with the notebook."""
        self.handed_in: dict[str, bytes] = pickle.loads(Path(handed_in).read_bytes())
        self.done: list[str] = []
        self.findings: dict[str, dict[str, object]] = {}
        self.has_seen_hidden = False
        self._restart()

    def enter(self, name: str, steps: list[str], answers: list[str]) -> None:
        self.name, self.seed, self.is_hidden = name, bench.PUBLIC_SEED, False
        self.outcome: Outcome | None = None
        self.mishaps = self._run(steps, answers)
        self.namespace.clear()
        self.namespace.update(self.trusted[name])
        try:
            self._working().allow(self.isolation.seconds)
            self._working().shared = list(self.trusted[name].values())
            theirs = self.call(guest.fetch, self.wanted[name])
            self.namespace.update(
                {variable: theirs[variable] for variable in self.wanted[name] if variable in theirs}
            )
        except Exception as error:
            self.mishaps.append(f"What your answer defines cannot be read: {error}")
        self._find("The check did not finish.")

    def hide(self) -> None:
        self.seed, self.is_hidden, self.has_seen_hidden = self.secret, True, True

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        assert self.sandbox
        return self.sandbox.call(function, *arguments)

    def conclude(self, outcome: Outcome) -> None:
        self.outcome = outcome

    def leave(self) -> None:
        """The cell passes only if this does not raise."""
        assert self.sandbox and self.outcome
        stopped = self.sandbox.stopped
        if stopped or not self.outcome.passed:
            self._find(f"Your answer {stopped}." if stopped else self.outcome.explanation())
            raise AssertionError(self.name)

    def end(self, report: str) -> None:
        if self.sandbox:
            self.sandbox.close()
        files.write(Path(report), self.findings)

    def _find(self, explanation: str) -> None:
        stopped = self.sandbox.stopped if self.sandbox else ""
        self.findings[self.name] = {
            "explanation": "\n\n".join([*self.mishaps, explanation]),
            "mishaps": "\n\n".join(self.mishaps),
            "hidden": self.is_hidden,
            "stopped": stopped,
            "limits": stopped or self.cell_stopped,
            # Code that has seen a hidden input could print it in any later message.
            "safe": not self.has_seen_hidden,
        }

    def _run(self, steps: list[str], answers: list[str]) -> list[str]:
        mishaps: list[str] = []
        stops, self.cell_stopped = 0, ""
        for source in steps:
            if stops >= MOST_STOPS and source not in answers:
                continue
            try:
                self._working().allow(self.isolation.seconds)
                error = self.call(guest.run_cell, source)
                self.done.append(source)
                if error and (source in answers or len(mishaps) < MOST_STOPS):
                    cell = "Your cell" if source in answers else f"The cell `{_start(source)}`"
                    mishaps.append(f"{cell} raised {str(error)[:2000]}")
            except Exception as error:
                stops += 1
                reason = error if isinstance(error, Stopped) else "broke the notebook"
                self.cell_stopped = f"a cell {reason}"
                mishaps.append(f"The cell `{_start(source)}` {reason}, so it was left out.")
                if stops > 2 * MOST_STOPS:
                    break
        return mishaps

    def _working(self) -> Sandbox:
        """After a crash, start afresh and repeat the cells that did no harm."""
        while not self.sandbox or self.sandbox.stopped:
            sandbox = self._restart()
            for source in self.done:
                try:
                    sandbox.allow(self.isolation.seconds)
                    sandbox.call(guest.run_cell, source)
                except Stopped:
                    self.done.remove(source)
                    break
        return self.sandbox

    def _restart(self) -> Sandbox:
        if self.sandbox:
            self.sandbox.close()
        self.sandbox = Sandbox(self.isolation)
        self.sandbox.allow(START)
        try:
            self.sandbox.call(guest.move_in, self.files | self.handed_in)
        except (Stopped, OSError) as error:
            raise MrteachError(f"The sandbox did not start: {error}") from None
        return self.sandbox


def _start(source: str) -> str:
    return source.strip().partition("\n")[0][:60]
