"""Start a job, a chain or a loop: and wait for it, or go on with something else."""

from __future__ import annotations

import io
import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, TypeVar

from mrteach.errors import MrteachError
from mrteach.progress import Progress, Watch, progress_bar
from mrteach.result import Result

Name = str | os.PathLike[str]
Input = Name | Sequence[Name]
OutputFolder = str | Path | None
R = TypeVar("R", bound=Result, covariant=True)
Launch = Callable[[Input, OutputFolder, str, Watch], R]  # The str names the engine.


class Runnable(ABC, Generic[R]):
    @abstractmethod
    def prepare(self) -> Launch[R]:
        """Find mistakes, and note the values of the variables that the functions use, now."""

    def run(
        self,
        input: Input,
        output: OutputFolder = None,
        *,
        engine: str = "local",
        trace: bool = False,
    ) -> R:
        """Run on a file, a folder, a glob, an earlier Result, or a list of those.

        Without `output`, the part files last until Python exits. With it, they replace an
        earlier job's output there, and nothing else, so a cell can run twice.
        """
        launch, input, output = self.prepare(), _input(input), _output(output)
        with progress_bar() as bar:
            return launch(input, output, engine, Watch(progress=bar, trace=trace))

    def submit(
        self, input: Input, output: OutputFolder = None, *, engine: str = "local"
    ) -> Submitted[R]:
        """Like `run`, but come back at once."""
        launch, input, output = self.prepare(), _input(input), _output(output)
        return Submitted(lambda watch: launch(input, output, engine, watch))


class Submitted(Generic[R]):
    """A job that runs while you do something else."""

    def __init__(self, work: Callable[[Watch], R]) -> None:
        self.progress = Progress(0.0, 0.0)
        self._watch = Watch(progress=self._note)
        self._future: Future[R] = Future()
        _wait_at_exit(self._future)
        threading.Thread(target=self._run, args=[work], name="mrteach job").start()

    def done(self) -> bool:
        return self._future.done()

    def result(self, timeout: float | None = None) -> R:
        """Wait for the job. Raises what `run` would have, or TimeoutError."""
        return self._future.result(timeout)

    def cancel(self) -> None:
        """Stop the job, and wait until it has stopped. A job that has ended stays as it is."""
        self._watch.cancelled.set()
        self._future.exception()

    @property
    def state(self) -> str:
        """One of "running", "succeeded", "failed" and "cancelled"."""
        if not self.done():
            return "running"
        if not self._future.exception():
            return "succeeded"
        return "cancelled" if isinstance(self._future.exception(), Cancelled) else "failed"

    def __repr__(self) -> str:
        return "A submitted job: ask for its state, its progress or its result()."

    def _note(self, progress: Progress) -> None:
        self.progress = progress

    def _run(self, work: Callable[[Watch], R]) -> None:
        try:
            result = work(self._watch)
        except BaseException as error:
            asked = self._watch.cancelled.is_set()
            self._future.set_exception(Cancelled("The job was cancelled.") if asked else error)
        else:
            self.progress = Progress(1.0, 1.0)
            self._future.set_result(result)


def _wait_at_exit(future: Future[R]) -> None:
    """Engines use thread pools, which close before `atexit` runs. So use the hook that they do."""

    def wait() -> None:
        if not future.done() and (error := future.exception()):
            print(f"A submitted job failed as Python was exiting: {error}", file=sys.stderr)

    import concurrent.futures.thread  # noqa: F401  The latest hook runs first.

    threading._register_atexit(wait)  # type: ignore[attr-defined]


class Cancelled(MrteachError):
    pass


def _input(input: Input) -> Input:
    """The input in a form that can be looked at twice, which a glob's generator cannot."""
    return input if isinstance(input, str | os.PathLike) else several(input)


def _output(output: OutputFolder) -> OutputFolder:
    if not isinstance(output, str | os.PathLike | None):
        raise MrteachError(f"The output is the name of a folder, not {output!r:.80}.")
    return None if output is None else _at_home(output)


def _at_home(name: Name) -> str | Path:
    """No shell has put the home folder in place of `~`. A str stays one: it may be a URI."""
    expanded = os.path.expanduser(name)
    return expanded if isinstance(name, str) else Path(expanded)


def several(given: Name | Iterable[Name], what: str = "The input") -> list[Name]:
    """One path or many, as a list."""
    is_data = isinstance(given, io.IOBase | bytes) or hasattr(given, "to_csv")
    is_many = isinstance(given, Iterable) and not isinstance(given, str) and not is_data
    names: list[Any] = list(given) if is_many else [given]  # type: ignore[arg-type]
    for name in names:
        if isinstance(name, str) and "\n" in name:
            raise MrteachError(f"{what} is a file's name, not its text. Write it to a file first.")
        if not isinstance(name, str | os.PathLike):
            found = "None" if name is None else f"a value of type {type(name).__name__}"
            fix = f" Call it: {name.__name__}()." if isinstance(name, FunctionType) else ""
            raise MrteachError(f"{what} must be a path, or a list of paths, not {found}.{fix}")
    return names


def paths(input: Input) -> list[str | Path]:
    """A name that exists means that very file, whatever commas or brackets it has."""
    return [
        item if isinstance(item, str) and not os.path.exists(item) else Path(item)
        for item in map(_at_home, several(input))
    ]
