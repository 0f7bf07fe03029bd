"""Say where a line that broke a reducer came from. Name a cause only if a rerun shows it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mrteach.checking.places import Place
from mrteach.checking.scripts import shipped_scripts
from mrteach.checking.shrinking import turning_point
from mrteach.checking.wording import pair_lines, quoted
from mrteach.engines.local.plan import Script
from mrteach.engines.local.rerun import Rerun
from mrteach.errors import TaskFailed
from mrteach.stages.pairs import Pair
from mrteach.streaming.input_formats import as_pairs
from mrteach.values.literals import read_number

PRINTS = re.compile(r"\b(print\w*|echo|puts|say|console\.log|\w*\.?write\w*)\b")
TO_STDERR = {
    ".sh": 'echo "..." >&2',
    ".pl": 'print STDERR "...";',
    ".rb": 'warn "..."',
    ".js": 'console.error("...")',
    ".awk": 'print "..." > "/dev/stderr"',
    ".r": 'message("...")',
}
SHOWN = 4


def stretch(records: list[Pair], start: int, stop: int) -> list[Pair]:
    """Those records, after the very first: a mapper may take that for the names of the columns."""
    return records[:1] + records[start:stop] if start else records[:stop]


def without_separator(rerun: Rerun, pairs: list[Pair]) -> str | None:
    if any(value for _, value, _ in pairs) or rerun.spec.is_generated("mapper"):
        return None
    mapped = rerun.first_records[1]
    if any(value for _, value, _ in mapped) or not re.search(
        rb"\w\W*[ ,;:|/\\]\W*\w", pairs[-1][0]
    ):
        return None
    return (
        "None of the mapper's lines has a value, because none has the separator: a tab, unless "
        "the job names another. Put one between the key and the value."
    )


def about_line(
    rerun: Rerun, line: Pair, senders: Iterator[int], works_on_whole_pairs: bool
) -> Iterator[str]:
    """`works_on_whole_pairs`: the script does not fail on the lines that have a key and a value."""
    if (task := next(senders, None)) is None:
        return

    def written(records: list[Pair] | bytes) -> list[Pair]:
        with suppress(TaskFailed):
            return rerun.run("mapper", records, task)
        return []

    def writes_it(records: list[Pair]) -> bool:
        return any(pair[:2] == line[:2] for pair in written(records))

    records = rerun.records(rerun.splits[task])
    pairs = as_pairs(records)
    if writes_it([]):
        yield "The mapper writes it even when it has no input."
        yield from _as_a_message(rerun, "mapper", line, works_on_whole_pairs)
        return
    row = turning_point(len(pairs), lambda *rows: writes_it(stretch(pairs, *rows)))
    if row is None:
        if rerun.plan.combiner_passes and not writes_it(pairs):
            yield "No mapper wrote that line: it comes from the combiner."
            yield from _as_a_message(rerun, "combiner", line, works_on_whole_pairs)
        return

    place, own = Place(rerun, task, records, row), written(pairs[row : row + 1])
    yield f"The mapper wrote it for {place}"
    mapper = rerun.plan.mapper.code
    reads_lines = isinstance(mapper, Script) and mapper.stdin.without_key
    if reads_lines and len(own) > len(without_end := written(pairs[row][1])) > 0:
        lines = pair_lines(rerun.spec, own[:SHOWN], rerun.plan.mapper.writes)
        yield f"For that one line, it wrote:{quoted(lines)}"
        yield (
            f"Without the line end, it writes {len(without_end)} in place of {len(own)}. So it "
            "prints the line end that it read. Take that off first: line = line.strip()"
        )
    elif any(key and value and (key, value) != line[:2] for key, value, _ in own):
        yield from _as_a_message(rerun, "mapper", line, works_on_whole_pairs)
    else:
        yield from place.remarks()
    is_number = "reducer" in rerun.spec.functions and re.fullmatch(rb"[+-]?\d*\.?\d+", line[1])
    if is_number and isinstance(read_number(text := line[1].decode()), str):
        yield (
            f"A function gets {text} as text, because Python does not print that number in "
            "that way. Use float(value)."
        )


def _as_a_message(rerun: Rerun, role: str, line: Pair, works_on_whole_pairs: bool) -> Iterator[str]:
    """The script writes this line besides its data. Show the statements that could have."""
    statements = [
        (name, number, text.strip())
        for name, source in shipped_scripts(rerun.spec, role).items()
        for number, text in enumerate(source.split("\n"), 1)
        if PRINTS.search(text) and "stderr" not in text.lower() and ">&2" not in text
    ]
    if len(statements) < 2:
        return
    word = re.escape(re.split(r"\W", line[0].decode(errors="replace").strip())[0])
    quoting = [
        statement
        for statement in statements
        if word and re.search(rf"""["']{word}\b""", statement[2])
    ]
    with_no_tab = [
        statement for statement in statements if "\\t" not in statement[2] and not line[1]
    ]
    likely = (quoting or with_no_tab or statements)[:SHOWN]
    for name, number, text in likely:
        yield f"It may come from {name}, line {number}:{quoted([text])}"
    remedy = TO_STDERR.get(Path(likely[0][0]).suffix.lower(), "print(..., file=sys.stderr)")
    if not line[1] and works_on_whole_pairs:
        yield "It has no value, and the job works without such lines."
    yield f"All that a script prints is data. If that is a message, send it to stderr: {remedy}"
