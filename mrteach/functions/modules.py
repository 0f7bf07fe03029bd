"""The modules that a job imports. Those written in pure Python go with it."""

import ast
import importlib.util
import io
import re
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from mrteach.errors import MrteachError
from mrteach.functions.runtime.rebuild import JOB

LARGEST = 200 << 20  # Bytes in all the packages of one job.
STANDARD = Path(ast.__file__).parent


class Modules:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}  # The user's modules, which travel as they are.
        self.packages: dict[str, list[Path]] = {}  # These go in one zip file.
        self.own: set[str] = set()  # The names of the user's modules and packages.
        self.compiled: set[str] = set()  # These cannot go.
        self._seen = {"__main__", "mrteach"}

    def add(self, name: str) -> None:
        """Take this module along, and all that it needs."""
        top = name.partition(".")[0]
        if top in self._seen:
            return
        self._seen.add(top)
        paths = [] if is_standard(top) else _paths(top)
        if not paths:
            return
        if is_installed(top):
            needed = {top: paths} if top == "mrjob" else _with_requirements(top)
            if any(_has_compiled_code(path) for each in needed.values() for path in each):
                self.compiled.add(top)
            else:
                self.packages |= needed
        elif any(map(_has_compiled_code, paths)):
            self.compiled.add(top)
        else:
            self.own.add(top)
            if paths[0].is_dir():
                self.packages[top] = paths
            else:
                self.files[f"{top}.py"] = paths[0].read_bytes()
            for file in (file for path in paths for file in _files(path) if file.suffix == ".py"):
                self.add_imports_of(file.read_bytes())

    def add_imports_of(self, source: bytes) -> None:
        for name in list(_imported_by(source)):
            self.add(name)

    def shipped(self, prefix: str = JOB) -> dict[str, bytes]:
        paths = tuple(path for name in sorted(self.packages) for path in self.packages[name])
        if not paths:
            return self.files
        zipped = _zipped_once if all(map(is_installed, self.packages)) else _zipped
        return {**self.files, f"{prefix}_modules.zip": zipped(paths)}


def is_standard(name: str) -> bool:
    top = name.partition(".")[0]
    return top in sys.stdlib_module_names and all(
        STANDARD in path.parents or path.name.endswith(tuple(EXTENSION_SUFFIXES))
        for path in _paths(top)
    )


def is_installed(name: str) -> bool:
    paths = [] if name == "__main__" else _paths(name.partition(".")[0])
    return any(path.parent.name in ("site-packages", "dist-packages") for path in paths)


def _paths(top: str) -> list[Path]:
    """A module's file, or a package's folders."""
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return []
    if spec and spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations]
    return [Path(spec.origin)] if spec and spec.origin and spec.has_location else []


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if child.name != "__pycache__" and not child.name.startswith("."):
                yield from _files(child)


@cache
def _has_compiled_code(path: Path) -> bool:
    return any(file.name.endswith(tuple(EXTENSION_SUFFIXES)) for file in _files(path))


def _imported_by(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module


@cache
def _with_requirements(top: str) -> dict[str, list[Path]]:
    """An installed package, and those that it says it needs. Their extras stay behind."""
    needed = {top: _paths(top)}
    if any(map(_has_compiled_code, needed[top])):
        return needed
    from importlib import metadata

    providers = metadata.packages_distributions()
    waiting, seen = list(providers.get(top, [])), set()
    while waiting:
        with suppress(metadata.PackageNotFoundError):
            distribution = metadata.distribution(waiting.pop())
            if distribution.name not in seen:
                seen.add(distribution.name)
                required = [need for need in distribution.requires or [] if "extra ==" not in need]
                waiting += [re.split(r"[^\w.-]", need)[0] for need in required]
    names = [name for name, given_by in providers.items() if seen.intersection(given_by)]
    return needed | {name: _paths(name) for name in names if is_installed(name)}


def _zipped(paths: tuple[Path, ...]) -> bytes:
    files = {file: file.relative_to(path.parent) for path in paths for file in _files(path)}
    if sum(file.stat().st_size for file in files) > LARGEST:
        raise MrteachError(
            f"The packages that the job imports ({', '.join(path.name for path in paths)}) hold "
            f"over {LARGEST >> 20} MiB, too much to send to every task. Move data out of them."
        )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file, name in files.items():
            entry = zipfile.ZipInfo(name.as_posix())
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


_zipped_once = cache(_zipped)
