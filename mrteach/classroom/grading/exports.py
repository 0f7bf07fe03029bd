"""How each learning management system (LMS) names the files that it exports."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from mrteach.classroom.grading.handed_in import File
from mrteach.errors import MrteachError

# `prefix` is all that the LMS has put in front of the student's own file name.
FORMS = {
    "Moodle": r"(?P<prefix>(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_/|/|_))",
    "Blackboard": (
        r"(?P<prefix>[^/]+_(?P<id>[^_/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:_|(?=\.txt$))"
    ),
    "Brightspace": (
        r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>(?:(?! - )[^/])*\d{4}"
        r"(?:(?! - )[^/])*)(?:/| - ))"
    ),
    "Canvas": (
        r"(?P<prefix>(?:(?P<name>[^_/ A-Z]+)_)??(?P<late>(?i:late)_)?"
        r"(?P<id>anon_[^\W_]{5}|(?<=_)[1-9]\d*)_(?:[1-9]\d*_|(?=(?:text|link)\.html$)))"
    ),
}
A_DATE = re.compile(r"_(19|20)\d\d_(1[0-2]|[1-9])_$")  # As in hw_2027_1_ada, and no Canvas ids.
TIMES = ("%Y-%m-%d-%H-%M-%S", "%b %d %Y %I%M %p", "%d %B %Y %I%M %p", "%d %b %Y %H%M")
GRADESCOPE = "submission_metadata.yml"


class Sender(NamedTuple):
    name: str
    lms: str = ""
    id: str = ""
    prefix: str = ""  # A file with this in front finds its way back to the student.
    late: bool = False
    time: str = ""  # Of the attempt.


def senders(files: list[File]) -> list[tuple[Sender, File]]:
    """For each file that an LMS has named: who sent it, and the file under its own name."""
    found = list(_by_name(files))
    # Canvas gives each file a number of its own, so names that share one only look like its.
    numbers = Counter(
        sender.prefix
        for sender, file in found
        if sender.lms == "Canvas" and len(file.path.parts) == 1
    )
    return [(sender, file) for sender, file in found if numbers[sender.prefix] < 2]


def _by_name(files: list[File]) -> Iterator[tuple[Sender, File]]:
    by_folder = _gradescope(files)
    for file in files:
        top, *rest = file.path.parts
        for sender in by_folder.get(top, []):  # There are several if it is the work of a group.
            yield sender, file.at(*(rest or [top]))
        for lms, form in FORMS.items() if top not in by_folder else ():
            found = re.match(form, file.path.as_posix())
            if found and not (lms == "Canvas" and A_DATE.search(found["prefix"])):
                facts = found.groupdict()
                name = facts.get("name") or facts["id"]
                prefix = facts["prefix"] + "_" * (lms == "Blackboard")
                late, time = bool(facts.get("late")), facts.get("time") or ""
                sender = Sender(name, lms, facts["id"], prefix, late, time)
                yield sender, file.at(file.path.as_posix()[found.end() :])
                break


def moment(sender: Sender) -> datetime | None:
    for form in TIMES:
        with suppress(ValueError):
            return datetime.strptime(re.sub("[,:_]", "", sender.time), form)
    return None


def name_in_receipt(receipt: File) -> str | None:
    """Blackboard puts only the username in a file's name, and the rest in a text file."""
    with suppress(MrteachError):
        found = re.match(
            r"Name: (.+) \(.*\)\s*$", receipt.read().decode("utf-8-sig", "replace"), re.M
        )
        return found[1] if found else None
    return None


def _gradescope(files: list[File]) -> dict[str, list[Sender]]:
    for file in (file for file in files if file.path.as_posix() == GRADESCOPE):
        import yaml

        try:  # This loader makes nothing but strings, lists and dicts.
            folders = yaml.load(file.read(), yaml.BaseLoader)
            return {
                folder: [
                    Sender(person[":name"], "Gradescope", person.get(":sid") or person[":email"])
                    for person in about[":submitters"]
                ]
                for folder, about in folders.items()
            }
        except (yaml.YAMLError, LookupError, TypeError, AttributeError) as error:
            raise MrteachError(f"Cannot read Gradescope's {GRADESCOPE}: {error!r}") from None
    return {}
