"""Copies of the other libraries' headers that brine uses, and their licences, from this system."""

import os
import posixpath
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sources import Files


@dataclass(frozen=True)
class Library:
    folder: str
    header: str  # any one, by which to find the rest
    licence: str  # in SPDX's spelling


LIBRARIES = (
    Library("boost", "version.hpp", "BSL-1.0"),
    Library("fmt", "core.h", "MIT"),
    Library("flatbuffers", "flatbuffers.h", "Apache-2.0"),
    Library("dlpack", "dlpack.h", "Apache-2.0"),
)

# Conditions are not evaluated, so that the copy serves every compiler and system. Boost.Config names those headers in
# macros, which is why definitions count too.
MENTION = re.compile(r'^[ \t]*#[ \t]*(?:include|define)\b[^\n]*?[<"]([\w/.+-]+\.(?:h|hpp|ipp))[>"]', re.M)
# Headers that put a path together from macros, and the folders that it may lead to.
COMPUTED = {
    "boost/mpl/aux_/include_preprocessed.hpp": ("boost/mpl/aux_/preprocessed/gcc", "boost/mpl/aux_/preprocessed/plain")
}
# What only C++03 or a raised limit of Boost.Preprocessor would reach. It is most of the bytes.
UNREACHED = re.compile(r"boost/regex/v4/|_cxx_03\.hpp$|/limits/\w+_(512|1024)\.hpp$")


def include_folder(library: Library) -> Path:
    """The folder in which the C++ compiler finds the library."""
    header = f"{library.folder}/{library.header}"
    compiler = shlex.split(f"{os.environ.get('CXX', 'c++')} {os.environ.get('CXXFLAGS', '')}")
    command = [*compiler, "-std=c++20", "-E", "-x", "c++", "-"]
    output = subprocess.run(command, input=f"#include <{header}>\n", capture_output=True, text=True, check=False).stdout
    found = re.search(rf'^# \d+ "(.*)/{re.escape(header)}"', output, re.M)
    if not found:
        raise SystemExit(f"{compiler[0]} does not find <{header}>; install it, or add its folder to CXXFLAGS with -I")
    return Path(found[1])


def mentions(name: str, code: bytes) -> Iterator[str]:
    """The names that the file's includes might stand for."""
    for mention in MENTION.findall(code.decode("latin-1")):
        yield mention
        yield posixpath.normpath(posixpath.join(posixpath.dirname(name), mention))


def licence_file(library: Library, include: Path) -> Path:
    name = library.folder
    share = include.resolve().parent / "share"
    home = (include / name).resolve().parent
    places = [
        (share, f"doc/lib{name}*-dev/copyright"),  # Debian
        (share, f"*/{name}*/LICENSE*"),  # most other systems
        (share, f"{name}*/copyright"),  # vcpkg
        (home, "LICENSE*"),  # Boost's source tree
        (home.parent, "LICENSE*"),  # the others' source trees, and Homebrew
    ]
    for folder, pattern in places:
        if found := sorted(folder.glob(pattern)):
            return found[0]
    raise SystemExit(f"the licence of {name} is neither under {share} nor beside {home}")


def licence_text(library: Library, include: Path) -> bytes:
    text = licence_file(library, include).read_text(encoding="utf-8")
    # Debian's file for Boost lists every file of every library, in 2 MB. Each header names its own authors.
    if library.folder == "boost" and (paragraph := re.search(r"\n\nLicense: BSL-1\.0\n(( .*\n)+)", text)):
        return re.sub(r"^ (\.$)?", "", paragraph[1], flags=re.M).encode()
    for path in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", text))):
        text += f"\n\n{path}:\n\n{Path(path).read_text(encoding='utf-8')}"
    return text.encode()


def used_by(code: Iterable[bytes]) -> tuple[Files, Files]:
    """The headers that the code can reach, by the names that include them, and the files of their licences."""
    folders = {library.folder: include_folder(library) for library in LIBRARIES}
    headers: Files = {}
    pending = [name for text in code for name in mentions("", text)]
    while pending:
        name = pending.pop()
        folder = folders.get(name.partition("/")[0])
        if folder and name not in headers and not UNREACHED.search(name) and (folder / name).is_file():
            headers[name] = (folder / name).read_bytes()
            pending += mentions(name, headers[name])
            pending += (f"{part}/{path.name}" for part in COMPUTED.get(name, ()) for path in (folder / part).iterdir())
    return headers, {f"LICENSE-{each.folder}": licence_text(each, folders[each.folder]) for each in LIBRARIES}
