"""Runs on Hadoop around each script of a job that has a partitioner script.

It puts a label in front of each line that the mapper writes, and takes it off again for the
combiner and the reducer. It is shipped alone, so it uses only the standard library.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from typing import IO

LENGTH = 4  # Of a label.


def checked_numbers(printed: bytes, lines: int, reducers: int) -> list[int]:
    """What the partitioner script printed, as a reducer's number for each line that it read."""
    words = [line.strip() for line in printed.splitlines()]
    if len(words) != lines:
        raise ValueError(f"it read {lines:,} lines and printed {len(words):,}. Print one for each")
    for word in dict.fromkeys(words):
        if not (word.isdigit() and int(word) < reducers):
            raise ValueError(
                f"it printed {word.decode(errors='replace')!r:.80}, and not a whole number from 0 "
                f"to {reducers - 1}"
            )
    return list(map(int, words))


def main(role: str, command: list[str], labels: list[str], partitioner: list[str]) -> None:
    with tempfile.TemporaryFile(dir=".") as written:
        if role == "mapper":
            _run(command, sys.stdin.buffer, written)
            _label_each(written, [label.encode() for label in labels], partitioner)
            return
        label = b""
        output = written if role == "combiner" else None
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output) as script:
            assert script.stdin
            for line in sys.stdin.buffer:
                label = line[:LENGTH]  # All the lines of one run are for one reducer.
                script.stdin.write(line[LENGTH:])
        if script.returncode:
            sys.exit(script.returncode)
        written.seek(0)
        for block in written:
            sys.stdout.buffer.writelines(label + line + b"\n" for line in block.splitlines())


def _label_each(written: IO[bytes], labels: list[bytes], partitioner: list[str]) -> None:
    written.seek(0)
    while block := b"".join(written.readlines(32 << 20)):
        lines = [line + b"\n" for line in block.splitlines()]
        asked = subprocess.run(partitioner, input=b"".join(lines), stdout=subprocess.PIPE)
        if asked.returncode:
            sys.exit(asked.returncode)
        try:
            numbers = checked_numbers(asked.stdout, len(lines), len(labels))
        except ValueError as error:
            sys.exit(f"The partitioner failed: {error}.")
        sys.stdout.buffer.writelines(labels[numbers[at]] + line for at, line in enumerate(lines))


def _run(command: list[str], stdin: IO[bytes], stdout: IO[bytes]) -> None:
    if status := subprocess.call(command, stdin=stdin, stdout=stdout):
        sys.exit(status)
