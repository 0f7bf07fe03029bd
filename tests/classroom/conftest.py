import pytest
from classroom_support import EVERY_KIND, HOMEWORK, Copy, unmet, write_master

from mrteach import MrteachError
from mrteach.classroom.grading import isolation
from mrteach.classroom.notebooks import attempts, copies


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return write_master(tmp_path_factory.mktemp("instructor") / "homework.ipynb", HOMEWORK)


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    return write_master(tmp_path_factory.mktemp("instructor") / "every-kind.ipynb", EVERY_KIND)


@pytest.fixture(scope="module")
def right(homework):
    return Copy(attempts.solved(homework))


@pytest.fixture(scope="module")
def blank(homework):
    return Copy(copies.student_copy(homework))


@pytest.fixture(scope="session")
def bubblewrap():
    try:
        return isolation.first_that_works(isolation.Isolation(), ["bubblewrap"])
    except MrteachError as error:
        unmet(str(error))
