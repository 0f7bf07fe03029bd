"""A student's answers in prose: what they typed into a question's text cell, or into a new one."""

from mrteach.classroom.notebooks import markup
from mrteach.classroom.notebooks.files import Json
from mrteach.classroom.notebooks.master import Cell, Master

LONGEST = 50_000  # Characters of one answer.


def written_answers(master: Master, notebook: Json, ids: dict[str, Cell]) -> dict[str, str]:
    """By the name of the question. `ids` has the master's cell for each id in the handout."""
    asked = [question for question in master.marked if question.written]
    prompts = {cell: markup.prose(cell.source) for cell in master.cells if cell.role == "text"}
    by_first_line = {
        _first_line(text): cell for cell, text in prompts.items() if _first_line(text)
    } | {_first_line(cell.source): cell for cell in master.cells if cell.role in ("given", "check")}
    by_first_line.pop(markup.WRITE_HERE, None)
    found: dict[str, list[str]] = {question.name: [] for question in asked}
    last = 0  # The number of the latest cell of the master's that we have passed.
    for stored in notebook["cells"]:
        has_no_id = stored["id"].startswith("cell-")
        known = by_first_line.get(_first_line(stored["source"])) if has_no_id else None
        cell = known or (None if has_no_id else ids.get(stored["id"]))
        last = cell.number if cell else last
        if stored["cell_type"] == "code":
            continue
        given = [markup.WRITE_HERE, *prompts.get(cell, "").split("\n")] if cell else []
        lines = [line for line in stored["source"].split("\n") if not line or line not in given]
        for question in reversed(asked):
            if question.written[0].number - 1 <= last <= question.end.number:
                found[question.name].append("\n".join(lines).replace(markup.WRITE_HERE, "").strip())
                break
    return {name: "\n\n".join(filter(None, texts))[:LONGEST] for name, texts in found.items()}


def _first_line(source: str) -> str:
    return source.strip().partition("\n")[0]
