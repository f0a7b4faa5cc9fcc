"""Blanks and tools."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import PurePath
from typing import Literal, TypeAlias

import numpy as np

from . import _core
from ._arguments import FilePath, to_control, to_length, to_path
from ._mesh import Mesh
from ._queries import Queries


@dataclass(frozen=True)
class Box:
    """A blank between two opposite corners."""

    low: Sequence[float]
    high: Sequence[float]


@dataclass(frozen=True)
class Cylinder:
    """A round blank between the centres of its two faces."""

    start: Sequence[float]
    end: Sequence[float]
    diameter: float


Blank: TypeAlias = Box | Cylinder | Mesh | Queries | FilePath
"""The last two are a `Stock`, and the file of a mesh or of a saved stock."""
RawBlank: TypeAlias = tuple[Sequence[float], Sequence[float], float, _core.Mesh | None, _core.Stock | None]


def is_mesh_file(path: FilePath) -> bool:
    return PurePath(path).suffix.lower() in {".stl", ".obj"}


def to_blank(blank: Blank) -> RawBlank:
    if isinstance(blank, str | os.PathLike):
        if is_mesh_file(blank):
            return to_blank(Mesh.read(blank))
        return (0, 0, 0), (0, 0, 0), 0.0, None, _core.Stock.load(to_path(blank), to_control({}))
    if isinstance(blank, Box):
        return blank.low, blank.high, 0.0, None, None
    if isinstance(blank, Cylinder):
        return blank.start, blank.end, to_length("diameter", blank.diameter), None, None
    if isinstance(blank, Mesh):
        return (0, 0, 0), (0, 0, 0), 0.0, blank._handle, None
    if isinstance(blank, Queries):
        return (0, 0, 0), (0, 0, 0), 0.0, None, blank._handle
    raise TypeError(f"a blank is a Box, a Cylinder, a Mesh, a Stock or a path, not {type(blank).__name__}")


@dataclass(frozen=True)
class Tool:
    """A tool, with the keys of a job file's `[[tool]]`. A size of 0 is one that is not given."""

    shape: Literal[
        "flat", "ball", "bull", "vbit", "drill", "taper", "tslot", "dovetail", "lollipop", "barrel", "profile"
    ]
    diameter: float = 0
    """The widest, except that a taper's is at its tip."""
    _: KW_ONLY
    number: int = 1
    corner_radius: float = 0
    angle: float = 0
    """In degrees: included, or a dovetail's flank against its base."""
    tip_diameter: float = 0
    flute_length: float = 0
    shank_diameter: float = 0
    stickout: float = 0
    barrel_radius: float = 0
    profile: Sequence[tuple[float, float]] = ()
    """Diameter and height of each point, from the tip up."""
    holder: Sequence[tuple[float, float]] = ()
    """Diameter and length of each section, going up from the stickout."""

    def __repr__(self) -> str:
        rest = [f", {key}={size!r}" for key, size in given_keys(self).items() if key not in {"shape", "diameter"}]
        return f"Tool({self.shape!r}, {self.diameter!r}{''.join(rest)})"


def given_keys(tool: Tool) -> dict[str, object]:
    keys = {field.name: getattr(tool, field.name) for field in fields(tool)}
    return {key: value for key, value in keys.items() if key == "number" or np.any(np.asarray(value) != 0)}
