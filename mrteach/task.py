"""What a mapper or a reducer can tell Hadoop, and learn from it. Java calls this the Context.

Outside a job these do nothing, or give a default, so a mapper can still be called by hand.
This module travels with function jobs, so it uses the standard library alone.
"""

import os
import sys

_counters: dict[tuple[str, str], int] = {}


def count(group: str, name: str, amount: int = 1) -> None:
    """Add to a counter. The job's totals are in `result.user_counters[group][name]`."""
    if not hasattr(amount, "__index__"):
        raise TypeError(f"Hadoop's counters hold whole numbers, so cannot grow by {amount!r}")
    _counters[group, name] = _counters.get((group, name), 0) + int(amount)


def status(message: str) -> None:
    """Say what the task is doing. It also tells Hadoop that a slow task is still alive."""
    if setting("mapreduce.task.id"):
        _report(f"status:{message}")


def setting(name: str, default: str = "") -> str:
    """One of the job's properties, or one of its `env` variables."""
    variable = "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in name)
    return os.environ.get(variable, default)


def input_file() -> str:
    """The URI of the file that this map task reads."""
    return os.environ.get("mapreduce_map_input_file", "")  # noqa: SIM112


def number() -> int:
    """Which map task, or which reduce task, this is. The first is 0."""
    return int(setting("mapreduce.task.partition", "0"))


def send_counters() -> None:
    """A line for each counter when the task ends is much quicker than a line for each count."""
    for names, amount in _counters.items():
        group, name = (str(text).replace(",", ";") for text in names)  # Commas part the fields.
        _report(f"counter:{group},{name},{amount}")
    _counters.clear()


def _report(message: str) -> None:
    sys.stderr.write(f"reporter:{' '.join(message.splitlines())}\n")
