"""Compressed files. As in Hadoop, the suffix alone picks the codec, in either letter case."""

import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

SUFFIXES = {"DefaultCodec": ".deflate", "DeflateCodec": ".deflate"}
SUFFIXES |= {"GzipCodec": ".gz", "BZip2Codec": ".bz2"}
NEED_HADOOP = (".snappy", ".lz4", ".zst")
DAMAGED = (OSError, EOFError, ValueError, zlib.error)  # What reading a bad file may raise.


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES.values()


def can_split(path: Path) -> bool:
    """These two can be read only from their first byte."""
    return path.suffix.lower() not in (".gz", ".deflate")


def reader(path: Path) -> IO[bytes]:
    """Open a file to read what it holds once decompressed."""
    match path.suffix.lower():
        case ".gz":
            import gzip

            return cast(IO[bytes], gzip.open(path))
        case ".bz2":
            import bz2

            return bz2.open(path)
        case ".deflate":
            return io.BufferedReader(_Inflated(path.open("rb")))
    return path.open("rb")


def compressed(blocks: Iterable[bytes], suffix: str) -> Iterator[bytes]:
    if not suffix:
        yield from blocks
        return
    import bz2

    header = zlib.MAX_WBITS + 16 * (suffix == ".gz")
    codec = bz2.BZ2Compressor() if suffix == ".bz2" else zlib.compressobj(wbits=header)
    yield from map(codec.compress, blocks)
    yield codec.flush()


class _Inflated(io.RawIOBase):
    """A zlib stream as a file. The standard library has this for gzip and bzip2 alone."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.codec = zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            waiting = self.codec.unused_data if self.codec.eof else self.codec.unconsumed_tail
            packed = waiting or self.file.read(1 << 16)
            if self.codec.eof and not packed:
                return 0
            if self.codec.eof:
                self.codec = zlib.decompressobj()
            if data := self.codec.decompress(packed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)
            if not packed and not self.codec.eof:
                raise EOFError("the file ends before its compressed data does")

    def close(self) -> None:
        self.file.close()
        super().close()
