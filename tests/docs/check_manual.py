"""Checks every block and link of the manual. Usage: check_manual.py BRINE [PAGE...], from the project's root.

The language after a block's opening fence says how it is checked:

console  Each line that starts with "$ " is run by bash, in a copy of the page's folder, and must print the lines below
         it. A line "..." stands for any lines. A command must succeed, unless the next one is "echo $?".
sh       Each line must stand in a script that CI or a test runs. Of a line with ./dev, only the command must exist.
output   It must stand in the expected output of an example or test.
text     A diagram, which is not checked.
others   The code must stand in a test or example, whitespace and #include lines aside. A line "// ..." stands for any
         code. Rust that the crate runs as a doctest needs no second copy.
"""

import difflib
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path.cwd()
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# Where the code of each language must stand, as Git's patterns.
SOURCES = {
    "c": ["docs/examples/*.c", "tests/*.c"],
    "cmake": ["tests/consumers/*"],
    "cpp": ["docs/examples/*.cpp", "tests/*.cpp"],
    "go": ["bindings_c/go/*_test.go", "bindings_c/go/examples/*.go", "tests/*.go"],
    "ini": ["tests/consumers/*", ".ci/*"],
    "meson": ["tests/consumers/*"],
    "output": ["docs/examples/*.txt", "tests/consumers/*", "bindings_c/go/*_test.go", ".ci/*", "tests/interop/*.py"],
    "python": ["docs/examples/*.py", "tests/*.py"],
    "rust": ["bindings_c/rust/examples/*.rs", "bindings_c/rust/tests/*.rs", "tests/*.rs"],
    "sh": [".ci/*", "tests/*.sh"],
    "toml": ["tests/*.toml", "tests/*.sh", ".ci/*"],
}


@dataclass
class Block:
    line: int
    language: str
    text: str


def project_files(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.check_output(command, text=True).splitlines()
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text()
    for match in FENCED.finditer(text):
        yield Block(text.count("\n", 0, match.start()) + 1, match[1], match[2])


def words_of(code: str) -> str:
    return " ".join(re.sub(r"(?m)^\s*(#include|// clang-format|// NOLINT).*", "", code).split())


@functools.cache
def tested_code(language: str) -> str:
    return "\n".join(words_of(source.read_text()) for source in project_files(*SOURCES[language]))


def is_doctest(page: Path) -> bool:
    return f'/{page.relative_to(ROOT).as_posix()}")]' in (ROOT / "bindings_c/rust/src/lib.rs").read_text()


def check_code(block: Block) -> Iterator[str]:
    if block.language == "sh":
        pieces = [re.sub(r"(^|\s)# .*", "", line) for line in block.text.splitlines()]
    else:
        pieces = block.text.split("// ...\n")
    for piece in pieces:
        if command := re.fullmatch(r"(?:\w+=\S+ )*\./dev (\w+).*", piece):
            if not (ROOT / ".ci/commands" / command[1]).exists():
                yield f"./dev has no command {command[1]}"
        elif words_of(piece) not in tested_code(block.language):
            yield f"no test or example has this {block.language}:\n{piece}"


def matches(expected: str, printed: str) -> bool:
    lines = ["(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in expected.splitlines()]
    return re.fullmatch("".join(lines), printed) is not None


def check_session(block: Block, folder: Path, brine: Path) -> Iterator[str]:
    before, *parts = re.split(r"(?m)^\$ (.*)\n", block.text)
    if before:
        yield 'a console block must start with "$ "'
    commands, outputs = parts[::2], parts[1::2]
    environment = os.environ | {"PATH": f"{brine.parent}{os.pathsep}{os.environ['PATH']}"}
    status = 0
    for command, expected, following in zip(commands, outputs, [*commands[1:], ""], strict=False):
        script = ["bash", "-c", f"exec 2>&1; (exit {status}); {command}"]
        run = subprocess.run(script, cwd=folder, env=environment, input="", capture_output=True, text=True, timeout=60)
        status = run.returncode
        if not matches(expected, run.stdout):
            lines = difflib.unified_diff(expected.splitlines(), run.stdout.splitlines(), "page", "printed", lineterm="")
            yield f"`{command}` prints something else:\n" + "\n".join(lines)
        elif status != 0 and following != "echo $?":
            yield f"`{command}` exits with {status}"


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for name, anchor in re.findall(r"\]\((?!\w+://)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"there is no file {name}"
        elif anchor and anchor not in anchors_of(target):
            yield f"{target.name} has no heading #{anchor}"


def check_page(page: Path, brine: Path, scratch: Path) -> Iterator[str]:
    name = page.relative_to(ROOT)
    shutil.copytree(ROOT / "docs", scratch / "docs")
    (scratch / "tests").symlink_to(ROOT / "tests")
    for block in blocks_of(page):
        if block.language == "text" or (block.language == "rust" and is_doctest(page)):
            continue
        if block.language == "console":
            faults = list(check_session(block, scratch / name.parent, brine))
        elif block.language in SOURCES:
            faults = list(check_code(block))
        else:
            faults = [f"a block must name its language: console, text, {', '.join(SOURCES)}"]
        yield from (f"{name}:{block.line}: {fault}" for fault in faults)
    yield from (f"{name}: {fault}" for fault in check_links(page))


def main() -> None:
    brine, *pages = (Path(argument).absolute() for argument in sys.argv[1:])
    faults = []
    for page in pages or project_files(":(glob)*.md", "docs/*.md"):
        with tempfile.TemporaryDirectory() as scratch:
            faults += check_page(page, brine, Path(scratch))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
