"""brine's own C++, as a few translation units and one tree of headers."""

import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VERSION = (ROOT / "VERSION").read_text(encoding="utf-8").strip()
LIBRARIES = ("core", "torch", "bindings_c")

# The content of each file, by its path in a package.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Unit:
    name: str
    optimisation: int
    code: bytes

    @property
    def file_name(self) -> str:
        return f"brine_{self.name}.cpp"


def private_name(header: Path) -> str:
    """Where a header from a library's src/ stands in the one tree."""
    library, _, *rest = header.relative_to(ROOT).parts
    return "/".join(["brine/private", library, *rest])


def relocated(source: Path) -> bytes:
    """The file's code, with its private headers under their new names."""
    library = ROOT / source.relative_to(ROOT).parts[0]

    def rename(include: re.Match[str]) -> str:
        for folder in (source.parent, library / "src"):
            if (folder / include[2]).is_file():
                return f"{include[1]}<{private_name(folder / include[2])}>"
        raise SystemExit(f"{source} includes {include[2]}, which does not exist")

    return re.sub(r'^(#\s*include\s+)"([^"]+)"', rename, source.read_text(encoding="utf-8"), flags=re.M).encode()


def joined(sources: list[Path]) -> bytes:
    title = f'// A part of brine {VERSION}, joined from its sources.\n\n#define BRINE_VERSION "{VERSION}"\n\n'
    parts = [title.encode(), (HERE / "prelude.hpp").read_bytes()]
    for source in sources:
        parts += [f'\n#line 1 "{source.relative_to(ROOT).as_posix()}"\n'.encode(), relocated(source)]
    return b"".join(parts)


def units() -> list[Unit]:
    lines = (HERE / "units.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
    members: dict[Path, list[Path]] = {ROOT / folder: [] for row in rows for folder in row[2:]}
    for library in LIBRARIES:
        for source in sorted((ROOT / library / "src").rglob("*.cpp")):
            members[next(folder for folder in source.parents if folder in members)].append(source)
    return [
        Unit(name, int(level), joined([source for folder in folders for source in members[ROOT / folder]]))
        for name, level, *folders in rows
    ]


def headers() -> Files:
    found: Files = {}
    for library in LIBRARIES:
        public = ROOT / library / "include"
        for header in public.rglob("*.h*"):
            found[header.relative_to(public).as_posix()] = header.read_bytes()
        for header in (ROOT / library / "src").rglob("*"):
            if header.suffix in (".h", ".hpp", ".inc"):
                found[private_name(header)] = relocated(header)
    return found
