"""Show users their own data and files as they know them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from mrteach.stages.pairs import Pair
from mrteach.streaming.spec import Spec
from mrteach.streaming.writables import Types, as_text

WIDTH = 200
ERROR = r"(?m)^[\w.]*(?:Error|Exception|StopIteration)\b.*"
PYTHONS_LAST_WORDS = r'(?m)^  File ".*\n(?: .*\n)*(\S.*)'


def visible(text: bytes | str) -> str:
    """One line, on which nothing but a tab is invisible and nothing can steer a terminal."""
    if isinstance(text, bytes):
        text = text[: 4 * WIDTH + 4].decode(errors="backslashreplace")
    shown = "".join(
        letter if letter.isprintable() or letter == "\t" else ascii(letter)[1:-1]
        for letter in text[:WIDTH]
    )
    return shown + "…" * (len(text) > WIDTH)


def quoted(lines: Iterable[bytes | str]) -> str:
    """Lines set off under a sentence."""
    return "".join(f"\n    {visible(line) if line.strip() else '(a blank line)'}" for line in lines)


def file_name(path: Path, among: Iterable[Path] = ()) -> str:
    """Its path from here; or if it lies elsewhere, its name, unless another input has that too."""
    full = Path(os.path.abspath(path))
    if full.is_relative_to(Path.cwd()):
        return visible(full.relative_to(Path.cwd()).as_posix())
    twins = {other for other in among if other.name == path.name} - {path}
    return visible(str(path) if twins else path.name)


def exception_line(stderr: str) -> str:
    """The line that names the exception which ended a script, if one did."""
    found: list[str] = re.findall(PYTHONS_LAST_WORDS, stderr) or re.findall(ERROR, stderr)
    return found[-1] if found else ""


def error_line(stderr: str) -> str:
    return exception_line(stderr) or stderr.strip().rpartition("\n")[2]


def pair_lines(spec: Spec, pairs: list[Pair], types: Types) -> list[str]:
    """Pairs as a person would write them."""
    from mrteach.functions.showing import readable

    rows = (readable(spec, key, value) for key, value, _ in as_text(pairs, types))
    return [f"{key}\t{value}" if value else key for key, value in rows]
