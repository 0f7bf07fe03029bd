"""Refuse input that is plainly not text. Hadoop would run on it, and answer nonsense."""

import codecs
from contextlib import suppress
from pathlib import Path

from mrteach.checking.wording import file_name
from mrteach.errors import MrteachError
from mrteach.streaming import compression
from mrteach.streaming.inputs import local_files
from mrteach.streaming.settings import RECORD_DELIMITER
from mrteach.streaming.spec import Spec

MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",  # It starts like the third, so it comes first.
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
AS_CSV, UNPACK = "Save it as CSV first", "Unpack it first"
# How a file starts, what it then is, and what to do.
SIGNATURES = {
    b"PK\3\4": ("a zip file", UNPACK),
    b"\xfd7zXZ\0": ("xz data", f"{UNPACK}, or use gzip or bzip2"),
    b"7z\xbc\xaf": ("a 7z archive", UNPACK),
    b"Rar!\x1a": ("a RAR archive", UNPACK),
    b"\x1f\x8b\x08": ("gzip data", "Hadoop unpacks a file once, and only if its name ends in .gz"),
    b"BZh91AY&SY": ("bzip2 data", "Hadoop unpacks a file once, and only if its name ends in .bz2"),
    b"\x28\xb5\x2f\xfd": ("Zstandard data", UNPACK),
    b"\xd0\xcf\x11\xe0": ("an old Office file", "Save it as CSV or as plain text first"),
    b"{\\rtf1": ("an RTF document", "Save it as plain text first"),
    b"%PDF-": ("a PDF document", "Copy its text into a plain file first"),
    b"PAR1\x15": ("a Parquet table", AS_CSV),
    b"ARROW1\0": ("an Arrow table", AS_CSV),
    b"Obj\1": ("an Avro file", AS_CSV),
    b"SQLite format 3\0": ("a database", AS_CSV),
    b"\x89HDF": ("an HDF5 file", AS_CSV),
    b"\x93NUMPY": ("a NumPy array", AS_CSV),
    b"\x80\4\x95": ("a pickle", AS_CSV),
    b"\x80\5\x95": ("a pickle", AS_CSV),
    b"\x89PNG": ("a picture", "Leave it out of the input"),
    b"\xff\xd8\xff": ("a picture", "Leave it out of the input"),
    b"SEQ\6": (
        "a SequenceFile",
        "Add -inputformat org.apache.hadoop.mapred.SequenceFileAsTextInputFormat",
    ),
}
# These are zip files too, but nobody thinks of them so.
ZIPPED = dict.fromkeys([".xlsx", ".ods", ".numbers"], ("a workbook", AS_CSV))
ZIPPED |= dict.fromkeys([".docx", ".odt"], ("a document", "Save it as plain text first"))
READ_TEXT = (
    *("TextInputFormat", "KeyValueTextInputFormat", "NLineInputFormat"),
    *("CombineTextInputFormat", "StreamXmlRecordReader"),
)


def before_start(spec: Spec, engine: str = "local") -> list[str]:
    """Raise if the job must not start. Return hints about its input."""
    files: list[Path] = []
    left_out: list[Path] = []
    for given in spec.inputs:
        with suppress(MrteachError, OSError):  # It is missing, and the engine will say so.
            files += local_files([given], spec.settings, left_out)
    if spec.input_class in READ_TEXT and "\0" not in spec.settings[RECORD_DELIMITER]:
        for path in files:
            if path.suffix.lower() not in compression.NEED_HADOOP:
                _refuse_if_not_text(path)
        if engine == "hadoop" and "mapper" in spec.functions:
            _refuse_what_java_would_replace(files, spec)
    names = ", ".join(map(file_name, left_out[:5]))
    return [f"Left out of the input, because the system made it and not you: {names}"] * bool(names)


def _refuse_if_not_text(path: Path) -> None:
    head = _head(path)
    if encoding := _wide_encoding(head):
        name = file_name(path)
        raise MrteachError(
            f"The input {name} is in {encoding}, as PowerShell's > and Notepad's "
            '"Unicode" write it. Hadoop reads bytes, so your scripts would find zero bytes '
            "between the letters. The job was not started. Save the file as UTF-8, or in "
            f"Python:\n    text = open({name!r}, encoding={encoding.lower()!r}).read()"
            "\n    open('utf8.txt', 'w', encoding='utf-8').write(text)"
        )
    found = [kind for start, kind in SIGNATURES.items() if head.startswith(start)]
    found += [("a tar archive", UNPACK)] * (head[257:262] == b"ustar" and b"\0" in head)
    found += [("an ORC table", AS_CSV)] * (head[:3] == b"ORC" and path.suffix.lower() == ".orc")
    if found:
        what, remedy = ZIPPED.get(path.suffix.lower(), found[0])
        raise MrteachError(
            f"The input {file_name(path)} is not plain text: it is {what}, and Hadoop would cut "
            f"its raw bytes into lines. The job was not started. {remedy}."
        )


def _refuse_what_java_would_replace(files: list[Path], spec: Spec) -> None:
    """Hadoop makes a Java string of a record that it sends as typed bytes, before we can look."""
    for path in files if spec.settings["stream.map.input"] == "typedbytes" else []:
        with suppress(*compression.DAMAGED), compression.reader(path) as file:
            for number, line in enumerate(file, 1):
                if line.decode(errors="ignore").encode() != line:
                    raise MrteachError(
                        f"Line {number} of {file_name(path)} is not UTF-8, and Hadoop would "
                        "replace its other bytes as it makes typed bytes. Save the file as UTF-8."
                    )


def wide_encoding(path: Path) -> str | None:
    return _wide_encoding(_head(path))


def _wide_encoding(head: bytes) -> str | None:
    """By its byte order mark, or failing that by a zero in every other byte."""
    if b"\n" in head and b"\0" not in head:  # A wide line end has a zero, whatever the mark says.
        return None
    if marked := next((name for mark, name in MARKS.items() if head.startswith(mark)), None):
        return marked
    even, odd = head[:512:2], head[1:512:2]
    for name, text, zeros in [("LE", even, odd), ("BE", odd, even)]:
        is_text = text.translate(None, bytes(range(9))) == text
        if len(zeros) > 1 and is_text and zeros.count(0) > 0.8 * len(zeros):
            return f"UTF-16-{name}"
    return None


def _head(path: Path) -> bytes:
    try:
        with compression.reader(path) as file:
            return file.read(4096)
    except compression.DAMAGED:  # The engine will say so.
        return b""
