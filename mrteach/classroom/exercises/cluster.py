"""`%%cluster`: run a cell if Hadoop is up, and otherwise show what it gave on a real cluster."""

import sys
from collections.abc import Callable

from mrteach.classroom.notebooks.files import Json

NEEDS_CLUSTER = "This cell needs Docker and the cluster. Type `mrteach hadoop up` in a terminal."


def register(saved: Callable[[], list[list[Json]]]) -> None:
    """`saved` gives the outputs of each of a lesson's cluster cells."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()

    def cluster(number: str, source: str) -> None:
        if _is_up():
            shell.run_cell(source)  # type: ignore[union-attr]
        else:
            _replay(dict(enumerate(saved(), 1)).get(int(number or 0), []))

    if shell:
        shell.register_magic_function(cluster, "cell")


def _is_up() -> bool:
    from mrteach import hadoop
    from mrteach.classroom.exercises import bench

    return bench.current.has_cluster and bool(hadoop.status())


def _replay(outputs: list[Json]) -> None:
    from IPython.display import display

    if not outputs:
        print(NEEDS_CLUSTER)
    for output in outputs:
        if "data" in output:
            data = {
                kind: "".join(content) if isinstance(content, list) else content
                for kind, content in output["data"].items()
            }
            display(data, metadata=output.get("metadata"), raw=True)
        else:
            print("".join(output.get("text") or "\n".join(output["traceback"])), end="", flush=True)
