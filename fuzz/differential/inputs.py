"""Seeded pickles: real ones, programs of random opcodes, and mutations of both."""

import collections
import pickle
import random
from collections.abc import Iterator
from typing import Any

NUMBERS = [0, 1, -1, 2, 255, 2**31, 2**45, 2**53 + 1, 2**63, -(2**63), 2**64, 2**80, True, False]
FLOATS = [0.0, -0.0, 1.0, 2.0, 0.1, 2.0**53, 2.0**63, 2.0**80, float("inf"), float("nan"), 1 + 0j, 2j, -2j]
TEXTS = ["", "a", "b", "latin1", "é", "語", "\ud800", "\\u0041", "a\nb", b"", b"a", b"\xff\0", None]
ATOMS = NUMBERS + FLOATS + TEXTS

GLOBALS = [
    *(b"c__builtin__\n%s\n" % name for name in b"set frozenset complex bytes bytearray list dict object long".split()),
    *(b"ccopy_reg\n%s\n" % name for name in (b"_reconstructor", b"__newobj__")),
    b"c_codecs\nencode\n", b"ccollections\nOrderedDict\n", b"cm\nC\n", b"cm\nD\n", b"im\nC\n",
]  # fmt: skip
OPCODES = [bytes([code]) for code in b"((((()]}tldaesuRRRbo0122Q\x81\x85\x85\x86\x87\x8f\x90\x91\x92\x93\x94\x98"]
MEMO = [op + bytes([index]) for op in (b"q", b"h") for index in (0, 1, 2, 20)] + [b"p1\n", b"g1\n"]
TEXT_PIECES = [*"0011789-+_ .eExXoLbn\\\\uU'\"\t\0é", "inf", "nan", "00", "1e308", "0041", "9" * 19]


class Plain:
    pass


class Listed(list):
    pass


class Keyed(dict):
    pass


def key(rng: random.Random, depth: int = 2) -> Any:
    if depth == 0 or rng.random() < 0.7:
        return rng.choice(ATOMS)
    return rng.choice([tuple, frozenset])(key(rng, depth - 1) for _ in range(rng.randrange(3)))


def real_pickle(rng: random.Random) -> bytes:
    pool: list[Any] = [key(rng), bytearray(b"ab")]
    for _ in range(rng.randrange(1, 7)):
        kind = rng.choice([list, dict, set, tuple, collections.OrderedDict, Plain, Listed, Keyed])
        pool.append(tuple(rng.choices(pool, k=rng.randrange(5))) if kind is tuple else kind())
    for target in rng.choices(pool, k=rng.randrange(10)):
        if isinstance(target, list):
            target.append(rng.choice(pool))
        elif isinstance(target, dict):
            target[key(rng)] = rng.choice(pool)
        elif isinstance(target, set):
            target.add(key(rng))
        elif isinstance(target, Plain):
            setattr(target, rng.choice("xy"), rng.choice(pool))
    try:
        return pickle.dumps(pool[-rng.randrange(1, 4) :], rng.randrange(6))
    except RecursionError:  # protocols 0 and 1 cannot write a subclass of list that holds itself
        return pickle.dumps(pool, 2)


def atom(rng: random.Random) -> bytes:
    return pickle.dumps(key(rng), rng.randrange(4))[:-1]


def text_literal(rng: random.Random) -> bytes:
    text = "".join(rng.choices(TEXT_PIECES, k=rng.randrange(5))).encode("latin-1")
    return rng.choice([b"I%s\n", b"L%s\n", b"F%s\n", b"V%s\n", b"S'%s'\n", b"Np%s\n", b"P%s\n"]) % text


def piece(rng: random.Random) -> bytes:
    kind = rng.random()
    if kind < 0.35:
        return atom(rng) if kind < 0.3 else text_literal(rng)
    return rng.choice(OPCODES if kind < 0.8 else MEMO if kind < 0.88 else GLOBALS)


def program(rng: random.Random) -> bytes:
    match rng.randrange(5):
        case 0:
            return text_literal(rng) + b"."
        case 1:  # many keys, to reach the index
            return b"(" + b"".join(atom(rng) + b"K%c" % i for i in range(rng.choice([3, 8, 45]))) + b"d."
        case 2:
            args = [
                rng.choice([atom(rng), rng.choice(GLOBALS), b"(" + atom(rng) + b"l"]) for _ in range(rng.randrange(4))
            ]
            return rng.choice(GLOBALS) + b"(" + b"".join(args) + b"tR."
    return b"(" + b"".join(piece(rng) for _ in range(rng.randrange(1, 9))) + rng.choice([b"t.", b"."])


def mutated(rng: random.Random, data: bytes) -> bytes:
    for _ in range(rng.randrange(1, 3)):
        start = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), piece(rng), data[rng.randrange(start + 1) : start]])
        data = data[:start] + new + data[start + rng.randrange(3) :]
    return data


def generate(seed: int) -> Iterator[bytes]:
    rng = random.Random(seed)
    while True:
        real, made_up = real_pickle(rng), program(rng)
        yield from (real, mutated(rng, real), mutated(rng, real), made_up, program(rng), mutated(rng, made_up))
