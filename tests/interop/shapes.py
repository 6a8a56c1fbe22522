"""One class of each kind that the Go and Rust examples write."""

import enum
from dataclasses import dataclass
from typing import NamedTuple

import pydantic
import pydantic.v1


@dataclass
class Plain:
    x: int
    label: str


@dataclass(slots=True)
class Slotted:
    x: int
    label: str


@dataclass(frozen=True, slots=True)
class Frozen:
    x: int
    label: str


class Pair(NamedTuple):
    x: int
    label: str


class Model(pydantic.BaseModel):
    x: int
    label: str


class OldModel(pydantic.v1.BaseModel):
    x: int
    label: str


class Color(enum.Enum):
    RED = "red"
