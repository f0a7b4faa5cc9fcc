"""The machine, its control, and what stands in it. Fields are a job file's keys, and None is one that is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

from ._arguments import FilePath
from ._program import Source
from ._setup import Blank, Brief

Rotary: TypeAlias = Literal["a", "b", "c"]
MeshUnits: TypeAlias = Literal["mm", "inch", "m"]


@dataclass(frozen=True, repr=False)
class RotaryAxis(Brief):
    """A link of a machine's `chain`."""

    axis: Rotary
    on: Literal["table", "head"]
    direction: Sequence[float] | None = None
    """Default: X for A, Y for B and Z for C."""


@dataclass(frozen=True, repr=False)
class Machine(Brief):
    """A job file's `[machine]`. Axes are named "x" to "c"."""

    kinematics: str | None = None
    """Such as "xyz", "table-ac" or "head-b". Default: from the axes that the program turns."""
    _: KW_ONLY
    chain: Sequence[RotaryAxis] | None = None
    """In place of `kinematics`: from the part to the tool."""
    pivots: Mapping[str, Sequence[float]] | None = None
    reversed: Sequence[Rotary] | None = None
    """These turn against ISO 841."""
    wraps: Sequence[Rotary] | None = None
    """These take the shorter way to an absolute angle."""
    tcp: bool | None = None
    """Whether programs are in tool-centre-point mode throughout."""
    limits: Mapping[str, Sequence[float]] | None = None
    """The least and the most of each axis, in the machine's frame."""
    rapids: Literal["straight", "dog-leg"] | None = None
    rapid_rate: float | None = None
    rotary_rate: float | None = None
    rates: Mapping[str, float] | None = None
    """The most that each axis goes in a minute."""
    accelerations: Mapping[str, float] | None = None
    """Of each axis, a second squared."""
    corner_deviation: float | None = None
    tool_change_time: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Controller(Brief):
    """A job file's `[control]`: what the operator has entered."""

    offsets: Mapping[str, Sequence[float]] | None = None
    """Such as `{"G54": (-300, -200, -350)}`, in the machine's frame."""
    home: Sequence[float] | None = None
    second_home: Sequence[float] | None = None
    radii: Mapping[str, float] | None = None
    """Such as `{"D1": 2.98}`."""
    lengths: Mapping[str, float] | None = None
    """Such as `{"H1": 80}`."""
    compensation: Literal["full", "wear"] | None = None
    bare_numbers: Literal["units", "increments"] | None = None
    absolute_centres: bool | None = None
    subprograms: Sequence[FilePath | Source] | None = None
    """Folders to look in; or a subprogram itself, named as its file would be, which then serves the whole job."""
    max_repeats: int | None = None


@dataclass(frozen=True, repr=False)
class Fixture(Brief):
    """Something that the tool must not meet, in the programs' frame."""

    shape: Blank
    name: str | None = None
    _: KW_ONLY
    mesh_units: MeshUnits | None = None


@dataclass(frozen=True, repr=False)
class Body(Brief):
    """A part of the machine, drawn with every axis at zero."""

    shape: Blank
    on: Literal["spindle", "base", "x", "y", "z", "a", "b", "c"]
    name: str | None = None
    _: KW_ONLY
    slides: str | None = None
    """The order in which they ride on each other. Default: "xyz"."""
    mesh_units: MeshUnits | None = None
