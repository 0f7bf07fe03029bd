"""Recognise an error that comes from Python 2, which most Streaming tutorials are written in."""

import re

from mrteach.checking.wording import exception_line, quoted

FRAME = re.compile(r'^ *File "(.*)", line (\d+).*\n +(\S.*)', re.MULTILINE)
# The name that the error says is missing, and what Python 3 has in its place.
RENAMED = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "basestring": "str",
    "unichr": "chr",
    "long": "int",
    "reduce": "functools.reduce",
    "iteritems": "items",
    "iterkeys": "keys",
    "itervalues": "values",
    "xreadlines": "readlines",
    "maxint": "maxsize",
    "izip": "zip",
    "imap": "map",
    "ifilter": "filter",
    "has_key": "`key in the_dict`",
    "next": "next(the_iterator)",
    "maketrans": "str.maketrans",
    "cPickle": "pickle",
    "StringIO": "io",
    "cStringIO": "io",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
    "reload": "nothing, because it reads UTF-8 anyway",
    "decode": "nothing, because text is already decoded",
}
# What a line with a SyntaxError holds, and how Python 3 says that.
OLD_SYNTAX = {
    r"\bexcept +[\w.]+ *, *\w+ *:": "except ValueError as error:",
    r"\braise +[\w.]+ *,": "raise ValueError('why')",
    r"\blambda *\(": "lambda pair: pair[1]",
    r"<>": "!=",
    r"\bprint +[^ (=]": "print(...), with brackets",
}


def advice(stderr: str) -> str | None:
    error, frames = exception_line(stderr), FRAME.findall(stderr)
    if not frames:
        return None
    file, number, line = frames[-1]
    fix = _fix(line, error)
    return fix and f"Line {number} of {file} is Python 2:{quoted([line])}\n{fix}"


def _fix(line: str, error: str) -> str | None:
    if re.search(r"\bprint *>>", line):
        return "In Python 3, write print(..., file=sys.stderr)"
    if error.startswith("SyntaxError"):
        if simple := re.fullmatch(r"print +([^ (=][^#;]*[^#;,\\])", line):
            return f"In Python 3 it is:{quoted([f'print({simple[1]})'])}"
        forms = [new for old, new in OLD_SYNTAX.items() if re.search(old, line)]
        return f"In Python 3, write {forms[0]}" if forms else None
    missing = re.search(r"(?:name|attribute|named) '(\w+)'", error)
    if missing and missing[1] in RENAMED:
        return f"In place of {missing[1]}, Python 3 has {RENAMED[missing[1]]}."
    return None
