"""Get a job's staged files to the client, under names that Hadoop can ship."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

from mrteach.engines.hadoop.client import Client
from mrteach.streaming import commands
from mrteach.streaming.inputs import is_remote
from mrteach.streaming.shipping import cannot_ship
from mrteach.streaming.spec import ROLES, Spec

AWKWARD = re.compile(r"[^\w.-]", re.ASCII)
RENAMER = "mrteach-names.sh"


def ship(spec: Spec, staging: Path, client: Client) -> Spec:
    """Send the job's local files, and return the job that finds them on the client."""
    spec = _with_plain_names(spec, staging)
    sent: dict[str, Path] = {}

    def there(source: str | bytes) -> str:
        assert isinstance(source, str), "staging has written any bytes to files"
        if is_remote(source):
            return source
        if not Path(source).exists():
            raise cannot_ship(source)
        name = f"shipped/{len(sent)}/{AWKWARD.sub('_', Path(source).name)}"
        sent[name] = Path(source)
        return name

    spec = replace(
        spec,
        files={name: there(source) for name, source in spec.files.items()},
        archives={name: there(source) for name, source in spec.archives.items()},
        libjars=tuple(map(there, spec.libjars)),
    )
    if sent:
        client.send(sent)
    return spec


def _with_plain_names(spec: Spec, staging: Path) -> Spec:
    """Hadoop rejects a name with a space, however it is escaped.

    Such a file travels under another name, and gets its own back just before a script starts.
    """
    awkward = filter(AWKWARD.search, [*spec.files, *spec.archives])
    plain = {name: f"mrteach-{number}" for number, name in enumerate(awkward)}
    if not plain:
        return spec
    links = "".join(f"ln -sfn -- {alias} {shlex.quote(name)}\n" for name, alias in plain.items())
    (staging / RENAMER).write_bytes(f'{links}PATH=.:$PATH\nexec "$@"\n'.encode())
    scripts = {
        role: f"sh {RENAMER} {command}"
        for role in ROLES
        if (command := getattr(spec, role)) not in (None, "aggregate")
        and not commands.looks_like_java(command)
    }
    files = {plain.get(name, name): source for name, source in spec.files.items()}
    return replace(
        spec,
        files={**files, RENAMER: str(staging / RENAMER)},
        archives={plain.get(name, name): source for name, source in spec.archives.items()},
        **scripts,  # type: ignore[arg-type]
    )
