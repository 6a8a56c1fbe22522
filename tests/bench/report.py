"""A run as Markdown."""

from contenders import Result
from races import Race, Row

LONGEST_REASON = 100


def table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def duration(seconds: float) -> str:
    amount, unit = (seconds, "s") if seconds >= 0.9995 else (seconds * 1000, "ms")
    return f"{amount:.3g} {unit}"


def cell(row: Row, race: Race, name: str) -> str:
    result: Result = race.results[name]
    if result.failure:
        return "cannot"
    parts = [duration(result.seconds)]
    if result is not race.ours:
        parts[0] += f" ({race.speedup(name):.2f}x)" if race.speedup(name) < 10 else f" ({race.speedup(name):.0f}x)"
    if row.shows_memory:
        parts.append(f"{result.peak / 2**20:.0f} MiB")
    return ", ".join(parts)


def details(row: Row) -> str:
    """The times of one row, with the longer of its two lists going down the page."""
    names = list(dict.fromkeys(name for race in row.races for name in race.results))
    grid = [["", *names]]
    grid += [
        [race.work, *(cell(row, race, name) if name in race.results else "" for name in names)] for race in row.races
    ]
    if len(names) > len(row.races):
        grid = [list(column) for column in zip(*grid, strict=True)]
    failures = [
        f"- {name}, {race.work}: `{shorten(result.failure)}`"
        for race in row.races
        for name, result in race.results.items()
        if result.failure
    ]
    return "\n\n".join(filter(None, [f"### {row.title}", table(grid[0], grid[1:]), "\n".join(failures)]))


def shorten(reason: str) -> str:
    reason = reason.replace("`", "")
    return reason if len(reason) <= LONGEST_REASON else reason[:LONGEST_REASON].rsplit(" ", 1)[0] + " ..."


def targets(rows: list[Row]) -> str:
    lines = [
        [target.work, target.wanted, target.measured, "met" if target.met else "**missed**"]
        for row in rows
        for target in row.targets
    ]
    return table(["Work", "Target", "Measured", ""], lines)


def setting(facts: dict[str, str]) -> str:
    return table(["", ""], [[name, fact] for name, fact in facts.items()])
