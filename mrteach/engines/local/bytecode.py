"""A function job ships our own modules as source. Here they are compiled once, not in each task."""

import marshal
from dataclasses import replace
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from mrteach.streaming.spec import Spec


def set_aside(spec: Spec, folder: Path) -> Spec:
    """Write those modules into `folder`, and return the job without them."""
    commands = f"{spec.mapper} {spec.combiner} {spec.reducer}"
    ours = {
        name: source
        for name, source in spec.files.items()
        if isinstance(source, bytes) and name.startswith("mrteach_") and name not in commands
    }
    folder.mkdir()
    for name, source in ours.items():
        (folder / f"{name}c").write_bytes(_compiled(name, source))
    return replace(
        spec, files={name: file for name, file in spec.files.items() if name not in ours}
    )


@cache
def _compiled(name: str, source: bytes) -> bytes:
    """A .pyc file. With no source beside it, Python ignores the rest of its header."""
    return (
        MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True))
    )
