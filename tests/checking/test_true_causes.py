"""A verdict is right, and a cause is named only when it is the cause."""

import sys

import pytest
from student_scripts import ONE_KEY, SUM, TEXT, WORDS, each_key, each_line

from mrteach import Job, MrteachError

ROWS = "name,size\n" + "".join(f"row{number},{number}\n" for number in range(20))
FIELDS = "print(line.strip().replace(',', '\\t'))"


def test_a_header_skipped_in_every_split_gets_a_hint(job, write, engine):
    skipping = job(each_line(FIELDS, before="next(sys.stdin)"), SUM)
    result = skipping.run(write("in.txt", ROWS), engine=engine)
    assert len(list(result.lines())) == 19
    [hint] = result.hints
    [lost] = set(ROWS.split()[1:]) - {line.replace("\t", ",") for line in result.lines()}
    assert f"`{lost}`" in hint


@pytest.mark.parametrize(
    ("mapper", "options"),
    [
        (each_line(FIELDS, before="next(sys.stdin)"), {"maps": 1}),
        (each_line("if line.startswith('name'): continue", FIELDS), {}),
    ],
)
def test_a_header_skipped_safely_gets_none(mapper, options, job, write):
    assert job(mapper, SUM, **options).run(write("in.txt", ROWS)).hints == []


def test_a_mapper_that_opens_the_input_itself_gets_a_hint(job, write, tmp_path):
    mapper = WORDS.replace("sys.stdin", f"open({str(tmp_path / 'in.txt')!r})")
    result = job(mapper, SUM).run(write("in.txt", TEXT))
    assert dict(result.pairs())["cat"] == 4
    assert "counted 2 times" in result.hints[0]


def test_a_file_that_a_reducer_wrote_is_named(job, write, engine):
    reducer = each_key("print(key, len(values), file=out)", before="out = open('answer.txt', 'w')")
    result = job(WORDS, reducer).run(write("in.txt", TEXT), engine=engine)
    assert list(result.lines()) == []
    assert "answer.txt" in result.hints[0]


@pytest.mark.parametrize("reading", ["sys.stdin.readline()", "input()"])
def test_a_mapper_that_reads_one_line_gets_a_hint(reading, job, write):
    mapper = f"import sys\nprint({reading}.split()[0], 1, sep='\\t')\n"
    assert "only the first line" in job(mapper, SUM).run(write("in.txt", TEXT)).hints[0]


def test_a_mapper_that_writes_nothing_gets_the_facts(job, write):
    mapper = "def main():\n    print(1)\nif __name__ == 'main':\n    main()\n"
    hints = job(mapper, SUM).run(write("in.txt", TEXT)).hints
    assert hints == ["The mapper read 4 records and wrote nothing."]


def test_a_printed_tuple_has_no_tab(failure):
    assert "a tab" in failure(TEXT, each_line("print((line.split()[0], 1))"), SUM)


def mean(key, values):
    values = list(values)
    yield key, sum(values) / len(values)


@pytest.mark.parametrize("scale", [1e-12, 1e-30, 1e15])
def test_a_wrong_job_fails_its_check_at_any_scale(scale, write):
    job = Job(lambda _, line: [("all", int(line) * scale)], mean, combiner=mean)
    assert not job.check(write("in.txt", "1\n2\n9\n20\n3\n"))


@pytest.mark.parametrize("odd", ["inf", "-inf", "nan"])
def test_a_right_job_passes_with_any_float_in_a_dict(odd, write):
    def reducer(key, values):
        yield key, {"limit": float(odd), "total": sum(values)}

    job = Job(lambda _, line: [("all", float(line))], reducer)
    assert job.check(write("in.txt", "0.1\n0.2\n0.3\n0.7\n"))


def test_a_forgotten_strip_is_no_debug_print(failure):
    said = failure("a\nb\n", each_line("print(line + '\\t1')"), SUM)
    assert "line.strip()" in said
    assert "stderr" not in said


def test_a_mapper_that_holds_only_a_function(job, write):
    mapper = "def mapper(offset, line):\n    yield line, 1\n"
    [hint] = job(mapper, SUM).run(write("in.txt", TEXT)).hints
    assert "nothing calls it" in hint


def test_a_function_that_reads_stdin(write):
    def mapper(offset, line):
        for line in sys.stdin:
            yield line, 1

    with pytest.raises(MrteachError, match="stdin"):
        Job(mapper).run(write("in.txt", TEXT))


def test_the_maximum_of_numbers_that_are_still_text(job, write):
    write("in.txt", "9\n10\n100\n")
    in_scripts = job(ONE_KEY, each_key("print(key, max(values), sep='\\t')"))
    in_functions = Job(lambda _, line: [("all", line)], lambda key, values: [(key, max(values))])
    for wrong in (in_scripts, in_functions):
        assert "still text" in wrong.run("in.txt").hints[0]
    right = job(ONE_KEY, each_key("print(key, max(values, key=int), sep='\\t')"))
    assert right.run("in.txt").hints == []


def test_the_names_of_functions_in_quotes(write, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "my_mapper", mean, raising=False)
    with pytest.raises(MrteachError, match="quotes"):
        Job("my_mapper").run(write("in.txt", TEXT))


def test_a_document_of_several_lines_that_a_split_cuts(failure):
    document = '{\n "name": "a long enough name",\n "size": 3,\n "tags": ["a", "b"]\n}\n'
    said = failure(document, "import json, sys\nprint(json.load(sys.stdin)['name'])\n")
    assert "split" in said
    assert "whole" in said
