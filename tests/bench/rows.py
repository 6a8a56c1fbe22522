"""The rows that time the C++ library, and the targets that it is held to."""

import functools
import os
import statistics

import contenders
from contenders import Result, generate, measure, measure_fresh
from python_peers import TORCH_MODES
from races import Row, Target

WORKLOADS = ["records-p4", "records-p2", "records-p0", "numbers-p4", "vocabulary-p4", "objects-p4"]
PICKLE_READERS = ["brine", "CPython", "serde-pickle", "gopickle"]
CHECKPOINT_READERS = ["brine", *TORCH_MODES, "pytorch-reader", "anamnesis", "gopickle"]
THREADS = sorted({1, os.cpu_count()})
REMATCHES = 3  # for work so short that all of its runs can fall into one slow spell


@functools.cache
def load_once(reader: str, name: str, scale: float) -> Result:
    """Several rows need these, and the peers are slow."""
    file = generate(name, scale)
    return measure_fresh(reader, "load", file.path, file.digests["graph"], [1])


def list_once(reader: str, scale: float) -> Result:
    file = generate("small-tensors", scale)
    return measure_fresh(reader, "list", file.path, file.digests["listing"])


def load(scale: float) -> Row:
    row = Row("Loading large pickles", shows_memory=True)
    for name in WORKLOADS:
        row.race(name, PICKLE_READERS, lambda reader, name=name: load_once(reader, name, scale))
    speedups = [race.speedup() for race in row.races]
    row.at_least("Load six pickles, geometric mean", 10, "CPython", statistics.geometric_mean(speedups))
    row.at_least("Load six pickles, the worst", 7, "CPython", min(speedups))
    row.ahead("Load six pickles, the closest", row.races)
    memory = max(race.ours.peak / race.results["CPython"].peak for race in row.races)
    row.at_most("Their peak memory, the worst", 0.7, "CPython's", memory)
    return row


def message(scale: float) -> Row:
    row = Row("A 200-byte message, loaded 200,000 times")
    file, count = generate("message-p4", 1), max(2, int(200_000 * scale))

    def run(reader: str) -> Result:
        return measure(reader, "load", file.path, file.digests["graph"], [count], runs=5)

    race = row.race("message", ["brine", "CPython", "serde-pickle"], run, rematches=REMATCHES)
    row.at_least("Load a 200-byte message", 3, "CPython", race.speedup())
    once, often = (
        contenders.count_system_calls(contenders.command_line("brine", "load", file.path, [loads]))
        for loads in (1, count)
    )
    row.targets.append(Target(f"System calls added by {count:,} loads", "none", str(often - once), often == once))
    race = row.race("message into Go values", ["brine from Go", "gopickle"], run)
    row.ahead("The message into Go values", [race])
    return row


def _list(reader: str, name: str, scale: float) -> Result:
    file = generate(name, scale)
    return measure(reader, "list", file.path, file.digests["listing"], runs=20)


def list_many(scale: float) -> Row:
    row = Row("Opening and listing many tensors, again and again", shows_memory=True)
    work = "50,000 small tensors"
    race = row.race(work, CHECKPOINT_READERS, lambda reader: _list(reader, "small-tensors", scale), list(TORCH_MODES))
    row.at_least(f"List {work} repeatedly", 30, "PyTorch's best mode", race.speedup())
    row.ahead(f"List {work} repeatedly", [race])
    return row


def list_large(scale: float) -> Row:
    row = Row("Opening and listing 300 tensors in 1 GiB", shows_memory=True)
    for kind in ("zip", "legacy"):
        work, name = f"1 GiB {kind}", f"large-{kind}"
        run = functools.partial(_list, name=name, scale=scale)
        race = row.race(work, CHECKPOINT_READERS, run, list(TORCH_MODES), REMATCHES)
        row.at_least(f"List 300 tensors, {work}", 10, "PyTorch's best mode", race.speedup())
        times = {size: _list("brine", name, size).seconds for size in [scale, scale / 10] * REMATCHES}
        growth = times[scale] / times[scale / 10]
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


def write(scale: float) -> Row:
    row = Row("Writing pickles")
    for name in WORKLOADS[:3]:
        file, protocol = generate(name, scale), int(name[-1])
        race = row.race(
            f"write {name}",
            ["brine", "CPython", "serde-pickle"],
            lambda writer, file=file, protocol=protocol: contenders.measure_dump(writer, "dump", file, protocol),
        )
        row.at_least(f"Write {name}", 3, "CPython", race.speedup())
    return row


def growth(scale: float) -> Row:
    row = Row("Ten times the input", shows_memory=True)
    scales = {"brine": scale, "brine on a tenth": scale / 10}
    for name in WORKLOADS:
        row.race(name, list(scales), lambda size, name=name: load_once("brine", name, scales[size]))
    row.race("50,000 small tensors", list(scales), lambda size: list_once("brine", scales[size]))
    idle = load_once("brine", "message-p4", 1).peak
    for what, amount in (("time", lambda result: result.seconds), ("memory", lambda result: result.peak - idle)):
        ratios = {race.work: amount(race.ours) / max(amount(race.results[race.fastest()]), 1e-9) for race in row.races}
        worst = max(ratios, key=ratios.get)
        row.at_most(f"Ten times the input, the worst ({worst})", 12, f"the {what}", ratios[worst])
    return row
