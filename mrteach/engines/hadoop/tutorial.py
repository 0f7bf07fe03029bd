"""Run any tutorial's command in the client container, as if Hadoop were installed here.

The container gets copies of the local files that the command needs, in a folder that mirrors
this machine's, so relative paths hold. Whatever the command writes there is copied back.
"""

import glob
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import quote, unquote

from mrteach.engines.hadoop.client import DockerClient, docker_client, save
from mrteach.errors import MrteachError
from mrteach.streaming.inputs import is_remote, without_scheme

HADOOPS = ("hadoop", "hdfs", "mapred", "yarn")
UPLOADS = {"-put", "-copyFromLocal", "-moveFromLocal", "-appendToFile"}
DOWNLOADS = {"-get", "-copyToLocal", "-getmerge"}
BEFORE_LOCAL_FILES = ("jar", "-file", "-files", "-archives", "-libjars", "-conf")
SMALL_FOLDER_BYTES, SMALL_FOLDER_FILES = 50 << 20, 2000


@dataclass
class Needs:
    """A command, and what it has to do with this machine's files."""

    words: list[str]
    scratch: str  # The container's folder that mirrors this machine's.
    reads: list[Path] = field(default_factory=list)
    writes: list[Path] = field(default_factory=lambda: [Path.cwd()])  # In or under these.
    overwrites: bool = False

    def read(self, word: str) -> list[str]:
        """Note the files that a word names, and return their names in the container."""
        name = without_scheme(word)
        matches = [name] if os.path.exists(name) else sorted(glob.glob(name))
        self.reads += [Path(os.path.abspath(match)) for match in matches]
        return [self._there(match) for match in matches] or [name]

    def write(self, word: str) -> str:
        name = without_scheme(word)
        path = Path(os.path.abspath(name))
        self.writes.append(path)
        self.reads += [path] if path.is_file() else []  # Hadoop decides whether to replace it.
        return self._there(name)

    def _there(self, name: str) -> str:
        path = Path(name)
        return f"{self.scratch}/{mirrored(path)}" if path.is_absolute() else path.as_posix()


def execute(command: Sequence[str], output: IO[bytes] | None, log: IO[bytes] | None) -> int:
    """Run the command and return its exit code. With no `output`, it has our own streams."""
    with docker_client() as client, tempfile.TemporaryDirectory() as empty:
        needs = needs_of(command, client.folder)
        folders = [path if path.is_dir() else path.parent for path in needs.writes]
        client.send(
            {mirrored(path): Path(empty) for path in folders if path.is_dir()}
            | {mirrored(path): path for path in needs.reads}
        )
        script = 'touch "$PWD.start" && cd "./$0" && exec "$@"'
        with client.start(
            ["sh", "-c", script, mirrored(Path.cwd()), *needs.words],
            terminal=not output and sys.stdin.isatty() and sys.stdout.isatty(),
            stdin=subprocess.DEVNULL if output else None,
            stdout=output,
            stderr=log,
        ) as process:
            try:
                process.wait()
            except BaseException:
                client.stop(process)
                raise
        _copy_back(client, needs)
    return process.returncode


def mirrored(path: Path) -> str:
    """Where a local path lies in the container's scratch folder."""
    name = Path(os.path.abspath(path)).as_posix()
    return re.sub(r"^(\w):", r"\1", name).lstrip("/") or "."  # C:/Users becomes C/Users.


def needs_of(command: Sequence[str], scratch: str) -> Needs:
    """Only its place in the command can tell a local path from one in HDFS."""
    words = [re.sub(r"^hdfs://localhost:(9000|8020)/", "hdfs:///", word) for word in command]
    if Path(words[0]).parent.name == "bin" and Path(words[0]).name in HADOOPS:
        words[0] = Path(words[0]).name
    if words[0] not in HADOOPS or "." in "".join(words[1:2]):
        return Needs(words, scratch, reads=[*_small_folder(), *_mentioned(words)])

    needs = Needs([], scratch)
    action = next((word for word in words if word in UPLOADS | DOWNLOADS), None)
    operands = [
        index
        for index in range(words.index(action) + 1 if action else len(words), len(words))
        if not re.match("-.", words[index]) and words[index - 1] not in ("-t", "-q")
    ]
    needs.overwrites = action in DOWNLOADS and "-f" in words
    option = ""
    for index, word in enumerate(words):
        if action in UPLOADS and index in (operands[:-1] or operands) and word != "-":
            needs.words += [quote(path) for path in needs.read(word)]
        elif action in DOWNLOADS and index in operands[1:][-1:]:
            needs.words.append(quote(needs.write(word)))
        elif word.startswith("-") or word == "jar" or option not in BEFORE_LOCAL_FILES:
            needs.words.append(word)
            option = word
        elif option in ("jar", "-conf", "-file"):
            needs.words += needs.read(word)
            option = option if option == "-file" else ""  # It alone takes several words.
        else:
            needs.words.append(",".join(_shipped(entry, needs) for entry in word.split(",")))
            option = ""
    return needs


def _shipped(entry: str, needs: Needs) -> str:
    """One entry of -files or the like, which is a URI, perhaps with an #alias."""
    source, mark, alias = entry.partition("#")
    if is_remote(source):
        return entry
    return ",".join(quote(path) + mark + alias for path in needs.read(unquote(source)))


def _is_private(folder: Path) -> bool:
    """The home folder, or one that holds it, is never sent on a guess."""
    return Path.home().resolve().is_relative_to(folder.resolve())


def _mentioned(words: list[str]) -> Iterator[Path]:
    """What lies under the current folder, and is named in a word or in a shell's script."""
    for name in {*words, *re.findall(r"""[^\s'",#|&;<>()=]+""", " ".join(words))}:
        for match in glob.glob(name):
            path = Path(os.path.abspath(match))
            if Path.cwd() in path.parents and not _is_private(path):
                yield path


def _small_folder() -> list[Path]:
    """There is no telling what a script will open, so it gets all of a small current folder."""
    if _is_private(Path.cwd()):
        return []
    files, size = [], 0
    for folder, subfolders, names in os.walk(Path.cwd()):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(folder, name) for name in names if not name.startswith(".")):
            if path.is_file():
                files.append(path)
                size += path.stat().st_size
            if size > SMALL_FOLDER_BYTES or len(files) > SMALL_FOLDER_FILES:
                return []
    return files


def _copy_back(client: DockerClient, needs: Needs) -> None:
    changed = 'find . -cnewer "$PWD.start" -print0 | tar --create --no-recursion --null -T -'
    refused = []
    for name, content in client.files(["sh", "-c", changed]):
        path = _unmirrored(name, needs.writes)
        if path is None or re.fullmatch(r"\..*\.crc", name.name):
            continue
        was_seen = needs.overwrites or any(map(path.is_relative_to, needs.reads))
        if content and path.exists() and not was_seen:
            refused.append(os.path.relpath(path))
        else:
            save(path, content)
    if refused:
        raise MrteachError(
            f"Not overwritten: {', '.join(refused)}. Remove the local copy, or name another place."
        )


def _unmirrored(name: PurePosixPath, places: list[Path]) -> Path | None:
    for place in places:
        if name.is_relative_to(mirrored(place)):
            return place.joinpath(*name.relative_to(mirrored(place)).parts)
    return None
