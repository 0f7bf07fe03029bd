import os
import subprocess
import textwrap
import threading
from pathlib import Path

import pytest

from mrteach import hadoop


@pytest.fixture
def write():
    """Write a file, from bytes or from indented text, and return its name."""

    def write(name, contents):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(contents, str)
        Path(name).write_bytes(textwrap.dedent(contents).encode() if is_text else contents)
        return name

    return write


@pytest.fixture(params=["local", pytest.param("hadoop", marks=pytest.mark.hadoop)])
def engine(request):
    """The test runs once on each engine."""
    return request.param


@pytest.fixture
def unmet():
    """A need that is not met skips the test at home, and fails it in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(autouse=True)
def cluster(request, unmet):
    if request.node.get_closest_marker("hadoop") and not (status := hadoop.status()):
        unmet(f"Needs the cluster. {status.problem}")


@pytest.fixture
def in_process(monkeypatch):
    """Tasks run in this interpreter, in which no thread or process can start: as in a browser."""

    def refuse(*arguments, **options):
        raise AssertionError("a thread or a process was started")

    monkeypatch.setenv("MRTEACH_IN_PROCESS", "1")
    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(subprocess.Popen, "_execute_child", refuse)
