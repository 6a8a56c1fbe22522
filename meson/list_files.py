#!/usr/bin/env python3
"""Prints the files in FOLDER that match a PATTERN and no !PATTERN. Usage: list_files.py FOLDER PATTERN...

Meson has no wildcards. With this, both builds take their sources from the folders, and there is no list to keep.
"""

import sys
from pathlib import Path


def main(folder: Path, patterns: list[str]) -> None:
    files: set[Path] = set()
    for pattern in patterns:
        if pattern.startswith("!"):
            files.difference_update(folder.glob(pattern[1:]))
        else:
            files.update(folder.glob(pattern))
    for file in sorted(files):
        print(file.relative_to(folder).as_posix())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
