"""What work should cost on one thread, in Y. The rates are those of the tuned jobs, and of their targets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from features import LEVEL, STEPS, field_of

import millstock

START = 0.002  # of any call
SEGMENTS_OF_AN_ARC = 32
WRITING = {"stl": 60e-9, "ply": 30e-9, "obj": 150e-9, "glb": 40e-9, "png": 50e-9, "html": 200e-9}  # a triangle
VOXEL_SURFACE = 0.25e-6  # a triangle, whether it is cut or comes from a mesh
DRAWING = {"png": 0.15, "html": 0.4}  # the pixels


@dataclass
class Work:
    text: int
    """Bytes, of programs and of all else that the job reads."""
    moves: int
    segments: int
    voxels: bool = False
    cells: int = 0
    """Of a heightfield, that are cut."""
    triangles: int = 0
    cut_triangles: int = 0
    points: int = 0
    field_triangles: int = 0
    swept_triangles: int = 0

    def should_take(self, feature: str) -> float:
        parse = 5e-9 * self.text
        if self.voxels:
            cut = 3e-6 * self.segments + VOXEL_SURFACE * self.cut_triangles
        else:
            cut = 0.25e-6 * self.segments + 6e-9 * self.cells + 20e-9 * self.cut_triangles
        mesh = 70e-9 * self.triangles + 5e-9 * self.cells
        rays = 0.4e-6 * self.points
        checked = parse + 2 * cut
        costs = {
            "path": parse,
            "cut": parse + cut,
            "check": checked,
            "compare": checked + 8 * mesh,
            "data": parse + cut + 6e-6 * self.segments + 0.25e-6 * self.cut_triangles,
            "save": parse + cut + mesh / 2,
            "load": mesh / 2,
            "mesh": mesh,
            "simplify": 1e-6 * self.triangles,
            "chunks": 1.5 * mesh,
            "section": mesh / 2,
            "rays": rays,
            "intervals": 2 * rays,
            "contains": rays / 2,
            "heights": rays,
            "sample": 2 * rays,
            "recut": cut,
            "subtract": mesh + VOXEL_SURFACE * self.triangles,
            "field": 1e-9 * 8 * self.points + 30e-9 * self.field_triangles,
            "swept": 3e-6 * self.segments + (2 * VOXEL_SURFACE + 70e-9) * self.swept_triangles,
            "play": 4 * (cut + mesh) + STEPS * 0.002,
            "seek": STEPS * cut / 10,
            "singly": self.moves / 10 * (100e-6 if self.voxels else 20e-6),
        }
        costs |= {
            kind: costs["cut"] + mesh + rate * self.triangles + DRAWING.get(kind, 0) for kind, rate in WRITING.items()
        }
        return START + costs[feature]


def work_of(job: Path, inputs: list[Path], features: list[str]) -> Work:
    """`inputs` are the files that it reads besides its programs."""
    program = millstock.path(job).program
    arcs = int(np.sum(program.moves["kind"] == millstock.MoveKind.ARC))
    text = sum(file.stat().st_size for file in [*map(Path, program.files), *inputs])
    work = Work(text, len(program.moves), len(program.moves) + SEGMENTS_OF_AN_ARC * arcs)
    if features != ["path"]:
        result = millstock.run(job, checks=False)
        stock, blank = result.stock, millstock.Simulation.from_result(result).stock
        work.voxels = stock.model == "voxel"
        work.points = int((stock.bounds[1][0] - stock.bounds[0][0]) / (2 * stock.resolution)) ** 2
        work.cells = 0 if work.voxels else len(stock.changed_spans(blank).heights)
        work.cut_triangles = sum(
            int(np.sum(chunk.vertices["move"][chunk.triangles[:, 0]] != millstock.NO_MOVE))
            for chunk in stock.changed_chunks(blank)
        )
        work.triangles = len(stock.mesh().triangles) if set(features) - {"cut", "check", "data"} else 0
        if "field" in features:
            work.field_triangles = len(millstock.marching_cubes(field_of(stock, work.points), LEVEL).triangles)
        if "swept" in features:
            work.swept_triangles = len(stock.swept(result.program).mesh().triangles)
    return work
