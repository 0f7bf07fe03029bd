"""The text of a job's scripts."""

import re
import sys
from pathlib import Path

from mrteach.streaming import commands
from mrteach.streaming.shipping import with_scripts
from mrteach.streaming.spec import Spec

LONGEST = 256 << 10


def scripts(spec: Spec, role: str) -> dict[str, str]:
    """The shipped files that the command of the "mapper", "combiner" or "reducer" names."""
    if spec.is_generated(role):
        return {}
    spec = with_scripts(spec)
    named = {Path(piece).name for word in command(spec, role) for piece in [word, *word.split()]}
    return _texts(spec, named & spec.files.keys())


def shipped_scripts(spec: Spec, role: str) -> dict[str, str]:
    """The same, and the shipped modules that those import."""
    own = scripts(spec, role)
    imported = re.findall(r"(?:import|from) +(\w+)", "\n".join(own.values()))
    return own | _texts(spec, {f"{module}.py" for module in imported} & spec.files.keys())


def _texts(spec: Spec, names: set[str]) -> dict[str, str]:
    texts = {}
    for name in names:
        source = spec.files[name]
        if isinstance(source, str):
            if not Path(source).is_file():
                continue
            with open(source, "rb") as file:
                source = file.read(LONGEST)
        texts[name] = re.sub("\r\n?", "\n", source.decode("utf-8-sig", "surrogateescape"))
    return dict(sorted(texts.items()))


def command(spec: Spec, role: str) -> list[str]:
    return commands.words(getattr(spec, role) or "")


def code_of(spec: Spec, role: str) -> str:
    """All that there is to read of that role: its command and scripts, or the job's functions."""
    if role in spec.functions:
        source = spec.files["job_source.py"]
        return source.decode() if isinstance(source, bytes) else ""
    return "\n".join([getattr(spec, role) or "", *scripts(spec, role).values()])


def only_defines(spec: Spec, role: str) -> str | None:
    """Say so if the script defines a function and then ends, with nothing to call it."""
    import ast

    for name, text in scripts(spec, role).items():
        try:
            body = ast.parse(text).body if name.endswith(".py") else []
        except (SyntaxError, ValueError):
            continue
        functions = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        others = [node for node in body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
        uses = {
            node.id for other in others for node in ast.walk(other) if isinstance(node, ast.Name)
        }
        is_plain = ast.Import | ast.ImportFrom | ast.Assign | ast.Expr
        if (
            functions
            and uses.isdisjoint([*functions, "sys", "print"])
            and all(isinstance(node, is_plain) for node in others)
        ):
            return (
                f"{name} defines {functions[-1]}, but nothing calls it, so the script reads and "
                "writes nothing. A script loops over sys.stdin and prints. To use the function "
                f"itself, import it, and give it with no quotes: Job({role}={functions[-1]})."
            )
    return None


def function_in_quotes(name: str) -> str | None:
    """Say so if the program that a command names is also one of the caller's functions."""
    frame, places = sys._getframe(), [vars(sys.modules["__main__"])]
    while frame := frame.f_back:  # type: ignore[assignment]
        if not frame.f_globals.get("__name__", "").startswith("mrteach."):
            places += [frame.f_globals, frame.f_locals]
            break
    if any(hasattr(place.get(name), "__code__") for place in places):
        return (
            f'In quotes, "{name}" names a program or a script. To use your function {name}, leave '
            "the quotes out."
        )
    return None
