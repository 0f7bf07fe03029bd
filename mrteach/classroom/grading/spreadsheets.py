"""CSV files as spreadsheets save them, and as they can safely open them."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mrteach.errors import MrteachError

LARGEST = 50 << 20


@dataclass
class Table:
    rows: list[list[str]]
    header: int = 0  # The row that names the columns. With -1 there is none.
    separator: str = ","
    encoding: str = "utf-8-sig"  # Without the mark, Excel garbles accents.

    @property
    def columns(self) -> list[str]:
        return [cell.strip() for cell in self.rows[self.header]] if self.header >= 0 else []

    def records(self) -> list[list[str]]:
        """The rows below the header that hold anything, each as wide as the header."""
        found = [row for row in self.rows[self.header + 1 :] if "".join(row).strip()]
        for row in found:
            row += [""] * (len(self.columns) - len(row))
        return found

    def as_bytes(self) -> bytes:
        csv.writer(text := io.StringIO(), delimiter=self.separator).writerows(self.rows)
        return text.getvalue().encode(self.encoding, "replace")


def read(path: Path, is_header: Callable[[set[str]], bool]) -> Table:
    """The separator is the one with which some row, its cells in lower case, is the header."""
    if path.stat().st_size > LARGEST:
        raise MrteachError(f"{path} is over the limit of {LARGEST >> 20} MB.")
    data = path.read_bytes()
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    encoding = "utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else encoding
    try:
        text = data.decode(encoding)
        tables = {
            mark: list(csv.reader(io.StringIO(text, newline=""), delimiter=mark))
            for mark in ",;\t|"
        }
    except (UnicodeDecodeError, csv.Error):
        raise MrteachError(f'{path} is not UTF-8 text. Save it again as "CSV UTF-8".') from None
    for separator, rows in tables.items():
        for number, row in enumerate(rows[:20]):
            if is_header({folded(cell) for cell in row}):
                return Table(rows, number, separator, encoding)
    return Table([[line] for line in text.splitlines()], -1, ",", encoding)


@cache
def folded(text: str) -> str:
    """The same for cells that differ only in case, in spaces, or in a guard against formulas."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("'", "").split())


def number(cell: str, where: str) -> float | None:
    """Marks are never in the thousands, so a comma is a decimal point."""
    text = folded(cell).replace(",", ".").replace("−", "-")
    if text and not (
        re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text) and math.isfinite(float(text))
    ):
        raise MrteachError(f"{where} is {cell!r}, which is no number. Nothing was changed.")
    return float(text) if text else None


def shown(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula, even one that cuts lines at `;`."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", " ".join(text.split()))
