"""The stock."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Control, FilePath, Point, to_control, to_length, to_path
from ._errors import InputError
from ._mesh import Measures, Mesh, wrap_mesh
from ._program import Program, to_moves
from ._queries import Queries
from ._setup import Blank, Tool, to_blank, to_tools
from ._shared import Shared

if TYPE_CHECKING:
    import pyvista
    import trimesh

EVERYTHING = slice(None)


class ToolMeshes(NamedTuple):
    """With the tip at the origin and the axis along +Z. A part that the tool does not have is empty."""

    flutes: Mesh
    shank: Mesh
    holder: Mesh


def estimate_memory(
    blank: Blank, *, resolution: float | None = None, model: Literal["auto", "heightfield", "voxel"] = "auto"
) -> int:
    """The bytes that such a stock would take if it were machined all over. It allocates none of them."""
    return int(_core.estimate_memory(to_blank(blank), to_length("resolution", resolution), model))


class Stock(Queries, Shared[_core.Stock]):
    """A blank, its tools, and what has been cut from it.

    Threads may share one. A reader sees it as it stood after some whole call to `cut`.
    """

    def __init__(
        self,
        blank: Blank,
        tools: Iterable[Tool] = (),
        *,
        resolution: float | None = None,
        model: Literal["auto", "heightfield", "voxel"] = "auto",
        chord_tolerance: float | None = None,
        simd: str | None = None,
        backend: str = "cpu",
        **control: Unpack[Control],
    ) -> None:
        """With the model `auto` it is a heightfield for as long as that is exact, and is then replayed as voxels."""
        sizes = to_length("resolution", resolution), to_length("chord_tolerance", chord_tolerance)
        self._adopt(_core.Stock(to_blank(blank), *sizes, simd, model, backend, to_control(control)))
        for tool in to_tools(tools):
            self._handle.set_tool(tool)

    def __repr__(self) -> str:
        size = " x ".join(f"{high - low:g}" for low, high in zip(*self.bounds, strict=True))
        return f"<Stock of {size} mm, as {self.model} at {self.resolution:g} mm, after {self.moves_cut} moves>"

    def copy(self) -> "Stock":
        """A snapshot, which shares memory with this stock until either is cut."""
        return wrap_stock(self._handle)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Stock":
        return self.copy()

    def __getstate__(self) -> bytes:
        return self.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._adopt(_core.Stock.decode(state, to_control({})))

    def _repr_png_(self) -> bytes:
        return self.mesh()._repr_png_()

    def save(self, path: FilePath, **control: Unpack[Control]) -> None:
        """Write its blank, surface, tools, placement and move ids. An earlier file is replaced whole or not at all."""
        self._handle.save(to_path(path), to_control(control))

    @staticmethod
    def load(path: FilePath, **control: Unpack[Control]) -> "Stock":
        """Read what `save` wrote, in this version or any earlier one."""
        return wrap_stock(_core.Stock.load(to_path(path), to_control(control)))

    def to_bytes(self, **control: Unpack[Control]) -> bytes:
        """What `save` would write."""
        return self._handle.encode(to_control(control))

    @staticmethod
    def from_bytes(data: bytes, **control: Unpack[Control]) -> "Stock":
        """As `load`, from memory."""
        return wrap_stock(_core.Stock.decode(bytes(data), to_control(control)))

    def set_tool(self, tool: Tool) -> None:
        """Add a tool, or replace the one with its number."""
        with self._changing() as handle:
            handle.set_tool(*to_tools([tool]))

    def tool_meshes(self, number: int) -> ToolMeshes:
        """The parts of a tool as they are checked, for drawing. Each is closed once equal vertices are joined."""
        return ToolMeshes(*(wrap_mesh(self._handle.tool_mesh(number, part)) for part in range(3)))

    def place(self, placement: ArrayLike) -> None:
        """Move the stock for another setup. Meshes and measures stay in the blank's frame.

        `placement` is a 4 x 4 or 3 x 4 rigid transform, from the blank's frame to that of the moves that follow.
        """
        matrix = np.asarray(placement, np.float64)
        if matrix.shape not in {(3, 4), (4, 4)} or not np.allclose(matrix[3:], [0, 0, 0, 1]):
            raise InputError("a placement is a 4 x 4 or 3 x 4 rigid transform")
        with self._changing() as handle:
            handle.place(matrix[:3].ravel().tolist())

    def cut(self, moves: Program | NDArray[np.void], **control: Unpack[Control]) -> None:
        """Cut a program, or an array of `MOVE`. If this raises, the stock is as it was."""
        with self._changing() as handle:
            if isinstance(moves, Program):
                handle.cut_program(moves._handle, to_control(control))
            else:
                handle.cut_moves(to_moves(moves), to_control(control))

    def swept(self, moves: Program | NDArray[np.void], part: slice = EVERYTHING, **control: Unpack[Control]) -> "Stock":
        """The space that this stock's tools would sweep on that `part` of the moves, as a solid."""
        if not isinstance(moves, Program):
            return wrap_stock(self._handle.sweep(to_moves(moves)[part], to_control(control)))
        chosen = range(moves.move_count)[part]
        if chosen.step != 1:
            raise InputError("a part of a program has no step")
        return wrap_stock(self._handle.sweep_program(moves._handle, chosen.start, len(chosen), to_control(control)))

    def recut(self, window: tuple[Point, Point], resolution: float, **control: Unpack[Control]) -> "Stock":
        """The part between two corners, cut afresh at another resolution, with the same tools and move ids."""
        return wrap_stock(_core.recut(self._handle, *window, resolution, to_control(control)))

    def subtract(self, other: "Stock", **control: Unpack[Control]) -> None:
        """Remove another solid, taking the frames of their blanks to be the same."""
        with self._changing() as handle:
            handle.subtract(other._handle, to_control(control))

    def measure(self, **control: Unpack[Control]) -> Measures:
        """The volume, bounds and number of pieces of what is left. It costs a mesh."""
        return self.mesh(**control).measure()

    @property
    def model(self) -> str:
        """`heightfield` or `voxel`, as it is now."""
        return str(self._handle.describe()["model"])

    @property
    def backend(self) -> str:
        """`cpu`, or `cuda` if it is cut on a GPU."""
        return str(self._handle.describe()["backend"])

    @property
    def resolution(self) -> float:
        """The width of a cell."""
        return float(self._handle.describe()["resolution"])

    @property
    def bounds(self) -> tuple[Point, Point]:
        """The corners of the box around the blank."""
        return cast(tuple[Point, Point], self._handle.describe()["bounds"])

    @property
    def moves_cut(self) -> int:
        """How many moves it has been cut with, which is the id that the next one gets."""
        return int(self._handle.describe()["moves_cut"])

    @property
    def removed_volume(self) -> float:
        """In mm³."""
        return self._handle.removed_volume(to_control({}))

    @property
    def volume(self) -> float:
        """What is left, in mm³."""
        return self._handle.volume(to_control({}))

    def cell_centres(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """X of each column and Y of each row."""
        info = self._handle.describe()
        (rows, columns), (x, y) = info["shape"], info["first_cell"]
        return x + info["resolution"] * np.arange(columns), y + info["resolution"] * np.arange(rows)

    def heights(self, rows: slice = EVERYTHING, columns: slice = EVERYTHING) -> NDArray[np.float32]:
        """Z at the centre of each cell of a heightfield, indexed [row, column]; NaN where there is no material."""
        return self._handle.heights(*self._window(rows, columns))

    def move_ids(self, rows: slice = EVERYTHING, columns: slice = EVERYTHING) -> NDArray[np.uint32]:
        """The first move to reach each of those heights, or `NO_MOVE`."""
        return self._handle.move_ids(*self._window(rows, columns))

    def mesh(self, **control: Unpack[Control]) -> Mesh:
        """The closed surface."""
        return wrap_mesh(self._handle.mesh(to_control(control)))

    def to_trimesh(self) -> "trimesh.Trimesh":
        """Its mesh. This needs the extra `trimesh`."""
        return self.mesh().to_trimesh()

    def to_pyvista(self) -> "pyvista.PolyData":
        """Its mesh. This needs the extra `pyvista`."""
        return self.mesh().to_pyvista()

    def _window(self, rows: slice, columns: slice) -> tuple[int, int, int, int]:
        height, width = self._handle.describe()["shape"]
        ys, xs = range(height)[rows], range(width)[columns]
        if xs.step != 1 or ys.step != 1:
            raise InputError("a window of cells has no step")
        return xs.start, ys.start, len(xs), len(ys)


def wrap_stock(handle: _core.Stock) -> Stock:
    return Stock.__new__(Stock)._adopt(handle)
