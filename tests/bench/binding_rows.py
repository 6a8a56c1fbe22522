"""The rows that time the Go and Rust packages on a program's own values."""

from contenders import generate, measure, measure_dump, measure_fresh
from races import Row


def go_marshal(scale: float) -> Row:
    row = Row("Writing messages from Go")
    for name, message, times in (("message-p4", "a small map", 200_000), ("metrics-p4", "500 nested tuples", 2_000)):
        file, count = generate(name, 1), max(1, int(times * scale))
        results = {writer: measure_dump(writer, "marshal", file, count) for writer in ("brine from Go", "og-rek")}
        row.ahead(f"Go `Marshal` of {message}", [row.add(f"{message}, {times:,} times", results)])
    return row


def rust_structs(scale: float) -> Row:
    row = Row("Reading and writing Rust structs")
    crates = ["brine from Rust", "serde-pickle with structs"]
    records, message, count = generate("records-p4", scale), generate("message-p4", 1), max(1, int(200_000 * scale))

    race = row.race(
        "from_slice, records-p4",
        crates,
        lambda crate: measure_fresh(crate, "load", records.path, records.digests["graph"], [1]),
    )
    row.at_least("Rust `from_slice` of records-p4 into structs", 3, "serde-pickle", race.speedup())
    race = row.race("to_vec, records-p4", crates, lambda crate: measure_dump(crate, "marshal", records, 1))
    row.at_least("Rust `to_vec` of those structs", 1, "serde-pickle", race.speedup())

    row.race(
        "from_slice, a message, 200,000 times",
        crates,
        lambda crate: measure(crate, "load", message.path, message.digests["graph"], [count], runs=5),
    )
    row.race("to_vec, a message, 200,000 times", crates, lambda crate: measure_dump(crate, "marshal", message, count))
    return row
