"""Hints about properties that Hadoop accepts, but that do not do what they seem to."""

import re
from functools import cache
from pathlib import Path

from mrteach.streaming.settings import (
    DEFAULTS,
    MAX_SPLIT,
    NEW_NAMES,
    PARTITION_OPTIONS,
    SORT_OPTIONS,
    is_ignored,
)
from mrteach.streaming.spec import Spec


def about_properties(spec: Spec, engine: str = "hadoop") -> list[str]:
    hints = []
    for name in spec.properties:
        if name == MAX_SPLIT:
            if spec.input_class != "CombineTextInputFormat":
                hints.append(
                    f"{name} does nothing in Streaming, which uses Hadoop's older API. For smaller "
                    "splits give -D mapreduce.job.maps=N, or in Python give split_size."
                )
        elif name not in DEFAULTS and (meant := _nearly(name)):
            hints.append(f"Hadoop has no property {name}, and ignores it. Did you mean {meant}?")
        elif engine == "local" and is_ignored(name):
            hints.append(
                f"{name} reaches the scripts' environment, but changes nothing in the local engine."
            )
    return hints


def about_sorting(spec: Spec) -> list[str]:
    hints = []
    for name in (SORT_OPTIONS, PARTITION_OPTIONS):
        for word in re.sub(r"(?<!\S)-k\s+", "-k", spec.settings[name]).split():
            if not re.fullmatch(r"-n|-r|-nr|-k.*", word):
                fix = "It knows only -k, -n, -r and -nr."
                if word == "-rn":
                    fix = "Write -nr."
                elif word.startswith("-t"):
                    fix = "The separator is set by mapreduce.map.output.key.field.separator."
                elif meant := re.fullmatch(r"-([nr]+)k(\d.*)", word):
                    fix = f"Write -k{meant[2]}{meant[1]}."
                hints.append(f"Hadoop silently ignores {word} in {name}. {fix}")
    return hints


def _nearly(name: str) -> str | None:
    """The real property that is a slip of the finger away, unless this one is real itself."""
    if "." not in name and "_" not in name:
        return None
    if name.startswith("mrteach.functions.") or name in _real_names():
        return None
    from difflib import get_close_matches

    near = {real.lower(): real for real in sorted(_real_names()) if abs(len(real) - len(name)) <= 3}
    found = get_close_matches(name.lower().replace("_", "."), near, n=3, cutoff=0.91)
    # Of several, it is most likely one that Streaming jobs set.
    common = [close for close in found if near[close] in DEFAULTS or near[close] in NEW_NAMES]
    return near[(common or found)[0]] if found else None


@cache
def _real_names() -> frozenset[str]:
    lines = Path(__file__).with_name("properties.txt").read_text(encoding="utf-8").split("\n")
    return frozenset([*DEFAULTS, *NEW_NAMES, *(line for line in lines if not line.startswith("#"))])
