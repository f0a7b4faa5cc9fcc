"""CNC milling simulation: G-code or moves go in; the cut stock and its mesh come out.

Lengths are in millimetres. Long calls release the GIL and stop on Ctrl-C.
"""

from . import _core, cuda
from ._errors import CancelledError, DeviceError, Error, FileError, InputError, OutOfMemoryError
from ._findings import DeviationMap, Finding
from ._job import Job, NamedOperation, Setup
from ._machine import Body, Controller, Fixture, Machine, RotaryAxis
from ._mesh import NO_MOVE, Measures, Mesh, marching_cubes
from ._program import MOVE, MoveKind, Program, Source, lines, parse, program_of
from ._queries import HIT, VERTEX, Chunk, Chunks, Face, Intervals, Section, Spans
from ._result import CUT, PathResult, Result
from ._run import path, run, run_many
from ._setup import Box, Cylinder, Tool
from ._simulation import Moment, Operation, Polylines, Simulation
from ._stock import Stock, ToolMeshes, estimate_memory

__version__: str = _core.version

__all__ = [
    "CUT",
    "HIT",
    "MOVE",
    "NO_MOVE",
    "VERTEX",
    "Body",
    "Box",
    "CancelledError",
    "Chunk",
    "Chunks",
    "Controller",
    "Cylinder",
    "DeviationMap",
    "DeviceError",
    "Error",
    "Face",
    "FileError",
    "Finding",
    "Fixture",
    "InputError",
    "Intervals",
    "Job",
    "Machine",
    "Measures",
    "Mesh",
    "Moment",
    "MoveKind",
    "NamedOperation",
    "Operation",
    "OutOfMemoryError",
    "PathResult",
    "Polylines",
    "Program",
    "Result",
    "RotaryAxis",
    "Section",
    "Setup",
    "Simulation",
    "Source",
    "Spans",
    "Stock",
    "Tool",
    "ToolMeshes",
    "cuda",
    "estimate_memory",
    "lines",
    "marching_cubes",
    "parse",
    "path",
    "program_of",
    "run",
    "run_many",
]

# Pickles, reprs and tracebacks then give the public names, which outlast any change to the modules behind them.
for _public in map(globals().get, __all__):
    if callable(_public):
        _public.__module__ = __name__
