"""Meshes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Control, FilePath, Point, to_control, to_path
from ._errors import InputError
from ._optional import need

if TYPE_CHECKING:
    import pyvista
    import trimesh

NO_MOVE = 0xFFFFFFFF
"""The move id of a surface of the blank."""


class Measures(NamedTuple):
    """What a closed surface encloses."""

    volume: float
    bounds: tuple[Point, Point] | None
    pieces: int
    """A cavity is not one."""


class Mesh:
    """Indexed triangles. Its arrays are read-only views, which keep their memory alive."""

    vertices: NDArray[np.float32]
    """Shape (n, 3)."""
    normals: NDArray[np.float32]
    """Shape (n, 3), of unit length. This and `move_ids` are empty unless it is a stock's mesh."""
    triangles: NDArray[np.uint32]
    """Shape (m, 3), counter-clockwise seen from outside."""
    move_ids: NDArray[np.uint32]
    """Shape (m,): the move that made each triangle, or `NO_MOVE`."""

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        points, corners = np.asarray(vertices, np.float32), np.asarray(triangles)
        if (
            points.shape[1:] != (3,)
            or corners.shape[1:] != (3,)
            or not np.array_equal(corners, corners.astype(np.uint32))
        ):
            raise InputError("a mesh takes (n, 3) positions and (m, 3) indices into them")
        self._adopt(_core.Mesh(points, corners.astype(np.uint32)))

    def _adopt(self, handle: _core.Mesh) -> "Mesh":
        self._handle = handle
        self.vertices, self.normals, self.triangles, self.move_ids = handle.arrays()
        return self

    @staticmethod
    def read(path: FilePath) -> "Mesh":
        """Read ASCII or binary STL, or OBJ."""
        return wrap_mesh(_core.Mesh.read(to_path(path)))

    def measure(self) -> Measures:
        """For a closed mesh."""
        return Measures(*self._handle.measure())

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices)} vertices and {len(self.triangles)} triangles>"

    def _repr_png_(self) -> bytes:
        return self.picture((800, 600))

    def __getstate__(self) -> bytes:
        return self._handle.encode(to_control({}))

    def __setstate__(self, state: bytes) -> None:
        self._adopt(_core.Mesh.decode(state, to_control({})))

    def to_trimesh(self) -> "trimesh.Trimesh":
        """A copy, with any `move_ids` as the face attribute `move`. This needs the extra `trimesh`."""
        moves = {"move": self.move_ids.copy()} if len(self.move_ids) else {}
        copy = need("trimesh", "trimesh").Trimesh(self.vertices, self.triangles, face_attributes=moves, process=False)
        return cast("trimesh.Trimesh", copy)

    def to_pyvista(self) -> "pyvista.PolyData":
        """A copy, with any `move_ids` as the cell data `move`. This needs the extra `pyvista`."""
        copy = need("pyvista", "pyvista").PolyData.from_regular_faces(self.vertices.copy(), self.triangles.astype(int))
        if len(self.move_ids):
            copy.cell_data["move"] = self.move_ids.copy()
            copy.set_active_scalars(None)
        return cast("pyvista.PolyData", copy)

    def simplified(self, max_error: float, **control: Unpack[Control]) -> "Mesh":
        """Fewer triangles, still closed. No point of either mesh is further than `max_error` from the other."""
        return wrap_mesh(self._handle.simplified(max_error, to_control(control)))

    def save(self, path: FilePath, **control: Unpack[Control]) -> None:
        """Write binary STL, binary PLY, OBJ or binary glTF (.glb), by the path's extension."""
        self._handle.write(to_path(path), to_control(control))

    def save_picture(
        self,
        path: FilePath,
        size: tuple[int, int] | None = None,
        view: Sequence[float] | None = None,
        **control: Unpack[Control],
    ) -> None:
        """Write a PNG, `size` pixels wide and high. `view` points from the part toward the viewer."""
        self._handle.write_picture(to_path(path), to_view(size, view), to_control(control))

    def picture(
        self, size: tuple[int, int] | None = None, view: Sequence[float] | None = None, **control: Unpack[Control]
    ) -> bytes:
        """What `save_picture` would write."""
        return self._handle.picture(to_view(size, view), to_control(control))


def to_view(size: tuple[int, int] | None, view: Sequence[float] | None) -> tuple[int, int, Sequence[float]]:
    width, height = size or (0, 0)
    return width, height, (0, 0, 0) if view is None else view


def wrap_mesh(handle: _core.Mesh) -> Mesh:
    return Mesh.__new__(Mesh)._adopt(handle)


def marching_cubes(
    field: ArrayLike,
    level: float = 0.0,
    *,
    spacing: Sequence[float] = (1, 1, 1),
    origin: Sequence[float] = (0, 0, 0),
    backend: str = "cpu",
    **control: Unpack[Control],
) -> Mesh:
    """The surface round the samples below `level`, where `field[i, j, k]` stands at `origin + spacing * (i, j, k)`.

    It is open where it meets the field's border. A contiguous float32 array is not copied.
    """
    values = np.asarray(field, np.float32)
    if values.ndim != 3 or not min(spacing) > 0:
        raise InputError(f"a field has three dimensions and a positive spacing, not {values.shape} and {spacing}")
    packed = values if values.flags.forc and values.flags.aligned else values.copy()
    return wrap_mesh(_core.Mesh.of_field(packed, level, origin, spacing, backend, to_control(control)))
