"""Runs brine and its peers, each in a process of its own, and checks what they read.

Every contender is called as `PROGRAM READER TASK FILE RUNS SECONDS check|skip [OPTION...]`. It does the task RUNS
times, or until SECONDS are spent, and prints `seconds S` for each run, then its `VmHWM` line from /proc, then, unless
told to skip it, `digest N`. Freeing what a run made is not timed.

    load COUNT             unpickles from memory, COUNT times in each run
    dump PROTOCOL OUTPUT   pickles to memory, then saves the last result
    list                   opens a checkpoint, and visits every name and shape
    open-and-read          opens a checkpoint, and copies every tensor into buffers that are ready
    read DTYPE THREADS     copies one tensor of an open checkpoint into a buffer that is ready
"""

import json
import re
import subprocess
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

from python_peers import TORCH_MODES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CACHE = ROOT / ".cache/bench"
COMMAND = ROOT / "build/brine"
PYTHON = [sys.executable, "-B"]

PROGRAMS = {
    **dict.fromkeys(["brine", "memcpy"], [ROOT / "build/tests/bench/bench_contender"]),
    **dict.fromkeys(["CPython", "PyTorch", *TORCH_MODES], [*PYTHON, HERE / "python_peers.py"]),
    **dict.fromkeys(["serde-pickle", "pytorch-reader", "anamnesis"], [CACHE / "rust/release/peers"]),
    **dict.fromkeys(["gopickle", "brine from Go"], [CACHE / "go-peers"]),
}
SECONDS = 2.5  # no new run starts after this long


@dataclass
class Input:
    path: Path
    digests: dict[str, int]


@dataclass
class Result:
    """The fastest run, or else why there was none."""

    seconds: float | None = None
    peak: int | None = None
    failure: str | None = None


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


def _run(command: list) -> tuple[Result, int | None]:
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode == 127:  # the loader's status, which must not count against a peer
        sys.exit(process.stderr)
    if process.returncode != 0:
        lines = process.stderr.strip().splitlines() or [f"exit status {process.returncode}"]
        return Result(failure=lines[-1].replace(f"{ROOT}/", "")), None
    times, peaks, digests = (
        re.findall(rf"^{key}\s+(\S+)", process.stdout, re.MULTILINE) for key in ("seconds", "VmHWM:", "digest")
    )
    result = Result(min(map(float, times), default=None), int(peaks[0]) * 1024 if peaks else None)
    return result, int(digests[0]) if digests else None


def _checked(result: Result, digest: int | None, expected: int) -> Result:
    return result if result.failure or digest == expected else Result(failure="it gives other values")


def measure(reader: str, task: str, path: Path, expected: int, options=(), runs: int = 10) -> Result:
    """All runs in one process."""
    return _checked(*_run(command_line(reader, task, path, options, runs)), expected)


def measure_fresh(reader: str, file: Input, runs: int = 7) -> Result:
    """Loads a pickle in a new process for each run, so that none finds memory that an earlier one has touched."""
    results = [measure(reader, "load", file.path, file.digests["graph"], [1], runs=1)]
    while not results[-1].failure:
        if len(results) == runs or sum(result.seconds for result in results) >= SECONDS:
            return min(results, key=lambda result: result.seconds)
        results.append(_run(command_line(reader, "load", file.path, [1], check=False))[0])
    return results[-1]


def measure_dump(writer: str, file: Input, protocol: int) -> Result:
    """CPython has to find the same values in what was written."""
    output = CACHE / "output.pkl"
    result, _ = _run(command_line(writer, "dump", file.path, [protocol, output], runs=5))
    digest = None if result.failure else _run(command_line("CPython", "load", output, [1]))[1]
    output.unlink(missing_ok=True)
    return _checked(result, digest, file.digests["graph"])


def measure_command(command: list, output: Path, expected: int, runs: int = 5) -> Result:
    """Times a whole command that writes tensors to a new file. Nothing is synced."""
    times = []
    for _ in range(runs):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        result, _ = _run([*command, output])
        times.append(time.perf_counter() - start)
        if result.failure:
            return result
    _, digest = _run(command_line("PyTorch", "inspect", output))
    output.unlink()
    return _checked(Result(min(times)), digest, expected)


def runs_within(heap: int, command: list) -> bool:
    """Whether a command succeeds when the kernel allows it this much private, writable memory."""
    return subprocess.run(["prlimit", f"--data={heap}", *command], capture_output=True).returncode == 0


def count_system_calls(command: list) -> int:
    trace = subprocess.run(["strace", "-f", *command], capture_output=True, text=True, check=True)
    return len(trace.stderr.splitlines())
