"""Plant faults in a folder of the benchmark jobs, and time the checks. Prints the rows of a table as JSON."""

import argparse
import json
import random
import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
import workloads
from numpy.typing import NDArray

import millstock

Row = tuple[str, str, str, bool]
Floats = NDArray[np.float64]
DEEP, MISS = 0.02, 0.005  # twice and half the tolerance


def finish_design(seed: int, side: int = 316) -> trimesh.Trimesh:
    """What the ball of `finish` would leave with no step between its passes: 200,000 triangles."""
    height = np.vectorize(workloads.waves(random.Random(seed), -8, 4))
    grid = np.stack(np.meshgrid(*[np.linspace(0, 100, side + 1)] * 2, indexing="ij"), -1).reshape(-1, 2)
    centre = grid.copy()
    for _ in range(16):  # the ball's centre stands over each point along the normal there
        tip = height(*centre.T)
        slope = np.stack([height(*(centre + step).T) - tip for step in 1e-6 * np.eye(2)], -1) / 1e-6
        drop = np.sqrt(9 - ((centre - grid) ** 2).sum(1))
        centre = np.clip(grid - slope * drop[:, None], 0, [100, 99.9])
    top = np.column_stack([grid, height(*centre.T) + 3 - np.sqrt(9 - ((centre - grid) ** 2).sum(1))])

    index = np.arange(len(top)).reshape(side + 1, -1)
    rim = np.concatenate([index[:-1, 0], index[-1, :-1], index[:0:-1, -1], index[0, :0:-1]])
    foot = len(top) + np.arange(len(rim))
    quads = [
        np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], -1).reshape(-1, 4),
        np.stack([foot, np.roll(foot, -1), np.roll(rim, -1), rim], -1),
    ]
    fan = np.stack([np.roll(foot, -1), foot, np.full(len(rim), foot[-1] + 1)], -1)
    faces = np.concatenate([*(quad[:, corners] for quad in quads for corners in ([0, 1, 2], [0, 2, 3])), fan])
    points = np.concatenate([top, np.column_stack([top[rim, :2], np.full(len(rim), -20)]), [[50, 50, -20]]])
    return trimesh.Trimesh(points, faces, process=False)


def run_changed(job: Path, lines: list[str] | None = None, text: str | None = None, **options: Any) -> millstock.Result:  # noqa: ANN401
    text = text or job.read_text()
    if lines is not None:
        (job.parent / "planted.txt").write_text("\n".join(lines))
        text = re.sub("program = .*", 'program = "planted.txt"', text)
    (job.parent / "planted.toml").write_text(text)
    return millstock.run(job.parent / "planted.toml", **options)


def cutting_move(moves: NDArray[np.void], bounds: Floats, rng: random.Random) -> np.void:
    """A feed move of the last tool that ends well within the stock."""
    inside = ((moves["end"] > bounds[0] + [12, 0, 0.5]) & (moves["end"] < bounds[1] - [12, 0, 0.4])).all(1)
    feeds = (moves["kind"] != millstock.MoveKind.RAPID) & inside
    return moves[rng.choice(np.flatnonzero(feeds).tolist())]  # type: ignore[no-any-return]


def plant(job: Path, rng: random.Random) -> Iterator[tuple[str, bool]]:
    """Yields each kind, and whether it is found at its line when deep and not at all when it is a near miss."""
    clean = millstock.run(job)
    moves, text = clean.program.moves, job.read_text()
    source = Path(clean.program.files[0]).read_text().splitlines()
    apt = "apt" in text
    cutting = moves
    if job.stem == "vcarve":  # its grooves cross, and a dip within a deeper one meets nothing
        cutting = moves[clean.stock.heights_at(moves["end"][:, :2]) > moves["end"][:, 2]]
    move = cutting_move(cutting, np.array(clean.stock_bounds), rng)
    line = int(move["line"])

    def only(result: millstock.Result, kind: str, lines: range) -> bool:
        return {finding.kind for finding in result.findings} == {kind} and result.findings[0].line in lines

    def dip(depth: float) -> millstock.Result:
        tip = move["end"] - depth * move["end_axis"]
        z = np.hypot(*tip[1:]) if "table-a" in text else tip[2]
        goto = "GOTO/%f,%f,%f,%f,%f,%f"
        added = ["RAPID", goto % (*tip, *move["end_axis"]), goto % (*move["end"], *move["end_axis"])]
        added = added if apt else ["", f"G0 Z{z:.4f}", f"G1 Z{z + depth:.4f}"]
        return run_changed(job, source[:line] + added + source[line:])

    yield "rapid", only(dip(DEEP), "rapid", range(line + 2, line + 3)) and not dip(MISS).findings
    stop = run_changed(job, [*source[: line - 1], "SPINDL/OFF" if apt else "M5", *source[line - 1 :]])
    yield "spindle_off", only(stop, "spindle_off", range(line + 1, line + 3))
    if not (moves["end_axis"][:, 2] == 1).all():
        return

    low = moves["end"][:, 2].min()
    first = range(
        *(
            int(moves["line"][np.argmax(moves["end"][:, 2] < low + slack)]) + end
            for slack, end in ((0.011, 0), (0.007, 1))
        )
    )
    tables = {
        "fixture": "[[fixture]]\nbox = [[-99, -99, -99], [999, 999, %f]]",
        "travel": "[machine]\nlimits = { z = [%f, 99] }",
    }
    for kind, table in tables.items():
        deep, near = (run_changed(job, text=f"{text}\n{table % (low + depth)}") for depth in (DEEP, MISS))
        yield kind, only(deep, kind, first) and not near.findings
    if job.stem == "finish":  # each pass has the blank's top beside it
        for kind, keys in (("shank", "flute_length = {0}\nstickout = 30"), ("holder", "stickout = {0}")):
            pattern = "flute_length = .*\nstickout = .*"
            deep, near = (run_changed(job, text=re.sub(pattern, keys.format(-low - d), text)) for d in (DEEP, MISS))
            yield kind, only(deep, kind, first) and not near.findings


def plant_deviations(job: Path, design: millstock.Mesh, rng: random.Random) -> Iterator[tuple[str, bool]]:
    moves = millstock.path(job).program.moves
    source = job.with_suffix(".nc").read_text().splitlines()
    spot = moves[rng.choice(np.flatnonzero((np.abs(moves["end"][:, :2] - 50) < 40).all(1)).tolist())]

    def shifted(radius: float, rise: float) -> tuple[list[millstock.Finding], NDArray[np.uint32]]:
        near = moves[np.linalg.norm((moves["end"] - spot["end"])[:, :2], axis=1) <= radius]
        lines = list(source)
        for move in near:
            lines[move["line"] - 1] = "G1 X%.4f Y%.4f Z%.4f" % tuple(move["end"] + [0, 0, rise])
        return run_changed(job, lines, design=design).findings, near["line"]

    # The surface slopes by up to 35 degrees, and its scallops already take half of the tolerance.
    for kind, radius, rise, near in (("gouge", 0, -DEEP * 1.25, -MISS), ("excess", 3, DEEP * 1.25, MISS / 4)):
        findings, lines = shifted(radius, rise)
        right = [finding.kind for finding in findings] == [kind] and findings[0].last_line >= lines.min()
        yield kind, right and findings[0].line <= lines.max() + 1 and not shifted(radius, near)[0]


def deviation_error(result: millstock.Result, design: trimesh.Trimesh, rng: random.Random) -> float:
    assert result.deviation_map is not None
    mesh, distances = result.deviation_map
    low, high, errors = design.triangles.min(1) - 0.1, design.triangles.max(1) + 0.1, []
    for vertex in rng.sample(range(len(distances)), 200):
        point = mesh.vertices[vertex].astype(float)
        near = np.flatnonzero(((low <= point) & (point <= high)).all(1))
        offsets = point - trimesh.triangles.closest_point(design.triangles[near], np.tile(point, (len(near), 1)))  # type: ignore[no-untyped-call]
        best = np.linalg.norm(offsets, axis=1).argmin()
        truth = np.copysign(np.linalg.norm(offsets[best]), offsets[best] @ design.face_normals[near[best]])
        errors.append(abs(distances[vertex] - truth))
    return float(max(errors))


def report_times(folder: Path, names: list[str], repetitions: int) -> Iterator[Row]:
    for name in names:
        runs = [
            (result.seconds["cut"], result.verdict)
            for _ in range(repetitions)
            for checks in (False, True)
            for result in [millstock.run(folder / f"{name}.toml", checks=checks)]
        ]
        ratio = statistics.median(run[0] for run in runs[1::2]) / statistics.median(run[0] for run in runs[::2])
        verdict = runs[1][1]
        yield f"`{name}`, cut with checks", f"{ratio:.2f} times, {verdict}", "2 times", ratio <= 2 and verdict == "pass"


def report_comparison(folder: Path, seed: int, y: float, repetitions: int) -> Iterator[Row]:
    design = finish_design(seed)
    mesh = millstock.Mesh(design.vertices, design.faces)
    seconds = []
    for _ in range(repetitions):
        result = millstock.run(folder / "finish.toml", design=mesh, threads=2)
        seconds.append(result.seconds["mesh"] + result.seconds["compare"])
    taken, error = statistics.median(seconds), deviation_error(result, design, random.Random(seed))
    measure = f"`finish`, meshed and compared with {len(design.faces):,} triangles, threads: 2"
    value = f"{taken * 1000:.0f} ms, {taken / y:.2f} Y, {result.verdict}"
    yield measure, value, "1 Y", taken <= y and result.verdict == "pass"
    yield "Its deviation, against trimesh at 200 vertices", f"{error * 1000:.3f} µm", "2 µm", error <= 0.002


def report_faults(folder: Path, names: list[str], seed: int) -> Iterator[Row]:
    rng = random.Random(seed)
    outcomes = [(name, *outcome) for name in names for outcome in plant(folder / f"{name}.toml", rng)]
    if "finish" in names:
        design = finish_design(seed)
        mesh = millstock.Mesh(design.vertices, design.faces)
        outcomes += [("finish", *outcome) for outcome in plant_deviations(folder / "finish.toml", mesh, rng)]
    wrong = [f"{kind} in `{name}`" for name, kind, right in outcomes if not right]
    value = f"{len(outcomes) - len(wrong)} of {len(outcomes)}" + (f"; not {', '.join(wrong)}" if wrong else "")
    yield "Planted faults found at their line, with their near misses clean", value, "all", not wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["times", "comparison", "faults"])
    parser.add_argument("--names", nargs="+", default=list(workloads.JOBS))
    parser.add_argument("--seed", type=int, default=0, help="that the jobs were written with")
    parser.add_argument("--y", type=float, default=1.0, help="in seconds")
    parser.add_argument("--repetitions", type=int, default=3)
    given = parser.parse_args()
    parts = {
        "times": report_times(given.folder, given.names, given.repetitions),
        "comparison": report_comparison(given.folder, given.seed, given.y, given.repetitions),
        "faults": report_faults(given.folder, given.names, given.seed),
    }
    print(json.dumps({part: list(rows) for part, rows in parts.items() if given.only in (None, part)}))
