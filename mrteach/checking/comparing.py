"""When the lines of two answers count as the same."""

import ast
import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from mrteach.values import literals

NUMBER = re.compile(r"(?<![\d.])(-?\d+(?:\.\d+)?(?:[eE][+-]?\d{1,3})?)(?!\.?\d)", re.ASCII)
BRACES = re.compile(r"\{.*\}")
NEIGHBOURS = 50  # How far to look for a line's twin, among lines sorted by their numbers.


def difference(
    one: Iterable[str], other: Iterable[str], last_digit: bool = False, scale: float = 1
) -> tuple[list[str], list[str]]:
    """The lines that only one side has. Order is no difference, of lines or inside a dict.

    Nor is float rounding. With `last_digit`, nor is 2.67 against 2.68, which may be rounding or
    may not: the text cannot tell. A sum that should be 0 may be anything up to a billionth of
    `scale`, the size of its terms.
    """
    left, right = Counter(one), Counter(other)
    left, right = left - right, right - left
    twins: dict[tuple[str, ...], list[str]] = {}
    for line in sorted(right.elements(), key=_numbers, reverse=True):
        twins.setdefault(_words(line), []).append(line)
    for line in sorted(left.elements(), key=_numbers):
        alike = twins.get(_words(line), [])
        for index in reversed(range(max(0, len(alike) - NEIGHBOURS), len(alike))):
            numbers = zip(_pieces(line)[1::2], _pieces(alike[index])[1::2], strict=True)
            if all(_close(a, b, last_digit, scale) for a, b in numbers):
                left[line] -= 1
                right[alike.pop(index)] -= 1
                break
    return list(left.elements()), list(right.elements())


def scale_of(lines: Iterable[str]) -> float:
    """The size of the largest decimal among the lines' values, or 1 if they have none."""
    numbers = (number for line in lines for number in _pieces(line.split("\t", 1)[-1])[1::2])
    return (
        max(
            (abs(float(number)) for number in numbers if not number.lstrip("-").isdigit()),
            default=0,
        )
        or 1
    )


def comparable(item: Any) -> str:
    """One text for values that are alike: a list is as good as a tuple, and a dict has no order."""
    return literals.show(literals.simplified(item, in_order=True), in_full)


def in_full(item: Any) -> str:
    """Like `repr`, but with every digit of an array or a table, and with no address."""
    if hasattr(item, "to_dict") or hasattr(item, "tolist"):
        return comparable(item.to_dict() if hasattr(item, "to_dict") else item.tolist())
    if " at 0x" in repr(item):
        return f"{type(item).__name__}({comparable(getattr(item, '__dict__', {}))})"
    return repr(item)


@lru_cache(maxsize=4096)
def _pieces(line: str) -> tuple[str, ...]:
    """Text and numbers by turns."""
    return tuple(NUMBER.split(BRACES.sub(_sorted_inside, line)))


def _sorted_inside(braces: re.Match[str]) -> str:
    for read in (json.loads, literals.read, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            if not isinstance(item := read(braces[0]), str):
                return comparable(item)
    return braces[0]


def _words(line: str) -> tuple[str, ...]:
    return _pieces(line)[::2]


def _numbers(line: str) -> list[float]:
    return [float(number) for number in _pieces(line)[1::2]]


def _close(one: str, other: str, last_digit: bool, scale: float) -> bool:
    if one == other or (one.lstrip("-").isdigit() and other.lstrip("-").isdigit()):
        return one == other  # Whole numbers are never rounded.
    a, b = float(one), float(other)
    if not (math.isfinite(a) and math.isfinite(b)):
        return False
    size, gap = max(abs(a), abs(b)), abs(a - b)
    if gap <= max(1e-9 * min(1, scale), min(1e-9 * size, 1e-3), 1e-13 * size):
        return True
    unit = 10.0 ** min(300, *(int(Decimal(number).as_tuple().exponent) for number in (one, other)))
    return last_digit and gap <= max(1.01 * unit, 1e-5 * size)  # awk prints six digits.
