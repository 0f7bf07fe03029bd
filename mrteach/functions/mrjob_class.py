"""Find the MRJob in a file or a cell, and pack it up together with mrjob itself."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from mrteach.errors import MrteachError
from mrteach.functions.modules import Modules
from mrteach.functions.packing import pack
from mrteach.functions.runtime.mrjob import MODULE, run_script
from mrteach.functions.shipping import runtime_files
from mrteach.script import Script

RUNNERS_OWN = {"args": "An input", "setup": "--setup", "py_files": "--py-files"}


class Loaded(NamedTuple):
    job: Any  # An instance, which knows its steps and its options.
    pack: Callable[[], dict[str, bytes]]  # The files that its tasks need.
    files: list[str]  # The side files that it asks for.


def load(given: type | str | Path | Script, args: list[str]) -> Loaded:
    try:
        from mrjob.job import MRJob
    except ImportError:
        raise MrteachError(
            'mrjob is not installed. In the checkout, run: pip install ".[mrjob]"'
        ) from None

    def packed(job: object, script: bytes = b"") -> dict[str, bytes]:
        modules = Modules()
        modules.add("mrjob")
        modules.add_imports_of(script)
        return runtime_files("mrjob") | pack(job, modules).files

    if isinstance(given, type):
        if not issubclass(given, MRJob):
            raise MrteachError(f"{given.__name__} is not a subclass of MRJob.")
        job, files, arguments = _instance(given, args, None)
        return Loaded(job, lambda: packed((given, None, arguments)), files)

    path, source = _read(given)
    with _importing_from(path.parent):
        variables = run_script(source, path.name)
        classes = [variable for variable in variables.values() if isinstance(variable, type)]
        own = [kind for kind in classes if issubclass(kind, MRJob) and kind.__module__ == MODULE]
        if not own:
            raise MrteachError(f"{path.name} defines no subclass of MRJob.")
        started = [kind for kind in own if re.search(rf"\b{kind.__name__}\.run\(".encode(), source)]
        job, files, arguments = _instance((started or own)[-1], args, path)
    folder = path.parent.resolve()

    def packed_file() -> dict[str, bytes]:
        with _importing_from(folder):
            return packed((type(job).__name__, path.name, arguments), source) | {path.name: source}

    return Loaded(job, packed_file, files)


def _read(given: str | Path | Script) -> tuple[Path, bytes]:
    if isinstance(given, Script):
        return Path(given.name or "mr_job.py"), given.source.encode()
    if not isinstance(given, str | Path):
        raise MrteachError(f"Give an MRJob's class or its file, not a {type(given).__name__}.")
    if not Path(given).is_file():
        raise MrteachError(f"The file {given} does not exist.")
    return Path(given), Path(given).read_bytes()


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder.resolve()))
    try:
        yield
    finally:
        sys.path.remove(str(folder.resolve()))


def _instance(cls: Any, args: list[str], path: Path | None) -> tuple[Any, list[str], list[str]]:
    """The job, its side files, and the arguments that its tasks get."""
    try:
        job = cls(args)
    except ValueError as error:
        raise MrteachError(f"{cls.__name__} refuses its arguments: {error}") from None
    for option, name in RUNNERS_OWN.items():
        if getattr(job.options, option, None):
            raise MrteachError(f"{name} is for mrjob's own runners. Leave it out of args.")
    script = path or Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "cell")
    job.mr_job_script = lambda: str(script)  # FILES are sought beside it.
    settings = job._job_kwargs()
    files, arguments = [*settings["upload_files"], *settings["upload_dirs"]], []
    for argument in job._non_option_kwargs()["extra_args"]:
        if isinstance(argument, dict):  # From add_file_arg.
            name = argument["name"] or Path(argument["path"]).name
            files.append(f"{argument['path']}#{name}")
            argument = name
        arguments.append(argument)
    return job, files, arguments
