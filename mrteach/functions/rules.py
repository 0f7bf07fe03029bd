"""Mistakes in a function job that can be seen before it runs."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from mrteach.errors import MrteachError
from mrteach.functions.modules import is_installed, is_standard
from mrteach.functions.runtime.stage import WORK, method
from mrteach.functions.source import Definition, source_of
from mrteach.streaming.settings import COMPARATOR
from mrteach.streaming.spec import Spec

PARAMETERS = {"mapper": "key, value", "combiner": "key, values", "reducer": "key, values"}
WIRE = re.compile(r"stream\.(map|reduce)\.(input|output)(\.field\.separator|\.ignoreKey)?")
SHUFFLE = re.compile(rf"stream\.num\.\w+\.output\.key\.fields|{re.escape(COMPARATOR)}")


def check_code(role: str, code: Any) -> None:
    if isinstance(code, type) and any(base.__name__ == "MRJob" for base in code.__mro__):
        raise MrteachError(f"{code.__name__} is an MRJob. Use from_mrjob({code.__name__}).")
    if isinstance(code, str):
        raise MrteachError(f"A list holds functions. A command is one string, not {code!r}, ...")
    if inspect.isgenerator(code):
        raise MrteachError(f"Give the {role} itself, {code.__name__}, and do not call it.")
    work = _work(role, code)
    if work is None:
        raise MrteachError(
            f"The {role} must be a command, a function, or a class with a "
            f"{WORK[role][0]} method. {getattr(code, '__name__', repr(code))} is none of those."
        )
    if inspect.isasyncgenfunction(work) or inspect.iscoroutinefunction(work):
        raise MrteachError(f"The {role} cannot be async.")
    if isinstance(code, type):
        check_parameters(f"{code.__name__}, which each task makes one of,", code, "")
        takes_self = isinstance(inspect.getattr_static(code, work.__name__, None), FunctionType)
        check_parameters(f"The {role}", work, "self, " * takes_self + PARAMETERS[role])
    else:
        check_parameters(f"The {role}", work, PARAMETERS[role])
    if _is_users(work):
        _refuse_lost_pairs(role, getattr(work, "__func__", work))


def _refuse_lost_pairs(role: str, function: FunctionType) -> None:
    """Python drops what a generator returns, with no error."""
    source = source_of(function)
    for node in _statements(source.node) if inspect.isgeneratorfunction(function) else ():
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
            raise MrteachError(
                f"In {source.place}, line {node.lineno}, the {role} says `{ast.unparse(node)}`"
                ", and that pair would be lost. Write `yield`, not `return`."
            )


def check_parameters(what: str, function: Any, parameters: str) -> None:
    if not callable(function):
        raise MrteachError(f"{what} must be a function of ({parameters}), not {function!r}.")
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except ValueError:  # One that is written in C.
        return
    try:
        signature.bind(*parameters.split())
    except TypeError:
        raise MrteachError(
            f"{what} must take ({parameters}), not ({', '.join(signature.parameters)})."
        ) from None


def hints_for(code: Mapping[str, Sequence[Any]], compiled: set[str]) -> tuple[str, ...]:
    """What may be meant, but more often is not."""
    hints = [
        f"The {role} {step.__name__} never says `yield key, value`, so it gives no pairs. "
        "What it prints goes to the task's log."
        for role, steps in code.items()
        for step in steps
        if _never_yields(step)
    ]
    if needs := ",".join(sorted(compiled)):
        hints.append(
            f"Compiled code cannot travel with a job, so a cluster must have {needs} installed. "
            "The course's cluster has the standard library alone."
        )
    return tuple(hints)


def _never_yields(code: Any) -> bool:
    return (
        isinstance(code, FunctionType)
        and _is_users(code)
        and not isinstance(node := source_of(code).node, ast.Lambda)
        and not inspect.isgeneratorfunction(code)
        and "count" not in code.__code__.co_names
        and not any(
            isinstance(statement, ast.Return) and statement.value for statement in _statements(node)
        )
    )


def check_options(spec: Spec, only_functions: bool) -> None:
    if spec.io not in (None, "text", "typedbytes"):
        raise MrteachError(f'Functions talk over io="text" or "typedbytes", not {spec.io!r}.')
    for name in spec.properties:
        if WIRE.fullmatch(name):
            raise MrteachError(f"Functions get and give pairs, not lines, so leave out {name}.")
    if only_functions:
        options = [name for name in spec.properties if SHUFFLE.fullmatch(name)]
        options += [given for given in [spec.partitioner or ""] if "KeyFieldBased" in given]
        if options:
            raise MrteachError(
                f"The keys of a function job have no fields, so leave out {options[0]}. Numbers "
                "and tuples already sort as in Python. For the rest there are sort_values=True "
                "and partitioner=a_function."
            )


def _work(role: str, code: Any) -> Any:
    if not isinstance(code, type):
        return method(code, WORK[role])
    own = [name for name in WORK[role] if any(name in vars(base) for base in code.__mro__)]
    return getattr(code, own[0]) if own else None


def _is_users(function: Any) -> bool:
    module = getattr(function, "__module__", None) or "__main__"
    return hasattr(function, "__code__") and not (is_standard(module) or is_installed(module))


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """All that is in a function, but not in the functions inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, Definition):
            yield child
            yield from _statements(child)
