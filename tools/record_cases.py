"""Run recorded cases on Hadoop's local job runner again, and write down what it gives.

uv run python tools/record_cases.py "$(.ci/hadoop-jars)" tests/engine/format_cases.json [NAME ...]

A new case needs only `args` and its files. tests/engine/README.md describes the fields.
"""

import base64
import json
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "engine"))
from recordings import contents

from mrteach.engines.hadoop.history import COUNTERS


def record(case: dict, jars: str) -> dict:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, body in contents(case, "files").items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(body)
        java = ["java", "-cp", f"{jars}/*", "org.apache.hadoop.streaming.HadoopStreaming"]
        log = Path(__file__).parents[1] / "mrteach/engines/hadoop/docker/conf/log4j.properties"
        java.insert(1, f"-Dlog4j.configuration={log.as_uri()}")
        done = subprocess.run([*java, *case["args"]], cwd=folder, capture_output=True, text=True)
        parts = sorted(folder.glob("out/part-*")) if done.returncode == 0 else []
        packed = {part.name: zlib.compress(part.read_bytes(), 9) for part in parts}
    said = dict(re.findall(r"^\t\t(.*)=(\d+)$", done.stderr.rpartition("Counters: ")[2], re.M))
    said |= dict(re.findall(r"(number of splits):(\d+)", done.stderr))
    names = ["number of splits", *COUNTERS] if parts else []
    return case | {
        "ok": done.returncode == 0,
        "output_zlib_b64": {name: base64.b64encode(data).decode() for name, data in packed.items()},
        "counters": {name: int(said[name]) for name in names if name in said},
    }


if __name__ == "__main__":
    jars, file, *wanted = sys.argv[1:]
    cases = json.loads(Path(file).read_bytes())
    for name in wanted or list(cases):
        plain = {"executable": [], "compare": "bytes", "user_counters": {}}
        cases[name] = record(plain | cases[name], jars)
        print(name, "succeeded" if cases[name]["ok"] else "failed", flush=True)
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(case)}" for name, case in cases.items())
    Path(file).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
