"""Runs clang-tidy on the units of a build, but not on those that passed before with the same inputs.

Usage: tidy.py CLANG_TIDY BUILD CACHE JOBS [REGEX]
"""

import hashlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

Unit = dict[str, str]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@cache
def digest_of_file(path: str) -> str:
    return digest(Path(path).read_bytes()) if Path(path).is_file() else "missing"


def files_read(rule: str) -> list[str]:
    """The prerequisites of the rule that the preprocessor writes for make."""
    words = re.split(r"(?<!\\)\s+", rule.replace("\\\n", " ").partition(": ")[2].strip())
    return [word.replace("\\ ", " ") for word in words]


class Linter:
    def __init__(self, program: str, build: Path, records: Path) -> None:
        self.command = [program, "-p", str(build), "--quiet"]
        self.records = records
        self.settings = b"".join(subprocess.check_output([program, flag]) for flag in ("--version", "--dump-config"))

    def record_of(self, unit: Unit) -> Path:
        """Where the digests of a unit's files are kept once it has passed."""
        return self.records / digest(self.settings + unit["command"].encode())

    def has_passed(self, unit: Unit) -> bool:
        record = self.record_of(unit)
        inputs = json.loads(record.read_text()) if record.is_file() else {}
        return bool(inputs) and all(digest_of_file(path) == known for path, known in inputs.items())

    def lint(self, unit: Unit) -> bool:
        record = self.record_of(unit)
        rule = record.with_suffix(".d")
        command = [*self.command, f"--extra-arg=-Wp,-MD,{rule}", unit["file"]]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            paths = [str(Path(unit["directory"], path)) for path in files_read(rule.read_text())]
            record.write_text(json.dumps({path: digest_of_file(path) for path in paths}))
        else:
            print(f"{unit['file']}:\n{done.stdout}{done.stderr}", flush=True)
        rule.unlink(missing_ok=True)
        return done.returncode == 0


def main(program: str, build: str, records: str, jobs: str, pattern: str = "") -> None:
    Path(records).mkdir(parents=True, exist_ok=True)
    linter = Linter(program, Path(build), Path(records).resolve())
    listed = json.loads(Path(build, "compile_commands.json").read_text())
    units = list({unit["file"]: unit for unit in listed if re.search(pattern, unit["file"])}.values())
    if not units:
        sys.exit(f"no unit matches {pattern}")
    changed = [unit for unit in units if not linter.has_passed(unit)]
    with ThreadPoolExecutor(int(jobs)) as pool:
        failures = list(pool.map(linter.lint, changed)).count(False)
    print(f"clang-tidy: {len(units)} units, {len(units) - len(changed)} unchanged, {failures} failed")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
