"""What the checks of a job report."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._mesh import Mesh

if TYPE_CHECKING:
    import pyvista


class Finding(dict[str, Any]):
    """An entry of the JSON's `findings`, whose keys are also attributes."""

    kind: str
    file: str
    line: int
    """0 if no line is to blame."""
    last_line: int
    tool: int | None
    time: float
    move: int | None
    position: list[float]
    """Of the tip where it begins, in the program's frame. Of a region, its deepest point."""
    contact: list[float]
    """The deepest point, in the frame of the stock's mesh."""
    depth: float
    area: float
    text: str
    call_stack: list[dict[str, Any]]

    def __getattr__(self, name: str) -> object:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.kind}: {self.text} (depth {self.depth:.3f})"

    def __repr__(self) -> str:
        return f"<Finding {self}>"


def columns_of_findings(findings: Sequence[Finding]) -> dict[str, Any]:
    columns: dict[str, Any] = {name: [finding[name] for finding in findings] for name in Finding.__annotations__}
    return columns | {name: np.reshape(columns[name], (-1, 3)) for name in ("position", "contact")}


class DeviationMap(NamedTuple):
    """The stock's surface, for drawing, and how far it is from the design."""

    mesh: Mesh
    distances: NDArray[np.float32]
    """For each vertex: positive where material is left over, and negative in a gouge."""

    def to_pyvista(self) -> "pyvista.PolyData":
        """With the distances as the point data `deviation`. This needs the extra `pyvista`."""
        surface = self.mesh.to_pyvista()
        surface.point_data["deviation"] = self.distances.copy()
        surface.set_active_scalars("deviation")
        return surface
