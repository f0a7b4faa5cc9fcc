"""Blanks and tools."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import PurePath
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arguments import FilePath, to_control, to_length, to_path
from ._errors import InputError
from ._mesh import Mesh
from ._queries import Queries


def fields_of(part: Any) -> dict[str, Any]:  # noqa: ANN401
    """Those of a dataclass, but for any that is left at a default which means "not given"."""
    values = ((field, getattr(part, field.name)) for field in fields(part))
    return {field.name: value for field, value in values if value is not field.default or field.default}


class Brief:
    """A dataclass whose repr has only what was given."""

    def __repr__(self) -> str:
        def shown(value: object) -> str:
            return f"<{len(value)} moves>" if isinstance(value, np.ndarray) and value.dtype.names else repr(value)

        return f"{type(self).__name__}({', '.join(f'{key}={shown(value)}' for key, value in fields_of(self).items())})"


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


@dataclass(frozen=True, repr=False)
class Tool(Brief):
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


def to_tools(given: Iterable[Tool]) -> list[Tool]:
    """A second with the same number would take the place of the first, unseen."""
    tools: dict[int, Tool] = {}
    for tool in given:
        if not isinstance(tool, Tool):
            raise TypeError(f"a tool is a Tool, such as Tool('flat', 6), not {tool!r}")
        if tools.setdefault(tool.number, tool) is not tool:
            raise InputError(f"tool number {tool.number} is defined twice\n  Give each Tool its own number.")
    return list(tools.values())
