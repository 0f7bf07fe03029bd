"""mrteach streaming: run a job with the arguments of `mapred streaming`."""

import argparse
import sys
from pathlib import Path

from mrteach import runner
from mrteach.engines import ENGINES
from mrteach.engines.output import refuse_to_replace_input
from mrteach.errors import MrteachError
from mrteach.progress import Watch, progress_bar
from mrteach.streaming.arguments import GENERIC, OPTIONS, parse
from mrteach.streaming.shipping import with_scripts


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="mrteach streaming",
        usage="%(prog)s [--engine ENGINE] [--report FILE] [GENERIC OPTIONS] -input PATH "
        "-output FOLDER [-mapper COMMAND] [-reducer COMMAND] [STREAMING OPTIONS]",
        epilog=f"Generic options: {' '.join(GENERIC)}. "
        f"Streaming options: {' '.join(option for option in OPTIONS if option not in GENERIC)}.",
        allow_abbrev=False,
    )
    parser.add_argument("--engine", choices=ENGINES, default="local")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the counters as JSON")
    ours, hadoops = parser.parse_known_args(["-h"] if argv in (["-help"], ["-info"]) else argv)
    if ours.report and not ours.report.parent.is_dir():
        raise MrteachError(f"There is no folder {ours.report.parent} for the report.")

    spec = parse(hadoops)
    if ours.report:
        confs = [hadoops[at + 1] for at, word in enumerate(hadoops) if word in ("-conf", "--conf")]
        refuse_to_replace_input(with_scripts(spec), ours.report, confs)
    with progress_bar() as bar:
        result = runner.run(spec, ours.engine, Watch(progress=bar))
    if ours.report:
        import json

        ours.report.write_text(json.dumps(result.report(), indent=1), encoding="utf-8")
    lines = []
    for group, counters in [("Counters", result.counters), *result.user_counters.items()]:
        lines += [group, *(f"    {name}={count}" for name, count in counters.items())]
    lines += [f"Hint: {hint}" for hint in result.hints]
    print(*lines, f"Output directory: {result.spec.output}", sep="\n", file=sys.stderr)
    return 0
