"""Run a script as a process. Each of its three pipes has a thread, so none can block the others."""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen

from mrteach.engines import cleanup
from mrteach.engines.local.cores import TICK
from mrteach.engines.local.monitor import Monitor
from mrteach.errors import Failure, TaskFailed
from mrteach.stages.lines import whole_lines

PIPE_SIZE = 1 << 16
CHUNKS_AHEAD = 4  # How far a script may get ahead of whoever reads its output.


def run_script(
    command: list[str],
    folder: Path,
    environment: dict[str, str],
    stdin: Iterable[bytes],
    monitor: Monitor,
    chunk_size: int,
) -> Generator[bytes]:
    """Yield the script's stdout, or raise TaskFailed. `in_process` has the other way to do this."""
    program = _find(command[0], folder, environment["PATH"])
    try:
        popen = Popen(
            [program, *command[1:]],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            bufsize=0,
            cwd=folder,
            env=environment,
            start_new_session=True,  # So that we can end whatever it starts, too.
        )
    except (OSError, ValueError) as error:
        raise TaskFailed(f"could not start: {error}", Failure.CANNOT_START) from None
    monitor.pid = popen.pid
    with popen, cleanup.if_we_die("process", popen.pid):
        pipes = _Pipes(popen, monitor)
        try:
            pipes.start(stdin, chunk_size)
            yield from pipes.chunks()
        finally:
            pipes.close()
    pipes.raise_first_error()
    monitor.check_ending(popen.returncode)
    yield pipes.last_chunk  # It may be cut short, and then the exit code says more.


class _Pipes:
    def __init__(self, popen: Popen[bytes], monitor: Monitor) -> None:
        self.popen, self.monitor = popen, monitor
        self.last_chunk = b""
        self._chunks: SimpleQueue[bytes | None] = SimpleQueue()  # None says that all is over.
        self._room = threading.Semaphore(CHUNKS_AHEAD)
        self._closed = False
        self._errors: list[BaseException] = []
        self._threads: list[threading.Thread] = []

    def start(self, stdin: Iterable[bytes], chunk_size: int) -> None:
        for work in (partial(self._feed, stdin), partial(self._read, chunk_size), self._listen):
            thread = threading.Thread(target=self._guarded, args=[work], daemon=True)
            thread.start()
            self._threads.append(thread)

    def chunks(self) -> Generator[bytes]:
        while True:
            self.monitor.look()
            with suppress(Empty):
                if (chunk := self._chunks.get(timeout=TICK)) is None:
                    return
                self._room.release()
                yield chunk
                self.monitor.heard()  # The script may have been waiting for us.

    def close(self) -> None:
        self._closed = True
        self._room.release()
        cleanup.kill(self.popen.pid, is_running=self.popen.returncode is None)
        for thread in self._threads:
            thread.join()

    def raise_first_error(self) -> None:
        if self._errors:
            raise self._errors[0]

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._errors.append(error)
            self._chunks.put(None)

    def _feed(self, chunks: Iterable[bytes]) -> None:
        """Go on counting after the script stops reading, as Hadoop does; but not far."""
        pipe, monitor = self.popen.stdin, self.monitor
        assert pipe
        for chunk in chunks:
            rest = memoryview(chunk if monitor.taken == monitor.offered else b"")
            monitor.offered += len(chunk)
            with suppress(OSError):  # A broken pipe; Windows calls it an invalid argument.
                while rest:
                    written = pipe.write(rest[: 4 * PIPE_SIZE])
                    monitor.taken, rest = monitor.taken + written, rest[written:]
                    monitor.heard()
            if monitor.left_input_unread:
                break
        pipe.close()

    def _read(self, chunk_size: int) -> None:
        pipe = self.popen.stdout
        assert pipe
        pieces, length = [], 0
        while piece := pipe.read(min(chunk_size, PIPE_SIZE)):
            self.monitor.heard(len(piece))
            pieces.append(piece)
            length += len(piece)
            if length >= chunk_size:
                self._room.acquire()
                if self._closed:
                    return
                self._chunks.put(b"".join(pieces))
                pieces, length = [], 0
        self.last_chunk = b"".join(pieces)
        self.popen.wait()
        self._chunks.put(None)

    def _listen(self) -> None:
        pipe = self.popen.stderr
        assert pipe
        for lines in whole_lines(self._heard(iter(partial(pipe.read, PIPE_SIZE), b""))):
            self.monitor.log(lines)

    def _heard(self, pieces: Iterable[bytes]) -> Generator[bytes]:
        for piece in pieces:
            self.monitor.heard()
            yield piece


def _find(program: str, folder: Path, path: str) -> str:
    if program == "python3":
        return sys.executable
    if (folder / program).is_file():
        return str(folder / program)
    if not os.path.dirname(program) and (found := shutil.which(program, path=path)):
        return os.path.abspath(found)
    raise TaskFailed.no_program(program)
