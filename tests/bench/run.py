"""Times brine beside its peers on the same files. Progress goes to standard error, and Markdown to standard output."""

import argparse
import importlib.metadata
import os
import pickle
import platform
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import binding_rows
import chart
import command_rows
import report
import rows
from contenders import CACHE, HERE, ROOT
from races import Row

ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        *(rows.load, command_rows.check, command_rows.json, rows.message),
        *(binding_rows.go_marshal, binding_rows.rust_structs),
        *(command_rows.list_once, rows.list_many, rows.list_large, rows.read_all, rows.contiguous, rows.dtypes),
        *(command_rows.convert, command_rows.arrays, command_rows.tables, command_rows.stats, command_rows.diff),
        *(rows.write, rows.growth),
    )
}
RESULTS = CACHE / "results"  # the latest of each row at full size
PAGE = ROOT / "docs/performance.md"


def output_of(*command) -> str:
    return subprocess.check_output(command, text=True, cwd=ROOT).splitlines()[0].strip()


def find(pattern: str, path: Path) -> list:
    return re.findall(pattern, path.read_text(), re.MULTILINE) if path.exists() else []


def describe_setting() -> dict[str, str]:
    processor = find(r"^model name\s*: (.*)", Path("/proc/cpuinfo")) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    huge_pages = find(r"\[(\w+)\]", Path("/sys/kernel/mm/transparent_hugepage/enabled")) or ["none"]
    compiler = find(r"^CMAKE_CXX_COMPILER:\w+=(.*)", ROOT / "build/CMakeCache.txt")[0]
    build_type = find(r"^CMAKE_BUILD_TYPE:\w+=(.*)", ROOT / "build/CMakeCache.txt")[0]
    crates = find(r'^([\w-]+) = .*"=(.*?)"', HERE / "peers/rust/Cargo.toml")
    modules = find(r"/(gopickle|og-rek) v(\S+)", HERE / "peers/go/go.mod")
    peers = [
        ("CPython", platform.python_version()),
        ("PyTorch", importlib.metadata.version("torch")),
        *((package, importlib.metadata.version(package)) for package in ("orjson", "pandas", "pyarrow")),
        *crates,
        *modules,
    ]
    return {
        "Machine": f"{processor[0]}, {os.cpu_count()} cores, {memory:.0f} GiB",
        "System": f"Linux {platform.release().split('-')[0]}, transparent huge pages: {huge_pages[0]}",
        "Compilers": f"{output_of(compiler, '--version')} ({build_type}), "
        f"Rust {output_of('rustc', '--version').split()[1]}, Go {output_of('go', 'env', 'GOVERSION')[2:]}",
        "Peers": ", ".join(map(" ".join, peers)),
    }


@dataclass
class Measured:
    row: Row
    setting: dict[str, str]
    load_average: float  # when the row ended


def measure(names: list[str], scale: float, number_of_pass: int) -> list[Measured]:
    rows.load_once.cache_clear()
    setting, results, start = describe_setting() | {"Passes": str(number_of_pass)}, [], time.monotonic()
    if scale != 1:
        setting["Scale"] = f"{scale:g} of the sizes that the tables name"
    RESULTS.mkdir(parents=True, exist_ok=True)
    for name in names:
        print(f"bench: pass {number_of_pass}, {name}, after {time.monotonic() - start:.0f} s", file=sys.stderr)
        results.append(Measured(ROWS[name](scale), setting, os.getloadavg()[0]))
        print(report.details(results[-1].row), end="\n\n", flush=True)
        if scale == 1:
            (RESULTS / name).write_bytes(pickle.dumps(results[-1]))
    return results


def setting_of(results: list[Measured]) -> str:
    if any(result.setting != results[0].setting for result in results):
        sys.exit("the rows were measured with different machines, compilers, peers or passes; run them all again")
    loads = [result.load_average for result in results]
    load = f"{min(loads):.2f} to {max(loads):.2f}, the benchmark itself included"
    return report.setting({**results[0].setting, "Load average": load})


def publish() -> None:
    """Rewrites the parts of the page that lie between `<!-- NAME -->` and `<!-- end -->`, and the chart."""
    if missing := [name for name in ROWS if not (RESULTS / name).exists()]:
        sys.exit(f"some rows have no result to publish; run ./dev bench {' '.join(missing)}")
    results = {name: pickle.loads((RESULTS / name).read_bytes()) for name in ROWS}
    found = [result.row for result in results.values()]
    parts = {
        "setting": setting_of(list(results.values())),
        "targets": report.targets(found),
        "details": "\n\n".join(map(report.details, found)),
    }
    marked = re.compile(rf"<!-- ({'|'.join(parts)}) -->.*?<!-- end -->", re.DOTALL)
    PAGE.write_text(marked.sub(lambda at: f"<!-- {at[1]} -->\n\n{parts[at[1]]}\n\n<!-- end -->", PAGE.read_text()))
    PAGE.with_suffix(".svg").write_text(chart.draw([row for row in found if row is not results["growth"].row]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of every input")
    parser.add_argument("--passes", type=int, default=1, help="repeats all rows, and keeps the fastest runs")
    parser.add_argument("--publish", action="store_true", help="only copies each row's latest result into the manual")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}; the rows are {', '.join(ROWS)}")
    if not arguments.scale >= 0.01:
        parser.error("the scale must be at least 0.01")
    if arguments.passes < 1:
        parser.error("there must be at least one pass")
    if arguments.publish:
        return publish()
    for number in range(1, arguments.passes + 1):
        results = measure(arguments.rows or list(ROWS), arguments.scale, number)
    print(report.targets([result.row for result in results]), setting_of(results), sep="\n\n")


if __name__ == "__main__":
    main()
