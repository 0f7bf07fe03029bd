"""End processes and remove scratch folders, even when this Python is killed outright.

A killed Python runs no `finally`. So a second, tiny Python is told what we hold, and waits for
its pipe to close. Only then does it import this module, to clean up what is still on its list.
"""

import marshal
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

WATCHER = """
import marshal, sys
held = set()
try:
    while True:
        held ^= {marshal.load(sys.stdin.buffer)}
except EOFError:
    if held:
        sys.path[:] = sys.argv[1:]
        from mrteach.engines.cleanup import clean_up
        clean_up(held)
"""
_lock = threading.Lock()


def in_process() -> bool:
    """Whether tasks run in this very interpreter. A browser's Python can start nothing else."""
    return sys.platform in ("emscripten", "wasi") or os.environ.get("MRTEACH_IN_PROCESS") == "1"


@contextmanager
def if_we_die(kind: str, name: int | str) -> Iterator[None]:
    """Should we be killed in here, that "process" is ended, or that "folder" removed."""
    _tell((kind, name))
    try:
        yield
    finally:
        _tell((kind, name))


def kill(pid: int, is_running: bool = True) -> None:
    """End a process that has a session of its own, and all that it started."""
    if is_running:
        kill_tree(pid)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def kill_tree(pid: int) -> None:
    import psutil

    for process in process_tree(pid):
        with suppress(psutil.Error):
            process.kill()


def process_tree(pid: int) -> list[Any]:
    """That process and all that it has started, as psutil has them."""
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    return []


def memory_of(processes: list[Any]) -> int:
    import psutil

    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def clean_up(held: set[tuple[str, int | str]]) -> None:
    for _, pid in (entry for entry in held if entry[0] == "process"):
        kill(int(pid))
    for _, folder in (entry for entry in held if entry[0] == "folder"):
        shutil.rmtree(str(folder), ignore_errors=True)


def import_path() -> list[str]:
    """Where this package and the libraries are, without the folders of the user's own files."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    own = ("", os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0])))
    # A notebook's kernel is itself a script in site-packages.
    libraries = [path for path in sys.path if path not in own or path.endswith("-packages")]
    return [*libraries, os.path.dirname(package)]


def _tell(entry: tuple[str, int | str]) -> None:
    if not in_process():
        with _lock, suppress(OSError):  # If someone has ended the watcher, jobs still run.
            _watcher(os.getpid()).stdin.write(marshal.dumps(entry))  # type: ignore[union-attr]


@cache
def _watcher(owner: int) -> Popen[bytes]:
    return Popen(
        [sys.executable, "-I", "-S", "-c", WATCHER, *import_path()],
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        bufsize=0,
        cwd=os.path.abspath(os.sep),  # Windows removes no folder in which a process runs.
        start_new_session=True,
    )
