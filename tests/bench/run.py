"""Times brine beside its peers on the same files. Progress goes to standard error, and Markdown to standard output."""

import argparse
import importlib.metadata
import os
import pickle
import platform
import re
import subprocess
import sys
from pathlib import Path

import chart
import report
from contenders import CACHE, HERE, ROOT
from rows import ROWS, Row

LAST_RUN = CACHE / "last-full-run.pkl"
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
    modules = find(r"/(gopickle) v(\S+)", HERE / "peers/go/go.mod")
    peers = [
        ("CPython", platform.python_version()),
        ("PyTorch", importlib.metadata.version("torch")),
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


def measure(names: list[str], scale: float) -> tuple[dict[str, str], dict[str, Row]]:
    setting, rows, loads = describe_setting(), {}, [os.getloadavg()[0]]
    for name in names:
        print(f"bench: {name}", file=sys.stderr)
        rows[name] = ROWS[name](scale)
        loads.append(os.getloadavg()[0])
        print(report.details(rows[name]), end="\n\n", flush=True)
    setting["Load average"] = (
        f"{loads[0]:.2f} at the start; {min(loads[1:]):.2f} to {max(loads[1:]):.2f} during the run, itself included"
    )
    if scale != 1:
        setting["Scale"] = f"{scale:g} of the sizes that the tables name"
    return setting, rows


def publish() -> None:
    """Rewrites the parts of the page that lie between `<!-- NAME -->` and `<!-- end -->`, and the chart."""
    if not LAST_RUN.exists():
        sys.exit("there is no full run to publish; run ./dev bench with no arguments first")
    setting, rows = pickle.loads(LAST_RUN.read_bytes())
    parts = {
        "setting": report.setting(setting),
        "targets": report.targets(list(rows.values())),
        "details": "\n\n".join(map(report.details, rows.values())),
    }
    marked = re.compile(rf"<!-- ({'|'.join(parts)}) -->.*?<!-- end -->", re.DOTALL)
    PAGE.write_text(marked.sub(lambda at: f"<!-- {at[1]} -->\n\n{parts[at[1]]}\n\n<!-- end -->", PAGE.read_text()))
    PAGE.with_suffix(".svg").write_text(chart.draw([row for name, row in rows.items() if name != "growth"]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of every input")
    parser.add_argument("--publish", action="store_true", help="only copies the last full run into the manual")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}; the rows are {', '.join(ROWS)}")
    if not arguments.scale >= 0.01:
        parser.error("the scale must be at least 0.01")
    if arguments.publish:
        return publish()
    setting, rows = measure(arguments.rows or list(ROWS), arguments.scale)
    print(report.targets(list(rows.values())), report.setting(setting), sep="\n\n")
    if not arguments.rows and arguments.scale == 1:
        LAST_RUN.write_bytes(pickle.dumps((setting, rows)))


if __name__ == "__main__":
    main()
