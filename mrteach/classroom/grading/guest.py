"""The program inside the sandbox. It runs cells, and calls what it is asked to call.

A student's code can take this process over, so it knows no expected answer and decides nothing.
"""

import builtins
import json
import os
import pickle
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mrteach.classroom.exercises import data
from mrteach.classroom.notebooks import files
from mrteach.magics import load_ipython_extension

kept: list[object] = []  # What the other side knows only by number.
errors: list[str] = []
pipes: list[Any] = []  # For requests, and for replies.


class Shell(InteractiveShell):
    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Go on after an error: a trial run on a file left at home must not cost the answer."""
        await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        return False

    def showtraceback(self, *args: Any, **options: Any) -> None:
        # Python 3.13 has a private kind of SyntaxError for a bracket left open.
        names = (kind.__name__ for kind in type(sys.exception()).__mro__)
        errors.append(
            f"{next(name for name in names if not name.startswith('_'))}: {sys.exception()}"
        )

    showsyntaxerror = showindentationerror = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen, but `%matplotlib inline` should not fail for that."""


@cache
def shell() -> InteractiveShell:
    quiet = {"InteractiveShell": {"ast_node_interactivity": "none"}}
    return Shell.instance(config=Config(quiet | {"HistoryManager": {"enabled": False}}))


def move_in(contents: dict[str, bytes]) -> None:
    files.write_files(Path(), contents)
    sys.path.append(os.getcwd())
    load_ipython_extension(shell())


def run_cell(source: str) -> str:
    """Run a cell, and say what went wrong first."""
    errors.clear()
    shell().run_cell(source, store_history=True)
    return errors[0] if errors else ""


def fetch(names: list[str]) -> dict[str, object]:
    return {name: shell().user_ns[name] for name in names if name in shell().user_ns}


def copy_of(name: str, content: bytes) -> Path:
    path = Path(tempfile.mkdtemp(), name)
    path.write_bytes(content)
    return path


def kept_object(number: int) -> object:
    return kept[number]


class CheckFunction:
    """A function that a check passes in. It runs out there, so its source never comes here."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __call__(self, *arguments: object, **options: object) -> Any:
        _send({"call": self.number, "value": data.pack([arguments, options], _keep)})
        return _serve()


def _keep(value: object) -> int:
    kept.append(value)
    return len(kept) - 1


def _reply(function: Any, arguments: Any) -> dict[str, Any]:
    try:
        return {"value": data.pack(function(*arguments), _keep)}
    except BaseException as error:
        family = next(
            base for base in type(error).__mro__ if vars(builtins).get(base.__name__) is base
        )
        return {"error": family.__name__, "message": str(error)}


def _send(message: dict[str, Any]) -> None:
    pipes[1].write(json.dumps(message).encode() + b"\n")
    pipes[1].flush()


def _serve() -> Any:
    """Answer requests, until one names no function: that brings the result of a CheckFunction."""
    while size := pipes[0].readline():
        request = pipes[0].read(int(size))
        try:
            function, arguments = pickle.loads(request)
        except Exception as error:
            _send({"error": "RuntimeError", "message": f"An argument cannot come in: {error}"})
            continue
        if function is None:
            return arguments[0]
        _send(_reply(function, arguments))
    os._exit(0)


def main() -> None:
    pipes.extend([os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")])
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # Whatever the cells print is of no interest.
        os.dup2(nowhere, stream)
    _serve()
