"""Runs a program in a scratch folder with a stack of 256 KiB, and measures it."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

MIB = 2**20


@dataclass
class Outcome:
    status: int
    message: str
    seconds: float
    memory: int


def run_confined(build: Path, arguments: list[Path | str]) -> Outcome:
    launcher = build / "tests/launch_confined"
    with tempfile.TemporaryDirectory() as folder:
        launched = subprocess.run([launcher, *arguments], cwd=folder, capture_output=True, check=True)
    status, seconds, memory = launched.stdout.split()
    return Outcome(int(status), launched.stderr.decode(errors="replace"), float(seconds), int(memory))
