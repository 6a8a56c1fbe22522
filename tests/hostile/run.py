"""Runs the commands, and the typed conversions, on every hostile file, with a stack of 256 KiB.

Each run must succeed or be refused with a message. With --measure, it must also keep the promise of its preset for
CPU time and memory, and Go and Rust read the files too. Needs Python 3.10 and its standard library, on Linux.
"""

import argparse
import json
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
import streams  # noqa: F401 (likewise)
import tables  # noqa: F401 (likewise)
from confined import MIB, Outcome, run_confined
from files import FOR_DEFAULT, MILLION, Content, Folder, HostileFile, hostile_files

# Seconds and bytes for each MiB of a file, as docs/security.md gives them.
PROMISES = {"strict": (2, 512 * MIB), "default": (20, 4096 * MIB)}

# It fails only if the file does not open.
TYPED = "typed"
# Each command once. They run on every file, and the others only on one that opens.
COMMANDS = [TYPED, "ls", "show", "json", "graph", "dis", "check", "stats", "diff FILE", "convert out.pkl"]
BINDINGS = ["go any", "go data", "go typed", "rust any", "rust json"]
FURTHER_COMMANDS = {
    "opening": ["go any", "rust any"],
    "values": [
        "ls --all --json --checksum",
        "show --full",
        "json --data",
        "check --strict",
        "convert out.safetensors",
        "convert out.pt",
        "convert out.npz",
        "convert out.pkl --protocol 0",
        "convert out.arrow",
        *BINDINGS,
    ],
    "tables": ["show --full", "json --data", "convert out.arrow", "convert out.csv", "convert out.jsonl", *BINDINGS],
    "streams": ["ls --each", "show --each", "json --each", "dis --each"],
}
LOW_LIMITS = {"decompressed": 4 * MIB, "work": 32 * MIB, "dense_size": 4 * MIB, "output": MIB, "names": 20_000}

LIMIT = re.compile(r"raise the '(\w+)' limit")
# Why a command may turn down a valid file, other than for a limit.
NOT_APPLICABLE = re.compile(
    "not a plain pickle|no main pickle|holds no pickle|protocol 0 cannot express|safetensors header|meta device"
    "|a dtype contains itself|is a directory|could not compare|holds no table|choose one with --under"
    "|strict mode"
)


@dataclass
class Run(Outcome):
    command: str

    def outcome(self) -> str:
        limit = LIMIT.search(self.message)
        return "ok" if self.status == 0 else limit[1] if limit else "refused"


class Record:
    """The runs so far, in a file of JSON lines, so that a measurement can be stopped and taken up again."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.path: Path | None = options.record
        self.setting = [options.limits, options.scale, options.measure]
        lines = self.path.read_text().splitlines() if self.path and self.path.exists() else []
        self.runs = {
            (line["file"], line["run"]["command"]): Run(**line["run"])
            for line in map(json.loads, lines)
            if line["setting"] == self.setting
        }

    def add(self, file: HostileFile, done: Run) -> None:
        if self.path:
            line = {"setting": self.setting, "file": file.name, "size": len(file.content), "run": vars(done)}
            with self.path.open("a") as lines:
                print(json.dumps(line), file=lines)


def run(command: str, file: Path, options: argparse.Namespace) -> Run:
    word, *rest = (file if word == "FILE" else word for word in command.split())
    if command == TYPED:
        arguments = [options.build / "fuzz/fuzz_read_typed", file]
    elif command in BINDINGS:
        arguments = [options.build / f"hostile/{word}", *rest, file]
    else:
        arguments = [options.build / "brine", word, file, *rest]
    arguments += ["--limits", options.limits]
    if not options.measure:
        arguments += [part for name, limit in LOW_LIMITS.items() for part in ("--limit", f"{name}={limit}")]
    done = Run(**vars(run_confined(options.build, arguments)), command=command)
    if word == "diff" and done.status in (1, 2):  # its statuses for a difference, and for trouble
        done.status -= 1
    return done


def failures_of(done: Run, file: HostileFile, options: argparse.Namespace) -> Iterator[str]:
    input_size = len(file.content) * (1 + done.command.count("FILE"))  # diff reads it as two files
    seconds, memory = (bound * max(1, input_size / MIB) for bound in PROMISES[options.limits])
    may_refuse = file.fault or done.command in BINDINGS or NOT_APPLICABLE.search(done.message)
    if done.status not in (0, 1):
        yield f"{done.command}: exit status {done.status}: {done.message[:300]}"
    elif done.status == 1 and not re.fullmatch(r"(brine: .*\n)+", done.message):
        yield f"{done.command}: not only messages: {done.message[:300]}"
    elif done.outcome() == "refused" and not may_refuse:
        yield f"{done.command}: refused, and not for a limit: {done.message[:300]}"
    if options.measure and (done.seconds > seconds or done.memory > memory):
        yield f"{done.command}: took {done.seconds:.2f} s and {done.memory // MIB} MiB"


def failures(file: HostileFile, runs: list[Run], options: argparse.Namespace) -> Iterator[str]:
    says_fault = any(done.status == 1 and re.search(file.fault, done.message) for done in runs)
    if file.fault and not says_fault and not options.commands:
        yield f"no command says '{file.fault}': {runs[1].message}"
    for done in runs:
        yield from failures_of(done, file, options)


def run_all(file: HostileFile, path: Path, record: Record, options: argparse.Namespace) -> list[Run]:
    def run_unless_passed(command: str) -> Run:
        done = record.runs.get((file.name, command))
        if done is None or any(failures_of(done, file, options)):
            done = run(command, path, options)
            record.add(file, done)
        return done

    def run_chosen(commands: list[str]) -> list[Run]:
        chosen = [command for command in commands if re.match(options.commands, command)]
        with ThreadPoolExecutor(1 if options.measure else os.cpu_count()) as pool:
            return list(pool.map(run_unless_passed, (one for one in chosen if options.measure or one not in BINDINGS)))

    runs = run_chosen(COMMANDS)
    is_shut = any(done.command == TYPED and done.status == 1 for done in runs)
    return runs if is_shut else runs + run_chosen(FURTHER_COMMANDS[file.aim])


def summary(file: HostileFile, runs: list[Run], options: argparse.Namespace) -> str:
    line = f"{file.name:<42}{len(file.content) / MIB:>7.2f} MiB"
    if options.measure and runs:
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
    parser.add_argument("only", nargs="*", help="groups of files, or a group and the start of a file's name")
    parser.add_argument("--commands", default="", metavar="REGEX", help="run only the commands that start so")
    parser.add_argument("--measure", action="store_true", help="lower no limit, and check time and memory")
    parser.add_argument("--limits", choices=PROMISES, default="strict", help="the preset")
    parser.add_argument("--scale", type=float, default=1, help="make the files this many times as large")
    parser.add_argument("--record", type=Path, help="add each run to this file, and skip those that passed there")
    parser.add_argument("--keep", type=Path, help="write the files to this folder, and run nothing")
    options = parser.parse_intermixed_args()

    record = Record(options)
    count = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for file in hostile_files(round(options.scale * MILLION), options.only):
            if FOR_DEFAULT in file.name and options.limits != "default":
                continue
            count += 1
            path = (options.keep or Path(folder)) / file.name.replace(" ", "-")
            write(file.content, path)
            if options.keep:
                continue
            runs = run_all(file, path, record, options)
            found = list(failures(file, runs, options))
            print(summary(file, runs, options), *(f"\n  FAILED {text.strip()}" for text in found), flush=True)
            failed += bool(found)
    print(f"{count} files, {failed} failed")
    return 1 if failed or not count else 0


if __name__ == "__main__":
    sys.exit(main())
