"""The local engine beside madoop, mrjob, Hadoop's local runner and the shell pipe.

uv run --group bench python benchmarks/engine.py [words] [shapes] [scale] --hadoop JARS

--before names the `mrteach` command of another release, to race it too.
"""

import argparse
import gzip
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from harness import bible_times, call, machine, race, table

from mrteach import Job, datasets

SCRIPTS = Path(__file__).parent.absolute() / "scripts"
WORDS, TOTAL, SAME = (SCRIPTS / name for name in ("words.py", "total.py", "same.py"))
LIB = "org.apache.hadoop.mapred.lib"
SECONDARY_SORT = [
    *("-D", "stream.num.map.output.key.fields=2"),
    *("-D", "mapreduce.partition.keypartitioner.options=-k1,1"),
    *("-D", f"mapreduce.job.output.key.comparator.class={LIB}.KeyFieldBasedComparator"),
    *("-D", "mapreduce.partition.keycomparator.options=-k1,1 -k2,2n"),
    *("-partitioner", f"{LIB}.KeyFieldBasedPartitioner"),
]


def streaming(source, mapper=WORDS, reducer=TOTAL, reducers=2, extra=()):
    words = [*extra, "-input", source, "-output", "out", "-mapper", mapper]
    return [*words, *(["-reducer", reducer] if reducers else []), "-numReduceTasks", reducers]


def command(*words):
    return lambda folder: call(*words, cwd=folder)


def mrjob(name, source):
    def run(folder):
        os.environ["JOB"] = name
        call(sys.executable, SCRIPTS / "mrjobs.py", "-r", "local", "-o", "out", source, cwd=folder)

    return run


def hadoop(jars, words):
    """Its local runner uses one core unless told otherwise, so we tell it."""
    parallel = [
        f"-Dmapreduce.local.{it}.tasks.maximum={os.cpu_count()}" for it in ("map", "reduce")
    ]
    main = "org.apache.hadoop.streaming.HadoopStreaming"
    return command("java", "-cp", f"{jars}/*", main, *parallel, *words)


def pipe(source):
    words, total, path = (shlex.quote(str(it)) for it in (WORDS, TOTAL, source))
    line = f"mkdir out; cat {path}/* | {words} | LC_ALL=C sort | {total} > out/part-00000"
    return command("sh", "-c", line)


def output_lines(folder):
    parts = (folder / "out").glob("part-*")
    return Counter(line.rstrip() for part in parts for line in part.read_bytes().splitlines())


def written(folder, lines):
    folder.mkdir()
    (folder / "input.txt").write_text("".join(lines), encoding="utf-8")
    return folder


def word_count(scratch, options):
    sources = {
        "one line": written(scratch / "line", ["foo foo quux labs foo bar quux\n"]),
        "4.2 MB": bible_times(1, scratch).parent,
        "50 MB": bible_times(12, scratch).parent,
    }
    job = Job(WORDS, TOTAL, reducers=2)
    job.run(sources["one line"])
    columns = {}
    for size, source in sources.items():
        contenders = {
            "mrteach, command line": command("mrteach", "streaming", *streaming(source)),
            "mrteach, warm Python": lambda folder, source=source: job.run(source, folder / "out"),
            "madoop": command("madoop", *streaming(source)),
            "mrjob": mrjob("Words", source),
            "shell pipe": pipe(source),
        }
        if options.before:
            contenders["before"] = command(options.before, "streaming", *streaming(source))
        if options.hadoop:
            contenders["Hadoop, local runner"] = hadoop(options.hadoop, streaming(source))
        columns[size] = race(contenders, options.runs, output_lines)
    rows = ([name, *(column[name] for column in columns.values())] for name in contenders)
    table(["Word count, 2 reducers (s)", *columns], rows)


def shapes(scratch, options):
    chance = random.Random(1)
    text = bible_times(3, scratch)
    verses = datasets.bible().read_text(encoding="utf-8").splitlines()
    small, zipped = scratch / "small", scratch / "zipped"
    small.mkdir()
    zipped.mkdir()
    for number in range(1000):
        (small / f"{number}.txt").write_text("\n".join(verses[number::1000]) + "\n", "utf-8")
    (zipped / "bible.txt.gz").write_bytes(gzip.compress(text.read_bytes()))

    def lines(name, count, line):
        return written(scratch / name, (line() + "\n" for _ in range(count)))

    distinct = lines("distinct", 10**6, lambda: f"user{chance.getrandbits(64):x}\t1")
    hot = lines("hot", 2 * 10**6, lambda: f"hot\t{chance.randrange(10**6)}")
    long = lines("long", 5000, lambda: f"{chance.randrange(500)}\t{chance.randbytes(5000).hex()}")
    numbers = lines("numbers", 10**6, lambda: f"s{chance.randrange(99)}\t{chance.randrange(10**7)}")
    # The input, our arguments, mrjob's class, and whether madoop can run it.
    jobs = {
        "1M distinct keys": (distinct, {"mapper": SAME}, "Totals", True),
        "one hot key, 2M values": (hot, {"mapper": SAME}, "Totals", True),
        "10 kB values, 50 MB": (long, {"mapper": SAME, "reducer": SAME}, "Same", True),
        "combiner, 13 MB": (text.parent, {"extra": ["-combiner", TOTAL]}, "Combined", False),
        "numeric secondary sort, 1M": (
            numbers,
            {"mapper": SAME, "reducer": SAME, "extra": SECONDARY_SORT},
            "SortedValues",
            False,
        ),
        "map-only, 13 MB": (text.parent, {"reducers": 0}, "MapOnly", False),
        "1,000 small files": (small, {}, "Words", True),
        "gzip, 13 MB": (zipped, {}, "Words", False),
        "64 reducers, 13 MB": (text.parent, {"reducers": 64}, "Words", True),
    }

    names = ["mrteach", *["before"] * bool(options.before), "madoop", "mrjob"]

    def rows():
        for name, (source, settings, job_class, madoop_can) in jobs.items():
            if options.only not in name:
                continue
            words = streaming(source, **settings)
            contenders = {"mrteach": command("mrteach", "streaming", *words)}
            if options.before:
                contenders["before"] = command(options.before, "streaming", *words)
            if madoop_can:
                contenders["madoop"] = command("madoop", *words)
            if not options.no_mrjob:
                contenders["mrjob"] = mrjob(job_class, source)
            seconds = race(contenders, options.runs, output_lines)
            yield [name, *(seconds.get(it, "-") for it in names)]

    table(["Shape (s)", *names], rows())


def scale(scratch, options):
    def engines_memory(engine):
        """Of all its own processes. A script's command line names a script."""
        total = 0
        with suppress(psutil.Error):
            for process in [engine, *engine.children(recursive=True)]:
                with suppress(psutil.Error):
                    is_script = process != engine and process.cmdline()[-1:] in (
                        [SAME.name],
                        [WORDS.name],
                        [TOTAL.name],
                    )
                    total += 0 if is_script else process.memory_info().rss
        return total

    def measured(program, words):
        with tempfile.TemporaryDirectory() as folder:
            began, peak = time.perf_counter(), 0
            words = [program, "streaming", *map(str, words)]
            engine = psutil.Popen(words, cwd=folder, stderr=subprocess.DEVNULL)
            while engine.poll() is None:
                peak = max(peak, engines_memory(engine))
                time.sleep(0.05)
            if engine.returncode:
                sys.exit(f"{words} failed")
            return [time.perf_counter() - began, peak >> 20]

    def random_lines(megabytes, prefix):
        chance, path = random.Random(2), scratch / "random.txt"
        with path.open("wb") as file:
            for _ in range(megabytes):
                file.write(
                    prefix
                    + chance.randbytes(500_000)
                    .hex("\n", 25)
                    .encode()
                    .replace(b"\n", b"\n" + prefix)
                    + b"\n"
                )
        return path

    jobs = {
        "word count": lambda size: streaming(bible_times(size * 12 // 50, scratch)),
        "distinct keys": lambda size: streaming(random_lines(size, b""), SAME, SAME),
        "one key": lambda size: streaming(random_lines(size, b"k\t"), SAME, SAME),
    }
    programs = {"": "mrteach"} | ({", before": options.before} if options.before else {})
    rows = (
        [name + label, *measured(program, job(50)), *measured(program, job(500))]
        for name, job in jobs.items()
        for label, program in programs.items()
    )
    table(["Scale", "50 MB (s)", "peak MiB", "500 MB (s)", "peak MiB"], rows)


if __name__ == "__main__":
    suites = {"words": word_count, "shapes": shapes, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(suites), metavar="|".join(suites))
    parser.add_argument("--hadoop", type=Path, help="a folder of Hadoop's jars, and java on PATH")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--before", type=Path, metavar="COMMAND")
    parser.add_argument("--only", default="", help="run the shapes with this in their name")
    parser.add_argument("--no-mrjob", action="store_true", help="it takes minutes over the shapes")
    options = parser.parse_args()
    print(machine())
    for suite in options.suites:
        with tempfile.TemporaryDirectory() as scratch:
            suites[suite](Path(scratch), options)
