"""Notebooks on disk, as the plain JSON that they are: importing nbformat takes a second."""

import json
from pathlib import Path
from typing import Any

from mrteach.errors import MrteachError

Json = dict[str, Any]
FORMAT = 1  # Of notebook metadata, answer keys and progress. A grading folder has its own.
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read(path: Path) -> Json:
    try:
        return parse(path.read_bytes())
    except MrteachError as error:
        raise MrteachError(f"{path}: {error}") from None


def parse(data: bytes) -> Json:
    """A notebook in which each cell has an id, metadata, and its source as one string."""
    try:
        notebook: Json = json.loads(data)
        if notebook["nbformat"] < 4:
            import nbformat

            notebook = nbformat.reads(json.dumps(notebook), as_version=4)
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        notebook["cells"] = [_cell(cell, number) for number, cell in enumerate(notebook["cells"])]
        require_format(ours(notebook))
    except UnicodeDecodeError:
        raise MrteachError("not a notebook: it is not UTF-8 text, as Jupyter saves it") from None
    except json.JSONDecodeError as error:
        raise MrteachError(f"not a notebook: its JSON is broken at line {error.lineno}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise MrteachError("not a notebook: it is JSON, but has no proper cells") from None
    return notebook


def _cell(cell: Json, number: int) -> Json:
    return cell | {
        "id": str(cell.get("id") or f"cell-{number}"),
        "cell_type": str(cell["cell_type"]),
        "source": "".join(cell.get("source") or "").replace("\r\n", "\n"),
        "metadata": dict(cell.get("metadata") or {}),
    }


def ours(notebook_or_cell: Json) -> Json:
    """The metadata that `release` put there, if it has survived."""
    found = notebook_or_cell["metadata"].get("mrteach")
    return found if isinstance(found, dict) else {}


def require_format(stored: Json, newest: int = FORMAT) -> Json:
    if stored.get("format", FORMAT) > newest:
        raise MrteachError("a later release of mrteach wrote this. Upgrade mrteach to read it.")
    return stored


def notebook_of(cells: list[Json], **metadata: object) -> Json:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, **metadata}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def code_cell(source: str, id: str) -> Json:
    empty: Json = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "id": id, "source": source, **empty}


def write(path: Path, stored: Json) -> None:
    """All of it or none of it, whenever we are interrupted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


def load(path: Path, newest: int = FORMAT) -> Json:
    """Something of our own that `write` stored, or nothing if it is not there."""
    try:
        return require_format(json.loads(path.read_bytes()), newest)
    except FileNotFoundError:
        return {}
    except (ValueError, MrteachError) as error:
        raise MrteachError(f"Cannot read {path}: {error}") from None


def write_files(folder: Path, contents: dict[str, bytes], replace: bool = False) -> None:
    for name, content in contents.items():
        if replace or not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
