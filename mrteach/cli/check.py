"""mrteach check: find out whether a job's answer holds however Hadoop runs it."""

import argparse
import io
import sys

from mrteach.checking.search import check
from mrteach.streaming.arguments import parse


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="mrteach check",
        usage="%(prog)s [--seed N] <the arguments of mrteach streaming>",
        description="Rerun a job with other splits, reducers, orders of values and combiner "
        "passes. Exit with 0 if its answer holds, and with 1 if not. -output is never written.",
        allow_abbrev=False,
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks samples and orders")
    for option in ("--engine", "--report"):
        parser.add_argument(option, help="accepted and not used: a check always runs here")
    ours, hadoops = parser.parse_known_args(["-h"] if argv in (["-help"], ["-info"]) else argv)
    verdict = check(parse(hadoops), ours.seed)
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a pipe has a narrow code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    print(verdict)
    return 0 if verdict else 1
