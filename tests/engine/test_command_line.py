import subprocess
import sys
from pathlib import Path

import pytest

from mrteach import Job, MrteachError
from mrteach.checking.hints import hints
from mrteach.streaming.arguments import parse


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("-input nowhere -output out", 5, "nowhere does not exist"),
        ("-input in.txt -output taken", 5, "already exists"),
        ("-input in.txt -output out -maper cat", 1, "Did you mean -mapper?"),
        ("-input in.txt -output new/out -mapper bad.py", 1, "ZeroDivisionError"),
        ("-input in.txt", 1, "needs an -output"),
    ],
)
def test_errors_are_short_and_leave_nothing(options, status, message, write, scratch, mrteach):
    write("in.txt", "a\n"), write("bad.py", "1 / 0"), write("taken/mine", "mine")
    before = set(Path().rglob("*"))
    done = mrteach(f"streaming {options}")
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert "mrteach/" not in done.stderr
    assert len(done.stderr.splitlines()) < 20
    assert set(Path().rglob("*")) == before
    assert not list(scratch.iterdir())


def test_a_job_prints_its_counters_and_never_loads_pandas(word_count):
    command = [sys.executable, "-X", "importtime", "-m", "mrteach", "streaming", "-input", "in.txt"]
    command += [
        "-output",
        "out",
        "-mapper",
        "words.py",
        "-reducer",
        "total.py",
        "-numReduceTasks",
        "2",
    ]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Reduce output records=4" in done.stderr
    assert "pandas.core" not in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        "-libjars mine.jar",
        "-fs hdfs://namenode:8020",
        "-jt somewhere:8032",
        "-files hdfs:///side.txt",
        "-input hdfs:///in",
        "-mapper com.example.MyMapper",
        "-mapper cat -combiner MyCombiner",
        "-partitioner com.example.ByYear",
        "-inputformat org.apache.hadoop.mapred.FixedLengthInputFormat",
        "-outputformat org.apache.hadoop.mapred.MapFileOutputFormat",
        "-D mapred.output.value.groupfn.class=com.example.Grouper",
        "-D mapred.output.compress=true -D mapred.output.compression.codec=SnappyCodec",
    ],
)
def test_what_needs_a_jvm_points_to_hadoop(options, write, streaming):
    write("in.txt", "a\n")
    with pytest.raises(MrteachError, match="--engine hadoop"):
        streaming(options)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-mapper cat -mapper wc", "more than once"),
        ("-mapper cat stray", "stray"),
        ("-D nonsense", "name=value"),
        ("-numReduceTasks two", "whole number"),
        ("-numReduceTasks -1", "whole number"),
        ("-io morse -mapper cat", "typedbytes"),
        ("-D a=${a}x -mapper cat", "refers to itself"),
        ("-conf in.txt", "as XML"),
        ("-files in.txt#../up", "plain name"),
    ],
)
def test_bad_options_are_named(options, message, write, streaming):
    write("in.txt", "a\n")
    with pytest.raises(MrteachError, match=message):
        streaming(options)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("-D mapreduce.map.memory.mb=512", "mapreduce.map.memory.mb"),
        ("-combiner cat -numReduceTasks 0", "-combiner is not used"),
        ("-D mapred.text.key.comparator.options=-n", "KeyFieldBasedComparator"),
        ("-cmdenv 'A=two words'", "first space"),
    ],
)
def test_no_option_is_ignored_in_silence(options, note, write, streaming):
    write("in.txt", "a\n")
    assert note in " ".join(hints(streaming(options)))


def test_verbose_lists_the_splits(write, streaming, capsys):
    write("in.txt", "a\nb\n")
    streaming("-verbose")
    assert "in.txt:2+2" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_conf_file_from_windows(encoding, write, streaming):
    entry = "<property>\r\n<name> mapred.reduce.tasks </name>\r\n<value> 3 </value></property>"
    write("job.xml", f"<configuration>\r\n{entry}</configuration>".encode(encoding))
    write("in.txt", "a\n")
    assert len(streaming("-conf job.xml").parts) == 3


def test_a_spec_survives_its_own_command_line(write):
    job = Job(
        "cat",
        "aggregate",
        reducers=2,
        files=[write("a b/c,d.txt", ""), write("e.txt", "") + "#f"],
        env={"A": 1},
        partitioner="org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
        lazy_output=True,
    )
    spec = job.spec("in/*")
    assert parse(spec.arguments()) == spec
