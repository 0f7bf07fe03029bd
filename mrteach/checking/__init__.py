"""Rerun a job: to find luck in it, the record that broke it, or what it cannot have meant.

`check` finds luck. Its parts also serve to compare a job with a known answer:

    sample = Sample.of(spec)
    for way in ways(spec):
        if not same(answer(spec, sample, way), expected(sample)):
            small = smallest(sample, lambda it: not same(answer(spec, it, way), expected(it)))
"""

from typing import TYPE_CHECKING

from mrteach import lazy

if TYPE_CHECKING:
    from mrteach.checking.answers import Answer, answer, same
    from mrteach.checking.comparing import difference
    from mrteach.checking.concepts import CONCEPTS
    from mrteach.checking.freedoms import Variation, Way, variations, ways
    from mrteach.checking.sample import Line, Sample
    from mrteach.checking.search import check
    from mrteach.checking.shrinking import shrink, smallest
    from mrteach.checking.verdict import Finding, Verdict

__all__ = [
    "CONCEPTS",
    "Answer",
    "Finding",
    "Line",
    "Sample",
    "Variation",
    "Verdict",
    "Way",
    "answer",
    "check",
    "difference",
    "same",
    "shrink",
    "smallest",
    "variations",
    "ways",
]

__getattr__ = lazy.getter(
    __name__,
    {
        "answers": ["Answer", "answer", "same"],
        "comparing": ["difference"],
        "concepts": ["CONCEPTS"],
        "freedoms": ["Variation", "Way", "variations", "ways"],
        "sample": ["Line", "Sample"],
        "search": ["check"],
        "shrinking": ["shrink", "smallest"],
        "verdict": ["Finding", "Verdict"],
    },
)
