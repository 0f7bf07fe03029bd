"""Turn functions into the commands, files and properties of an ordinary Streaming job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrteach.errors import MrteachError
from mrteach.functions import rules
from mrteach.functions.modules import Modules
from mrteach.functions.packing import pack
from mrteach.functions.shipping import runtime_files
from mrteach.streaming.settings import PARTITION_OPTIONS
from mrteach.streaming.spec import ROLES, Spec

COMMAND = "mrteach_run.py"
SORTS_VALUES = "mrteach.functions.sort.values"  # True in a job that has a secondary sort.
NEEDS = "mrteach.functions.needs"  # The packages that could not travel, with commas between.
BY_LABEL = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"


def with_functions(
    spec: Spec,
    code: Mapping[str, Sequence[Any]],
    partitioner: Any = None,
    sort_values: Any = False,
) -> Spec:
    """`code` has the functions of each role that is not a command in `spec` already."""
    only_functions = not (spec.mapper or spec.combiner or (spec.reducer and spec.reducers))
    _check(spec, code, partitioner, sort_values, only_functions)
    is_typed = spec.io == "typedbytes"
    # Only lines are sure to hold no line end, and only their keys no tab.
    typed_records = is_typed or not spec.reads_lines
    modules = Modules()
    for name, source in spec.files.items():  # The functions may import a side file.
        if name.endswith(".py") and isinstance(source, str) and Path(source).is_file():
            modules.add_imports_of(Path(source).read_bytes())
    packed = pack(
        {
            **{role: list(code.get(role, ())) for role in ROLES},
            "partitioner": partitioner,
            "sort_values": sort_values,
            "with_scripts": not only_functions,
            "typed_bytes": is_typed,
            "typed_records": typed_records,
        },
        modules,
    )
    spec = _with_files(spec, runtime_files("run") | packed.files, modules.compiled)

    roles = [role for role in ROLES if code.get(role)]
    roles += ["mapper"] * (not spec.mapper)
    roles += ["reducer"] * (only_functions and spec.reducers > 0)
    hints = rules.hints_for(code, modules.compiled)
    spec = replace(
        spec,
        functions=frozenset(roles + ["partitioner"] * bool(partitioner)),
        classes=packed.classes,
        hints=hints,
    )
    spec = with_packages(spec, frozenset({*modules.packages, *modules.compiled}))
    if "mapper" in roles and not is_typed:
        name, value = ("", "typedbytes") if typed_records else (".ignoreKey", "false")
        spec = spec.having({f"stream.map.input{name}": value})
    if partitioner or sort_values:
        spec = replace(spec, partitioner=BY_LABEL).having({PARTITION_OPTIONS: "-k1.2,1.5"})
    return spec.having({SORTS_VALUES: True} if sort_values else {})


def with_packages(spec: Spec, packages: frozenset[str]) -> Spec:
    """Write the functions' commands. Python starts sooner if it need not look for packages."""
    packages |= spec.packages
    python = "python3 -B" if packages else "python3 -BS"
    commands: dict[str, Any] = {
        role: f"{python} {COMMAND} {role}" for role in ROLES if role in spec.functions
    }
    return replace(spec, packages=packages, **commands)


def _with_files(spec: Spec, files: Mapping[str, bytes], needs: set[str]) -> Spec:
    for name, data in files.items():
        if (
            name in spec.files
            and name.startswith(("mrteach_", "job_"))
            and spec.files[name] != data
        ):
            raise MrteachError(f"The job needs the name {name} itself. Ship yours as {name}#other.")
    # With one seed, hash("a") is the same in every task, as a partitioner may expect.
    spec = replace(spec, files={**files, **spec.files}, env={"PYTHONHASHSEED": "0", **spec.env})
    return spec.having({NEEDS: ",".join(sorted(needs))} if needs else {})


def _check(
    spec: Spec,
    code: Mapping[str, Sequence[Any]],
    partitioner: Any,
    sort_values: Any,
    only_functions: bool,
) -> None:
    for role, steps in code.items():
        for index, step in enumerate(steps):
            rules.check_code("mapper" if index else role, step)
    rules.check_options(spec, only_functions)
    if (partitioner or sort_values) and (not only_functions or spec.io == "typedbytes"):
        raise MrteachError(
            f"{'A partitioner function' if partitioner else 'sort_values'} needs a mapper, "
            "a combiner and a reducer that are functions, over text. With scripts, use "
            "KeyFieldBasedPartitioner and KeyFieldBasedComparator."
        )
    if sort_values and spec.partitioner:
        raise MrteachError("With sort_values, the partitioner must be a function.")
    if partitioner:
        rules.check_parameters("The partitioner", partitioner, "key, reducers")
    if callable(sort_values):
        rules.check_parameters("sort_values", sort_values, "value")
    elif not isinstance(sort_values, bool):
        raise MrteachError(f"sort_values is True, False or a function, not {sort_values!r}.")
