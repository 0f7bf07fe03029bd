"""Who handed in what. Where that is not certain, files stay apart, and their rows say so."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mrteach.classroom.grading import exports
from mrteach.classroom.grading.exports import Sender
from mrteach.classroom.grading.handed_in import NOTEBOOK, File, files_in
from mrteach.errors import MrteachError

# Words that tell a version or an assignment, and never a person.
NOBODY = (
    "draft|final|untitled|copy|old|new|backup|version|latest|last|fixed|scratch|test|notes|solution"
    "|answer|submission|work|homework|assignment|notebook|hw|lab|class|export|download|late|of|my|v"
)
MEANT_AS_WORK = (".pdf", ".doc", ".docx", ".odt", ".html", ".rar", ".7z", ".tar", ".gz", ".tgz")
DATA = (".csv", ".tsv", ".txt", ".json", ".dat", ".xlsx", ".md")
OF_THE_LMS = ("index.html", exports.GRADESCOPE)


@dataclass
class Submission:
    sender: Sender
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def contents(self) -> list[File]:
        """The files, with those inside any zip that the student made."""
        return [inner for file in self.files for inner in file.unzipped()]


def find(source: Path, master: Path) -> tuple[list[Submission], list[str]]:
    """The submissions, and the names of the files that are nobody's."""
    search = _Search(master.stem)
    search.read(files_in(source, master), source.stem)
    if not search.found:
        raise MrteachError(f"There are no submissions in {source}.")
    return sorted(search.found, key=lambda found: found.sender.name.casefold()), search.strays


class _Search:
    def __init__(self, assignment: str) -> None:
        self.assignment = assignment.casefold()
        self.found: list[Submission] = []
        self.strays: list[str] = []

    def read(self, files: list[File], folder: str) -> None:
        """One folder that holds a class."""
        self.found += _from_an_lms(sent := exports.senders(files))
        taken = {file.open for _, file in sent}
        entries = _entries([file for file in files if file.open not in taken])
        work = {name: entry for name, entry in entries.items() if _is_work(entry)}
        others = [file for name in entries if name not in work for file in entries[name]]
        is_alone = len(work) == 1 and not sent
        for name, entry in work.items():
            within, first = _within(entry), len(self.found)
            if within and (doubts := self._as_a_class(within, name, is_alone)) is not None:
                self.read(within, name)
                for submission in self.found[first:]:
                    submission.doubts += doubts
            elif is_alone and not within:  # The other files lie beside the only notebook.
                self._add(name, entry + others, [], folder)
                others = []
            else:
                self._add(name, entry, within, folder if is_alone else "")
        if not work and not sent and any(file.path.suffix == ".py" for file in files):
            self._add(folder, files, [], "")  # One student's scripts.
        else:
            self.strays += [str(file.path) for file in others if file.path.name not in OF_THE_LMS]

    def _add(self, name: str, files: list[File], within: list[File], folder: str) -> None:
        name = folder if folder and self._is_nobody(name) and not self._is_nobody(folder) else name
        is_folder = all(len(file.path.parts) > 1 for file in files) and within
        submission = Submission(Sender(name), within if is_folder else list(files))
        if self._is_nobody(name):
            submission.doubts.append(f"the name {name} does not tell whose work this is")
        self.found.append(submission)

    def _as_a_class(self, files: list[File], folder: str, is_alone: bool) -> list[str] | None:
        """None if a folder or a zip is one student's. Or else the doubts that it holds a class."""
        if exports.senders(files):
            return []
        entries = {name: inside for name, inside in _entries(files).items() if _has_code(inside)}
        if len(entries) < 2:
            within = [file for entry in entries.values() for file in _within(entry)]
            return self._as_a_class(within, next(iter(entries)), is_alone) if within else None
        named = sum(not self._is_nobody(name.replace(folder, "")) for name in entries)
        if self._is_nobody(folder) or (is_alone and named > 1):
            return []
        has_the_handout = self.assignment in map(str.casefold, entries)
        if (is_alone and named) or (named > 1 and not has_the_handout):
            return [f"it is in {folder}, whose notebooks may all be one student's"]
        return None

    def _is_nobody(self, name: str) -> bool:
        rest = re.sub(r"[\W_]+", " ", name.casefold().replace(self.assignment, " "))
        words = re.findall(r"[^\W\d]+|\d+", rest)
        return bool(not name or rest.strip() == "" or re.search(r"[^\W\d]", name)) and all(
            re.fullmatch(rf"({NOBODY})s?|\d\d?", word) for word in words
        )


def _entries(files: list[File]) -> dict[str, list[File]]:
    """The files by their top folder, or by their name without its ending."""
    entries = defaultdict(list)
    for file in files:
        top, *rest = file.path.parts
        stem = NOTEBOOK.sub("", top) if file.is_notebook else file.path.stem
        entries[top if rest else stem].append(file)
    return entries


def _within(entry: list[File]) -> list[File]:
    """What is inside an entry that is one folder or one zip."""
    if all(len(file.path.parts) > 1 for file in entry):
        return [file.at(*file.path.parts[1:]) for file in entry]
    return inside if len(entry) == 1 and (inside := entry[0].unzipped()) != entry else []


def _has_code(entry: list[File]) -> bool:
    is_script = (len(file.path.parts) == 2 and file.path.suffix in (".py", ".sh") for file in entry)
    return any(file.is_notebook or file.is_zip for file in entry) or sum(is_script) > 1


def _is_work(entry: list[File]) -> bool:
    endings = {file.path.suffix.lower() for file in entry if file.path.name not in OF_THE_LMS}
    is_folder = any(len(file.path.parts) > 1 for file in entry)
    return _has_code(entry) or bool(
        endings - set(DATA) if is_folder else endings & set(MEANT_AS_WORK)
    )


def _from_an_lms(sent: list[tuple[Sender, File]]) -> list[Submission]:
    people: dict[tuple[str, ...], list[tuple[Sender, File]]] = defaultdict(list)
    for sender, file in sent:
        people[sender.lms, sender.id, sender.name].append((sender, file))
    return [_latest(theirs) for theirs in people.values()]


def _latest(sent: list[tuple[Sender, File]]) -> Submission:
    """One student's files. Of several attempts, a later file replaces an earlier one."""
    attempts = len({sender.time for sender, _ in sent})
    has_order = all(exports.moment(sender) for sender, _ in sent)
    sent = sorted(sent, key=lambda entry: str(exports.moment(entry[0])))
    sender = next((sender for sender, file in sent[::-1] if _has_code([file])), sent[-1][0])
    files: dict[str, File] = {}
    for by, file in sent:
        if by.lms == "Canvas" and not file.is_notebook:  # It numbers a file that comes again.
            file = file.at(re.sub(r"-\d\d?(?=\.\w+$)", "", str(file.path)))
        if file.path.name == ".txt":
            sender = sender._replace(name=exports.name_in_receipt(file) or sender.name)
        elif not (has_order and _has_code([file]) and by.time != sender.time):
            files[str(file.path) + by.prefix * file.is_notebook] = file
    submission = Submission(sender, list(files.values()))
    submission.notes += ["late"] * any(by.late for by, _ in sent)
    if attempts > 1 and has_order:
        submission.notes.append(f"the last of {attempts} attempts")
    elif attempts > 1:
        submission.doubts.append(f"the dates of its {attempts} attempts cannot be read")
    return submission
