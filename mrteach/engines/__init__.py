"""The two engines. Each takes a Spec and returns a Result."""

from importlib import import_module

from mrteach.errors import MrteachError
from mrteach.progress import Watch
from mrteach.result import Result
from mrteach.streaming.spec import Spec

ENGINES = {"local": "local.engine", "hadoop": "hadoop.streaming"}  # And the module that runs each.


def run(spec: Spec, engine: str = "local", watch: Watch | None = None) -> Result:
    """Run a job as it stands: no progress bar, hints or explanations."""
    if engine not in ENGINES:
        raise MrteachError(f"The engine is {' or '.join(ENGINES)}, not {engine!r}.")
    if not spec.inputs or not spec.output:
        raise MrteachError(f"The job needs an {'-output' if spec.inputs else '-input'}.")
    result: Result = import_module(f"{__name__}.{ENGINES[engine]}").run(spec, watch or Watch())
    return result
