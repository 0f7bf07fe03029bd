"""One student's process, seen from outside: calls go in, data comes out, and limits are kept."""

import builtins
import io
import json
import operator
import pickle
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from types import FunctionType
from typing import Any

from mrteach.classroom.exercises import data
from mrteach.classroom.grading import guest
from mrteach.classroom.grading.isolation import MOST_PROCESSES, Isolation
from mrteach.engines import cleanup

LONGEST_REPLY = 16 << 20
GLANCE = 0.2  # Seconds between looks at the memory in use.


class Stopped(Exception):
    """The process broke a limit or died. The message ends the sentence "It ..."."""


class Sandbox:
    def __init__(self, isolation: Isolation) -> None:
        self.isolation = isolation
        self.stopped = ""
        self.shared: list[object] = []  # The master's own functions and classes: it has them too.
        self.functions: list[Callable[..., Any]] = []  # The others that it has been passed.
        self._folder = tempfile.TemporaryDirectory(prefix="mrteach-", ignore_cleanup_errors=True)
        self._name = "-".join(Path(self._folder.name).parts[-2:])  # The batch's, then our own.
        self._process = subprocess.Popen(
            isolation.command(self._name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env=isolation.environment(self._folder.name),
        )
        self._requests: queue.Queue[bytes] = queue.Queue()
        self._replies: queue.Queue[bytes] = queue.Queue()
        self._next_glance = monotonic() + GLANCE
        threading.Thread(target=self._carry, daemon=True).start()
        self.allow(isolation.seconds)

    def allow(self, seconds: float) -> None:
        """Set the time for all the calls from now on."""
        self._deadline = monotonic() + seconds

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        asked, value = self._exchange(function, arguments)
        while asked:  # The student's code is calling a function of the check's.
            try:
                result = asked(*value[0], **value[1])
            except Exception as error:
                raise self._stop(
                    f"made a function of the check raise {type(error).__name__}"
                ) from None
            asked, value = self._exchange(None, (result,))
        return value

    def _exchange(self, function: object, arguments: object) -> tuple[Any, Any]:
        if self.stopped:
            raise Stopped(self.stopped)
        pickler = _Pickler(request := io.BytesIO())
        pickler.sandbox = self
        pickler.dump((function, arguments))
        self._requests.put(request.getvalue())
        line = self._wait()
        try:
            reply = json.loads(line)
            if "value" in reply:
                asked = self.functions[reply["call"]] if "call" in reply else None
                return asked, data.unpack(reply["value"], lambda number: StandIn(self, number))
            error = _as_builtin(reply["error"], str(reply["message"])[:4000])
        except Exception:
            too_long = len(line) == LONGEST_REPLY
            raise self._stop("gave too much output" if too_long else "") from None
        raise error

    def close(self) -> None:
        self._requests.put(b"")
        if self._process.poll() is None:
            cleanup.kill_tree(self._process.pid)
            self.isolation.remove(self._name)
        self._process.wait()
        self._folder.cleanup()

    def _carry(self) -> None:
        """In a thread, because a process that neither reads nor writes would block us."""
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        with suppress(OSError), stdin, stdout:
            while request := self._requests.get():
                stdin.write(b"%d\n%b" % (len(request), request))
                stdin.flush()
                self._replies.put(stdout.readline(LONGEST_REPLY))
        self._replies.put(b"")

    def _wait(self) -> bytes:
        while monotonic() < self._deadline:
            if monotonic() >= self._next_glance:
                self._look_in()
            with suppress(queue.Empty):
                return self._replies.get(timeout=GLANCE)
        raise self._stop(f"ran for over {self.isolation.seconds:g} s")

    def _look_in(self) -> None:
        self._next_glance = monotonic() + GLANCE
        family = cleanup.process_tree(self._process.pid)
        if len(family) > MOST_PROCESSES:
            raise self._stop(f"started over {MOST_PROCESSES} processes")
        if cleanup.memory_of(family) > self.isolation.megabytes << 20:
            raise self._stop(f"used over {self.isolation.megabytes} MB of memory")
        if self._process.poll() is not None:
            raise self._stop("")

    def _stop(self, reason: str) -> Stopped:
        self.stopped = reason or "crashed Python, or ran out of memory"
        self.close()
        return Stopped(self.stopped)


def _as_builtin(name: str, message: str) -> Exception:
    """The student's error as Python's own, so that a check can ask for a ValueError."""
    family = vars(builtins).get(name)
    if not (isinstance(family, type) and issubclass(family, Exception)):
        return RuntimeError(f"{name}: {message}")
    with suppress(TypeError):
        return family(message)
    return ValueError(message)  # UnicodeDecodeError and its kin want more than a message.


class StandIn:
    """An object in the sandbox. It can be used from here, but has no say in what it equals."""

    def __init__(self, sandbox: Sandbox, number: int) -> None:
        self._sandbox, self._number = sandbox, number

    def __call__(self, *arguments: object, **options: object) -> Any:
        return self._sandbox.call(partial(operator.call, self, *arguments, **options))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)  # NumPy and pandas probe for ways to hand over control.
        return self._sandbox.call(getattr, self, name)

    def __getitem__(self, key: object) -> Any:
        return self._sandbox.call(operator.getitem, self, key)

    def __iter__(self) -> Iterator[Any]:
        yield from self._sandbox.call(list, self)

    def __next__(self) -> Any:
        return self._sandbox.call(next, self)

    def __len__(self) -> int:
        return int(self._sandbox.call(len, self))

    def __bool__(self) -> bool:
        return self._sandbox.call(bool, self) is True

    def __str__(self) -> str:
        return str.__str__(self._sandbox.call(str, self))

    def __repr__(self) -> str:
        return "<an object of yours>"

    def __eq__(self, other: object) -> bool:
        return bool(data.as_data(self) == data.as_data(other))

    def __hash__(self) -> int:
        return 0


@data.members.register
def _members(value: StandIn) -> Any:
    return value._sandbox.call(data.members, value)


class _Pickler(pickle.Pickler):
    """Pickles only ever go in. A stand-in becomes its object, and a path brings its file along."""

    sandbox: Sandbox

    def reducer_override(self, value: Any) -> Any:
        is_function = isinstance(value, FunctionType) and value.__module__ == "__main__"
        if is_function and not any(value is shared for shared in self.sandbox.shared):
            self.sandbox.functions.append(value)
            return guest.CheckFunction, (len(self.sandbox.functions) - 1,)
        if isinstance(value, tuple) and type(value).__module__ == data.__name__:
            return data.named_tuple, (type(value).__name__, value._fields, tuple(value))  # type: ignore[attr-defined]
        if isinstance(value, StandIn):
            return guest.kept_object, (value._number,)
        if isinstance(value, Path) and value.is_file():
            return guest.copy_of, (value.name, value.read_bytes())
        return NotImplemented
