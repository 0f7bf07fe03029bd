"""The files in a folder or a zip of submissions. They are only ever read."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mrteach.errors import MrteachError

LARGEST = 100 << 20
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*:.*\\.*|[A-Za-z]:")
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)  # Browsers add those to a download.


class File(NamedTuple):
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        return NOTEBOOK.search(self.path.name) is not None

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"

    def at(self, *parts: str) -> "File":
        return File(PurePosixPath(*parts), self.open)

    def read(self) -> bytes:
        try:
            with self.open() as file:
                data = file.read(LARGEST + 1)
        except Exception as error:  # Each decompressor has errors of its own.
            raise MrteachError(f"cannot be read: {error}") from None
        if len(data) > LARGEST:
            raise MrteachError(f"over the limit of {LARGEST >> 20} MB")
        return data

    def unzipped(self) -> list["File"]:
        """What is inside, if this is a zip that can be read. Or else itself."""
        try:
            return in_zip(io.BytesIO(self.read())) if self.is_zip else [self]
        except (MrteachError, zipfile.BadZipFile):
            return [self]


def files_in(source: Path, master: Path) -> list[File]:
    if source.is_dir():
        paths = (path for path in sorted(source.rglob("*")) if path.is_symlink() or path.is_file())
        names = {path.relative_to(source).as_posix(): path for path in paths if path != master}
        return _tidy({name: partial(_open, path) for name, path in names.items()})
    if zipfile.is_zipfile(source):
        return in_zip(source)
    if source.suffix.lower() == ".ipynb" and source.is_file():
        return [File(PurePosixPath(source.name), partial(_open, source.resolve()))]
    raise MrteachError(f"{source} is not a folder, a zip or a notebook.")


def in_zip(source: Path | IO[bytes]) -> list[File]:
    try:  # macOS writes names in UTF-8 without saying so.
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(source)
    members = [member for member in archive.infolist() if not member.is_dir()]
    names = {member.filename.replace("\\", "/").lstrip("/"): member for member in members}
    return _tidy({name: partial(archive.open, names[name]) for name in sorted(names)})


def _tidy(openers: dict[str, Callable[[], IO[bytes]]]) -> list[File]:
    found = [
        File(PurePosixPath(unicodedata.normalize("NFC", name)), open)
        for name, open in openers.items()
    ]
    return [
        file
        for file in found
        if file.path.parts and not any(map(LITTER.fullmatch, file.path.parts))
    ]


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise OSError("it is a link, which could lead to someone else's work")
    return path.open("rb")
