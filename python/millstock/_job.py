"""Whole jobs, from files or from objects."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Control, FilePath, check_keywords, to_control, to_length, to_path
from ._keys import Keys, as_fixtures, as_list, parse_job
from ._machine import Body, Controller, Fixture, Machine, MeshUnits
from ._mesh import Mesh
from ._program import Program, Source, is_text
from ._setup import Blank, Brief, Tool, to_blank, to_tools
from ._stock import Stock

OneProgram: TypeAlias = FilePath | bytes | NDArray[np.void] | Source | Program
"""A path; G-code or APT itself, as bytes or as a string with a line break in it; or an array of `MOVE`."""
Programs: TypeAlias = OneProgram | Sequence[OneProgram]
Fixtures: TypeAlias = Iterable[Fixture | Blank] | Mapping[str, Blank]
Units: TypeAlias = Literal["mm", "inch"]


@dataclass(frozen=True, repr=False)
class Setup(Brief):
    """One clamping of the stock, which is flipped, then rotated, then shifted from where the job has it."""

    program: Programs
    _: KW_ONLY
    flip: Literal["x", "y"] | None = None
    """Half a turn about the middle of the stock."""
    rotate: Sequence[float] | None = None
    """Degrees about X, Y and Z in turn, through the origin."""
    shift: Sequence[float] | None = None
    tools: Sequence[Tool] = ()
    """These beat the job's."""
    machine: Machine | None = None
    """This, `control` and `bodies` take the place of the job's."""
    control: Controller | None = None
    bodies: Sequence[Body] = ()
    fixtures: Sequence[Fixture | Blank] | Mapping[str, Blank] = ()
    """Besides the job's."""


@dataclass(frozen=True)
class NamedOperation:
    """It runs from a line of a program, or from that row of an array counted from 1, up to the next."""

    name: str
    line: int = 1
    program: FilePath | Source | None = None
    """Needed if the job has several."""


class Amendments(TypedDict, total=False):
    """Keywords that override a job, except that `fixtures` and `ignore` add to its own."""

    stock: Blank | None
    design: Mesh | Stock | FilePath | None
    fixtures: Fixtures
    tools: Iterable[Tool]
    tool_library: FilePath | Sequence[FilePath]
    tool_table_units: Units | None
    resolution: float | None
    tolerance: float | None
    dialect: str | None
    block_delete: bool | None
    model: str | None
    backend: str | None
    ignore: Iterable[str]
    loose_pieces: Literal["warn", "fail"] | None


class Job:
    """All that a run needs. It never changes, and a pickle of it holds every file that it reads."""

    name: str
    """Its path, or the name that it was given."""

    def __init__(
        self,
        program: Programs | None = None,
        *,
        stock: Blank | None = None,
        tools: Iterable[Tool] = (),
        setups: Iterable[Setup] = (),
        machine: Machine | None = None,
        control: Controller | None = None,
        fixtures: Fixtures = (),
        bodies: Iterable[Body] = (),
        design: Mesh | Stock | FilePath | Source | None = None,
        operations: Iterable[NamedOperation] = (),
        tool_library: FilePath | Source | Sequence[FilePath | Source] | None = None,
        name: str = "job",
        units: Units | None = None,
        stock_units: MeshUnits | None = None,
        design_units: MeshUnits | None = None,
        design_shift: Sequence[float] | None = None,
        tool_table_units: Units | None = None,
        resolution: float | None = None,
        tolerance: float | None = None,
        chord_tolerance: float | None = None,
        dialect: str | None = None,
        block_delete: bool | None = None,
        model: str | None = None,
        backend: str | None = None,
        ignore: Iterable[str] = (),
        loose_pieces: Literal["warn", "fail"] | None = None,
    ) -> None:
        """A job with the keys of a job file, which are checked at once. Give a `program` or `setups`.

        A program is a path; its text, if that has a line break; an array of `MOVE`; a `Source`; or a list of those.
        `stock_units` is for a stock that is a mesh. Arrays of moves are in millimetres, whatever `units` says.
        """
        fields = {key: value for key, value in locals().items() if key not in {"self", "name", "stock_units"}}
        keys = Keys()
        if isinstance(design, Stock):
            fields["design"] = design.mesh()
        if stock is not None:
            fields["stock"] = keys.solid(stock) | keys.table({"mesh_units": stock_units})
        self._adopt(keys.job(name, fields | {"ignore": as_list(ignore), "tool_library": tool_library or None}))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a job file, a CAMotics project or a program. Its programs are read when it is run or pickled."""
        return cls.__new__(cls)._adopt(_core.Job(to_path(path)))

    @classmethod
    def parse(
        cls,
        text: str,
        inputs: Mapping[str, str | bytes | NDArray[np.void] | Mesh | Stock] | None = None,
        name: str = "job",
    ) -> Self:
        """Read the text of a job file. Each of the `inputs` is the content of the file that has its name."""
        return cls.__new__(cls)._adopt(parse_job(text, name, inputs or {}))

    def _adopt(self, handle: _core.Job) -> Self:
        self._handle, self.name = handle, handle.name()
        return self

    @cached_property
    def _handle(self) -> _core.Job:
        # Not while unpickling, where a failure would stop a whole pool of processes.
        return _core.Job.decode(self._encoded, to_control({}))

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "encoded": vars(self).get("_encoded") or self._handle.encode(to_control({}))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.name, self._encoded = state["name"], state["encoded"]

    def __repr__(self) -> str:
        return f"<Job {self.name!r}>"

    def amended(self, **changes: Unpack[Amendments]) -> Self:
        """A job like this one. Keywords override it, except that `fixtures` and `ignore` add to its own."""
        check_keywords(changes, Amendments.__optional_keys__)
        given = cast(Amendments, {key: value for key, value in changes.items() if value is not None})
        handle = self._handle.copy(
            to_length("resolution", given.get("resolution")),
            to_length("tolerance", given.get("tolerance")),
            given.get("dialect"),
            given.get("model"),
            given.get("backend"),
            given.get("block_delete"),
            given.get("tool_table_units"),
            ",".join(as_list(given.get("ignore", ()))),
            given.get("loose_pieces"),
        )
        for tool in to_tools(as_list(given.get("tools", ()))):
            handle.set_tool(tool)
        for library in reversed(as_list(given.get("tool_library", ()))):
            handle.add_tool_library(to_path(library))
        if (stock := given.get("stock")) is not None:
            handle.set_blank(to_blank(stock))
        if (design := given.get("design")) is not None:
            design = design.mesh() if isinstance(design, Stock) else design
            handle.set_design((design if isinstance(design, Mesh) else Mesh.read(design))._handle)
        for fixture in as_fixtures(given.get("fixtures", ())):
            if fixture.mesh_units is not None:
                raise TypeError("only a fixture that is given to Job or Setup has mesh_units")
            handle.add_fixture(fixture.name, to_blank(fixture.shape))
        return type(self).__new__(type(self))._adopt(handle)


AnyJob: TypeAlias = Job | Programs
"""A `Job`; the path of a job file, a CAMotics project or a program; or a program itself."""


def split_options(options: Mapping[str, Any]) -> tuple[Amendments, Control]:
    changes = {key: value for key, value in options.items() if key in Amendments.__optional_keys__}
    return cast(Amendments, changes), cast(Control, {key: options[key] for key in options.keys() - changes.keys()})


def to_job(job: AnyJob, changes: Amendments) -> Job:
    if isinstance(job, str | os.PathLike) and not is_text(job):
        job = Job.load(job)
    elif not isinstance(job, Job):
        job = Job(job)
    return job.amended(**changes) if changes else job
