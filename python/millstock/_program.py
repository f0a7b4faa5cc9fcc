"""Programs and moves."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Control, Point, to_control
from ._errors import InputError
from ._optional import columns_of, data_frame

if TYPE_CHECKING:
    import pandas

MOVE: np.dtype[np.void] = _core.MOVE
"""One move, with the fields of `millstock_move` in the C interface."""


class MoveKind(IntEnum):
    """Values of a move's `kind`."""

    LINE = 0
    RAPID = 1
    ARC = 2
    DWELL = 3
    TOOL_CHANGE = 4


@dataclass(frozen=True, eq=False)
class Source:
    """What a file of this name would hold, or an array of `MOVE`. Findings and errors give the name."""

    name: str
    content: str | bytes | NDArray[np.void]

    def __repr__(self) -> str:
        return f"<Source {self.name!r}>"


def is_text(program: object) -> bool:
    """As against a path."""
    return isinstance(program, bytes) or (isinstance(program, str) and ("\n" in program or "\r" in program))


class Parsed(NamedTuple):
    text: str | bytes
    name: str
    block_delete: bool
    dialect: str


class Given(NamedTuple):
    rows: slice
    """Of the program's own moves."""
    name: str


Part: TypeAlias = Parsed | Given | _core.Job


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Program:
    """Interpreted G-code, from `parse` or from a result. It never changes."""

    _handle: _core.Program
    _parts: tuple[Part, ...]
    """What it was made from, which is what a pickle holds."""
    move_count: int
    """Dwells and tool changes among them."""
    files: list[str]
    warnings: list[str]
    feed_length: float
    rapid_length: float
    cycle_time: float
    feed_range: tuple[float, float] | None
    feed_bounds: tuple[Point, Point] | None
    end: Point

    @cached_property
    def moves(self) -> NDArray[np.void]:
        """Every move, dwells and tool changes among them. A stock's move ids count in this array."""
        moves = self._handle.moves()
        moves.setflags(write=False)
        return moves

    def __repr__(self) -> str:
        return f"<Program of {self.move_count} moves in {self.cycle_time:.1f} s, from {', '.join(self.files)}>"

    def __getstate__(self) -> list[tuple[Any, ...]]:
        return [
            ("text", *part)
            if isinstance(part, Parsed)
            else ("moves", self.moves[part.rows], part.name)
            if isinstance(part, Given)
            else ("job", part.encode(to_control({})))
            for part in self._parts
        ]

    def __setstate__(self, state: list[tuple[Any, ...]]) -> None:
        program = None
        for kind, content, *rest in state:
            if kind == "job":
                job = _core.Job.decode(content, to_control({}))
                program = wrap_program(job.run(to_control({}), _core.GOAL_PATH).program(), (job,))
            elif kind == "moves":
                program = program_of(content, *rest, after=program)
            else:
                program = parse(content, rest[0], block_delete=rest[1], dialect=rest[2], after=program)
        vars(self).update(vars(program))

    def to_pandas(self) -> "pandas.DataFrame":
        """Its moves. This needs the extra `pandas`."""
        return data_frame(columns_of(self.moves), kind=[kind.name.lower() for kind in MoveKind], file=self.files)


def sources_of(program: Program) -> list[Source]:
    """For a job to read again, on its own machine."""
    sources = []
    for part in program._parts:
        if isinstance(part, Given):
            sources.append(Source(part.name, program.moves[part.rows]))
        elif isinstance(part, Parsed) and not part.block_delete and part.dialect == "auto":
            sources.append(Source(part.name, part.text))
        else:
            raise InputError("this program has settings of its own\n  Give the job its text, and the settings.")
    return sources


def to_moves(moves: NDArray[np.void]) -> NDArray[np.void]:
    if getattr(moves, "dtype", None) != MOVE:
        raise TypeError("moves are a Program or an array of MOVE; make one with parse(text) or lines(points)")
    return np.atleast_1d(moves)


def wrap_program(handle: _core.Program, parts: tuple[Part, ...]) -> Program:
    program = Program.__new__(Program)
    vars(program).update(handle.describe(), _handle=handle, _parts=parts)
    return program


def parse(
    text: str | bytes,
    name: str = "program",
    *,
    dialect: str = "auto",
    block_delete: bool = False,
    after: Program | None = None,
    **control: Unpack[Control],
) -> Program:
    """Interpret G-code. `name` stands for the file in messages. The moves of `after` come first."""
    part = Parsed(bytes(text) if isinstance(text, bytearray) else text, name, block_delete, dialect)
    handle = _core.Program(*part, after._handle if after else None, to_control(control))
    return wrap_program(handle, (*(after._parts if after else ()), part))


def program_of(moves: NDArray[np.void], name: str = "moves", *, after: Program | None = None) -> Program:
    """A program of an array of `MOVE`, for a `Simulation`. Each move that feeds needs its feed.

    A tool change is added where the tool differs, and an assumed rapid where a move does not start at the end of the
    last. A move whose `line` is 0 gets its place in the array, counted from 1.
    """
    handle = _core.Program.of_moves(to_moves(moves), name, after._handle if after else None)
    rows = slice(after.move_count if after else 0, handle.describe()["move_count"])
    return wrap_program(handle, (*(after._parts if after else ()), Given(rows, name)))


def lines(
    points: ArrayLike,
    tool: ArrayLike | None = None,
    *,
    axes: ArrayLike | None = None,
    feed: ArrayLike = 0,
    rapid: ArrayLike = False,
    spindle: ArrayLike = 0,
) -> NDArray[np.void]:
    """Straight moves through an (n, 3) array of tip positions. Without a `tool`, the first serves.

    `axes` points from each tip toward the spindle: one vector for them all, or one for each. The default is +Z.
    `tool`, `feed`, `rapid` and `spindle` each take one value, one for each move, or one for each point, which is then
    that of the move to it.
    """
    tips = np.asarray(points, dtype=np.float64)
    if tips.ndim != 2 or tips.shape[1] != 3 or len(tips) < 2:
        raise InputError(f"points must have the shape (n, 3) with n at least 2, not {tips.shape}")
    moves = np.zeros(len(tips) - 1, MOVE)
    moves["start"], moves["end"] = tips[:-1], tips[1:]
    numbers = for_each_move("tool", -1 if tool is None else tool, len(moves))
    if not np.all((numbers == np.floor(numbers)) & (np.abs(numbers) < 1 << 31)):
        raise InputError("a tool's number is a whole number")
    moves["tool"] = numbers
    moves["kind"] = np.where(for_each_move("rapid", rapid, len(moves)), MoveKind.RAPID, MoveKind.LINE)
    moves["feed"] = for_each_move("feed", feed, len(moves))
    moves["spindle"] = for_each_move("spindle", spindle, len(moves))
    if axes is not None:
        directions = unit_vectors(axes, len(tips))
        moves["start_axis"], moves["end_axis"] = directions[:-1], directions[1:]
    return moves


def for_each_move(name: str, given: ArrayLike, count: int) -> NDArray[np.float64]:
    values = np.asarray(given, np.float64)
    if values.shape not in {(), (count,), (count + 1,)}:
        raise InputError(f"{name} takes one value, {count} or {count + 1}, and not the shape {values.shape}")
    return values[-count:] if values.ndim else values


def unit_vectors(axes: ArrayLike, count: int) -> NDArray[np.float64]:
    vectors = np.asarray(axes, dtype=np.float64)
    if vectors.shape not in {(3,), (count, 3)}:
        raise InputError(f"axes must have the shape (3,) or ({count}, 3), not {vectors.shape}")
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if not np.all(np.isfinite(lengths) & (lengths > 0)):
        raise InputError("each of the axes must be finite and not zero")
    return np.broadcast_to(vectors / lengths, (count, 3))
