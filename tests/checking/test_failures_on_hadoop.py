"""A job on the cluster gets the same help as a local one."""

import pytest
from student_scripts import CSV, FLUSH, MEAN, READINGS, RUNNING_KEY, TEXT, WORDS, each_line

from mrteach.errors import TaskFailed

pytestmark = pytest.mark.hadoop
ONCE = {"mapreduce.map.maxattempts": 1, "mapreduce.reduce.maxattempts": 1}
IDLE = each_line("n += 1", before="n = 0", after="print(1 / n)")


@pytest.mark.parametrize(
    ("data", "scripts", "reducers", "said"),
    [
        (READINGS + "apr,?\n", [each_line("float(line[4:])"), MEAN], 1, "line 31 of in.txt"),
        (TEXT, ["print('here')\n" + WORDS, RUNNING_KEY + FLUSH], 1, "from mapper.py, line 1"),
        ("a,1\n", [CSV, IDLE], 2, "This reducer had no input"),
    ],
    ids=["a record", "a debug print", "no input"],
)
def test_a_failure_is_explained(data, scripts, reducers, said, job, write):
    with pytest.raises(TaskFailed, match=said):
        job(*scripts, reducers=reducers, properties=ONCE).run(
            write("in.txt", data), engine="hadoop"
        )


def test_the_hints_are_those_of_the_local_engine(job, write):
    flawed = job(WORDS, RUNNING_KEY, reducers=2, properties={"mapreduce.job.reducers": 3})
    hints = flawed.run(write("in.txt", "10\n" * 95 + "2 100 4 20 3\n"), engine="hadoop").hints
    assert hints == flawed.run("in.txt").hints
    assert any("Skew" in hint for hint in hints)
