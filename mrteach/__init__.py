"""Learn MapReduce by running it: on a local engine, or on real Hadoop."""

import sys

from mrteach import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mrteach import datasets, task
    from mrteach.chains import Chain
    from mrteach.errors import MrteachError
    from mrteach.job import Job
    from mrteach.mrjob_steps import from_mrjob
    from mrteach.result import Result
    from mrteach.script import Script

__all__ = ["Chain", "Job", "MrteachError", "Result", "Script", "datasets", "from_mrjob", "task"]

__getattr__ = lazy.getter(
    __name__,
    {
        "chains": ["Chain"],
        "datasets": [],
        "errors": ["MrteachError"],
        "job": ["Job"],
        "magics": ["load_ipython_extension"],
        "mrjob_steps": ["from_mrjob"],
        "result": ["Result"],
        "script": ["Script"],
        "task": [],
    },
)


def __dir__() -> list[str]:
    return __all__


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    __getattr__("load_ipython_extension")(_shell)
