"""What has changed in a stock, and queries of it."""

from collections.abc import Sequence
from enum import IntFlag
from itertools import pairwise
from typing import NamedTuple, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Control, Point, to_control
from ._errors import InputError

VERTEX: np.dtype[np.void] = _core.VERTEX
"""`position`, `normal`, `depth`, `move` and `tool`. On the blank's own faces the last three are 0, `NO_MOVE` and -1."""

HIT: np.dtype[np.void] = _core.HIT
"""`distance`, in multiples of the ray's direction; `normal`, out of the material; and `move`."""


class Chunk(NamedTuple):
    """The surface in one place. It replaces the chunk with its id, and is empty if there is now nothing there."""

    id: int
    vertices: NDArray[np.void]
    """Of `VERTEX`."""
    triangles: NDArray[np.uint32]
    """Shape (m, 3), counter-clockwise seen from outside."""


class Chunks(Sequence[Chunk]):
    """Their arrays are read-only views, which keep all of them alive."""

    def __init__(self, handle: _core.Chunks) -> None:
        self._handle = handle

    def __len__(self) -> int:
        return self._handle.count()

    def __repr__(self) -> str:
        return f"<Chunks: {len(self)}>"

    @overload
    def __getitem__(self, index: int) -> Chunk: ...
    @overload
    def __getitem__(self, index: slice) -> list[Chunk]: ...
    def __getitem__(self, index: int | slice) -> Chunk | list[Chunk]:
        chosen = range(len(self))[index]
        return Chunk(*self._handle.get(chosen)) if isinstance(chosen, int) else [self[i] for i in chosen]


class Face(IntFlag):
    """The faces of a cell's column that can be seen: a side, if the cell beyond it is lower or has no material."""

    PLUS_X = 1
    PLUS_Y = 2
    MINUS_X = 4
    MINUS_Y = 8
    TOP = 16
    BOTTOM = 32


class Spans(NamedTuple):
    """Runs of cells. The last three arrays hold the cells of one span after those of another."""

    spans: NDArray[np.uint32]
    """Shape (n, 3): the row, the first column and the number of cells; by row, and then by column."""
    heights: NDArray[np.float32]
    """NaN where there is no material."""
    faces: NDArray[np.uint8]
    """Of `Face`."""
    move_ids: NDArray[np.uint32]


class Intervals(NamedTuple):
    """Ray `i`, counted as in a flat array, has the intervals `ends[starts[i] : starts[i + 1]]`, nearest first."""

    starts: NDArray[np.uintp]
    ends: NDArray[np.void]
    """Shape (n, 2), of `HIT`: the way in, and the way out."""


class Section(NamedTuple):
    """Where a plane cuts a stock."""

    loops: list[NDArray[np.float64]]
    """Each of shape (n, 3), with the material on its left as seen from the side that the normal points to."""
    area: float


def to_rows(width: int, *arrays: ArrayLike) -> tuple[tuple[int, ...], list[NDArray[np.float32]]]:
    """The shape that the arrays of points broadcast to, and each of them with one row a point."""
    given = [np.asarray(array, np.float32) for array in arrays]
    if any(array.shape[-1:] != (width,) for array in given):
        raise InputError(f"the last axis must have {width} coordinates, but the shapes are {[a.shape for a in given]}")
    spread = np.broadcast_arrays(*given)
    return spread[0].shape[:-1], [np.ascontiguousarray(array).reshape(-1, width) for array in spread]


def to_texels(
    handle: _core.Stock, shape: tuple[int, int, int], bounds: tuple[Point, Point] | None
) -> tuple[Point, Point, Sequence[int]]:
    """The corners of the box, and the texels along X, Y and Z."""
    if len(shape) != 3 or min(shape) < 1 or max(shape) > 65536:
        raise InputError(f"a volume has three sizes from 1 to 65536, not {shape}")
    low, high = handle.describe()["bounds"] if bounds is None else bounds
    return low, high, shape[::-1]


class Queries:
    """The part of `Stock` that only reads it. Positions are in the blank's frame."""

    _handle: _core.Stock

    def changed_chunks(self, since: Self | None = None, **control: Unpack[Control]) -> Chunks:
        """The chunks that turn the surface of `since`, an earlier or later `copy()`, into this one's; or all."""
        return Chunks(_core.Chunks(self._handle, since._handle if since else None, to_control(control)))

    def changed_spans(self, since: Self | None = None, **control: Unpack[Control]) -> Spans:
        """The cells of a heightfield whose height, faces or move differ from those in `since`; or all."""
        return Spans(*_core.changed_spans(self._handle, since._handle if since else None, to_control(control)))

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike, **control: Unpack[Control]) -> NDArray[np.void]:
        """The first material on each ray, as `HIT`: at an infinite distance for a miss, and at 0 from inside."""
        shape, (starts, ways) = to_rows(3, origins, directions)
        return _core.cast_rays(self._handle, starts, ways, to_control(control)).reshape(shape)

    def trace_rays(self, origins: ArrayLike, directions: ArrayLike, **control: Unpack[Control]) -> Intervals:
        """Every interval of material on each ray."""
        _, (starts, ways) = to_rows(3, origins, directions)
        return Intervals(*_core.trace_rays(self._handle, starts, ways, to_control(control)))

    def contains(self, points: ArrayLike, **control: Unpack[Control]) -> NDArray[np.bool_]:
        """Whether each point is in the material."""
        shape, (rows,) = to_rows(3, points)
        return _core.contains(self._handle, rows, to_control(control)).view(np.bool_).reshape(shape)

    def heights_at(self, points: ArrayLike, **control: Unpack[Control]) -> NDArray[np.float32]:
        """The Z of the highest material at each X and Y, or NaN."""
        shape, (rows,) = to_rows(2, points)
        return _core.heights_at(self._handle, rows, to_control(control)).reshape(shape)

    def sample(
        self, shape: tuple[int, int, int], bounds: tuple[Point, Point] | None = None, **control: Unpack[Control]
    ) -> NDArray[np.uint8]:
        """For a 3D texture: the share of each texel that is material, from 0 to 255, indexed [z, y, x] as `shape` is.

        The texels fill the box between two corners, or else the blank's.
        """
        return _core.sample(self._handle, *to_texels(self._handle, shape, bounds), to_control(control))

    def section(self, point: Sequence[float], normal: Sequence[float], **control: Unpack[Control]) -> Section:
        """Where the plane through a point cuts the stock."""
        starts, points, area = _core.section(self._handle, point, normal, to_control(control))
        return Section([points[first:end] for first, end in pairwise(starts)], area)
