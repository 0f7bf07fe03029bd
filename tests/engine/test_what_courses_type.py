"""Command lines from tutorials, and the partitioner scripts of madoop's users."""

from pathlib import Path

import pytest

from mrteach import Job, MrteachError

JOB = "-files words.py,total.py -input in.txt -output out -mapper words.py -reducer total.py"
BY_LETTER = """
    #!/usr/bin/env python3
    import sys
    for line in sys.stdin:
        print((line[0] >= "g") + (line[0] >= "m") % int(sys.argv[1]))
"""


@pytest.mark.parametrize("command", ["streaming", "check"])
@pytest.mark.parametrize(
    "start",
    [
        "hadoop jar /usr/local/hadoop/share/hadoop/tools/lib/hadoop-streaming-3.3.6.jar",
        "$HADOOP_HOME/bin/hadoop jar hadoop-streaming.jar",
        "yarn jar hadoop-streaming-*.jar",
        "mapred streaming",
    ],
)
def test_a_pasted_command_line_runs(command, start, word_count, mrteach):
    assert mrteach(f"{command} {start} {JOB}").returncode == 0
    if command == "streaming":
        assert Path("out/part-00000").read_bytes() == b"bar\t1\nfoo\t3\nlabs\t1\nquux\t2\n"


@pytest.mark.hadoop
def test_a_pasted_command_line_runs_on_the_cluster(word_count, mrteach):
    assert mrteach(f"hadoop hadoop jar hadoop-streaming-3.3.6.jar {JOB}").returncode == 0
    assert Path("out/part-00000").read_bytes() == b"bar\t1\nfoo\t3\nlabs\t1\nquux\t2\n"


def test_a_partitioner_script_picks_each_lines_reducer(word_count, write, engine):
    write("partition.py", BY_LETTER[1:])
    options = {"combiner": "total.py", "partitioner": "./partition.py", "reducers": 3}
    result = Job("words.py", "total.py", **options).run("in.txt", engine=engine)
    parts = [part.read_bytes() for part in result.parts]
    assert parts == [b"bar\t1\nfoo\t3\n", b"labs\t1\n", b"quux\t2\n"]
    assert "Hadoop" in " ".join(result.hints)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("print(0)", "read 7 lines and printed 1"),
        ("import sys\nfor line in sys.stdin: print(2)", "from 0 to 1"),
        ("import sys\nfor line in sys.stdin: print(line.split()[0])", "from 0 to 1"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_wrong_partitioner_script_is_named(script, said, word_count, write):
    job = Job("words.py", "total.py", partitioner=write("partition.py", script), reducers=2)
    with pytest.raises(MrteachError, match=f"(?s)(?=.*{said})(?=.*partition.py)"):
        job.run("in.txt")
