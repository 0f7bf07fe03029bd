"""How long pictures take to appear: in Python, and under the hand in JupyterLab.

Run it from the top of the checkout: python benchmarks/views.py
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import bible_times, machine, table

from mrteach import Job, datasets

sys.path.append(str(Path(__file__).parents[1] / "tests" / "views"))
from real_jupyterlab import jupyterlab, launch_chromium
from views_support import word_count, write_files

# From the event on a control to the first frame that shows the new run, in milliseconds.
CHANGE = """async ([selector, value]) => {
  const root = document.querySelector(".mrteach.explorer");
  const input = root.querySelector(selector);
  const began = performance.now();
  await new Promise((done) => {
    new MutationObserver(done).observe(root.querySelector(".totals"), { childList: true });
    input[input.type === "checkbox" ? "checked" : "value"] = value;
    input.dispatchEvent(new Event("input"));
    input.dispatchEvent(new Event("change"));
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""
TURN = """async (name) => {
  const began = performance.now();
  document.querySelector(`.mrteach.explorer nav [name=${name}]`).click();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""
SCRIPTS = 'Job("words.py", "sum.py", combiner="sum.py", reducers=2)'
FUNCTIONS = """def mapper(offset, line):
    for word in line.split():
        yield word, 1
def reducer(word, counts):
    yield word, sum(counts)
Job(mapper, reducer, combiner=reducer, reducers=2)"""


def seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def in_python(job: Job, name: str, path: str | Path, runs: int) -> list[object]:
    walk = job.trace(path)
    works = [
        lambda: job.run(path),
        lambda: job.run(path, trace=True),
        lambda: job.trace(path),
        lambda: walk.figure().png(),
        lambda: job.explore(path)._repr_mimebundle_(),
    ]
    return [name, *(seconds(work, runs) for work in works), len(walk.figure().png()) // 1000]


def in_jupyterlab(folder: Path, large: Path) -> Iterator[list[object]]:
    toy = {
        "input[name=split_size]": [11, 44, 15, 22, 11, 44, 22],
        "input[name=reducers]": [3, 1, 4, 2, 3, 1, 2],
        "input[type=checkbox]": [False, True] * 3,
        "textarea": [f"the cat sat\nthe dog {'sat ' * n}\nthe end\n" for n in range(7)],
    }
    cases = [
        ("toy, scripts", SCRIPTS, "words.txt", toy),
        ("toy, functions", FUNCTIONS, "words.txt", toy),
        ("50 MB, scripts", SCRIPTS, str(large), {"input[name=reducers]": [3]}),
    ]
    with launch_chromium() as browser, jupyterlab(browser, folder) as lab:
        for name, job, path, changes in cases:
            page = lab.open(f"from mrteach import Job\n{job}.explore({path!r})")
            page.wait_for_selector(".mrteach.explorer")
            medians = dict.fromkeys(toy, "")
            for selector, values in changes.items():
                if selector == "textarea":
                    page.get_by_text("Edit input").click()
                times = []
                for value in values:
                    page.wait_for_timeout(1000)
                    times.append(page.evaluate(CHANGE, [selector, value]))
                medians[selector] = f"{statistics.median(times):,.0f}"
            turns = [page.evaluate(TURN, it) for it in ("split", "map", "sort", "group", "output")]
            yield [name, *medians.values(), f"{statistics.median(turns):.0f}"]
            page.close()


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder, before = Path(name), Path.cwd()
        write_files(folder)
        os.chdir(folder)
        large = bible_times(12, folder)
        inputs = [("toy", "words.txt", 7), ("4 MB", datasets.bible(), 3), ("50 MB", large, 1)]
        header = ["Seconds", "run", "traced run", "job.trace", "figure", "job.explore", "PNG, kB"]
        table(header, (in_python(word_count(), *it) for it in inputs))
        header = ["Milliseconds", "split size", "reducers", "combiner", "edit", "next stage"]
        table(header, in_jupyterlab(folder, large))
        os.chdir(before)


if __name__ == "__main__":
    main()
