"""How HDFS stores a file: its blocks, and the workers that hold a replica of each."""

from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote

from mrteach.engines.hadoop.status import NOT_UP, containers, page
from mrteach.engines.hadoop.web import NO_ANSWER, Web, short_host
from mrteach.errors import MrteachError

HOME = "/user/hadoop"


class Block(NamedTuple):
    id: int
    start: int
    length: int
    hosts: list[str]


class Blocks(list[Block]):
    def __repr__(self) -> str:
        rows = [f"{'block':<16}{'start':>13}{'length':>13}  replicas"]
        for block in self:
            hosts = ", ".join(block.hosts) or "none left"
            rows.append(f"{f'blk_{block.id}':<16}{block.start:>13,}{block.length:>13,}  {hosts}")
        return "\n".join(rows) if self else "An empty file has no blocks."


def blocks(path: str) -> Blocks:
    """The blocks of a file in HDFS, in order, each with the workers that hold it."""
    name = "/" + path.split("/", 3)[-1] if path.startswith("hdfs://") else path
    name = name if name.startswith("/") else f"{HOME}/{name}"
    found = containers()
    if "namenode" not in found or not found["namenode"].running:
        raise MrteachError(NOT_UP)
    url = f"{page(found, 'namenode')}/webhdfs/v1{quote(name)}?op=GET_BLOCK_LOCATIONS"
    try:
        located = Web(in_docker=True).json(url)["LocatedBlocks"]["locatedBlocks"]
    except NO_ANSWER as error:
        if isinstance(error, HTTPError) and error.code == 404:
            raise MrteachError(
                f"There is no file {name} in HDFS. Only files have blocks."
            ) from None
        raise MrteachError(f"The NameNode did not list the blocks of {name}: {error}") from None
    return Blocks(
        Block(
            block["block"]["blockId"],
            block["startOffset"],
            block["block"]["numBytes"],
            sorted(short_host(replica["hostName"]) for replica in block["locations"]),
        )
        for block in located
    )
