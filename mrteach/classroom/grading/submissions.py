"""Who handed in what: the files in a folder or a zip, by student. They are only ever read."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mrteach.errors import MrteachError

LARGEST = 100 << 20
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_.*")
CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>(?i:late)_)?(?P<id>\d+)_\d+_.+")
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")


class File(NamedTuple):
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        """Browsers add `.json` or `.txt` to a download."""
        return re.search(r"\.ipynb(\.json|\.txt)?$", self.path.name, re.I) is not None

    def read(self) -> bytes:
        try:
            with self.open() as file:
                data = file.read(LARGEST + 1)
        except Exception as error:  # Each decompressor has errors of its own.
            raise MrteachError(f"cannot be read: {error}") from None
        if len(data) > LARGEST:
            raise MrteachError(f"over the limit of {LARGEST >> 20} MB")
        return data


@dataclass
class Submission:
    student: str
    files: list[File] = field(default_factory=list)
    late: bool = False

    def contents(self) -> Iterator[File]:
        """The files, with those inside any zip that the student made."""
        for file in self.files:
            try:
                is_zip = file.path.suffix.lower() == ".zip"
                yield from _in_zip(io.BytesIO(file.read())) if is_zip else [file]
            except (MrteachError, zipfile.BadZipFile):
                yield file


def find(source: Path, master: Path) -> list[Submission]:
    if source.is_dir():
        paths = [path for path in sorted(source.rglob("*")) if path.is_symlink() or path.is_file()]
        found = _tidy(
            [
                File(_relative(path, source), partial(_open, path))
                for path in paths
                if path != master
            ]
        )
    elif zipfile.is_zipfile(source):
        found = _in_zip(source)
    elif source.suffix.lower() == ".ipynb" and source.is_file():
        found = [File(PurePosixPath(source.name), partial(_open, source.resolve()))]
    else:
        raise MrteachError(f"{source} is not a folder, a zip or a notebook.")
    if not found:
        raise MrteachError(f"There are no submissions in {source}.")

    people: dict[tuple[str, str], Submission] = {}
    for file in _unwrapped(found, master):
        top = unicodedata.normalize("NFC", file.path.parts[0])
        export = MOODLE.fullmatch(top) or CANVAS.fullmatch(top)
        plain = top if len(file.path.parts) > 1 else re.sub(r"(?i)(\.ipynb)?\.\w+$", "", top)
        who = export.groupdict() if export else {"name": plain, "id": ""}
        submission = people.setdefault((who["name"], who["id"]), Submission(who["name"]))
        submission.files.append(file)
        submission.late |= bool(who.get("late"))
    namesakes = Counter(name for name, _ in people)
    for (name, number), submission in people.items():
        if namesakes[name] > 1 and number:
            submission.student = f"{name} ({number})"
    return sorted(people.values(), key=lambda submission: submission.student.casefold())


def _unwrapped(found: list[File], master: Path) -> list[File]:
    """Step inside a folder that holds the whole class, as zipping a folder makes."""
    tops = {file.path.parts[0] if len(file.path.parts) > 1 else "" for file in found}
    top = tops.pop()
    inside = [File(PurePosixPath(*file.path.parts[1:]), file.open) for file in found]
    work = [file for file in inside if file.is_notebook or file.path.suffix == ".zip"]
    is_one_student = len(work) < 2 or any(str(file.path) == master.name for file in work)
    if tops or not top or MOODLE.fullmatch(top) or is_one_student:
        return found
    return _unwrapped(inside, master)


def _in_zip(source: Path | IO[bytes]) -> list[File]:
    try:  # macOS writes names in UTF-8 without saying so.
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(source)
    return _tidy(
        [
            File(
                PurePosixPath(member.filename.replace("\\", "/").lstrip("/")),
                partial(archive.open, member),
            )
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir()
        ]
    )


def _tidy(found: list[File]) -> list[File]:
    return [
        file
        for file in found
        if file.path.parts and not any(map(LITTER.fullmatch, file.path.parts))
    ]


def _relative(path: Path, folder: Path) -> PurePosixPath:
    return PurePosixPath(path.relative_to(folder).as_posix())


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise OSError("it is a link, which could lead to someone else's work")
    return path.open("rb")
