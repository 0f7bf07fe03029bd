"""mrteach hadoop: start, use and stop a real Hadoop cluster in Docker."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from mrteach import hadoop
from mrteach.cli import streaming
from mrteach.engines.hadoop import docker_cli, java, tutorial
from mrteach.errors import MrteachError
from mrteach.streaming.arguments import parse
from mrteach.streaming.inputs import list_files


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mrteach hadoop", description="Real Hadoop, in Docker.")
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, about: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=about, description=about)

    up = action("up", "start the cluster, and wait until a job can run")
    up.add_argument("--workers", type=int, metavar="N", help="2, or as many as it already has")
    up.add_argument("--port-offset", type=int, metavar="N", help="add N to every web port")
    action("status", "exit with 0 if a job can run, or say why not")
    down = action("down", "remove the containers, but keep the files in HDFS")
    down.add_argument("--wipe", action="store_true", help="delete the files in HDFS too")
    action("exec", "run a command, such as `hdfs dfs -ls /`, with your files at hand").add_argument(
        "command", nargs=argparse.REMAINDER
    )
    java = action("java", "compile a Java job and run it")
    java.add_argument("sources", nargs="+", metavar="SOURCE", help="a .java file or a folder")
    java.add_argument("-input", action="append", required=True, metavar="PATH")
    java.add_argument("-output", required=True, metavar="FOLDER")
    java.add_argument("-main", metavar="CLASS", help="the driver, if several classes have a main")
    java.add_argument("-D", action="append", default=[], metavar="NAME=VALUE")
    action("stop", "pull a worker's plug").add_argument("worker")
    action("start", "bring a stopped worker back").add_argument("worker")
    action("build", "build the image ahead of time; takes the options of `docker build`")
    return parser


def _pasted(command: list[str]) -> int:
    """A Streaming job whose input is here takes it along. All else runs as `exec` would run it."""
    try:
        spec = parse(command)
        is_here = bool(list_files(spec.inputs, spec.settings))
    except MrteachError:
        is_here = False
    if is_here:
        return streaming.main(["--engine", "hadoop", *command])
    return tutorial.execute(command, None, None)


def main(argv: list[str]) -> int:
    if argv[:1] == ["jar"] or (argv and Path(argv[0]).name in tutorial.HADOOPS):
        return _pasted(["hadoop", *argv] if argv[0] == "jar" else argv)
    parser = _parser()
    given, others = parser.parse_known_args(argv)
    if others and given.action != "build":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    match given.action:
        case "up":
            print(hadoop.up(given.workers, port_offset=given.port_offset))
        case "status":
            print(now := hadoop.status())
            return 0 if now else 1
        case "down":
            hadoop.down(wipe=given.wipe)
            print(f"The cluster is down. Its files are {'deleted' if given.wipe else 'kept'}.")
        case "exec":
            command = given.command[given.command[:1] == ["--"] :]
            if not command:
                parser.error("exec needs a command, such as: hdfs dfs -ls /")
            return tutorial.execute(command, None, None)
        case "java":
            spec = parse([f"-D{setting}" for setting in given.D])
            spec = replace(spec, inputs=tuple(given.input), output=given.output)
            result = java.run(given.sources, spec, given.main)
            print(result.summary(), f"Output directory: {given.output}", sep="\n", file=sys.stderr)
        case "stop":
            print(hadoop.stop_worker(given.worker))
        case "start":
            print(hadoop.start_worker(given.worker))
        case "build":
            docker_cli.build(others)
            print(docker_cli.image())
    return 0
