"""What a row of the benchmarks finds: races between brine and its peers, and the targets that they are held to."""

from dataclasses import dataclass, field

from contenders import Result


@dataclass
class Race:
    """One piece of work. The first result is brine's."""

    work: str
    results: dict[str, Result]
    references: list[str]  # the fastest of these is the one to beat

    @property
    def ours(self) -> Result:
        return next(iter(self.results.values()))

    def fastest(self, names=None) -> str:
        """Of `names`, or of all peers."""
        finished = [name for name in names or list(self.results)[1:] if not self.results[name].failure]
        if not finished:
            raise SystemExit(f"{self.work}: nothing to compare with: {self.results}")
        return min(finished, key=lambda name: self.results[name].seconds)

    def speedup(self, peer: str | None = None) -> float:
        return self.results[peer or self.fastest(self.references)].seconds / self.ours.seconds

    def lead(self) -> float:
        return self.speedup(self.fastest())


@dataclass
class Target:
    work: str
    wanted: str
    measured: str
    met: bool


@dataclass
class Row:
    """Collects what one row's function finds."""

    title: str
    shows_memory: bool = False
    races: list[Race] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)

    def race(self, work: str, names: list[str], run, references: list[str] | None = None, rematches: int = 0) -> Race:
        """In each rematch, brine and the peer to beat run again, so that a slow spell of the machine hits both."""
        race = self.add(work, {name: run(name) for name in names}, references)
        for name in [names[0], race.fastest(race.references)] * rematches:
            race.results[name] = run(name)
        return race

    def add(self, work: str, results: dict[str, Result], references: list[str] | None = None) -> Race:
        race = Race(work, results, references or list(results)[1:2])
        if race.ours.failure:
            raise SystemExit(f"{work}: brine failed: {race.ours.failure}")
        self.races.append(race)
        return race

    def at_least(self, work: str, bound: float, of: str, ratio: float) -> None:
        self.targets.append(Target(work, f"{bound:g}x {of}", f"{ratio:.2f}x", ratio >= bound))

    def at_most(self, work: str, bound: float, of: str, ratio: float) -> None:
        self.targets.append(Target(work, f"at most {bound:g}x {of}", f"{ratio:.2f}x", ratio <= bound))

    def ahead(self, work: str, races: list[Race]) -> None:
        closest = min(races, key=Race.lead)
        measured = f"{closest.lead():.2f}x {closest.fastest()}"
        self.targets.append(Target(work, "ahead of every peer", measured, closest.lead() > 1))
