"""mrteach release: make the student's copy of a lesson or an assignment."""

import argparse
from pathlib import Path

from mrteach.classroom.notebooks.master import Master
from mrteach.classroom.release import EXTRAS, release
from mrteach.result import counted


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="mrteach release", description=__doc__.partition(": ")[2])
    parser.add_argument("master", type=Path, metavar="MASTER.ipynb")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    for name, about in EXTRAS.items():
        parser.add_argument(
            f"--{name}",
            dest="extras",
            action="append_const",
            const=name,
            help=f"also write {about}",
        )
    parser.add_argument(
        "--timeout", type=float, default=30, metavar="SECONDS", help="as in grade (%(default)s)"
    )
    given = parser.parse_args(argv)
    if not 0 < given.timeout <= 86400:
        parser.error("--timeout must be above 0")

    master = Master(given.master)
    written = release(master, given.output, given.extras or [], given.timeout)
    if master.questions:
        points = sum(question.points for question in master.questions)
        print(
            f"{counted(len(master.questions), 'exercise')}: the solutions score "
            f"{points:g} of {points:g}, and the blanks 0."
        )
    print(*(f"Wrote {path}" for path in written), sep="\n")
    return 0
