"""Causes of failure that can be read off the command and what it wrote to stderr."""

import os
import re
from pathlib import Path

from mrteach.checking import python2, side_files
from mrteach.checking.before_start import wide_encoding
from mrteach.checking.scripts import command, function_in_quotes, only_defines, scripts
from mrteach.checking.wording import exception_line, quoted
from mrteach.errors import Failure, TaskFailed, did_you_mean
from mrteach.streaming.shipping import INTERPRETERS
from mrteach.streaming.spec import Spec

NO_PROGRAM = re.compile(
    r"can't open file '(.+?)'"
    r"|env: ['‘]?(.+?)['’]?: No such file"
    r"|(?<![^\s:])([^\s:]+): (?:command )?not found"
)
READS_STDIN = r"stdin|fileinput|open\(0"
NO_FILE = (
    "A {} is given no file: Hadoop sends its share of the data to stdin. "
    "Read it to the end with `for line in sys.stdin:`"
)
SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", ">>", "2>&1"}


def known_cause(spec: Spec, failure: TaskFailed) -> str | None:
    for look in (
        _no_shell,
        _no_program,
        _python2,
        _grep,
        _unread,
        _not_reading_stdin,
        _code_page,
        side_files.named_in_the_error,
        _wide,
    ):
        if found := look(spec, failure):
            return found
    return None


def _no_shell(spec: Spec, failure: TaskFailed) -> str | None:
    words = command(spec, failure.script)
    if not (shell := [word for word in words if word in SHELL_WORDS]) or words[0] in ("tr", "cut"):
        return None
    if shell[0] not in failure.stderr and failure.status != 2:
        return None
    return (
        f"Hadoop starts a command without a shell, so {words[0]} got `{shell[0]}` as an argument. "
        "Put the whole line in a script, or ask for a shell: sh -c '...'"
    )


def _no_program(spec: Spec, failure: TaskFailed) -> str | None:
    if not (name := failure.program or _program_in_stderr(failure)):
        return None
    if failure.program and (quotes := function_in_quotes(name)):
        return quotes
    if "\n" in failure.command and failure.program:
        return "A string is a command or a file name. Give a script's text as Script(text)."
    if Path(name).suffix.lower() in INTERPRETERS:
        if os.path.exists(name):
            return None
        guess = did_you_mean(name, os.listdir())
        return f"There is no script {name} in the folder that you ran the job from.{guess}"
    python = "python" in name.lower()
    fix = "Use python3." if python else "Check the name, or install it wherever tasks run."
    for script, text in scripts(spec, failure.script).items():
        first = text.lstrip().partition("\n")[0]
        if first.startswith("#!") and name in first:
            fix = f"Make it:{quoted(['#!/usr/bin/env python3'])}" if python else fix
            return (
                f"The first line of {script} asks for the interpreter {name}, which is not "
                f"installed:{quoted([first])}\n{fix}"
            )
    return f"No program called {name} is installed. {fix}"


def _program_in_stderr(failure: TaskFailed) -> str | None:
    """The one that an interpreter or a shell says it could not find."""
    found = NO_PROGRAM.search(failure.stderr)
    if not found or exception_line(failure.stderr).startswith(("KeyError", "ValueError")):
        return None
    return None if found[3] and failure.status != 127 else found[found.lastindex or 0]


def _python2(spec: Spec, failure: TaskFailed) -> str | None:
    return python2.advice(failure.stderr)


def _grep(spec: Spec, failure: TaskFailed) -> str | None:
    last_step = " ".join(command(spec, failure.script))
    for text in scripts(spec, failure.script).values():
        last_step = text.strip().rpartition("\n")[2]
    greps = re.search(r"(^|\| |\||-c |/)[ef]?grep [^;&]*$", last_step.strip())
    if failure.status != 1 or failure.stderr.strip() or not greps:
        return None
    return (
        "grep exits with 1 when no line matches, as may happen in any one task, and to Hadoop "
        "every exit code but 0 is a failure. Write sh -c 'grep ... || true', or add "
        "-D stream.non.zero.exit.is.failure=false"
    )


def _unread(spec: Spec, failure: TaskFailed) -> str | None:
    if failure.kind is not Failure.UNREAD_INPUT:
        return None
    return (
        only_defines(spec, failure.script)
        or _opens_its_input(spec, failure)
        or (
            "A script must read all of its input, even when it needs no more. For `head -5`, "
            "write `awk NR<=5`; in a loop, `continue` in place of `break`."
        )
    )


def _opens_its_input(spec: Spec, failure: TaskFailed) -> str | None:
    texts = scripts(spec, failure.script).values()
    if texts and all("open(" in text and not re.search(READS_STDIN, text) for text in texts):
        return NO_FILE.format(failure.script)
    return None


def _not_reading_stdin(spec: Spec, failure: TaskFailed) -> str | None:
    """A script that was written for the terminal, and looks for its input as it did there."""
    texts, error = scripts(spec, failure.script).values(), exception_line(failure.stderr)
    if not texts or any(re.search(READS_STDIN, text) for text in texts):
        return None
    opens_the_input = error.startswith("FileNotFoundError") and any(
        error.endswith((f"'{Path(path).name}'", f"/{Path(path).name}'")) for path in spec.inputs
    )
    wants_a_name = error.startswith("IndexError") and "open(sys.argv[" in failure.stderr
    if not (opens_the_input or wants_a_name or error.startswith("EOFError: EOF when reading")):
        return None
    return NO_FILE.format(failure.script)


def _code_page(spec: Spec, failure: TaskFailed) -> str | None:
    error = exception_line(failure.stderr)
    if not error.startswith("SyntaxError") or not re.search("Non-UTF-8|'utf-8' codec", error):
        return None
    return "The script is in an old code page, which Notepad calls ANSI. Save it as UTF-8."


def _wide(spec: Spec, failure: TaskFailed) -> str | None:
    if not exception_line(failure.stderr).startswith("UnicodeDecodeError"):
        return None
    for name, source in spec.files.items():
        wide = isinstance(source, str) and wide_encoding(Path(source))
        if wide and Path(name).suffix.lower() not in INTERPRETERS:
            return f"The shipped file {name} is in {wide}. Save it as UTF-8."
    return None
