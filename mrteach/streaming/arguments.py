"""From the words of a `mapred streaming` command line to a Spec."""

import argparse
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from mrteach.errors import MrteachError, did_you_mean
from mrteach.streaming.commands import full_name
from mrteach.streaming.inputs import without_scheme
from mrteach.streaming.settings import REDUCERS
from mrteach.streaming.spec import PLAIN_OPTIONS, Spec

Source = str | os.PathLike[str]

GENERIC = ("-D", "-conf", "-fs", "-jt", "-files", "-archives", "-libjars")
LISTS = ("-input", "-file", "-cacheFile", "-cacheArchive")
OTHERS = ("-cmdenv", "-jobconf", "-numReduceTasks")
FLAGS = ("-lazyOutput", "-verbose")
OPTIONS = (*GENERIC, *LISTS, *OTHERS, *FLAGS, *PLAIN_OPTIONS)
TYPESET = "–—−‘’“”"  # What slides and word processors make of hyphens and quotes.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        advice = (
            " Put a command that has spaces in double quotes, and commas between the -files."
            if message.startswith("unrecognized")
            else ""
        )
        raise MrteachError(f"Bad command line: {message}.{advice}")


def parse(words: Sequence[str]) -> Spec:
    parser = _Parser(add_help=False)
    for option in (*GENERIC, *OTHERS, *PLAIN_OPTIONS):
        parser.add_argument(option, action="append", default=[])
    for option in LISTS:
        parser.add_argument(option, action="extend", nargs="+", default=[])
    for option in FLAGS:
        parser.add_argument(option, action="store_true")
    given = parser.parse_args(_checked(without_launcher(list(words))))

    plain = {field: _only(option, given) for option, field in PLAIN_OPTIONS.items()}
    spec = Spec(
        inputs=tuple(given.input),
        files=named([*_entries(given.files), *given.file, *given.cacheFile]),
        archives=named([*_entries(given.archives), *given.cacheArchive]),
        libjars=tuple(_entries(given.libjars)),
        env=dict(_assignment("-cmdenv", word) for word in given.cmdenv),
        lazy_output=given.lazyOutput,
        verbose=given.verbose,
        **plain,  # type: ignore[arg-type]
    )
    # From the weakest way of setting a property to the strongest.
    for path in given.conf:
        spec = spec.having(read_conf(Path(path)))
    for name, value in [
        *(("fs.defaultFS", value) for value in given.fs),
        *(("yarn.resourcemanager.address", value) for value in given.jt),
        *(_assignment("-D", word) for word in given.D),
        *(_assignment("-jobconf", word) for word in given.jobconf),
    ]:
        spec = spec.having({name: value})
    if (reducers := _only("-numReduceTasks", given)) is not None:
        spec = spec.having({REDUCERS: reducers})
    return spec.having({REDUCERS: 0}) if spec.reducer == "NONE" else spec


def without_launcher(words: list[str]) -> list[str]:
    """A command line may be pasted whole, from `mapred streaming` or `hadoop jar X.jar` on."""
    program = Path(words[0]).name if words else ""
    if program == "mapred" and words[1:2] == ["streaming"]:
        return words[2:]
    if program in ("hadoop", "yarn") and words[1:2] == ["jar"]:
        jars = list(
            takewhile(lambda word: word.endswith(".jar"), words[2:])
        )  # A glob may give two.
        if not any("streaming" in Path(jar).name for jar in jars):
            raise MrteachError(
                "That is not the Streaming jar. To run a jar of your own on the cluster, write: "
                "mrteach hadoop exec hadoop jar ..."
            )
        return words[2 + len(jars) :]
    return words


def _checked(words: Sequence[str]) -> list[str]:
    """Hold the words to Hadoop's rules for options, which are not those of argparse."""
    checked: list[str] = []
    first_streaming = None
    for word in words:
        if word.startswith(tuple(TYPESET)) and not os.path.exists(word):
            raise MrteachError(
                f"{word} starts with a typeset dash or quote, as text copied from a slide does. "
                'Type a plain - or " in its place.'
            )
        word = word[1:] if word.startswith("--") and word[1:] in OPTIONS else word
        option = "-D" if word.startswith("-D") else word
        if option in GENERIC and first_streaming:
            raise MrteachError(
                f"Move {option} in front of {first_streaming}: Hadoop wants the generic options "
                f"({', '.join(GENERIC)}) before all others."
            )
        if option in OPTIONS and option not in GENERIC:
            first_streaming = first_streaming or option
        elif option not in OPTIONS and word.startswith("-") and not word[1:].isdigit():
            raise MrteachError(f"Unknown option {word}.{did_you_mean(word, OPTIONS)}")
        checked += ["-D", word[2:]] if option == "-D" != word else [word]
    return checked


def _only(option: str, given: argparse.Namespace) -> str | None:
    values: list[str] = getattr(given, option[1:])
    if len(set(values)) > 1:
        raise MrteachError(f"{option} is given more than once: {' and '.join(values)}.")
    if values and option != "-output" and full_name(values[0]) != values[0]:
        raise MrteachError(f"Hadoop needs the class's full name: {option} {full_name(values[0])}")
    return values[0] if values else None


def _assignment(option: str, word: str) -> tuple[str, str]:
    name, equals, value = word.partition("=")
    if not (name and equals):
        raise MrteachError(f"{option} takes name=value, not {word!r}.")
    return name.strip(), value


def _entries(lists: list[str]) -> list[str]:
    return [entry for entries in lists for entry in entries.split(",") if entry]


def named(entries: Iterable[Source] | Mapping[str, Source]) -> dict[str, str]:
    """Each `path` or `path#alias`, under the name that it has in a task's folder."""
    if isinstance(entries, Mapping):
        return {name: os.fspath(path) for name, path in entries.items()}
    shipped: dict[str, str] = {}
    for entry in entries:
        source, alias = os.fspath(entry), ""
        if not os.path.exists(source):
            from urllib.parse import unquote

            source, _, alias = source.partition("#")
            if source.startswith("file:") or "://" not in source:
                source = unquote(without_scheme(source))
            alias = unquote(alias)
        name = alias or Path(source).name
        if Path(shipped.setdefault(name, source)).resolve() != Path(source).resolve():
            raise MrteachError(
                f"{shipped[name]} and {source} would both be called {name} in a task's folder. "
                f"Rename one as you ship it: {source}#other-name."
            )
    return shipped


def read_conf(path: Path) -> dict[str, str]:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(path.read_bytes())
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise MrteachError(f"Cannot read the -conf file {path} as XML: {error}") from None
    properties = {}
    for entry in root:
        name = entry.findtext("name", entry.get("name", "")).strip()
        value = entry.findtext("value", entry.get("value"))
        if (root.tag, entry.tag) != ("configuration", "property") or not name or value is None:
            raise MrteachError(
                f"The -conf file {path} must be a <configuration> in which each <property> has "
                f"a <name> and a <value>, all in lower case. Look at <{entry.tag}> {name}"
            )
        properties[name] = value
    return properties
