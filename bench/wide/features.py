"""What the wide benchmark times, from Python: features.py JOB FEATURE. driver.c and driver.cpp follow it.

A feature of a job is timed from its files to its output, and has flags for the command.
A feature of a stock is timed alone, on what the job leaves.
"""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import millstock
from millstock import Result, Simulation, Stock

STEPS = 200
LEVEL = 127.5


def cut(job: Path) -> Result:
    return millstock.run(job, checks=False, threads=1)


def export(suffix: str) -> tuple[Callable[[Path], object], list[str]]:
    return lambda job: cut(job).stock.mesh(threads=1).save(f"out.{suffix}", threads=1), [
        "run",
        "--no-checks",
        f"--mesh=out.{suffix}",
    ]


OF_A_JOB: dict[str, tuple[Callable[[Path], object], list[str]]] = {
    "path": (lambda job: millstock.path(job, threads=1), ["path"]),
    "cut": (cut, ["run", "--no-checks"]),
    "check": (lambda job: millstock.run(job, threads=1), ["run"]),
    "compare": (lambda job: millstock.run(job, threads=1), ["run"]),
    "data": (
        lambda job: millstock.run(job, checks=False, cutting_data=True, threads=1).save_cuts("out.csv"),
        ["run", "--no-checks", "--cutting-data=out.csv"],
    ),
    **{suffix: export(suffix) for suffix in ("stl", "ply", "obj", "glb")},
    "png": (
        lambda job: cut(job).stock.mesh(threads=1).save_picture("out.png", threads=1),
        ["run", "--no-checks", "--image=out.png"],
    ),
    "html": (
        lambda job: millstock.run(job, threads=1).save_report("out.html", threads=1),
        ["run", "--report=out.html"],
    ),
    "save": (
        lambda job: cut(job).stock.save("out.stock", threads=1),
        ["run", "--no-checks", "--save-stock=out.stock"],
    ),
}
OF_A_STOCK = ["mesh", "simplify", "chunks", "rays", "intervals", "contains", "heights", "sample", "section", "recut"]
OF_A_STOCK += ["load", "play", "seek", "singly", "subtract", "field", "swept"]


def points_over(stock: Stock) -> NDArray[np.float32]:
    """One for every four cells, 3 mm below the top."""
    low, high = stock.bounds
    along = np.arange(low[0], high[0], 2 * stock.resolution)
    return np.stack(np.meshgrid(along, along, [-3]), -1).reshape(-1, 3).astype(np.float32)


def field_of(stock: Stock, points: int) -> NDArray[np.float32]:
    """A dense field whose surface at `LEVEL` is the stock's, with X varying fastest."""
    texels = math.isqrt(points) // 2
    return stock.sample((32, texels, texels)).astype(np.float32).T


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def of_a_stock(job: Path, feature: str) -> float:
    result = cut(job)
    stock, sim = result.stock, Simulation.from_result(result)
    (low, high), cell, blank = np.array(stock.bounds), stock.resolution, sim.stock
    points = points_over(stock)
    origins, directions = points.copy(), np.empty_like(points)
    origins += (-5, -5, 10)
    directions[:] = (1, 1, -2)
    plan, texels = np.ascontiguousarray(points[:, :2]), math.isqrt(len(points)) // 2
    moves = result.program.moves[: len(result.program.moves) // 10]
    mesh = stock.mesh() if feature == "simplify" else None
    field = field_of(stock, len(points)) if feature == "field" else np.empty(0)
    if feature == "load":
        stock.save("out.stock")

    def play() -> None:
        for _ in range(STEPS):
            shown = sim.stock
            sim.advance(sim.duration / STEPS, threads=1)
            sim.stock.changed_chunks(shown, threads=1)

    def seek() -> None:
        for step in range(STEPS):
            sim.seek(sim.duration * (step * 0.618 % 1), threads=1)

    def singly() -> None:
        for index in range(len(moves)):
            blank.cut(moves[index : index + 1], threads=1)

    actions: dict[str, Callable[[], object]] = {
        "mesh": lambda: stock.mesh(threads=1),
        "simplify": lambda: mesh and mesh.simplified(0.01, threads=1),
        "chunks": lambda: stock.changed_chunks(threads=1),
        "rays": lambda: stock.cast_rays(origins, directions, threads=1),
        "intervals": lambda: stock.trace_rays(origins, directions, threads=1),
        "contains": lambda: stock.contains(points, threads=1),
        "heights": lambda: stock.heights_at(plan, threads=1),
        "sample": lambda: stock.sample((32, texels, texels), threads=1),
        "section": lambda: stock.section([0, 0, -3], [0, 0, 1], threads=1),
        "recut": lambda: stock.recut(
            (tuple(low), ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 0)), cell / 2, threads=1
        ),
        "load": lambda: Stock.load("out.stock", threads=1),
        "subtract": lambda: blank.subtract(stock, threads=1),
        "field": lambda: millstock.marching_cubes(field, LEVEL, threads=1),
        "swept": lambda: stock.swept(result.program, threads=1),
        "play": play,
        "seek": seek,
        "singly": singly,
    }
    return seconds_of(actions[feature])


if __name__ == "__main__":
    given, name = Path(sys.argv[1]), sys.argv[2]
    print(seconds_of(lambda: OF_A_JOB[name][0](given)) if name in OF_A_JOB else of_a_stock(given, name))
