"""The rows that time whole processes of the brine command. A peer in Python is spared its start and its imports."""

import shutil
import statistics

import contenders
import rows
from contenders import (
    CACHE,
    COMMAND,
    PRINTED,
    Result,
    fastest,
    generate,
    measure_command,
    measure_script,
    run_process,
)
from races import Row, Target


def _against_script(ours: Result, name: str, peer: Result) -> dict[str, Result]:
    """The peer's whole process is shown too, but no target is judged by it."""
    return {"brine": ours, name: peer, f"{name}, whole process": Result(peer.whole, peer.peak, peer.failure)}


def _examine(command: str, name: str, scale: float) -> Result:
    """These commands print no values. That they read to the end shows when the last byte is missing."""
    file, cut = generate(name, scale), CACHE / "cut.pkl"
    result = fastest(lambda: run_process([COMMAND, command, file.path]))
    shutil.copyfile(file.path, cut)
    with cut.open("r+b") as content:
        content.truncate(cut.stat().st_size - 1)
    is_refused = run_process([COMMAND, command, cut]).failure
    cut.unlink()
    return result if is_refused else Result(failure="it accepts a pickle that is cut short")


def check(scale: float) -> Row:
    row = Row("Examining large pickles with the command", shows_memory=True)
    for command in ("check", "ls"):
        speedups, memory = [], []
        for name in rows.WORKLOADS:
            ours, peer = _examine(command, name, scale), rows.load_once("CPython", name, scale)
            speedups.append(row.add(f"{command} {name}", {"brine": ours, "CPython": peer}).speedup())
            memory.append(ours.peak / rows.load_once("brine", name, scale).peak)
        work = f"`brine {command}` on the six pickles"
        row.at_least(f"{work}, geometric mean", 6, "CPython's load", statistics.geometric_mean(speedups))
        row.at_most(f"{work}, the worst", 1.2, "the memory of brine's load", max(memory))
    return row


def json(scale: float) -> Row:
    row = Row("Printing large pickles as JSON", shows_memory=True)
    for name in rows.WORKLOADS[:5]:
        file = generate(name, scale)
        ours = measure_command([COMMAND, "json", file.path], PRINTED, "graph", file.digests["graph"])
        peer = measure_script("orjson", "json", file, CACHE / "output.json", "graph")
        row.add(f"json {name}", _against_script(ours, "CPython and orjson", peer))
    speedup = statistics.geometric_mean(race.speedup() for race in row.races)
    row.at_least("`brine json` on five pickles, geometric mean", 4, "CPython and orjson", speedup)
    return row


def list_once(scale: float) -> Row:
    row = Row("Opening and listing 50,000 tensors, once", shows_memory=True)
    file, mode = generate("small-tensors", scale), "torch.load meta unsafe"
    peer = rows.list_once(mode, scale)
    ways = {
        "the library": rows.list_once("brine", scale),
        "brine ls": measure_command([COMMAND, "ls", file.path], PRINTED, "listing", file.digests["listing"]),
    }
    for way, ours in ways.items():
        race = row.add(way, {"brine": ours, mode: peer})
        row.at_least(f"List 50,000 small tensors once, by {way}", 20, "PyTorch's meta mode", race.speedup())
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
        lambda name: measure_command(*commands[name], "tensors", file.digests["tensors"]),
    )
    row.at_most("Convert 1 GiB to safetensors", 1.5, "the time of `cp`", 1 / race.speedup())
    command = [*commands["brine"][0], converted]
    heap = next((size for size in (2, 4, 8, 16, 32, 63) if contenders.runs_within(size << 20, command)), None)
    converted.unlink(missing_ok=True)
    row.targets.append(Target("Its heap", "under 64 MiB", f"under {heap} MiB" if heap else "more", heap is not None))
    return row


def arrays(scale: float) -> Row:
    row = Row("Converting 100,000 small arrays to a checkpoint", shows_memory=True)
    file, output = generate("arrays", scale), CACHE / "output.pt"
    ours = measure_command([COMMAND, "convert", file.path], output, "tensors", file.digests["tensors"])
    peer = measure_script("PyTorch", "save", file, output, "tensors")
    race = row.add("arrays to .pt", _against_script(ours, "torch.save", peer))
    row.at_least("Convert 100,000 small arrays to `.pt`", 5, "NumPy and `torch.save`", race.speedup())
    return row


def tables(scale: float) -> Row:
    row = Row("Converting a frame of 2 million rows", shows_memory=True)
    file = generate("frame", scale)
    for suffix in (".arrow", ".csv"):
        output = CACHE / f"output{suffix}"
        ours = measure_command([COMMAND, "convert", file.path], output, "table", file.digests["table"])
        peer = measure_script("pyarrow", "table", file, output, "table")
        race = row.add(f"frame to {suffix}", _against_script(ours, "pandas and pyarrow", peer))
        row.at_least(f"Convert a frame of 2 million rows to `{suffix}`", 3, "pandas and pyarrow", race.speedup())
    return row


def stats(scale: float) -> Row:
    row = Row("Statistics of 512 MiB of bfloat16")
    file = generate("weights", scale)
    figures, read = file.digests["figures"], ["dd", f"if={file.path}", "of=/dev/null", "bs=256K"]
    results = {
        "brine": measure_command([COMMAND, "stats", "--json", file.path], PRINTED, "figures", figures),
        "PyTorch": contenders.measure_fresh("PyTorch", "stats", file.path, figures),
        "dd": fastest(lambda: run_process(read)),
    }
    race, work = row.add("stats", results), "`brine stats` of 512 MiB of bfloat16"
    row.at_least(work, 15, "PyTorch", race.speedup())
    row.at_most(work, 2, "the time of reading it once", 1 / race.speedup("dd"))
    return row


def diff(scale: float) -> Row:
    row = Row("Comparing two equal files of 512 MiB")
    one, copy, changed = (generate(name, scale).path for name in ("weights", "weights-copy", "weights-changed"))
    if not run_process([COMMAND, "diff", one, changed]).failure or "layers.63.weight" not in PRINTED.read_text():
        raise SystemExit("brine diff misses a change in the last element")
    commands = {"brine": [COMMAND, "diff", one, copy], "cmp": ["cmp", one, copy]}
    race = row.race("diff", list(commands), lambda name: fastest(lambda: run_process(commands[name])))
    row.at_most("`brine diff` of two equal files of 512 MiB", 1.5, "the time of `cmp`", 1 / race.speedup())
    return row
