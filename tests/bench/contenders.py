"""Runs brine and its peers, each in a process of its own, and checks what they read.

Every contender is called as `PROGRAM READER TASK FILE RUNS SECONDS check|skip [OPTION...]`. It does the task RUNS
times, or until SECONDS are spent, and prints `seconds S` for each run, then its `VmHWM` line from /proc, then, unless
told to skip it, `digest N`. Freeing what a run made is not timed.

    load COUNT             unpickles from memory, COUNT times in each run
    dump PROTOCOL OUTPUT   pickles to memory, then saves the last result
    list                   opens a checkpoint, and visits every name and shape
    open-and-read          opens a checkpoint, and copies every tensor into buffers that are ready
    read DTYPE THREADS     copies one tensor of an open checkpoint into a buffer that is ready
    marshal COUNT OUTPUT   pickles a program's own values COUNT times in each run, then saves the last result
    json OUTPUT            unpickles a file, and saves it as JSON
    table OUTPUT           reads a pickled frame, and saves it as the suffix says
    save OUTPUT            unpickles a dict of arrays, and saves it as a checkpoint
    stats                  opens a checkpoint, and takes the figures of every tensor

Other programs, such as the brine command, are timed as whole processes.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import digests
from digests import Digest
from python_peers import TORCH_MODES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CACHE = ROOT / ".cache/bench"
COMMAND = ROOT / "build/brine"
PRINTED = CACHE / "printed"  # the standard output of the latest process
PYTHON = [sys.executable, "-B"]

PROGRAMS = {
    **dict.fromkeys(["brine", "memcpy"], [ROOT / "build/tests/bench/bench_contender"]),
    **dict.fromkeys(["CPython", "orjson", "pyarrow", "PyTorch", *TORCH_MODES], [*PYTHON, HERE / "python_peers.py"]),
    **dict.fromkeys(["serde-pickle", "pytorch-reader", "anamnesis"], [CACHE / "rust/release/peers"]),
    **dict.fromkeys(["brine from Rust", "serde-pickle with structs"], [CACHE / "rust/release/structs"]),
    **dict.fromkeys(["gopickle", "og-rek", "brine from Go"], [CACHE / "go-peers"]),
}
SECONDS = 1.5  # no new run starts after this long


@dataclass
class Input:
    path: Path
    digests: dict[str, Digest]


@dataclass
class Result:
    """The fastest run, or else why there was none."""

    seconds: float | None = None
    peak: int | None = None
    failure: str | None = None
    whole: float | None = None  # the seconds of the process, from its start to its end


def generate(name: str, scale: float) -> Input:
    """Makes an input, unless the same generator has made it before, and brings it into the page cache."""
    version = zlib.crc32((HERE / "inputs.py").read_bytes() + (HERE / "digests.py").read_bytes())
    path = CACHE / "inputs" / f"{name}-{scale:g}"
    record = path.with_name(f"{path.name}.{version:08x}.json")
    if not record.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(subprocess.check_output([*PYTHON, HERE / "inputs.py", name, str(scale), path]))
        subprocess.run(["sync", path], check=True)  # or writing it back would disturb the first contender
    subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)
    return Input(path, json.loads(record.read_text()))


def command_line(reader: str, task: str, path: Path, options=(), runs: int = 1, check: bool = True) -> list[str]:
    words = [*PROGRAMS[reader], reader, task, path, runs, SECONDS, "check" if check else "skip", *options]
    return list(map(str, words))


_fastest_by_command: dict[str, Result] = {}


def _fastest_yet(command: Sequence[object], result: Result) -> Result:
    """A shared machine is slow for seconds at a time, so the runs of earlier passes count too."""
    if result.failure or result.seconds is None:
        return result
    earlier = _fastest_by_command.get(str(command), result)
    _fastest_by_command[str(command)] = best = min(result, earlier, key=lambda one: one.seconds)
    return best


def run_process(command: Sequence[object]) -> Result:
    """Times a whole process. Its peak is never below this script's, which therefore reads no large file itself."""
    return _fastest_yet(command, _spawn(command))


def _spawn(command: Sequence[object]) -> Result:
    words = list(map(str, command))
    PRINTED.unlink(missing_ok=True)
    with PRINTED.open("wb") as printed, tempfile.TemporaryFile("w+") as errors:
        files = [(os.POSIX_SPAWN_DUP2, printed.fileno(), 1), (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ, file_actions=files), 0)
        seconds, code = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        errors.seek(0)
        lines = errors.read().strip().splitlines() or [f"exit status {code}"]
    if code == 127:  # the loader's status, which must not count against a peer
        sys.exit(lines[-1])
    if code != 0:
        return Result(failure=lines[-1].replace(f"{ROOT}/", ""))
    return Result(seconds, usage.ru_maxrss * 1024, whole=seconds)


def _run(command: Sequence[object]) -> tuple[Result, Digest | None]:
    """Runs a contender, which tells its own time."""
    result = _spawn(command)
    if result.failure:
        return result, None
    times, peaks, found = (
        re.findall(rf"^{key}\s+(\S+)", PRINTED.read_text(), re.MULTILINE) for key in ("seconds", "VmHWM:", "digest")
    )
    result.seconds = min(map(float, times), default=None)
    result.peak = int(peaks[0]) * 1024 if peaks else None
    return _fastest_yet(command, result), json.loads(found[0]) if found else None


def _checked(result: Result, digest: Digest | None, expected: Digest) -> Result:
    return result if result.failure or digests.agree(digest, expected) else Result(failure="it gives other values")


def fastest(run: Callable[[], Result], runs: int = 5, first: Result | None = None) -> Result:
    """A new process for each run, so that none finds memory that an earlier one has touched."""
    results = [first or run()]
    while not results[-1].failure:
        if len(results) == runs or sum(result.seconds for result in results) >= SECONDS:
            return min(results, key=lambda result: result.seconds)
        results.append(run())
    return results[-1]


def measure(reader: str, task: str, path: Path, expected: Digest, options=(), runs: int = 10) -> Result:
    """All runs in one process."""
    return _checked(*_run(command_line(reader, task, path, options, runs)), expected)


def measure_fresh(reader: str, task: str, path: Path, expected: Digest, options: Sequence[object] = ()) -> Result:
    """One run in each process. The first gives the proof."""
    first = measure(reader, task, path, expected, options, runs=1)
    return fastest(lambda: _run(command_line(reader, task, path, options, check=False))[0], first=first)


def judged(result: Result, output: Path, form: str, expected: Digest) -> Result:
    """Python has to find the expected values in what was written. The forms are those of judge.py."""
    if not result.failure:
        verdict = subprocess.run([*PYTHON, HERE / "judge.py", form, output], stdout=subprocess.PIPE)
        result = _checked(result, json.loads(verdict.stdout) if verdict.returncode == 0 else None, expected)
    output.unlink(missing_ok=True)
    return result


def measure_dump(writer: str, task: str, file: Input, option: int, runs: int = 5) -> Result:
    output = CACHE / "output.pkl"
    result, _ = _run(command_line(writer, task, file.path, [option, output], runs))
    return judged(result, output, "graph", file.digests["graph"])


def measure_command(command: Sequence[object], output: Path, form: str, expected: Digest) -> Result:
    """Times a whole command that writes a new file, which is its last argument or else PRINTED. Nothing is synced."""

    def run() -> Result:
        output.unlink(missing_ok=True)
        return run_process(command if output == PRINTED else [*command, output])

    return judged(fastest(run), output, form, expected)


def measure_script(reader: str, task: str, file: Input, output: Path, form: str) -> Result:
    """The same for a peer in Python, whose start, imports and end are not timed."""

    def run() -> Result:
        output.unlink(missing_ok=True)
        return _run(command_line(reader, task, file.path, [output]))[0]

    return judged(fastest(run), output, form, file.digests[form])


def runs_within(heap: int, command: list) -> bool:
    """Whether a command succeeds when the kernel allows it this much private, writable memory."""
    return subprocess.run(["prlimit", f"--data={heap}", *command], capture_output=True).returncode == 0


def count_system_calls(command: list) -> int:
    trace = subprocess.run(["strace", "-f", *command], capture_output=True, text=True, check=True)
    return len(trace.stderr.splitlines())
