"""Import a package's names when they are first used, so that a command starts quickly."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def getter(package: str, modules: dict[str, list[str]]) -> Callable[[str], Any]:
    """A `__getattr__` for the package. `modules` has the names that each of its modules gives."""

    def get(name: str) -> Any:
        for module, names in modules.items():
            if name in (module, *names):
                found = import_module(f"{package}.{module}")
                return getattr(found, name) if name in names else found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get
