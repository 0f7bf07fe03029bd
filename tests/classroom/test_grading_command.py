import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from classroom_support import HOMEWORK, gradebook, mrteach, write_master

from mrteach.classroom.grading.isolation import Isolation
from mrteach.classroom.grading.sandbox import Sandbox
from mrteach.classroom.grading.state import State
from mrteach.classroom.notebooks import attempts, files


def test_without_a_sandbox_it_refuses_and_names_the_flag(homework, right, tmp_path):
    files.write(tmp_path / "in/ann.ipynb", right.notebook)
    nothing = os.environ | {"PATH": str(tmp_path)}
    done = mrteach("grade", homework.path, tmp_path / "in", "-o", tmp_path / "out", env=nothing)
    assert done.returncode == 1
    assert "--trust-submissions" in done.stderr
    assert not (tmp_path / "out").exists()


def test_it_writes_nothing_among_the_submissions(homework, tmp_path):
    done = mrteach("grade", homework.path, tmp_path, "-o", tmp_path / "out")
    assert "outside the submissions" in done.stderr


def test_a_master_that_fails_its_own_checks_grades_nobody(tmp_path, right):
    master = write_master(tmp_path / "homework.ipynb", HOMEWORK.replace("gives=9", "gives=10"))
    files.write(tmp_path / "in/ann.ipynb", right.notebook)
    done = mrteach(
        "grade", master.path, tmp_path / "in", "-o", tmp_path / "out", "--trust-submissions"
    )
    assert "With the solution, sum fails" in done.stderr
    assert not (tmp_path / "out/grades.csv").exists()


def test_the_seed_is_secret_and_lasts_unless_one_is_given(homework, tmp_path):
    state = State(tmp_path / "a", homework, Isolation(), None)
    state.save()
    first = state.seed
    assert State(tmp_path / "a", homework, Isolation(), None).seed == first
    assert State(tmp_path / "b", homework, Isolation(), None).seed != first
    assert State(tmp_path / "a", homework, Isolation(), "mine").seed == "mine"


def test_hidden_inputs_follow_the_seed_and_visible_ones_do_not(tmp_path):
    draft = HOMEWORK.partition("--- code\ndef answer(words)")[0].replace(
        'assert answer(numbers) == sum(scaled(numbers)), "secret message"',
        'assert answer(numbers) == 3 * sum(numbers), f"drew {shown} {numbers}"',
    )
    draft = draft.replace("    check.call(", "    shown = check.random().random()\n    check.call(")
    master = write_master(tmp_path / "homework.ipynb", draft)
    files.write(
        tmp_path / "in/ann.ipynb", attempts.solved(master, {"sum": "answer = lambda it: 9"})
    )
    drawn = []
    for seed in "ab":
        output = tmp_path / "out"
        mrteach(
            "grade",
            master.path,
            tmp_path / "in",
            "-o",
            output,
            "--trust-submissions",
            "--seed",
            seed,
        )
        summary = (output / "summary.html").read_text(encoding="utf-8")
        drawn.append(summary.partition("drew ")[2].partition("]")[0].split(" ", 1))
    assert drawn[0][0] == drawn[1][0]
    assert drawn[0][1] != drawn[1][1]


@pytest.mark.sandbox
def test_private_files_stay_hidden_even_among_pythons_own(bubblewrap):
    """In an installed package, that is where the course's masters are."""
    folder = Path(pytest.__file__).parent
    lone = Path(psutil.__file__).with_name("_psosx.py")
    walls = replace(bubblewrap, private=(str(folder), pytest.__file__, str(lone)))
    sandbox = Sandbox(walls)
    try:
        assert sandbox.call(os.listdir, str(folder)) == []
        assert sandbox.call(os.path.getsize, str(lone)) == 0
        assert sandbox.call(os.path.getsize, psutil.__file__) > 0
    finally:
        sandbox.close()


@pytest.mark.sandbox
def test_jobs_of_every_kind_are_graded(bubblewrap, every_kind, tmp_path):
    lucky = {"words": ("sum(counts)", "len(list(counts))"), "hottest": ("max(int(", "max((")}
    files.write(tmp_path / "in/lucky.ipynb", attempts.solved(every_kind, lucky))
    done = mrteach("grade", every_kind.path, tmp_path / "in", "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert list(gradebook(tmp_path / "out")["lucky"].values()) == ["lucky", *"001113", ""]


@pytest.mark.sandbox
def test_an_interruption_leaves_no_process_and_the_next_run_resumes(
    bubblewrap, homework, right, tmp_path
):
    files.write(tmp_path / "in/ann.ipynb", right.notebook)
    files.write(tmp_path / "in/bob.ipynb", right.adding("while True: pass", "answer-sum").notebook)
    arguments = ["grade", homework.path, tmp_path / "in", "-o", tmp_path / "out", "--workers", "1"]
    grader = subprocess.Popen([sys.executable, "-m", "mrteach", *arguments])
    while len(list(tmp_path.glob("out/.grading/[!.]*.json"))) < 2:
        assert grader.poll() is None
        time.sleep(0.05)
    family = psutil.Process(grader.pid).children(recursive=True)
    grader.send_signal(signal.SIGTERM)
    assert grader.wait() == 130
    assert all(it.status() == psutil.STATUS_ZOMBIE for it in psutil.wait_procs(family, 5)[1])

    (tmp_path / "in/bob.ipynb").unlink()
    assert "(1 unchanged" in mrteach(*arguments, "--forget", "bob").stdout
    assert gradebook(tmp_path / "out")["ann"]["total"] == "7"
