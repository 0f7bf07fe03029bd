"""Keep the data apart from the job's own code, so that `print` can do no harm."""

from __future__ import annotations

import io
import os
import sys

from mrteach.values.literals import Mistake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


class Log(io.TextIOWrapper):
    """Hadoop hears a counter only at the start of a line, so remember where we are."""

    in_a_line = False

    def write(self, text: str) -> int:
        if text.startswith("reporter:") and self.in_a_line:
            super().write("\n")
        if text:
            self.in_a_line = not text.endswith("\n")
        return super().write(text)


class NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        raise Mistake(
            "A function does not read sys.stdin; only a script does. A function is called once for "
            "each record, and gets it as its two arguments, as in `def mapper(offset, line):`."
        )


def take_over() -> tuple[BinaryIO, BinaryIO]:
    """The real stdin and stdout. From now on, all else that is written goes to the log."""
    data = open(os.dup(0), "rb", 1 << 16), open(os.dup(1), "wb", 1 << 16)  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(NoInput()), "utf-8")
    os.dup2(2, 1)
    stream = open(2, "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = Log(stream, "utf-8", "backslashreplace", "\n", line_buffering=True)
    return data
