"""Values that have no form in `literals`, such as arrays and the user's own classes, as pickles."""

from __future__ import annotations

import io
import sys
from _pickle import Pickler, Unpickler

from mrteach.values.literals import PICKLED, Mistake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROTOCOL = 4
PREVIEW = 80  # Characters.
# The user's classes travel as source, so a task has its own copy of each. A pickle names them.
CLASSES: dict[str, type] = {}
NAMES: dict[int, str] = {}
MADE_IN_A_TASK: dict[tuple[Any, ...], type] = {}  # Named tuples, by their name and fields.


def register(cls: type, name: str = "") -> str:
    """Give the class a name that no other has. A notebook may define `Point` more than once."""
    if id(cls) not in NAMES:
        name = name or cls.__name__
        while name in CLASSES and CLASSES[name] is not cls:
            name += "+"
        CLASSES[name], NAMES[id(cls)] = cls, name
    return NAMES[id(cls)]


class _Pickler(Pickler):
    def persistent_id(self, item: Any) -> Any:
        if not isinstance(item, type) or id(item) in NAMES:
            return NAMES.get(id(item))
        is_named_tuple = item.__bases__ == (tuple,) and hasattr(item, "_fields")
        if (
            is_named_tuple
            and getattr(sys.modules.get(item.__module__), item.__name__, None) is not item
        ):
            return item.__name__, item._fields  # type: ignore[attr-defined]
        return None


class _Unpickler(Unpickler):
    def persistent_load(self, name: Any) -> type:
        if isinstance(name, tuple) and name not in MADE_IN_A_TASK:
            from collections import namedtuple

            MADE_IN_A_TASK[name] = namedtuple(*name)
        return CLASSES[name] if isinstance(name, str) else MADE_IN_A_TASK[name]


def pickled(item: Any, preview: str = "") -> str:
    from binascii import b2a_base64

    name, file = type(item).__name__, io.BytesIO()
    pickler = _Pickler(file, PROTOCOL)
    pickler.fast = True  # Equal values then give equal bytes, whatever objects they share.
    try:
        if hasattr(item, "__next__"):
            raise TypeError("it can be read only once")
        pickler.dump(item)
    except Exception as error:
        fix = " Try list(...) around it." if hasattr(item, "__iter__") else ""
        if isinstance(item, dict):
            fix = " Try dict(...) around it."
        elif "<locals>" in type(item).__qualname__:
            fix = " Define its class outside the function."
        raise Mistake(
            f"A key or a value of type {name} cannot leave its task ({error}).{fix}"
        ) from None
    data = b2a_base64(file.getvalue(), newline=False).decode()
    return f"{PICKLED}{preview or name!r}, '{data}')"


def pickled_for_people(item: Any) -> str:
    """In a part file, the pickle comes behind the start of what Python would print."""
    text = " ".join(repr(item).split())
    return pickled(item, "" if " at 0x" in text else text[:PREVIEW])


def unpickled(data: str) -> Any:
    from binascii import a2b_base64

    try:
        return _Unpickler(io.BytesIO(a2b_base64(data))).load()
    except Exception as error:
        raise Mistake(f"A value could not be made again from its pickle: {error!r}.") from None
