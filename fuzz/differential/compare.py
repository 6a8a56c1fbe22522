"""Hold brine's unpickler against CPython 3.13's on generated pickles: compare.py DRIVER [COUNT] [SEED]."""

import collections
import itertools
import json
import resource
import subprocess
import sys
import warnings
from typing import Any

import inputs
import oracle

# Words of the errors by which brine refuses on purpose what CPython accepts; docs/security.md gives the reasons.
DELIBERATE = [
    "CRLF",
    "end of its frame",
    "previous one has ended",
    "complex() cannot",
    "bytes() cannot",
    "bytearray() cannot",
]
# brine also records states that were overwritten, and calls whose results were dropped. Python's objects keep neither.
FORGOTTEN_BY_PYTHON = ("earlier_states", "calls")
VERDICTS_THAT_FAIL = ("brine accepts", "brine refuses", "graphs differ")


def canonical(graph: dict) -> str:
    """The graph as text in which only mutable nodes are numbered, by first use. Sets are sorted, and read shallowly."""
    nodes, numbers, order = graph["nodes"], {}, []

    def show(part: Any, in_set: bool = False) -> Any:
        match part:
            case {"int": text}:
                return "int", int(text, 0)
            case {"float": text}:
                return "float", repr(float(text))
            case {"complex": parts}:
                return "complex", [repr(float(text)) for text in parts]
            case {"ref": index} if nodes[index]["type"] in ("tuple", "frozenset"):
                return show(nodes[index], in_set)
            case {"ref": index} if in_set:
                return nodes[index]["type"]
            case {"ref": index}:
                if numbers.setdefault(index, len(order)) == len(order):
                    order.append(nodes[index])
                return "ref", numbers[index]
            case {"type": "set" | "frozenset"}:
                return part["type"], sorted(repr(show(item, True)) for item in part.get("items", []))
            case dict():
                left_out = [
                    name
                    for name, content in part.items()
                    if content == [] or (name, content) == ("base", None) or name in FORGOTTEN_BY_PYTHON
                ]
                return [(name, show(part[name], in_set)) for name in sorted(part) if name not in left_out]
            case list():
                return [show(item, in_set) for item in part]
        return part

    return repr([show(graph["root"]), [show(node) for node in order]])


def verdict(data: bytes, answer: bytes) -> str:
    refused = answer.startswith(b"error: ")
    try:
        expected = oracle.graph_of(data)
    except (oracle.OutOfScope, MemoryError):
        return "not comparable"
    except Exception:
        return "both refuse" if refused else "brine accepts"
    if refused:
        return next((f"deliberate: {words}" for words in DELIBERATE if words.encode() in answer), "brine refuses")
    return "equal graphs" if canonical(expected) == canonical(json.loads(answer)) else "graphs differ"


def print_unless_from_cpython(kind: type[BaseException], *details: Any) -> None:
    """CPython prints a SystemError when it fails to allocate a bytearray."""
    if kind is not SystemError:
        sys.__excepthook__(kind, *details)


def main(driver: str, count: str = "1000000", seed: str = "1") -> None:
    warnings.simplefilter("ignore")
    sys.excepthook = print_unless_from_cpython
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))  # CPython allocates whatever a length claims
    tally: collections.Counter[str] = collections.Counter()
    for batch in itertools.batched(itertools.islice(inputs.generate(int(seed)), int(count)), 10_000, strict=False):
        lines = "".join(data.hex() + "\n" for data in batch).encode()
        answers = subprocess.run([driver], input=lines, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        for data, answer in zip(batch, answers, strict=True):
            found = verdict(data, answer)
            tally[found] += 1
            if found in VERDICTS_THAT_FAIL and tally[found] <= 20:
                print(f"{found}: {data!r}\n    {answer[:200]!r}")
    for found, times in tally.most_common():
        print(f"{times:9} {found}")
    sys.exit(1 if any(tally[found] for found in VERDICTS_THAT_FAIL) else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
