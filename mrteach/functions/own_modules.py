"""What a notebook has changed since it imported its modules. A task must see the same."""

import abc
import enum
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from mrteach.functions.source import refuse_if_edited

PLAIN_METACLASSES = (type, abc.ABCMeta, enum.EnumType)
DECIMAL_DEFAULTS = {"prec": 28, "rounding": "ROUND_HALF_EVEN"}
CSV_DEFAULT = 128 << 10


def imported(tops: set[str]) -> list[ModuleType]:
    """Those modules and their submodules, as far as this Python has imported them."""
    names = sorted(name for name in sys.modules if name.partition(".")[0] in tops)
    return [sys.modules[name] for name in names if isinstance(sys.modules[name], ModuleType)]


def variables(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """All that may differ from what a task gets when it imports the module's file."""
    for name, value in list(vars(module).items()):
        if name.startswith(("__", "@")) or isinstance(value, ModuleType):
            continue
        if isinstance(value, FunctionType) and value.__globals__ is vars(module):
            refuse_if_edited(value)
            if value.__qualname__ == name:
                continue
        if not isinstance(value, type) or type(value) in PLAIN_METACLASSES:
            yield name, value


def library_settings() -> list[tuple[str, str, Any]]:
    """Settings of the standard library that change a result: a module, its setter, and a value."""
    settings: list[tuple[str, str, Any]] = [("sys", "setrecursionlimit", sys.getrecursionlimit())]
    if decimal := sys.modules.get("decimal"):
        context = decimal.getcontext().copy()
        context.clear_flags()
        if repr(context) != repr(decimal.Context(**DECIMAL_DEFAULTS)):
            settings.append(("decimal", "setcontext", context))
    if (csv := sys.modules.get("csv")) and csv.field_size_limit() != CSV_DEFAULT:
        settings.append(("csv", "field_size_limit", csv.field_size_limit()))
    return settings
