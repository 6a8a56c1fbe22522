"""What is measured, and the targets that it is held to."""

import os
import statistics
from dataclasses import dataclass, field

import contenders
from contenders import CACHE, COMMAND, Result, generate, measure, measure_fresh
from python_peers import TORCH_MODES

WORKLOADS = ["records-p4", "records-p2", "records-p0", "numbers-p4", "vocabulary-p4", "objects-p4"]
PICKLE_READERS = ["brine", "CPython", "serde-pickle", "gopickle"]
CHECKPOINT_READERS = ["brine", *TORCH_MODES, "pytorch-reader", "anamnesis", "gopickle"]
THREADS = sorted({1, os.cpu_count()})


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
    """Collects what one of the functions below finds."""

    title: str
    shows_memory: bool = False
    races: list[Race] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)

    def race(self, work: str, names: list[str], run, references: list[str] | None = None) -> Race:
        race = Race(work, {name: run(name) for name in names}, references or names[1:2])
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


def load(scale: float) -> Row:
    row = Row("Loading large pickles", shows_memory=True)
    for name in WORKLOADS:
        file = generate(name, scale)
        row.race(name, PICKLE_READERS, lambda reader, file=file: measure_fresh(reader, file))
    speedups = [race.speedup() for race in row.races]
    row.at_least("Load six pickles, geometric mean", 7, "CPython", statistics.geometric_mean(speedups))
    row.at_least("Load six pickles, the worst", 4, "CPython", min(speedups))
    row.ahead("Load six pickles, the closest", row.races)
    memory = max(race.ours.peak / race.results["CPython"].peak for race in row.races)
    row.at_most("Their peak memory, the worst", 0.7, "CPython's", memory)
    return row


def message(scale: float) -> Row:
    row = Row("A 200-byte message, loaded a million times")
    file, count = generate("message-p4", 1), max(2, int(1_000_000 * scale))

    def run(reader: str) -> Result:
        return measure(reader, "load", file.path, file.digests["graph"], [count], runs=5)

    race = row.race("message", ["brine", "CPython", "serde-pickle"], run)
    row.at_least("Load a 200-byte message", 3, "CPython", race.speedup())
    once, often = (
        contenders.count_system_calls(contenders.command_line("brine", "load", file.path, [loads]))
        for loads in (1, count)
    )
    row.targets.append(Target(f"System calls added by {count:,} loads", "none", str(often - once), often == once))
    race = row.race("message into Go values", ["brine from Go", "gopickle"], run)
    row.ahead("The message into Go values", [race])
    return row


def _list(reader: str, name: str, scale: float, runs: int = 20) -> Result:
    file = generate(name, scale)
    return measure(reader, "list", file.path, file.digests["listing"], runs=runs)


def list_many(scale: float) -> Row:
    row = Row("Opening and listing many tensors", shows_memory=True)
    work = "50,000 small tensors"
    race = row.race(work, CHECKPOINT_READERS, lambda reader: _list(reader, "small-tensors", scale), list(TORCH_MODES))
    row.at_least(f"List {work}", 30, "PyTorch's best mode", race.speedup())
    row.ahead(f"List {work}", [race])
    return row


def list_large(scale: float) -> Row:
    row = Row("Opening and listing 300 tensors in 1 GiB", shows_memory=True)
    for kind in ("zip", "legacy"):
        work, name = f"1 GiB {kind}", f"large-{kind}"
        race = row.race(work, CHECKPOINT_READERS, lambda reader, n=name: _list(reader, n, scale), list(TORCH_MODES))
        row.at_least(f"List 300 tensors, {work}", 10, "PyTorch's best mode", race.speedup())
        growth = race.ours.seconds / _list("brine", name, scale / 10).seconds
        row.at_most(f"List 300 tensors, {work}", 1.5, "the time for a tenth of the data", growth)
    return row


def read_all(scale: float) -> Row:
    row = Row("Reading all 300 tensors into the caller's buffers")
    file = generate("large-zip", scale)
    readers = ["brine", "memcpy", "torch.load", "torch.load mmap", "pytorch-reader", "anamnesis"]
    race = row.race(
        "read 1 GiB", readers, lambda reader: measure(reader, "open-and-read", file.path, file.digests["float32"])
    )
    row.at_most("Read 1 GiB into buffers", 1.3, "the time of `memcpy`", 1 / race.speedup())
    return row


def _read(row: Row, work: str, name: str, dtype: str, scale: float) -> float:
    """The least speedup at any number of threads."""
    file = generate(name, scale)
    races = [
        row.race(
            f"{work}, {threads} thread{'s' * (threads > 1)}",
            ["brine", "PyTorch"],
            lambda reader, threads=threads: measure(reader, "read", file.path, file.digests[dtype], [dtype, threads]),
        )
        for threads in THREADS
    ]
    return min(race.speedup() for race in races)


def contiguous(scale: float) -> Row:
    row = Row("Making 256 MiB of float32 contiguous")
    for name, work in {
        "transposed": "transposed",
        "channels-last-64": "channels-last, 64 channels",
        "channels-last-3": "channels-last, 3 channels",
        "channels-last-3x3": "channels-last, 3 x 3 kernels",
    }.items():
        row.at_least(f"Make contiguous: {work}", 1.5, "PyTorch", _read(row, work, name, "float32", scale))
    return row


def dtypes(scale: float) -> Row:
    row = Row("Converting 8192 x 8192 elements")
    for half in ("bfloat16", "float16"):
        for source, target in ((half, "float32"), ("float32", half)):
            work = f"{source} to {target}"
            row.at_least(f"Convert {work}", 1, "PyTorch", _read(row, work, source, target, scale))
    return row


def convert(scale: float) -> Row:
    row = Row("Converting 1 GiB to safetensors")
    file, converted = generate("large-zip", scale), CACHE / "output.safetensors"
    commands = {
        "brine": ([COMMAND, "convert", file.path], converted),
        "cp": (["cp", "--reflink=never", file.path], CACHE / "output.pt"),
        "anamnesis": (contenders.command_line("anamnesis", "convert", file.path), converted),
    }
    race = row.race(
        "to safetensors",
        list(commands),
        lambda name: contenders.measure_command(*commands[name], file.digests["float32"]),
    )
    row.at_most("Convert 1 GiB to safetensors", 1.5, "the time of `cp`", 1 / race.speedup())
    command = [*commands["brine"][0], converted]
    heap = next((size for size in (2, 4, 8, 16, 32, 63) if contenders.runs_within(size << 20, command)), None)
    converted.unlink(missing_ok=True)
    row.targets.append(Target("Its heap", "under 64 MiB", f"under {heap} MiB" if heap else "more", heap is not None))
    return row


def write(scale: float) -> Row:
    row = Row("Writing pickles")
    for name in WORKLOADS[:3]:
        file, protocol = generate(name, scale), int(name[-1])
        race = row.race(
            f"write {name}",
            ["brine", "CPython", "serde-pickle"],
            lambda writer, file=file, protocol=protocol: contenders.measure_dump(writer, file, protocol),
        )
        row.at_least(f"Write {name}", 3, "CPython", race.speedup())
    return row


def growth(scale: float) -> Row:
    row = Row("Ten times the input", shows_memory=True)
    scales = {"brine": scale, "brine on a tenth": scale / 10}
    for name in WORKLOADS:
        row.race(name, list(scales), lambda size, name=name: measure_fresh("brine", generate(name, scales[size])))

    def list_fresh(size: str) -> Result:
        runs = [_list("brine", "small-tensors", scales[size], runs=1) for _ in range(7)]
        return min(runs, key=lambda result: result.seconds)

    row.race("50,000 small tensors", list(scales), list_fresh)
    idle = measure_fresh("brine", generate("message-p4", 1)).peak
    for what, amount in (("time", lambda result: result.seconds), ("memory", lambda result: result.peak - idle)):
        ratios = {race.work: amount(race.ours) / max(amount(race.results[race.fastest()]), 1e-9) for race in row.races}
        worst = max(ratios, key=ratios.get)
        row.at_most(f"Ten times the input, the worst ({worst})", 12, f"the {what}", ratios[worst])
    return row


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (load, message, list_many, list_large, read_all, contiguous, dtypes, convert, write, growth)
}
