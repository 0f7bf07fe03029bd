"""The files beside a notebook that some code needs: the modules it imports, the files it names."""

import re
from collections.abc import Iterable
from pathlib import Path

IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)[\w.]* +import|import +([\w., ]+))", re.M)
FILE_NAME = re.compile(r"[\w-]+(?:[./][\w-]+)*\.\w+")
SCRIPTS = (".py", ".sh", ".awk", ".pl", ".rb", ".r")


def named_in(code: str) -> set[str]:
    """Every file or folder that the code may mean, whether it exists or not."""
    imports = [" ".join(groups) for groups in IMPORT.findall(code)]
    modules = {module for names in imports for module in re.findall(r"\w+", names)}
    return {*FILE_NAME.findall(code), *(f"{module}.py" for module in modules), *modules}


def needed_by(sources: Iterable[str], folder: Path) -> list[str]:
    """Those that exist, and those that they need in turn."""
    found: set[str] = set()
    waiting = list(sources)
    while waiting:
        for name in named_in(waiting.pop()) - found:
            path = folder / name
            if ("." in name and path.is_file()) or ("." not in name and any(path.glob("*.py"))):
                found.add(name)
                scripts = [path] if path.suffix.lower() in SCRIPTS else path.glob("*.py")
                waiting += [script.read_text("utf-8", "replace") for script in scripts]
    return sorted(found)
