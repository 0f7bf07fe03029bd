"""Say where in the input a record is: its file, its line number and its text."""

import json
import re
from contextlib import suppress

from mrteach.checking.wording import file_name, quoted
from mrteach.engines.local.rerun import Rerun
from mrteach.stages.lines import LF, ending_in_lf
from mrteach.stages.records import records_in
from mrteach.stages.splits import Split
from mrteach.streaming import compression
from mrteach.streaming.input_formats import Record, read_blocks
from mrteach.streaming.settings import KEY_VALUE_SEPARATOR
from mrteach.streaming.writables import Writable

FIELDS = re.compile(rb"[,;|\t]|\s+(?![^,;|\t]*[,;|\t])")
WIDEST = 2000  # Bytes of a line that are enough to tell a header by.
NUMERIC = re.compile(rb"""[ "']*[-+$]?\.?\d""")
WHOLE_FILE = 16 << 20  # Bytes of a file that we are willing to read at once.


class Place:
    def __init__(self, rerun: Rerun, task: int, records: list[Record], row: int) -> None:
        pieces = rerun.plan.input_format.pieces(rerun.splits[task])
        offset, _, key, value = records[row]
        if pieces[1:]:  # A split of several files.
            for piece in pieces:
                if row < (count := len(rerun.records(piece))):
                    pieces = [piece]
                    break
                row -= count
        self.split = pieces[0]
        self.file = file_name(self.split.path, (split.path for split in rerun.splits))
        self.has_lines = "SequenceFile" not in rerun.spec.input_class
        self.line = self._line_number(offset, row) if self.has_lines else 0
        separator = rerun.plan.settings.encoded(KEY_VALUE_SEPARATOR)[:1] if value else b""
        has_offsets = rerun.plan.input_format.types[0] is Writable.LONG
        self.text = value if has_offsets else key + separator + value

    def __str__(self) -> str:
        where = f"line {self.line}" if self.has_lines else "this record"
        return f"{where} of {self.file}:{quoted([self.text])}"

    def remarks(self) -> list[str]:
        if not self.text.strip():
            return ["Have the mapper skip blank lines."]
        if not self.text.strip(b",; \t"):
            return ["That is how a spreadsheet saves an empty row. Have the mapper skip it."]
        if self.line == 1 and self._looks_like_a_header():
            return [
                "That line looks like a header. Have the mapper recognise it by its text and skip "
                "it. Do not just skip the first line: most mappers start in the middle of the file."
            ]
        return []

    def is_in_one_json_document(self) -> bool:
        if self.split.path.stat().st_size > WHOLE_FILE:
            return False
        with suppress(ValueError, RecursionError), compression.reader(self.split.path) as file:
            text = file.read(WHOLE_FILE)
            return LF in text.strip() and isinstance(json.loads(text), dict | list)
        return False

    def _looks_like_a_header(self) -> bool:
        """It has only names, where the lines below have numbers."""
        _, start = next(read_blocks(Split(self.split.path, 0, len(self.text) + 4096)))
        lines = [line for line in [self.text, *start.splitlines()[1:6]] if line]
        has_number = [any(map(NUMERIC.match, FIELDS.split(line[:WIDEST]))) for line in lines]
        return len(has_number) > 1 and not has_number[0] and all(has_number[1:])

    def _line_number(self, offset: int, row: int) -> int:
        """Counted from the start of the file, whichever split the record is in."""
        path, start, _ = self.split
        if path.suffix.lower() == ".bz2":  # Its offsets are no positions: count what comes before.
            before = read_blocks(Split(path, 0, start)) if start else ()
            return sum(ending_in_lf(block).count(LF) for _, block in before) + row + 1
        number = 0
        for at, block in read_blocks(Split(path, 0, offset)):
            if at + len(block) > offset:
                return number + sum(start <= offset for start, _, _ in records_in(block, at))
            number += ending_in_lf(block).count(LF)
        return number
