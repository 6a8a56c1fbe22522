"""Runs every command, and the typed conversions, on every hostile file, with a stack of 256 KiB.

Each run must succeed or be refused with a message. With --measure, it must also keep the promise of its preset for
CPU time and memory. Needs Python 3.10 and its standard library, on Linux.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import folders  # noqa: F401 (it registers its files)
import known_types  # noqa: F401 (likewise)
from confined import MIB, Outcome, run_confined
from files import MILLION, Content, Folder, HostileFile, hostile_files

# Seconds and bytes for each MiB of a file, as docs/security.md gives them.
PROMISES = {"strict": (2, 512 * MIB), "default": (10, 2048 * MIB)}
TYPED = "typed"
COMMANDS = [
    "ls",
    "ls --all --json --checksum",
    "show",
    "show --full",
    "json",
    "json --data",
    "graph",
    "dis",
    "check",
    "stats",
    "diff FILE",
    "convert out.safetensors",
    "convert out.pt",
    "convert out.npz",
    "convert out.pkl",
    "convert out.pkl --protocol 0",
    TYPED,
]
LOW_LIMITS = {"decompressed": 4 * MIB, "work": 32 * MIB, "dense_size": 4 * MIB, "output": MIB, "names": 20_000}

LIMIT = re.compile(r"raise the '(\w+)' limit")
# Why a command may turn down a valid file, other than for a limit.
NOT_APPLICABLE = re.compile(
    "not a plain pickle|no main pickle|holds no pickle|protocol 0 cannot express|safetensors header|meta device"
    "|a dtype contains itself|is a directory|could not compare"
)


@dataclass
class Run(Outcome):
    command: str

    def outcome(self) -> str:
        limit = LIMIT.search(self.message)
        return "ok" if self.status == 0 else limit[1] if limit else "refused"


def run(command: str, file: Path, options: argparse.Namespace) -> Run:
    word, *rest = (file if word == "FILE" else word for word in command.split())
    arguments = [options.typed, file] if command == TYPED else [options.brine, word, file, *rest]
    arguments += ["--limits", options.limits]
    if not options.measure:
        arguments += [part for name, limit in LOW_LIMITS.items() for part in ("--limit", f"{name}={limit}")]
    done = Run(**vars(run_confined(options.build, arguments)), command=command)
    if word == "diff" and done.status == 2:  # its status for trouble
        done.status = 1
    return done


def failures(file: HostileFile, runs: list[Run], options: argparse.Namespace) -> Iterator[str]:
    seconds, memory = (bound * max(1, len(file.content) / MIB) for bound in PROMISES[options.limits])
    if file.fault and not any(done.status == 1 and re.search(file.fault, done.message) for done in runs):
        yield f"no command says '{file.fault}': {runs[1].message}"
    for done in runs:
        if done.status not in (0, 1):
            yield f"{done.command}: exit status {done.status}: {done.message[:300]}"
        elif done.status == 1 and not re.fullmatch(r"(brine: .*\n)+", done.message):
            yield f"{done.command}: not only messages: {done.message[:300]}"
        elif done.outcome() == "refused" and not file.fault and not NOT_APPLICABLE.search(done.message):
            yield f"{done.command}: refused, and not for a limit: {done.message[:300]}"
        if options.measure and (done.seconds > seconds or done.memory > memory):
            yield f"{done.command}: took {done.seconds:.2f} s and {done.memory // MIB} MiB"


def summary(file: HostileFile, runs: list[Run], options: argparse.Namespace) -> str:
    line = f"{file.name:<42}{len(file.content) / MIB:>7.2f} MiB"
    if options.measure:
        slowest, largest = max(runs, key=lambda done: done.seconds), max(runs, key=lambda done: done.memory)
        line += f"{slowest.seconds:>7.2f} s {slowest.command[:16]:<16}"
        line += f"{largest.memory // MIB:>6} MiB {largest.command[:16]:<16}"
    return f"{line}  {' '.join(sorted({done.outcome() for done in runs}))}"


def write(content: Content, path: Path) -> None:
    if not isinstance(content, Folder):
        path.write_bytes(content)
        return
    path.mkdir(exist_ok=True)
    for name, data in content.files.items():
        (path / name).write_bytes(data)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve(), help="an optimised build's folder")
    parser.add_argument("only", nargs="?", default="", help="one group of files, or the start of a file's name")
    parser.add_argument("--measure", action="store_true", help="lower no limit, and check time and memory")
    parser.add_argument("--limits", choices=PROMISES, default="strict", help="the preset")
    parser.add_argument("--scale", type=float, default=1, help="make the files this many times as large")
    parser.add_argument("--keep", type=Path, help="write the files to this folder, and run nothing")
    options = parser.parse_intermixed_args()
    options.brine = options.build / "brine"
    options.typed = options.build / "fuzz/fuzz_read_typed"

    count = failed = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1 if options.measure else os.cpu_count()) as pool:
        for file in hostile_files(round(options.scale * MILLION), options.only.partition(" ")[0]):
            if not file.name.startswith(options.only):
                continue
            count += 1
            path = (options.keep or Path(folder)) / file.name.replace(" ", "-")
            write(file.content, path)
            if options.keep:
                continue
            runs = list(pool.map(lambda command, path=path: run(command, path, options), COMMANDS))
            found = list(failures(file, runs, options))
            print(summary(file, runs, options), *(f"\n  FAILED {text.strip()}" for text in found), flush=True)
            failed += bool(found)
    print(f"{count} files, {failed} failed")
    return 1 if failed or not count else 0


if __name__ == "__main__":
    sys.exit(main())
