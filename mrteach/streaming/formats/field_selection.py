"""FieldSelectionMapReduce: Hadoop's `cut`. The spec `1,0:2-` says "key fields:value fields"."""

import re

from mrteach.errors import MrteachError
from mrteach.stages.pairs import Batches
from mrteach.streaming.settings import Settings
from mrteach.streaming.writables import TEXT, Types, Writable


class FieldSelection:
    def __init__(self, side: str, given: Types, settings: Settings) -> None:
        self.separator = settings.mark("mapreduce.fieldsel.data.field.separator")
        spec = settings[f"mapreduce.fieldsel.{side}.output.key.value.fields.spec"]
        try:
            self.between = re.compile(self.separator)
            key_spec, _, value_spec = spec.partition(":")
            self.key_fields, _ = _numbers(key_spec)
            self.value_fields, self.rest = _numbers(value_spec)
        except (ValueError, re.error) as error:
            raise MrteachError(
                f"Cannot select the fields {spec!r} between {self.separator!r}: {error}"
            ) from None
        self.is_mapper = side == "map"
        self.reads_offsets = given[0] is Writable.LONG
        selected = [bool(self.key_fields), bool(self.value_fields) or self.rest is not None]
        self.writes = self.is_mapper or any(selected)
        self.types = TEXT if self.is_mapper or all(selected) else (Writable.TEXT, Writable.NULL)

    def __call__(self, batches: Batches) -> Batches:
        for pairs in batches:
            if self.writes:
                yield [(*self._select(self._line(key, value)), n) for key, value, n in pairs]

    def _line(self, key: bytes, value: bytes) -> bytes:
        if self.is_mapper:  # Any key but an offset runs into its value, with nothing between.
            return value if self.reads_offsets else key + value
        return key + self.separator + value

    def _select(self, line: bytes) -> tuple[bytes, bytes]:
        fields = self.between.split(line)
        while line and fields and not fields[-1]:  # Java's split drops empty fields at the end.
            fields.pop()
        key, value = (
            [fields[number] if number < len(fields) else b"" for number in numbers]
            for numbers in (self.key_fields, self.value_fields)
        )
        value += [] if self.rest is None else fields[self.rest :]
        if not self.key_fields:
            key, value = value, []
        return self._joined(key), self._joined(value)

    def _joined(self, fields: list[bytes]) -> bytes:
        """Hadoop puts a separator after each, and takes off one byte however long that is."""
        return b"".join(field + self.separator for field in fields)[:-1]


def _numbers(spec: str) -> tuple[list[int], int | None]:
    """The fields listed, and where an open range such as `2-` starts."""
    numbers: list[int] = []
    rest = None
    for item in filter(None, spec.split(",")):
        first, dash, last = item.partition("-")
        if dash and not last:
            rest = int(first or 0)
        elif int(last or first) > 100_000:
            raise ValueError("no line has that many fields")
        else:
            numbers += range(int(first or 0), int(last or first) + 1)
    return numbers, rest
