"""Check a plain function, or a value."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pprint import pformat
from typing import Any

from mrteach.classroom.exercises.bench import Bench
from mrteach.classroom.exercises.data import as_data
from mrteach.classroom.exercises.outcome import Panel, Wrong, panel

MOST_ITEMS = 100_000


def equal(actual: Any, expected: Any) -> bool:
    """Like `==`, but a list may stand for a tuple, and floats may differ by rounding."""
    return _equal(as_data(actual), as_data(expected))


def _equal(actual: Any, expected: Any) -> bool:
    actual, expected = _plain(actual), _plain(expected)
    if isinstance(expected, list | tuple):
        alike = isinstance(actual, list | tuple) and len(actual) == len(expected)
        return alike and all(map(_equal, actual, expected))
    if isinstance(expected, Mapping):
        alike = isinstance(actual, Mapping) and actual.keys() == expected.keys()
        return alike and all(_equal(actual[key], value) for key, value in expected.items())
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        is_rough = isinstance(expected, float)
        noise = 0 if 1e-14 < abs(expected) < 1e-6 else 1e-9  # What is left of a sum that is 0.
        return actual == expected or (is_rough and math.isclose(actual, expected, abs_tol=noise))
    return bool(actual == expected)


def _plain(value: Any) -> Any:
    """`==` on arrays and tables gives no yes or no."""
    if not type(value).__module__.startswith(("numpy", "pandas")):
        return value
    return value.to_dict("list") if hasattr(value, "columns") else value.tolist()


def shown(title: str, value: Any) -> Panel:
    return title, [line[:200] for line in pformat(value, width=60, compact=True).splitlines()[:12]]


def result_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """What a function returns, or a list of what it yields. It may spoil only its own copies."""
    result = function(*copy.deepcopy(arguments))
    if not isinstance(result, Iterator):
        return result
    return [item for item, _ in zip(result, range(MOST_ITEMS), strict=False)]


def fault(bench: Bench, function: Any, arguments: tuple[Any, ...], expected: Any) -> Wrong | None:
    try:
        actual = bench.call(result_of, function, arguments)
        if equal(actual, expected):
            return None
        headline, yours = "The result is not what it should be.", shown("Yours", actual)
    except Exception as error:
        headline, yours = (
            f"The call fails with {type(error).__name__}.",
            panel("Yours", [f"{type(error).__name__}: {error}"]),
        )
    call = f"{getattr(function, '__name__', 'f')}({', '.join(map(repr, arguments))})"
    return Wrong(headline, [panel("Call", [call]), shown("Expected", expected), yours])


def smallest_fault(
    bench: Bench, function: Any, arguments: tuple[Any, ...], oracle: Any
) -> Wrong | None:
    """The fault, with as little as possible left in each argument that is a list."""
    from mrteach.checking import shrink

    def fault_at(arguments: tuple[Any, ...]) -> Wrong | None:
        return fault(bench, function, arguments, result_of(oracle, arguments))

    def shows(index: int, items: list[Any]) -> bool:
        with suppress(Exception):  # The instructor's function may refuse so small an input.
            again = fault_at((*arguments[:index], items, *arguments[index + 1 :]))
            return bool(again and wrong and again.headline == wrong.headline)
        return False

    if not (wrong := fault_at(arguments)) or not bench.shrinks:
        return wrong
    for index, argument in enumerate(arguments):
        if isinstance(argument, list):
            items = shrink(argument, lambda items, index=index: shows(index, items))  # type: ignore[misc]
            arguments = (*arguments[:index], items, *arguments[index + 1 :])
    return fault_at(arguments) or wrong
