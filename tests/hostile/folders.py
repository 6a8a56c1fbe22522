"""Hostile archives of several files, and the checkpoints that span them."""

import json
import zipfile

from files import ONE_FLOAT, SMALL_TENSOR, Folder, broken, valid
from spelling import (
    DUP,
    FALSE,
    NONE,
    call,
    checkpoint,
    dict_of,
    get,
    integer,
    integers,
    kept,
    list_of,
    name,
    pickled,
    record,
    storage,
    tensor,
    text,
    tuple_of,
    zip_of,
)

SMALL = checkpoint(dict_of(text("t"), SMALL_TENSOR), ONE_FLOAT)


def index_of(*files: str) -> bytes:
    return json.dumps({"weight_map": {f"t{number or ''}": file for number, file in enumerate(files)}}).encode()


def exported(table: dict[str, object], *members: tuple[str, bytes]) -> bytes:
    weights = [(f"data/weights/{member}", content) for member, content in members]
    config = ("data/weights/m_weights_config.json", json.dumps({"config": table}).encode())
    return zip_of([("archive_format", b"pt2"), ("models/m.json", b"{}"), config, *weights], zipfile.ZIP_DEFLATED)


def dtensor(shape: tuple[int, ...], local: bytes, *placements: bytes, mesh: int = 1) -> bytes:
    layout = record("m.Layout", shape=integers(*[mesh] * len(placements)))
    ranks = record("m.DeviceMesh", _layout=layout, _coordinate_on_dim=integers(*[0] * len(placements)))
    spec = record("m.DTensorSpec", mesh=ranks, placements=tuple_of(*placements))
    kind = name("torch.distributed.tensor.DTensor")
    geometry = integers(*shape) + integers(*[1] * len(shape)) + integer(0)
    layout, device = call("torch.serialization._get_layout", text("torch.strided")), call("torch.device", text("cpu"))
    arguments = tuple_of(kind, name("torch.float32"), geometry, layout, device, FALSE)
    state = dict_of(text("_local_tensor"), local, text("_spec"), spec)
    return call(
        "torch._tensor._rebuild_from_type_v2", name("torch._utils._rebuild_wrapper_subclass"), kind, arguments, state
    )


def ranks_of(*values: bytes) -> bytes:
    marked = (checkpoint(dict_of(text("DTensorSpec"), value), ONE_FLOAT) for value in values)
    return zip_of([("config", b""), *((f"rank{rank}.pt", content) for rank, content in enumerate(marked))])


@valid
def archives_in_archives(_: int) -> dict[str, bytes]:
    wide = deep = program = SMALL
    for _level in range(4):
        wide = zip_of([(f"{number}.zip", wide) for number in range(40)], zipfile.ZIP_DEFLATED)
    for _level in range(300):
        deep = zip_of([("a.zip", deep), ("b", b"")])
        program = exported({"t": {"path_name": "w", "use_pickle": True}}, ("w", program))
    return {"wide": wide, "deep": deep, "as weights": program}


@valid
def members_used_again(size: int) -> dict[str, bytes]:
    large = checkpoint(dict_of(text("t"), list_of(NONE, DUP * (size // 2))))
    indexes = [(f"{number}.index.json", index_of("a")) for number in range(size // 300)]
    table = {str(number): {"path_name": "w", "use_pickle": True} for number in range(size // 100)}
    return {"by many indexes": zip_of([("a", large), *indexes]), "by a table": exported(table, ("w", large))}


@valid
def many_folders(size: int) -> dict[str, bytes]:
    unzipped = [("data.pkl", pickled(NONE)), ("version", b"3")]
    package = [(".data/extern_modules", b""), ("a/b", pickled(NONE))]

    def repeated(members: list[tuple[str, bytes]]) -> bytes:
        return zip_of([(f"{n}/{member}", content) for n in range(size // 250) for member, content in members])

    return {
        "of checkpoints": repeated(unzipped),
        "of packages": zip_of([("a", repeated(package)), ("b", b"")]),
        "of shards": repeated([("a-1-of-1.pt", pickled(dict_of())), ("b", b"")]),
    }


@valid
def rank_values(size: int) -> dict[str, bytes]:
    def shared(leaf: bytes) -> bytes:
        return kept(leaf, 0) + kept(list_of(get(0), get(0)), 0) * 60 + get(0)

    def compared_often(last: int) -> bytes:
        inner = kept(list_of(NONE, DUP * (size // 4), integer(last)), 0)
        return inner + list_of(dict_of(), tuple_of(get(0)) * (size // 16))

    count = 2**40
    strided = record("m._StridedShard", dim=integer(0), split_factor=integer(count))
    return {
        "that are shared": ranks_of(shared(integer(1)), shared(integer(2))),
        "that are compared often": ranks_of(compared_often(1), compared_often(2)),
        "in countless strides": ranks_of(dtensor((count,), tensor(storage(1), (count,), (0,)), strided)),
    }


@broken("inside its folder")
def names_that_climb(_: int) -> dict[str, bytes | Folder]:
    table = {"t": {"path_name": "../../a", "use_pickle": True}}
    script = tuple_of(
        text("reduce_package"), integer(0), name("torch.jit._script.unpackage_script_module"), tuple_of(text("../.."))
    )
    return {
        "in an index": Folder({"a.index.json": index_of("../a.pt")}),
        "in a table": exported(table),
        "in a package": zip_of([(".data/extern_modules", b""), ("a/b.pkl", pickled(script + b"Q"))]),
    }


@broken("overlaps")
def overlapping_members(_: int) -> bytes:
    whole = zip_of([("a.pt", SMALL), ("b.pt", SMALL)])
    last = whole.rindex(b"PK\x01\x02")
    return whole[: last + 42] + bytes(4) + whole[last + 46 :]


@broken("rank is missing|is missing")
def absent_parts(_: int) -> dict[str, bytes]:
    shard = record("m.Shard", dim=integer(0))
    return {
        "of a vast mesh": ranks_of(dtensor((1,), SMALL_TENSOR, *[shard] * 8, mesh=2**31 - 1)),
        "of countless shards": zip_of([(f"a-1-of-{2**63}.pt", SMALL), ("b", b"")]),
    }
