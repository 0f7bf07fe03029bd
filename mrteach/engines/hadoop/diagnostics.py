"""Read Hadoop's account of why an attempt ended, which is mostly a Java stack trace."""

import re

from mrteach.errors import Failure, TaskFailed

KILLED = 128 + 9  # Java's exit code for a script that was killed.
TASK_FOLDER = r"(?<![^\s\"'])/[^\s\"']*/container_\w+/(\./)*"


def as_failure(diagnostics: str) -> TaskFailed:
    """The failure that the local engine would have raised."""
    if found := re.search(r"subprocess failed with code (\d+)", diagnostics):
        if int(found[1]) == KILLED:
            reason = "was killed by signal 9, as happens when its worker runs out of memory"
            return TaskFailed(reason, Failure.EXIT_CODE, -9)
        return TaskFailed(f"exited with code {found[1]}", Failure.EXIT_CODE, int(found[1]))
    if program := re.search(r'Cannot run program "(.*?)"', diagnostics):
        return TaskFailed.no_program(re.sub(TASK_FOLDER, "", program[1]))
    if re.search("Broken pipe|Stream closed", diagnostics) and "PipeMap" in diagnostics:
        return TaskFailed.unread_input()
    if silence := re.search(r"[Tt]imed out after (\d+) secs", diagnostics):
        return TaskFailed.silent(int(silence[1]))
    if re.search(r"unusable node|\*lost\* node", diagnostics):
        return TaskFailed("was lost with its worker", Failure.KILLED)
    causes = re.findall(r"^Caused by: (.*)", diagnostics, re.MULTILINE)
    root = causes[-1] if causes else diagnostics.partition("\n")[0]
    root = re.sub(r"^(Error: |\[.*?\])", "", root).rstrip(". ")
    kind = Failure.CANNOT_START if "ClassNotFoundException" in root else Failure.BAD_DATA
    return TaskFailed(f"failed: {root or 'no reason given'}", kind)


def students_frames(diagnostics: str) -> list[str]:
    return re.findall(r"^\tat (?!org\.apache\.hadoop|javax?\.|jdk\.|sun\.).*", diagnostics, re.M)


def scripts_own(stderr: str) -> str:
    """Streaming prints its own stack traces into the script's stderr."""
    trace = r"^(java\.[\w.]+(Exception|Error)\b.*\n)(\tat .*\n|\t\.\.\. .*\n|Caused by: .*\n)+"
    return re.sub(rf"{trace}|^log4j:WARN .*\n|{TASK_FOLDER}", "", stderr, flags=re.MULTILINE)
