"""Run a student's `run.sh` for real, with the local engine answering for Hadoop's commands.

`hadoop`, `hdfs`, `mapred` and `yarn` are small scripts that send their arguments here through a
named pipe. So each job runs in this process, where a check can vary it like any other.
"""

import os
import posixpath
import re
import shutil
import subprocess
import tempfile
import threading
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from mrteach import runner
from mrteach.classroom.exercises import neighbours
from mrteach.engines import cleanup
from mrteach.engines.output import temporary_output
from mrteach.errors import MrteachError
from mrteach.progress import Watch
from mrteach.result import Result
from mrteach.streaming.arguments import parse
from mrteach.streaming.shipping import as_saved_on_unix

LONGEST = 20  # Seconds for the whole script.
STAND_IN = """#!/bin/sh
printf '%s\\0' "$PWD" "${0##*/}" "$@" > "$HADOOP_HOME/request"
read -r status < "$HADOOP_HOME/reply"
cat "$HADOOP_HOME/printed"
exit "$status"
"""
START = 'bash "$0" input output; echo $? > "$HADOOP_HOME/request"'


def run_shell_script(name: str, *inputs: Path) -> Result:
    """`bash NAME input output`, with the inputs in the folder `input`. Its last job counts."""
    if not (hasattr(os, "mkfifo") and shutil.which("bash")):
        raise MrteachError(f"{name} cannot be run here: it needs bash on Linux, macOS or WSL.")
    if not Path(name).is_file():
        raise MrteachError(f"There is no file {name}. Run the cell that writes it.")
    with tempfile.TemporaryDirectory(prefix="mrteach-") as scratch:
        home, work = Path(scratch, "hadoop"), Path(scratch, "work")
        cluster = _Cluster(home)
        for needed in neighbours.needed_by([name], Path()):
            _copy(Path(needed), work / needed)
        (work / name).write_bytes(as_saved_on_unix(Path(name).read_bytes()))
        for path in inputs:
            _copy(path, work / "input" / path.name)
            _copy(path, cluster.path("input") / path.name)
        with tempfile.TemporaryFile() as stderr:
            status = cluster.serve(["sh", "-c", START, name], work, stderr.fileno())
            stderr.seek(0)
            said = stderr.read(2000).decode(errors="replace").strip()
        if cluster.failure:
            raise cluster.failure
        if status or not cluster.result:
            ending = f"ended with code {status}" if status else "ran no Streaming job"
            raise MrteachError(f"{name} {ending}.\n{said}".strip())
        return cluster.result


class _Cluster:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.result: Result | None = None
        self.failure: MrteachError | None = None  # Of a job.
        (home / "bin").mkdir(parents=True)
        for command in ("hadoop", "hdfs", "mapred", "yarn"):
            (home / "bin" / command).write_text(STAND_IN, encoding="utf-8")
            (home / "bin" / command).chmod(0o755)
        for pipe in ("request", "reply"):
            os.mkfifo(home / pipe)

    def path(self, name: str) -> Path:
        """HDFS is a folder, and no name leads out of it."""
        inside = posixpath.join("/user/hadoop", re.sub(r"^hdfs://[^/]*", "", name))
        return self.home / "hdfs" / posixpath.normpath(inside).lstrip("/")

    def serve(self, command: list[str], folder: Path, stderr: int) -> int:
        path = os.pathsep.join([str(self.home / "bin"), *os.get_exec_path()])
        variables = os.environ | {"HADOOP_HOME": str(self.home), "PATH": path}
        quiet = subprocess.DEVNULL
        options = {"stdin": quiet, "stdout": quiet, "stderr": stderr, "start_new_session": True}
        shell = subprocess.Popen(command, cwd=folder, env=variables, **options)  # type: ignore[call-overload]
        alarm = threading.Timer(LONGEST, (self.home / "request").write_bytes, [b""])
        alarm.daemon = True
        alarm.start()
        try:
            while b"\0" in (request := (self.home / "request").read_bytes()):
                where, *words = os.fsdecode(request).split("\0")[:-1]
                with chdir(where):
                    (self.home / "printed").write_bytes(b"")
                    status = self._answer(words, stderr)
                (self.home / "reply").write_bytes(b"%d\n" % status)
        finally:
            alarm.cancel()
            cleanup.kill(shell.pid, is_running=shell.poll() is None)
            shell.wait()
        if not request:
            raise MrteachError(f"{command[-1]} does not finish. Is a loop endless?")
        return int(request)

    def _answer(self, words: list[str], stderr: int) -> int:
        is_job = words[1:2] not in (["dfs"], ["fs"])
        try:
            return self._run_job(words) if is_job else self._move_files(words[2:])
        except (MrteachError, OSError, ValueError) as error:
            if is_job and isinstance(error, MrteachError):
                self.failure = self.failure or error
            os.write(stderr, f"{' '.join(words[:3])}: {error}\n".encode(errors="replace"))
            return 1

    def _run_job(self, words: list[str]) -> int:
        spec = parse(words)
        inputs = tuple(str(self.path(str(name))) for name in spec.inputs)
        if not spec.output or self.path(spec.output).exists():
            raise MrteachError("A job needs an -output folder that does not exist yet.")
        with temporary_output() as kept:
            self.result = runner.run(
                replace(spec, inputs=inputs, output=str(kept)), "local", Watch()
            )
        _copy(kept, self.path(spec.output))
        return 0

    def _move_files(self, words: list[str]) -> int:
        """`hdfs dfs`, as far as a script needs it around its jobs."""
        action, *names = (word for at, word in enumerate(words) if not at or word[:1] != "-")
        found = [match for name in names for match in self._matches(name)]
        if action in ("-rm", "-rmr"):
            for path in found:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        elif action == "-mkdir":
            for name in names:
                self.path(name).mkdir(parents=True, exist_ok=True)
        elif action in ("-put", "-copyFromLocal"):
            target = self.path(names.pop() if names[1:] else ".")
            for source in map(Path, names):
                is_inside = target.is_dir() and target.name != source.name
                _copy(source, target / source.name if is_inside else target)
        elif action in ("-cat", "-text"):
            (self.home / "printed").write_bytes(b"".join(path.read_bytes() for path in found))
        elif action == "-test":
            return 0 if found else 1
        elif action not in ("-ls", "-get", "-getmerge", "-copyToLocal"):  # These change no job.
            raise ValueError("a check has no stand-in for that")
        return 0

    def _matches(self, name: str) -> list[Path]:
        return sorted(self.home.glob(self.path(name).relative_to(self.home).as_posix()))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)
