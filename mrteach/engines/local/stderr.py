"""A script's stderr: counters and status lines for the engine, and a log for its author."""

import re
from collections import Counter

from mrteach.result import LOG_END, log_gap


class Stderr:
    def __init__(self, prefix: bytes) -> None:
        self.report = re.compile(rb"^%s(.*)\n?" % re.escape(prefix), re.MULTILINE)
        self.counters: Counter[tuple[str, str]] = Counter()
        self.status = ""
        self._head = self._tail = b""
        self._length = 0

    def add(self, lines: bytes) -> None:
        lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        reports = self.report.findall(lines)
        for report, times in Counter(reports).items():
            counter = re.fullmatch(rb"counter:\s*([^,]*),([^,]*),([+-]?[0-9]{1,19})\s*", report)
            if counter:
                group, name = (text.decode(errors="replace") for text in counter.group(1, 2))
                self.counters[group, name] += int(counter[3]) * times
        if status := next(
            (report for report in reversed(reports) if report.startswith(b"status:")), None
        ):
            self.status = status.removeprefix(b"status:").strip().decode(errors="replace")
        log = self.report.sub(b"", lines)
        room = LOG_END - len(self._head)
        self._head += log[:room]
        self._tail = (self._tail + log[room:])[-LOG_END:]
        self._length += len(log)

    @property
    def log(self) -> str:
        return (self._head + log_gap(self._length).encode() + self._tail).decode(errors="replace")
