"""A student's result as plain data. The notebook and the grader both compare only this.

It leaves the sandbox as JSON, so nothing that comes out can carry behaviour: an object that claims
to equal everything, or a list with a doctored `__eq__`, gains nothing.
"""

import dataclasses
import datetime as dt
import enum
import sys
from collections import Counter, deque, namedtuple
from collections.abc import Callable, ItemsView, KeysView, Mapping, ValuesView
from decimal import Decimal
from fractions import Fraction
from functools import singledispatch
from typing import Any

COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
LONGEST_RANGE = 1_000_000
PLAIN: dict[type, Any] = {str: str.__str__, int: int.__int__, float: float.__float__}
NUMBERS: dict[str, Any] = {"decimal": Decimal, "fraction": Fraction, "complex": complex}
TIMES: dict[str, Any] = {"datetime": dt.datetime, "date": dt.date, "time": dt.time}


@dataclasses.dataclass(eq=False)
class Opaque:
    """An object that is not data. Only its `members` can be equal to anything."""

    original: object

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Opaque):
            return False
        mine, theirs = (as_data(members(side.original)) for side in (self, other))
        return type(mine) is type(theirs) is tuple and mine == theirs

    def __hash__(self) -> int:
        return 0


def as_data(value: Any) -> Any:
    kept: list[object] = []

    def keep(original: object) -> int:
        kept.append(original)
        return len(kept) - 1

    return unpack(pack(value, keep), lambda number: Opaque(kept[number]))


@singledispatch
def members(value: Any) -> Any:
    """What makes a dataclass, or a member of an Enum, equal to another. Else None."""
    if isinstance(value, enum.Enum):
        return type(value).__name__, value.name
    if dataclasses.is_dataclass(type(value)):
        fields = [field.name for field in dataclasses.fields(value) if field.compare]
        return type(value).__name__, [getattr(value, name) for name in fields]
    return None


def pack(value: Any, keep: Callable[[object], int]) -> Any:
    """A value as JSON. Anything that is not data stays behind, and `keep` gives it a number."""
    if value is None or isinstance(value, bool):
        return value
    for base, plain in PLAIN.items():
        if isinstance(value, base):
            return plain(value)
    if value is Ellipsis:
        return ["...", None]
    if isinstance(value, bytes):
        return ["bytes", value.hex()]
    if (content := _of_a_library(value)) is not None:
        return [content[0], pack(content[1], keep)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return ["named", pack([type(value).__name__, value._fields, tuple(value)], keep)]
    if isinstance(value, Mapping):
        kind = "counter" if isinstance(value, Counter) else "dict"
        return [kind, pack(list(value.items()), keep)]
    for kind, view in [("keys", KeysView), ("items", ItemsView), ("list", ValuesView)]:
        if isinstance(value, view):
            return [kind, [pack(item, keep) for item in value]]
    for kind, collection in COLLECTIONS.items():
        if isinstance(value, collection):
            return [kind, [pack(item, keep) for item in value]]
    for kind, base in (NUMBERS | TIMES).items():
        if isinstance(value, base):
            return [kind, base.isoformat(value) if kind in TIMES else str(value)]
    if isinstance(value, dt.timedelta):
        return ["timedelta", [value.days, value.seconds, value.microseconds]]
    if isinstance(value, range) and not value[LONGEST_RANGE:]:
        return ["range", [value.start, value.stop, value.step]]
    return ["object", keep(value)]


def _of_a_library(value: Any) -> tuple[str, Any] | None:
    """The kind and the content of one of NumPy's or pandas' own types."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.generic | numpy.ndarray):
        unit = {"M": "datetime64[us]", "m": "timedelta64[us]"}.get(value.dtype.kind)
        is_too_fine = unit and "ns" in value.dtype.str  # Python would make it an int.
        items = (value.astype(unit) if is_too_fine else value).tolist()
        return "array" if value.ndim else "itself", items
    if not pandas:
        return None
    if value is pandas.NA or value is pandas.NaT:
        return "itself", None
    if isinstance(value, pandas.Series):
        return "series", [value.tolist(), value.index.tolist(), value.name]
    if isinstance(value, pandas.DataFrame):
        return "frame", value.to_dict("tight")
    if isinstance(value, pandas.Index):
        return "index", value.tolist()
    if isinstance(value, pandas.api.extensions.ExtensionArray):
        return "array", value.tolist()
    return None


def unpack(packed: Any, stand_in: Callable[[int], object]) -> Any:
    if packed is None or isinstance(packed, str | int | float):
        return packed
    kind, content = packed
    if kind in COLLECTIONS:
        return COLLECTIONS[kind](unpack(item, stand_in) for item in content)
    if kind in NUMBERS:
        if kind == "fraction":  # Given text such as 1e999999999, Fraction would work it out.
            return Fraction(*map(int, content.split("/")))
        return NUMBERS[kind](str(content))
    if kind in TIMES:
        return TIMES[kind].fromisoformat(content)
    match kind:
        case "...":
            return ...
        case "bytes":
            return bytes.fromhex(content)
        case "timedelta":
            return dt.timedelta(*content)
        case "range":
            return range(*content)[:LONGEST_RANGE]
        case "object":
            return stand_in(int(content))
        case "keys":
            return dict.fromkeys(unpack(["list", content], stand_in)).keys()
        case "items":
            return dict(unpack(["list", content], stand_in)).items()
    return _built(kind, unpack(content, stand_in))


def _built(kind: str, content: Any) -> Any:
    match kind:
        case "itself":
            return content
        case "dict":
            return dict(content)
        case "counter":
            return Counter(dict(content))
        case "named":
            return named_tuple(*content)
        case "array":
            import numpy as np

            is_mixed = len({isinstance(item, str) for item in content}) > 1
            return np.array(content, object if is_mixed else None)
    import pandas as pd

    if kind == "series":
        values, index, name = content
        return pd.Series(values, index, name=name)
    return pd.Index(content) if kind == "index" else pd.DataFrame.from_dict(content, "tight")


def named_tuple(name: str, fields: Any, items: Any) -> Any:
    return namedtuple(name, fields, rename=True)(*items)
