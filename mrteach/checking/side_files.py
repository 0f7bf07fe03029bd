"""A task sees only the files that were shipped. Find the one that a script missed."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mrteach.checking.scripts import command, scripts
from mrteach.checking.wording import exception_line, visible
from mrteach.engines.local.rerun import rerunning
from mrteach.errors import TaskFailed
from mrteach.streaming.shipping import with_scripts
from mrteach.streaming.spec import Spec

COMPLAINT = re.compile(
    r"^.*(no such file|can(no|')t (open|locate|find|read)|could not open|not found|not exist).*",
    re.IGNORECASE | re.MULTILINE,
)
NAME = re.compile(r"""'([^'\n]+)'|"([^"\n]+)"|(?<![\w./~-])([\w./~-]*\w\.\w+)""")
ONLY_SHIPPED = "A task runs in a folder of its own, which holds only what the job ships."


def named_in_the_error(spec: Spec, failure: TaskFailed) -> str | None:
    spec, error = with_scripts(spec), exception_line(failure.stderr)
    if failure.script in spec.functions and error.startswith("FileNotFoundError"):
        missing = re.search(r": '(.*)'$", error)
        return missing and f"A task sees only the files sent with it: files=[{missing[1]!r}]."
    if module := re.search(r"No module named '(\w+)", error):
        for name in (f"{module[1]}.py", module[1]):
            if found := _on_this_machine(name, spec):
                return _ship(name, found)
        return (
            f"The Python that runs the tasks has no module {module[1]}. Install it wherever tasks "
            f"run, or if it is a file of yours, ship it: -files {module[1]}.py"
        )
    complaints = [found[0] for found in COMPLAINT.finditer(failure.stderr) if found[0][0] != " "]
    for name in _names(complaints[-1] if complaints else ""):
        if Path(name).name in spec.files and name.removeprefix("./") not in spec.files:
            return f"{ONLY_SHIPPED} There, {name} is just {Path(name).name}: open it by that name."
        if Path(name).name not in spec.files and (found := _on_this_machine(name, spec)):
            return _ship(name, found)
    if missing := re.search(r"^FileNotFoundError: .*: '(.*)'$", error):
        return (
            f"{ONLY_SHIPPED} {missing[1]} is not there, nor in the folder that you ran the job "
            f"from. Check its name, and ship it: -files {Path(missing[1]).name}"
        )
    return None


def named_in_the_script(spec: Spec, failure: TaskFailed, seconds: float) -> str | None:
    """For a script that does not say what it missed: a file with which it no longer fails."""
    spec = with_scripts(spec)
    text = "\n".join([*command(spec, failure.script), *scripts(spec, failure.script).values()])
    for name in list(dict.fromkeys(_names(text)))[:200]:
        found = _on_this_machine(name, spec)
        if (
            found
            and found.is_file()
            and Path(name).parent == Path()
            and found.name not in spec.files
        ):
            shipping = replace(spec, files={**spec.files, found.name: str(found)})
            if _fails(spec, failure, seconds) and not _fails(shipping, failure, seconds):
                return _ship(name, found)
    return None


def _fails(spec: Spec, failure: TaskFailed, seconds: float) -> bool:
    with rerunning(spec, seconds) as rerun:
        try:
            rerun.run(failure.script, [])
        except TaskFailed:
            return True
    return False


def _names(text: str) -> Iterator[str]:
    for found in NAME.finditer(text):
        yield (name := found[found.lastindex or 0])
        if " " in name:  # A message in quotes may have the name inside it.
            yield from _names(name)


def _on_this_machine(name: str, spec: Spec) -> Path | None:
    """In the user's own folder, or beside a script."""
    if Path(name).is_absolute() or not name.strip("./"):
        return None
    folders = [
        Path(),
        *(Path(file).parent for file in spec.files.values() if isinstance(file, str)),
    ]
    return next((folder / name for folder in folders if os.path.exists(folder / name)), None)


def _ship(name: str, found: Path) -> str:
    entry = visible(found.as_posix())
    by_name = f" Then open it as {found.name}." if Path(name).parent != Path() else ""
    return (
        f"{ONLY_SHIPPED} {visible(name)} was not shipped. Add -files {entry} (several go in one "
        f'list, with commas), or in Python files=["{entry}"].{by_name}'
    )
