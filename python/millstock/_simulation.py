"""Playback: the stock and the machine at any time of a job."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Control, FilePath, Point, to_control, to_length, to_path
from ._errors import InputError
from ._job import AnyJob, split_options, to_job
from ._program import MoveKind, Program, wrap_program
from ._result import Result
from ._run import JobOptions
from ._shared import Shared
from ._stock import Stock, wrap_stock


class Operation(NamedTuple):
    """A stretch of a job. One that is switched off takes no time."""

    name: str
    first_move: int
    move_count: int
    start: float
    duration: float
    tool: int
    """The first that it feeds with."""
    enabled: bool


@dataclass(frozen=True)
class Moment:
    """What the machine is doing at one time."""

    time: float
    move: int
    """The end of a job is its last move, at fraction 1."""
    fraction: float
    operation: int
    progress: float
    """The share of the operation's time that has passed."""
    tip: Point
    """This and the next three are in the frame of the blank and of its mesh."""
    axis: Point
    velocity: Point
    """Of the tip, in mm/s."""
    acceleration: Point
    position: Point
    """Of the tip, in its program's frame."""
    axes: tuple[float, float, float, float, float, float]
    """X, Y, Z, A, B and C in the machine's frame; for APT, the tip and zeros."""
    feed: float
    """As programmed, in mm/min; 0 unless the move feeds."""
    spindle: float
    kind: MoveKind
    tool: int
    file: str
    line: int


class Polylines(NamedTuple):
    """The path of the tip. Each line is all rapid or all feed, and has no gap in space or in time."""

    points: NDArray[np.void]
    """With `time`, `position` in the blank's frame, and the `feed`, `move` and `kind` of the segment that each ends."""
    starts: NDArray[np.uintp]
    """Line i is `points[starts[i] : starts[i + 1]]`."""


def to_budget(keyframe_memory: int | None) -> int:
    if keyframe_memory is not None and keyframe_memory < 0:
        raise InputError("keyframe_memory cannot be negative")
    return 0 if keyframe_memory is None else max(int(keyframe_memory), 1)


def to_index(name: str, value: int, limit: int) -> int:
    if not 0 <= value < limit:
        raise InputError(f"there is no {name} {value}")
    return value


class Simulation(Shared[_core.Timeline]):
    """A stock that can be taken to any point of a job, forward or back. Times are machining seconds.

    Threads may share one: a reader sees it as it stood after some whole seek. A seek that raises changes nothing.
    """

    program: Program
    warnings: list[str]
    """Each assumption that reading the job took."""

    def __init__(
        self, stock: Stock, program: Program, *, keyframe_memory: int | None = None, **control: Unpack[Control]
    ) -> None:
        """Play a program on a snapshot of a stock. `keyframe_memory` is in bytes, and by default 256 million."""
        handle = _core.Timeline(stock._handle, program._handle, to_budget(keyframe_memory), to_control(control))
        self._start(handle, program, program.warnings)

    @classmethod
    def from_job(cls, job: AnyJob, *, keyframe_memory: int | None = None, **options: Unpack[JobOptions]) -> Self:
        """At the start of a job. It takes what `run` does, and keywords override the job in the same way."""
        changes, control = split_options(options)
        result = to_job(job, changes)._handle.run(to_control(control), _core.GOAL_BLANK)
        handle = _core.Timeline.of_result(result, to_budget(keyframe_memory), to_control(control))
        program = wrap_program(handle.program(), (result.job(),))
        return cls.__new__(cls)._start(handle, program, json.loads(result.json())["warnings"])

    @classmethod
    def from_result(cls, result: Result, *, keyframe_memory: int | None = None, **control: Unpack[Control]) -> Self:
        """At the start of a job that has been run, without reading it again."""
        handle = _core.Timeline.of_result(result._handle, to_budget(keyframe_memory), to_control(control))
        return cls.__new__(cls)._start(handle, result.program, result.warnings)

    def _start(self, handle: _core.Timeline, program: Program, warnings: list[str]) -> Self:
        self.program, self.warnings = program, warnings
        return self._adopt(handle)

    @contextmanager
    def _changing(self) -> Iterator[_core.Timeline]:
        # A seek that fails stays where it was, but keeps what it has cut for the next.
        with self._writing:
            changed = self._handle.copy()
            try:
                yield changed
            finally:
                self._handle = changed

    def __repr__(self) -> str:
        return f"<Simulation at {self.time:g} of {self.duration:g} s>"

    def _repr_png_(self) -> bytes:
        return self.stock._repr_png_()

    def __getstate__(self) -> NoReturn:
        raise TypeError("a Simulation does not pickle; pickle its job or its result, and its time")

    @property
    def duration(self) -> float:
        """Of the operations that are switched on."""
        return float(self._handle.describe()["duration"])

    @property
    def time(self) -> float:
        """Where it stands."""
        return float(self._handle.moment()["time"])

    @property
    def stock(self) -> Stock:
        """A snapshot, with the tools and the placement of the moment. Its move ids count in `program.moves`."""
        return wrap_stock(self._handle.stock())

    @property
    def moment(self) -> Moment:
        """What the machine is doing now."""
        return self.moment_at(None)

    def moment_at(self, time: float | None) -> Moment:
        """What the machine is doing at any time. It cuts nothing."""
        found = self._handle.moment() if time is None else self._handle.moment_at(time)
        found.update(kind=MoveKind(found["kind"]), file=self.program.files[found["file"]])
        return Moment(**found)

    @property
    def operations(self) -> list[Operation]:
        """In order, whether they are switched on or off."""
        handle = self._handle
        return [Operation(*handle.operation(index)) for index in range(handle.describe()["operation_count"])]

    @property
    def keyframe_bytes(self) -> int:
        """What the keyframes that seeks have left behind them take now."""
        return int(self._handle.describe()["keyframe_bytes"])

    @property
    def memory_estimate(self) -> int:
        """`estimate_memory` for this job's stock. It is known before anything is cut."""
        return int(self._handle.describe()["memory_estimate"])

    def seek(self, time: float, **control: Unpack[Control]) -> None:
        """Go to a time. One beyond either end is that end."""
        with self._changing() as handle:
            handle.seek(time, to_control(control))

    def advance(self, seconds: float, speed: float = 1.0, **control: Unpack[Control]) -> None:
        """Play for `seconds` at `speed` times the machine's, which may be negative."""
        with self._changing() as handle:
            handle.advance(seconds * speed, to_control(control))

    def seek_move(self, move: int, fraction: float = 0.0, **control: Unpack[Control]) -> None:
        """Go to a fraction of one of `program.moves`; or, if it is switched off, to the next that is not."""
        with self._changing() as handle:
            handle.seek_move(to_index("move", move, 1 << 32), fraction, to_control(control))

    def seek_line(self, line: int, file: FilePath | None = None, **control: Unpack[Control]) -> None:
        """Go to the start of the first move that a line makes or calls, or that the next such line does.

        `file` is one of `program.files`, or the last part of one. The default is the first.
        """
        with self._changing() as handle:
            name = None if file is None else to_path(file)
            handle.seek_line(name, to_index("line", line, 1 << 32), to_control(control))

    def seek_operation(self, operation: int | str, **control: Unpack[Control]) -> None:
        """Go to the start of an operation, given by its index or its name."""
        with self._changing() as handle:
            handle.seek_operation(self._find(operation), to_control(control))

    def enable(self, operation: int | str, enabled: bool = True, **control: Unpack[Control]) -> None:
        """Switch an operation on or off, and stay at the same point of the program."""
        with self._changing() as handle:
            handle.enable(self._find(operation), bool(enabled), to_control(control))

    def snapshot(self) -> Self:
        """Another simulation at the same point, which shares this one's memory."""
        return type(self).__new__(type(self))._start(self._handle, self.program, self.warnings)

    __copy__ = snapshot

    def restore(self, snapshot: Self) -> None:
        """Go back to a snapshot of this simulation, with the operations that were switched on then."""
        if snapshot.program is not self.program:
            raise InputError("the snapshot is of another simulation")
        super().restore(snapshot)

    def trial(self, moves: Program | NDArray[np.void], **control: Unpack[Control]) -> Stock:
        """What the stock would be if these moves were cut now. The simulation does not change."""
        stock = self.stock
        stock.cut(moves, **control)
        return stock

    def polylines(self, tolerance: float | None = None, **control: Unpack[Control]) -> Polylines:
        """The path of the operations that are switched on, within `tolerance` (default 0.01 mm)."""
        return Polylines(*self._handle.polylines(to_length("tolerance", tolerance), to_control(control)).arrays())

    def _find(self, operation: int | str) -> int:
        if not isinstance(operation, str):
            return to_index("operation", operation, self._handle.describe()["operation_count"])
        names = [each.name for each in self.operations]
        if operation not in names:
            raise InputError(f"there is no operation {operation!r}\n  Choose from: {', '.join(names)}.")
        return names.index(operation)
