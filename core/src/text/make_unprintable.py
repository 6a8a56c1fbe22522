"""Writes unprintable.inc: the code points that Python's `repr` escapes. Run it with the newest Python."""

import sys
import textwrap
import unicodedata
from pathlib import Path

flags = [not chr(code).isprintable() for code in range(sys.maxunicode + 1)]
edges = [code for code, flag in enumerate(flags) if flag != (code > 0 and flags[code - 1])]
header = (
    f"// Written by make_unprintable.py from Unicode {unicodedata.unidata_version}.\n"
    "// Where a run of unprintable code points starts, where it ends, where the next one starts...\n"
)
table = textwrap.fill(" ".join(f"{edge:#x}," for edge in edges), 120)
Path(__file__).with_name("unprintable.inc").write_text(f"{header}{table}\n")
