"""A class that hands in mapper, reducer and run.sh, and no notebook."""

import pytest
from classroom_support import gradebook, mrteach

from mrteach.classroom.notebooks import copies, files, markup, names
from mrteach.classroom.notebooks.master import Master
from mrteach.resources import NOTEBOOKS

AS_IN_A_TUTORIAL = """#!/bin/bash
set -e
hdfs dfs -rm -r -f /user/me/counts
hadoop fs -mkdir -p /user/me/books
hadoop fs -put input/* /user/me/books
$HADOOP_HOME/bin/hadoop jar $HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-*.jar \\
  -file lengths_mapper.py -file lengths_reducer.py -input /user/me/books -output /user/me/counts \\
  -mapper lengths_mapper.py -reducer lengths_reducer.py
hdfs dfs -cat /user/me/counts/part-* | head
"""


@pytest.mark.sandbox
def test_files_count_as_the_cells_that_would_write_them(bubblewrap, tmp_path):
    master = Master(NOTEBOOKS / "assignments/word-lengths.ipynb")
    right = {
        names.written_file(cell.source): markup.solved(cell.source).partition("\n")[2] + "\n"
        for cell in master.cells
        if cell.role == "answer"
    }
    everyone = {
        "windows": {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in right.items()},
        "blank notebook": right,
        "tutorial": right | {"run.sh": AS_IN_A_TUTORIAL},
        "pipe": right | {"run.sh": "cat input/* | python3 lengths_mapper.py | sort"},
        "mapper only": {"lengths_mapper.py": right["lengths_mapper.py"]},
    }
    for student, texts in everyone.items():
        files.write_files(
            tmp_path / "in" / student, {name: text.encode() for name, text in texts.items()}
        )
    files.write(tmp_path / "in/blank notebook/mine.ipynb", copies.student_copy(master))
    done = mrteach("grade", master.path, tmp_path / "in", "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    totals = {student: row["total"] for student, row in gradebook(tmp_path / "out").items()}
    assert totals == {
        "windows": "10",
        "blank notebook": "10",
        "tutorial": "9",
        "pipe": "6",
        "mapper only": "3",
    }
    assert "ran no Streaming job" in (tmp_path / "out/feedback/pipe.html").read_text(
        encoding="utf-8"
    )
