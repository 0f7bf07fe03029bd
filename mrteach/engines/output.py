"""The output folder: it is either finished, or not there at all."""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mrteach.engines import cleanup
from mrteach.errors import CANNOT_LAUNCH, MrteachError
from mrteach.streaming.inputs import local_files
from mrteach.streaming.spec import Spec

# What a job writes, and what file browsers leave when someone looks at it.
LEFT_BY_A_JOB = (
    r"_SUCCESS|part-([mr]-)?\d{5}(\.gz|\.bz2|\.deflate)?|\.ipynb_checkpoints|\.DS_Store|Thumbs\.db"
    r"|desktop\.ini"
)


@contextmanager
def new_folder(output: Path) -> Iterator[Path]:
    """A hidden folder to write in. It gets its name, which must be free, only on success."""
    _refuse_existing(output)
    new_parents = [parent for parent in output.parents if not parent.exists()]
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with _beside(output) as draft:
            draft.mkdir()
            yield draft
            _refuse_existing(output)
            draft.rename(output)
    except BaseException:
        with suppress(OSError):
            for parent in new_parents:
                parent.rmdir()
        raise


def _refuse_existing(output: Path) -> None:
    if os.path.lexists(output):
        raise MrteachError(
            f"The output folder {output} already exists. Remove it, or name another.", CANNOT_LAUNCH
        )


@contextmanager
def _beside(output: Path) -> Iterator[Path]:
    """A free name on the same disk, so that a rename is all that is left to do."""
    with (
        tempfile.TemporaryDirectory(prefix=".mrteach-", dir=output.parent) as folder,
        cleanup.if_we_die("folder", os.path.abspath(folder)),
    ):
        yield Path(folder, output.name)


@contextmanager
def temporary_output() -> Iterator[Path]:
    """A name for the output of a job that was given none. It lasts until Python exits."""
    folder = tempfile.mkdtemp(prefix="mrteach-result-")
    try:
        yield Path(folder, "output")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A name to write to, which takes the place of an earlier job's output only on success."""
    if output.resolve() == Path.cwd().resolve():
        raise MrteachError(
            "The output cannot be the folder that you work in. Name a new one inside it.",
            CANNOT_LAUNCH,
        )
    _refuse_users_files(output)
    with _beside(output) as new:
        yield new
        _refuse_users_files(output)
        old = new.parent.with_name(f"{new.parent.name}-old")  # Out of the way of any clean-up.
        try:
            output.rename(old)
            new.rename(output)
        except OSError as error:  # Windows moves no folder while a program has a file in it open.
            raise MrteachError(f"Cannot replace {output}. Is it open somewhere? {error}") from None
        finally:
            if not output.exists():
                old.rename(output)
            shutil.rmtree(old, ignore_errors=True)


def refuse_to_replace_input(spec: Spec, output: Path, others: Iterable[str] = ()) -> None:
    """No output, be it a file or a folder, may take the place of anything that the job reads."""
    shipped = [*spec.files.values(), *spec.archives.values(), *spec.libjars, *others]
    read = [
        *local_files(spec.inputs, spec.settings),
        *(Path(file) for file in shipped if isinstance(file, str)),
    ]
    for path in read if output.exists() else []:
        one, other = path.resolve(), output.resolve()
        is_inside = other in one.parents or (one in other.parents and one.is_dir())
        if is_inside or (path.exists() and path.samefile(output)):
            raise MrteachError(
                f"The job reads {output}, so it cannot write there. Name another output."
            )


def _refuse_users_files(output: Path) -> None:
    names = [path.name for path in output.iterdir()] if output.is_dir() else [output.name]
    if not all(re.fullmatch(LEFT_BY_A_JOB, name) for name in names) or (
        names and "_SUCCESS" not in names
    ):
        raise MrteachError(
            f"{output} exists and is not just an earlier job's output, so it stays as it is. "
            "Name another output folder.",
            CANNOT_LAUNCH,
        )
