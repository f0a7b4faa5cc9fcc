"""What running a job gives."""

import base64
import html
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Control, FilePath, to_control, to_path
from ._errors import InputError
from ._findings import DeviationMap, Finding, columns_of_findings
from ._job import Job
from ._mesh import wrap_mesh
from ._optional import columns_of, data_frame
from ._program import Program, wrap_program
from ._stock import Stock, wrap_stock

if TYPE_CHECKING:
    import pandas

CUT: np.dtype[np.void] = _core.CUT
"""One row of cutting data, with the fields of `millstock_cut` in the C interface."""


@dataclass(frozen=True, eq=False, init=False, repr=False)
class PathResult:
    """The keys that `millstock path --json` prints, and the program. A pickle of it needs none of the job's files."""

    name: str
    """Of the job."""
    summary: str
    """What the command prints, without the warnings."""
    moves: int
    feed_length: float
    rapid_length: float
    cycle_time: float
    operations: list[dict[str, Any]]
    tool_times: list[dict[str, Any]]
    feed_range: list[float] | None
    feed_bounds: list[list[float]] | None
    end: list[float]
    dialect: str
    warnings: list[str]
    seconds: dict[str, float]

    @classmethod
    def _of(cls, handle: _core.Result, name: str) -> Self:
        result = cls.__new__(cls)
        result.__setstate__({"name": name, "summary": handle.summary(), "json": handle.json(), "encoded": None})
        vars(result)["_handle"] = handle
        return result

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self)["_state"]
        return state | {"encoded": state["encoded"] or self._handle.encode(to_control({}))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(json.loads(state["json"]), name=state["name"], summary=state["summary"], _state=state)

    @cached_property
    def _handle(self) -> _core.Result:
        # Only when it is needed, so that gathering the verdicts of many jobs costs little.
        return _core.Result.decode(vars(self)["_state"]["encoded"], to_control({}))

    def __repr__(self) -> str:
        return f"<PathResult of {self.name!r}: {self.moves} moves in {self.cycle_time:.1f} s>"

    def __str__(self) -> str:
        return "".join(f"warning: {warning}\n" for warning in self.warnings) + self.summary.rstrip()

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(str(self))}</pre>'

    @cached_property
    def job(self) -> Job:
        """As it ran: with its files as they were then, and the keywords that overrode it."""
        return Job.__new__(Job)._adopt(self._handle.job())

    @cached_property
    def program(self) -> Program:
        """The moves of all its files."""
        return wrap_program(self._handle.program(), (self._handle.job(),))

    def to_dict(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        return dict(json.loads(vars(self)["_state"]["json"]))

    def to_pandas(self, table: Literal["operations", "tool_times", "moves"] = "operations") -> "pandas.DataFrame":
        """One of its tables. This needs the extra `pandas`."""
        if table == "moves":
            return self.program.to_pandas()
        names = {"operations": ("name", "tool", "file", "line", "start", "time"), "tool_times": ("tool", "time")}
        if table not in names:
            raise InputError(f"a {type(self).__name__} has no table {table!r}")
        return data_frame({name: [row[name] for row in getattr(self, table)] for name in names[table]})


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Result(PathResult):
    """The keys that `millstock run --json` prints, the program and the stock. It is true only if it has passed."""

    model: str
    backend: str
    simd: str
    resolution: float
    stock_bounds: list[list[float]]
    removed_volume: float
    volume: float | None
    """This, `bounds` and `pieces` are of what is left, and None unless `measure` was asked for."""
    bounds: list[list[float]] | None
    pieces: int | None
    verdict: Literal["pass", "fail", "inconclusive", "unchecked"]
    tolerance: float
    findings: list[Finding]
    stickouts: list[dict[str, Any]]
    """For each `tool`, its `stickout` and the `least` that would clear the stock."""
    deviation: dict[str, float] | None
    """This and `deviation_map` are None with no design."""
    cutting: dict[str, Any] | None
    """The totals of the cutting data, such as each tool's `air_time`; None unless it was asked for."""

    def __getstate__(self) -> dict[str, Any]:
        stock, untouched = vars(self).get("stock"), vars(self).get("_untouched")
        return super().__getstate__() | ({"stock": stock} if stock and stock._handle is not untouched else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        vars(self)["findings"] = [Finding(finding) for finding in self.findings]
        if "stock" in state:
            vars(self)["stock"] = state["stock"]

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __repr__(self) -> str:
        return f"<Result of {self.name!r}: {self._outcome()}>"

    def _repr_html_(self) -> str:
        picture = base64.b64encode(self.stock._repr_png_()).decode()
        colour = {"pass": "#1a7f37", "fail": "#cf222e"}.get(self.verdict, "#9a6700")
        return (
            f'<p><b style="background: {colour}; color: white; padding: 0.2em 0.6em">{self.verdict}</b> '
            f"<code>{html.escape(self.name)}</code></p>"
            f'<div style="display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start">'
            f'<img alt="The stock" width="400" src="data:image/png;base64,{picture}">{super()._repr_html_()}</div>'
        )

    def _outcome(self) -> str:
        more = f", and {len(self.findings) - 1} more" if len(self.findings) > 1 else ""
        return f"{self.verdict}, at {self.findings[0]}{more}" if self.findings else self.verdict

    def assert_passes(self) -> None:
        """Raise `AssertionError`, with the findings and their lines, unless the verdict is `pass`."""
        __tracebackhide__ = True  # so that pytest shows the caller
        if not self:
            raise AssertionError(f"{self.name}: {self._outcome()}\n\n{self}")

    @cached_property
    def stock(self) -> Stock:
        """What is left."""
        handle = vars(self)["_untouched"] = self._handle.stock()
        return wrap_stock(handle)

    @cached_property
    def deviation_map(self) -> DeviationMap | None:
        """How far the stock's surface is from the design."""
        if self.deviation is None:
            return None
        surface, distances = self._handle.deviation()
        return DeviationMap(wrap_mesh(surface), distances)

    @cached_property
    def cuts(self) -> NDArray[np.void]:
        """The cutting data, as an array of `CUT`. With no `spacing`, it lines up with `program.moves`."""
        cuts = self._handle.cuts()
        cuts.setflags(write=False)
        return cuts

    def to_pandas(
        self, table: Literal["findings", "cuts", "operations", "tool_times", "moves"] = "findings"
    ) -> "pandas.DataFrame":
        """One of its tables. This needs the extra `pandas`."""
        if table == "findings":
            return data_frame(columns_of_findings(self.findings))
        if table == "cuts":
            return data_frame(columns_of(self.cuts), file=self.program.files)
        return super().to_pandas(table)

    def save_cuts(self, path: FilePath, **control: Unpack[Control]) -> None:
        """Write the cutting data as CSV."""
        self._handle.write_cuts(to_path(path), to_control(control))

    def save_junit(self, path: FilePath) -> None:
        """Write the verdict and the findings as JUnit XML."""
        self._handle.write_junit(to_path(path))

    def save_report(self, path: FilePath, **control: Unpack[Control]) -> None:
        """Write one self-contained page of HTML."""
        self._handle.write_report(to_path(path), to_control(control))
