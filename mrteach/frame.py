"""Keys and values as a pandas table."""

from typing import Any

import pandas as pd


def to_frame(keys: list[Any], values: list[Any]) -> pd.DataFrame:
    return pd.DataFrame({"key": _series(keys), "value": _series(values)}, copy=False)


def _series(items: list[Any]) -> pd.Series:
    """Left to itself, pandas would make None a NaN, and round a long integer among floats."""
    kinds = set(map(type, items))
    if kinds == {int, float} and _stay_apart_as_floats(items):
        return pd.Series(items, dtype=float)
    if kinds in ({int}, {float}, {bool}) or (kinds == {str} and _is_unicode("".join(items))):
        return pd.Series(items)
    import numpy as np  # Given a list, pandas would look inside an item that is itself a table.

    return pd.Series(np.fromiter(items, object, len(items)), dtype=object, copy=False)


def _stay_apart_as_floats(numbers: list[Any]) -> bool:
    whole = {number for number in numbers if type(number) is int}
    floats = (number for number in numbers if type(number) is float)
    return all(abs(number) < 2**53 for number in whole) and whole.isdisjoint(floats)


def _is_unicode(text: str) -> bool:
    """Bytes that were not UTF-8 fit in no column of strings."""
    return text.isascii() or text == text.encode(errors="replace").decode()
