"""Inputs for checks. Each takes a seeded `Random`, and has the cases that trip up wrong answers."""

from random import Random

WORDS = "a an and bee cat dog earth fig go heaven in it light night of sea the to waters".split()  # noqa: SIM905
STATIONS = ["EWR", "JFK", "LGA"]


def words(chance: Random, lines: int = 8) -> str:
    """Lower-case words that repeat within and across lines, with one blank line."""
    common = chance.sample(WORDS, 7)
    rows = [" ".join(chance.choices(common, k=chance.randint(1, 6))) for _ in range(lines)]
    rows[0] += f" {common[0]} {common[0]}"
    rows.insert(chance.randint(1, lines), "")
    return _text(rows)


def prose(chance: Random, lines: int = 8) -> str:
    """The same, with capitals and punctuation."""
    rows = []
    for row in words(chance, lines).splitlines():
        marked = [word + chance.choice(["", "", "", ",", ";"]) for word in row.split()]
        rows.append(" ".join(marked).capitalize().rstrip(",;") + "." * bool(row))
    return _text(rows)


def numbers(chance: Random, lines: int = 14) -> str:
    """A whole number on each line: some negative, some repeated, of one to three digits."""
    found = [0, -chance.randint(1, 99), chance.randint(2, 9), chance.randint(100, 999)]
    found += [chance.randint(-20, 120) for _ in range(lines - len(found) - 1)]
    return _shuffled(chance, [str(number) for number in [*found, chance.choice(found)]])


def temperatures(chance: Random) -> str:
    """Lines such as `1990 43`. One year freezes throughout, and one has both 9 and 10 or more."""
    cold, mixed, other, lone = chance.sample(range(1950, 2030), 4)
    readings = [(cold, -degrees) for degrees in chance.sample(range(1, 25), 3)]
    readings += [
        (mixed, degrees) for degrees in (9, chance.randint(10, 45), -chance.randint(1, 9), 0)
    ]
    readings += [(other, chance.randint(1, 55)) for _ in range(chance.randint(3, 5))]
    readings += [(lone, chance.randint(1, 55))]
    return _shuffled(chance, [f"{year} {degrees}" for year, degrees in readings])


def weather(chance: Random) -> str:
    """Lines like those of `datasets.weather()`. January freezes, and one reading is empty."""
    rows = []
    days = [(1, -15, -1), (chance.randint(2, 4), -5, 15), (chance.randint(6, 8), 8, 35)]
    for station in chance.sample(STATIONS, 2):
        for month, low, high in days:
            for day in chance.sample(range(1, 29), 2):
                for hour in chance.sample(range(24), chance.randint(1, 3)):
                    degrees = chance.uniform(low, high)
                    rows.append(f"{station},2013-{month:02}-{day:02},{hour},{degrees:.1f}")
    station, date, *_ = chance.choice(rows).split(",")
    taken = {row.rpartition(",")[0] for row in rows}
    free = next(hour for hour in range(24) if f"{station},{date},{hour}" not in taken)
    return _shuffled(chance, [*rows, f"{station},{date},{free},"])


def documents(chance: Random, count: int = 5) -> str:
    """A name, a tab and some words on each line, like `datasets.verses()`."""
    rows = filter(None, words(chance, count).splitlines())
    return _text([f"doc{number}\t{row}" for number, row in enumerate(rows, 1)])


def edges(chance: Random, nodes: int = 6, count: int = 10) -> str:
    """A directed graph, an edge a line, with a tab between the nodes. One node is a dead end."""
    *names, dead_end = chance.sample("ABCDEFGHIJKLMNOPQRSTUVWXYZ", nodes)
    possible = [(one, other) for one in names for other in names if one != other]
    chosen = [*chance.sample(possible, count - 1), (chance.choice(names), dead_end)]
    return _shuffled(chance, ["\t".join(edge) for edge in chosen])


def _shuffled(chance: Random, rows: list[str]) -> str:
    return _text(chance.sample(rows, len(rows)))


def _text(rows: list[str]) -> str:
    return "".join(f"{row}\n" for row in rows)
