"""The jobs that were recorded from Hadoop. README.md describes their fields."""

import base64
import bz2
import gzip
import json
import zlib
from pathlib import Path

HERE = Path(__file__).parent
CASES = {path.stem: json.loads(path.read_bytes()) for path in sorted(HERE.glob("../cases/*.json"))}
for collection in sorted(HERE.glob("*_cases.json")):
    CASES |= json.loads(collection.read_bytes())
CODECS = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".deflate": zlib.decompress}


def contents(case, field):
    found = {name: body.encode() for name, body in case.get(field, {}).items()}
    for form, unpack in [("b64", bytes), ("zlib_b64", zlib.decompress)]:
        bodies = case.get(f"{field}_{form}", {})
        found |= {name: unpack(base64.b64decode(body)) for name, body in bodies.items()}
    return found


def comparable(parts, how):
    plain = {name: CODECS.get(Path(name).suffix, bytes)(body) for name, body in parts.items()}
    if how == "bytes":
        return {name: without_sync_mark(body) for name, body in plain.items()}
    lines = {name: body.split(b"\n") for name, body in plain.items()}
    return {name: ([line.split(b"\t")[0] for line in it], sorted(it)) for name, it in lines.items()}


def without_sync_mark(body):
    """Each SequenceFile has a random one, behind the four zeros that end its header."""
    if not body.startswith(b"SEQ\6"):
        return body
    at = 5 + body[4]
    at += 1 + body[at]
    at += 2 + (1 + body[at + 2] if body[at] else 0) + 4
    return body.replace(body[at : at + 16], bytes(16))
