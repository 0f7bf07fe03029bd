"""From `-input` to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mrteach.errors import CANNOT_LAUNCH, MrteachError, did_you_mean, needs_jvm
from mrteach.streaming.settings import Settings

RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
IGNORE_FOLDERS = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"
# Windows and macOS leave these in folders without asking, and file browsers do not show them.
SYSTEM_FILES = {"desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
LOCK_FILE = "~$"  # How the name starts of a file that Word or Excel keeps beside an open one.


def list_files(
    inputs: Iterable[str | Path], settings: Settings, left_out: list[Path] | None = None
) -> list[Path]:
    """Every file to read, in order. A file that is named twice is read twice.

    A system file that the job does not name itself is not read, but added to `left_out`.
    """
    files: list[Path] = []
    for given in inputs:
        for match in [_existing(given)] if isinstance(given, Path) else _matches(given):
            for path in _files_in(match, settings) if match.is_dir() else [match]:
                if not _is_system_file(path) or path.name in str(given):
                    files.append(path)
                elif left_out is not None:
                    left_out.append(path)
    for path in files:
        if not path.is_file():
            raise MrteachError(f"The input {path} is not an ordinary file.", CANNOT_LAUNCH)
    return files


def local_files(
    inputs: Iterable[str | Path], settings: Settings, left_out: list[Path] | None = None
) -> list[Path]:
    """The same, for a job that may also read HDFS."""
    parts = (part for given in inputs for part in _local_parts(given))
    return list_files(parts, settings, left_out)


def _local_parts(given: str | Path) -> list[str | Path]:
    if isinstance(given, Path) or not any(map(is_remote, patterns(given))):
        return [given]
    return [part for part in patterns(given) if not is_remote(part)]


def is_remote(path: str | Path) -> bool:
    """Whether this is a URI such as hdfs://..., which a cluster reads for itself."""
    return isinstance(path, str) and re.match(r"(?!file:)[a-z][a-z0-9]+:/", path) is not None


def similar_file(missing: Path) -> str:
    """A sentence that names a file with nearly that name, if the folder has one."""
    if not missing.parent.is_dir():
        return similar_file(missing.parent) if missing.parent != missing else ""
    names = [name for name in os.listdir(missing.parent) if name != missing.name]
    return did_you_mean(missing.name, names)


def patterns(given: str) -> list[str]:
    """Cut one `-input` at the commas that are outside braces."""
    return re.findall(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+", given) or [given]


def local_path(uri: str) -> str:
    if re.match("https?://", uri):
        raise MrteachError(f"{uri} is a web address, and a job reads files. Download it first.")
    if is_remote(uri):
        raise needs_jvm(f"the path {uri}")
    return without_scheme(uri)


def without_scheme(uri: str) -> str:
    """`file:///tmp/a` is `/tmp/a`, and `file:///C:/a` is `C:/a`."""
    return re.sub(r"^file:(//)?(/(?=[A-Za-z]:))?", "", uri)


def _matches(given: str) -> Iterator[Path]:
    for pattern in patterns(given):
        if "**" in pattern:
            raise MrteachError(
                f"To Hadoop, the ** in {pattern} is just *, and would miss the deeper folders. "
                f"Name the top folder, and add -D {RECURSIVE}=true. In Python, a list of files "
                "works too: Path(folder).rglob('*.txt').",
                CANNOT_LAUNCH,
            )
        names = {
            name
            for plain in _without_braces(local_path(pattern))
            for name in glob.glob(plain.replace("[^", "[!"))
        }
        visible = [Path(name) for name in sorted(names) if not _is_hidden(Path(name))]
        if not visible and pattern != given and os.path.exists(given):
            raise MrteachError(f"Hadoop cuts the input {given} at its comma.", CANNOT_LAUNCH)
        yield from visible or [_existing(Path(local_path(pattern) or "''"))]


def _without_braces(pattern: str) -> list[str]:
    choice = re.search(r"\{([^{}]*)\}", pattern)
    if not choice:
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    return [
        brace for word in choice[1].split(",") for brace in _without_braces(before + word + after)
    ]


def _existing(path: Path) -> Path:
    if not os.path.exists(path):
        raise MrteachError(f"The input {path} does not exist.{similar_file(path)}", CANNOT_LAUNCH)
    if _is_hidden(path):
        raise MrteachError(
            f"To Hadoop the input {path} does not exist: it skips names starting with _ or a dot.",
            CANNOT_LAUNCH,
        )
    return path


def _files_in(folder: Path, settings: Settings) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_hidden(path):
            continue
        if not path.is_dir():
            yield path
        elif settings.flag(RECURSIVE):
            yield from _files_in(path, settings)
        elif not settings.flag(IGNORE_FOLDERS):
            raise MrteachError(
                f"The input holds a folder, {path}. To read it too, add -D {RECURSIVE}=true",
                CANNOT_LAUNCH,
            )


def _is_system_file(path: Path) -> bool:
    return path.name.lower() in SYSTEM_FILES or path.name.startswith(LOCK_FILE)


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(("_", ".")) and path.name != ".."
