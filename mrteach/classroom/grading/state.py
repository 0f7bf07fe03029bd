"""What grading remembers in its output folder, so that it can resume and skip what is unchanged."""

import hashlib
import secrets
from importlib.metadata import version
from pathlib import Path

from mrteach.classroom.grading.answers import Work
from mrteach.classroom.grading.isolation import Isolation
from mrteach.classroom.grading.marks import Mark
from mrteach.classroom.notebooks import files
from mrteach.classroom.notebooks.master import Master


class State:
    def __init__(
        self, output: Path, master: Master, isolation: Isolation, seed: str | None
    ) -> None:
        self.folder = output / ".grading"
        self.stored = files.load(self.folder / "state.json") or {"format": files.FORMAT}
        # The course is public, so unless the instructor has a seed, we make up a secret one.
        self.seed = seed or self.stored.get("seed") or secrets.token_hex(8)
        self.update(seed=self.seed)
        code = [cell.source for cell in master.cells if cell.role != "text"]
        limits = isolation.seconds, isolation.megabytes, isolation.kind == "none"
        self._setting = digest(version("mrteach"), code, master.files, self.seed, limits)

    def update(self, **facts: object) -> None:
        self.stored |= facts
        files.write(self.folder / "state.json", self.stored)

    def key(self, work: Work) -> str:
        """All that marks depend on. A file's name, date, outputs and prose are no part of it."""
        return digest(self._setting, work.steps, work.answers)

    def marks(self, key: str) -> dict[str, Mark] | None:
        stored = files.load(self.folder / f"{key}.json")
        return {name: Mark(**mark) for name, mark in stored["marks"].items()} if stored else None

    def keep(self, key: str, marks: dict[str, Mark]) -> None:
        stored = {name: mark._asdict() for name, mark in marks.items()}
        files.write(self.folder / f"{key}.json", {"format": files.FORMAT, "marks": stored})


def digest(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:24]
