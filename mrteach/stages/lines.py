"""Where lines end: at LF, at CR or at CRLF, unless the job names a delimiter of its own."""

import re
from collections.abc import Iterable, Iterator

from mrteach.errors import MrteachError

LF, CR = b"\n", b"\r"
LONGEST_RECORD = 64 << 20


def line_end(delimiter: bytes = b"") -> re.Pattern[bytes]:
    return re.compile(re.escape(delimiter) or rb"\r\n?|\n")


def whole_lines(chunks: Iterable[bytes], delimiter: bytes = b"") -> Iterator[bytes]:
    """A file or a pipe is read in chunks that end anywhere. Make blocks that end with a line."""
    unfinished = bytearray()
    for chunk in chunks:
        if not delimiter and (end := chunk.rfind(LF) + 1):  # The usual case, with one copy.
            yield b"".join([unfinished, memoryview(chunk)[:end]])
            unfinished[:] = chunk[end:]
            continue
        searched = max(0, len(unfinished) - len(delimiter) - 1)
        unfinished += chunk
        if unfinished.find(delimiter or CR, searched) >= 0 and (end := _end(unfinished, delimiter)):
            yield bytes(unfinished[:end])
            del unfinished[:end]
        refuse_if_too_long(len(unfinished))
    if unfinished:  # The last line needs no line end.
        yield bytes(unfinished)


def _end(text: bytearray, delimiter: bytes) -> int:
    """Where the last whole line ends."""
    if delimiter:
        return len(text) - len(text.split(delimiter)[-1])
    return text.rfind(CR, 0, -1) + 1  # A CR at the very end may be the first half of a CRLF.


def ending_in_lf(block: bytes) -> bytes:
    """The same lines, each with one LF at its end."""
    if CR in block:
        block = block.replace(CR + LF, LF).replace(CR, LF)
    return block if block.endswith(LF) or not block else block + LF


def refuse_if_too_long(record_length: int) -> None:
    if record_length > LONGEST_RECORD:
        raise MrteachError(
            f"one line or record is over {LONGEST_RECORD >> 20} MiB, the local engine's limit"
        )
