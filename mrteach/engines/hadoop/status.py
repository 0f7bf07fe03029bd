"""Which of the cluster's containers exist, and whether they can run a job."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mrteach.engines.hadoop.docker_cli import docker
from mrteach.engines.hadoop.web import NO_ANSWER, Web, short_host
from mrteach.errors import MrteachError

PROJECT = "mrteach-hadoop"
OURS = f"label=com.docker.compose.project={PROJECT}"
MASTERS = {"namenode": 9870, "resourcemanager": 8088, "history": 19888}  # With their web ports.
NOT_UP = "The cluster is not running. Start it with `mrteach hadoop up` (in Python, hadoop.up())."


class Container(NamedTuple):
    id: str
    running: bool
    port_offset: int


def containers() -> dict[str, Container]:
    """Ours and only ours, by the name of their service."""
    columns = '{{.Label "com.docker.compose.service"}} {{.ID}} {{.State}} {{.Label "mrteach.port-offset"}}'  # noqa: E501
    filters = ["--filter", OURS, "--filter", "label=mrteach.port-offset"]
    rows = map(str.split, docker("ps", "--all", *filters, "--format", columns).splitlines())
    return {
        name: Container(id, state == "running", int(offset)) for name, id, state, offset in rows
    }


def workers_among(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if re.fullmatch(r"worker\d", name))


def web_ports(service: str, offset: int) -> list[int]:
    """A master's one port, or a worker's two: its DataNode's and its NodeManager's."""
    if service in MASTERS:
        return [MASTERS[service] + offset]
    return [base + int(service[-1]) + offset for base in (9880, 8041) if service != "client"]


@dataclass(repr=False)
class Status:
    """The cluster at one moment. It is true when a job can run."""

    problem: str = ""  # Why no job can run.
    workers: dict[str, str] = field(default_factory=dict)  # "ready", or what it is instead.
    pages: dict[str, str] = field(default_factory=dict)
    missing_blocks: int = 0
    is_stuck: bool = False  # Whether only a person can solve the problem.

    @property
    def ready(self) -> bool:
        return not self.problem

    def __bool__(self) -> bool:
        return self.ready

    def __repr__(self) -> str:
        lines = [self.problem or "Hadoop is ready."]
        lines += [f"  {name:<17}{about}" for name, about in (self.workers | self.pages).items()]
        if self.missing_blocks:
            lines += [
                f"Blocks with no replica on a running worker: {self.missing_blocks}. "
                "They come back with the workers that hold them."
            ]
        return "\n".join(lines)


def status() -> Status:
    """Ask each daemon. A running container is not enough: a job needs them to have met."""
    try:
        found = containers()
    except MrteachError as error:
        return Status(str(error))
    if not any(container.running for container in found.values()):
        return Status(NOT_UP)
    for name in [*MASTERS, "client"]:
        if name not in found or not found[name].running:
            return Status(f"The {name} container has stopped. `mrteach hadoop up` restarts it.")

    try:
        hdfs = _ask(found, "namenode", "jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo")
        (namenode,) = hdfs["beans"]
        datanodes = json.loads(namenode["LiveNodes"])
        nodes = (_ask(found, "resourcemanager", "ws/v1/cluster/nodes")["nodes"] or {}).get("node")
        _ask(found, "history", "ws/v1/history/info")
    except (*NO_ANSWER, KeyError):
        return Status("Hadoop's daemons are not answering yet. `mrteach hadoop up` waits for them.")

    storing = {short_host(name) for name, node in datanodes.items() if node["capacity"]}
    managers = {short_host(node["id"]): node for node in nodes or [] if node["state"] != "LOST"}
    workers = {
        name: _worker_state(found, name, name in storing, managers.get(name))
        for name in workers_among(found)
    }
    problem = ""
    if namenode["Safemode"]:
        problem = f"HDFS is read-only. {namenode['Safemode']}"
    elif "ready" not in workers.values():
        problem = "No job can run, because no worker is ready. `mrteach hadoop up` starts them."
    pages = {name: page(found, name) for name in MASTERS}
    is_stuck = "-safemode leave" in namenode["Safemode"]  # The NameNode asks for that command.
    return Status(problem, workers, pages, namenode["NumberOfMissingBlocks"], is_stuck)


def _worker_state(found: dict[str, Container], name: str, stores: bool, manager: Any) -> str:
    if not found[name].running:
        return "stopped, but not yet missed" if stores or manager else "stopped"
    if manager and manager["state"] == "UNHEALTHY":
        return f"unhealthy (is Docker's disk full?): {manager['healthReport']}"
    try:  # The masters may be remembering it from before a restart.
        _ask(found, name, "ws/v1/node/info")
    except NO_ANSWER:
        return "starting"
    return "ready" if stores and manager and manager["state"] == "RUNNING" else "starting"


def page(found: dict[str, Container], service: str) -> str:
    return f"http://localhost:{web_ports(service, found[service].port_offset)[-1]}"


def _ask(found: dict[str, Container], service: str, path: str) -> Any:
    return Web(in_docker=True).json(f"{page(found, service)}/{path}")


def require_ready() -> None:
    if not (now := status()):
        raise MrteachError(repr(now))
