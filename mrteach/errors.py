"""What goes wrong, said to the user rather than to the programmer."""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path

CANNOT_LAUNCH = 5  # Hadoop's exit code for a missing input or an existing output.


class MrteachError(Exception):
    """A problem whose message says what happened and what to do about it."""

    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(message)
        self.exit_code = exit_code

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone, with no frames of ours in the way."""
        return str(self).splitlines()


def needs_jvm(what: str) -> MrteachError:
    return MrteachError(
        f"The local engine cannot do this: {what} needs Hadoop itself. "
        'Run the job with --engine hadoop (in Python, engine="hadoop").'
    )


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, or nothing if no known word is close."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    found = get_close_matches(word.lower(), by_lower_case, 1)
    return "".join(f" Did you mean {by_lower_case[name]}?" for name in found)


class Failure(Enum):
    """The ways in which a task can fail."""

    EXIT_CODE = auto()  # Its script ended with a code other than 0.
    NO_PROGRAM = auto()
    CANNOT_START = auto()
    UNREAD_INPUT = auto()
    BAD_DATA = auto()  # Hadoop's own code could not use what it read, or what a script wrote.
    SILENT = auto()
    TOO_MUCH_OUTPUT = auto()
    TOO_MUCH_MEMORY = auto()
    KILLED = auto()  # On request, or with its worker.
    OTHER = auto()


class TaskFailed(MrteachError):
    """A task failed for the last time, and the job with it."""

    def __init__(self, reason: str, kind: Failure = Failure.OTHER, status: int | None = None):
        super().__init__(reason)
        self.reason = reason  # Ends the sentence "The mapper `python3 m.py` ...".
        self.kind = kind
        self.status = status  # The script's exit code, if it ended by itself.
        self.program = ""  # The one that could not be found.
        self.script = "mapper"  # Or "combiner", "reducer" or "partitioner".
        self.command = ""
        self.stderr = ""
        self.task = ""  # "map 0", "reduce 3".
        self.attempts = 1
        self.split: tuple[Path, int, int] | None = None  # What a map task was reading.
        self.records: int | None = None  # How many records the script had been sent.
        self.explanation = ""

    @staticmethod
    def no_program(name: str) -> "TaskFailed":
        reason = f"could not start: there is no program or interpreter called {name}"
        failure = TaskFailed(reason, Failure.NO_PROGRAM)
        failure.program = name
        return failure

    @staticmethod
    def unread_input(status: int | None = None) -> "TaskFailed":
        reason = "ended before it had read its input, which Hadoop reports as a broken pipe"
        return TaskFailed(reason, Failure.UNREAD_INPUT, status)

    @staticmethod
    def silent(seconds: float) -> "TaskFailed":
        reason = (
            f"neither read nor wrote for {seconds:g} s, the limit set by mapreduce.task.timeout"
        )
        return TaskFailed(f"{reason}. Is a loop endless?", Failure.SILENT)

    def __str__(self) -> str:
        tries = f", after {self.attempts} attempts" if self.attempts > 1 else ""
        command = self.command and f" `{self.command}`"
        summary = f"Task {self.task} failed{tries}: the {self.script}{command} {self.reason}"
        summary += "" if summary.endswith((".", "?")) else "."
        return "\n\n".join(filter(None, [self.stderr.strip("\r\n"), summary, self.explanation]))
