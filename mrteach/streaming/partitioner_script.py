"""`-partitioner ./partition.py`, as madoop has it. Bare Hadoop takes only a Java class there.

The script gets the number of reducers as its argument and the mapper's lines on stdin, and prints
a reducer's number for each line. The local engine simply runs it. For Hadoop, `mrteach_labels.py`
runs it beside the mapper and writes its choice in front of each key, where
KeyFieldBasedPartitioner finds it.
"""

from dataclasses import replace
from pathlib import Path

from mrteach.stages import hashing
from mrteach.streaming import commands, labels
from mrteach.streaming.settings import PARTITION_OPTIONS
from mrteach.streaming.spec import Spec

WRAPPER = "mrteach_labels.py"
BY_FIELDS = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"


def for_bare_hadoop(staged: Spec, folder: Path) -> Spec:
    """The same job in terms that Hadoop understands. What it needs is added to `folder`."""
    if not staged.has_partitioner_script:
        return staged
    if not staged.reducers:
        return replace(staged, partitioner=None)
    script = commands.words(staged.partitioner or "")
    settings = {
        "labels": [hashing.label_for(number, staged.reducers) for number in range(staged.reducers)],
        "partitioner": [*script, str(staged.reducers)],
    }
    source = Path(labels.__file__).read_text(encoding="utf-8")
    start = f"\nif __name__ == '__main__':\n    main(sys.argv[1], sys.argv[2:], **{settings!a})\n"
    (folder / WRAPPER).write_text(source + start, encoding="utf-8", newline="\n")

    def wrapped(role: str) -> str:
        return f"python3 {WRAPPER} {role} {getattr(staged, role) or 'cat'}"

    return replace(
        staged,
        mapper=wrapped("mapper"),
        combiner=staged.combiner and wrapped("combiner"),
        reducer=wrapped("reducer"),
        partitioner=BY_FIELDS,
        files={**staged.files, WRAPPER: str(folder / WRAPPER)},
    ).having({PARTITION_OPTIONS: f"-k1.1,1.{labels.LENGTH}"})
