"""Time every feature through the headers, C, Python and the command, and rank them by distance from their cost."""

import argparse
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import shapes
from costs import Work, work_of
from features import OF_A_JOB, OF_A_STOCK

import millstock

HERE = Path(__file__).resolve().parent
BUILD, CORPUS = HERE.parents[1] / "build", HERE.parents[2] / "shared" / "corpus"
SMALL, USUAL, LARGE = 0.05, 1, 10
PATIENCE = 15  # seconds, for one run
ENOUGH = 1.5  # seconds, of the runs of one measure; one run under that varies by a tenth with its page faults


@dataclass
class Row:
    name: str
    off: float
    text: str


def trials() -> Iterator[tuple[str, shapes.Shape, list[str]]]:
    """Each shape of job, and the features that are timed on it."""
    for dialect in ("linuxcnc", "grbl", "fanuc", "haas", "mach", "apt"):
        yield dialect, shapes.in_dialect(dialect), ["path"]
    for cutter in shapes.CUTTERS:
        yield cutter, shapes.finishing(cutter), ["cut"]
    for name, shape in shapes.AWKWARD.items():
        yield name, shape, ["check"]
        yield f"{name} on voxels", shapes.as_voxels(shape, 4), ["check"]
    yield "tilted", shapes.tilted, ["check", "data"]
    yield "trochoids", shapes.trochoids, ["check", "data"]
    yield "short flutes", shapes.short_flutes, ["check"]
    for kind in ("stl", "obj", "stock"):
        yield f"blank from .{kind}", shapes.with_blank(kind), ["cut"]
    yield "tool table", shapes.tool_table, ["path"]
    yield "design", shapes.with_design, ["compare"]
    yield "stubby", shapes.stubby, ["swept"]
    every = [name for name in [*OF_A_JOB, *OF_A_STOCK] if name not in ("path", "cut", "check", "compare", "swept")]
    yield "heightfield", shapes.finishing("ball", 25), every
    yield "voxels", shapes.as_voxels(shapes.finishing("ball", 25)), every


def commands(job: Path, feature: str) -> dict[str, list[str | Path]]:
    found: dict[str, list[str | Path]] = {
        "C": [BUILD / "bench" / "wide_c", job, feature],
        "Python": [sys.executable, HERE / "features.py", job, feature],
    }
    if feature in OF_A_JOB:
        verb, *flags = OF_A_JOB[feature][1]
        found["command"] = [BUILD / "millstock", verb, job, *flags, *["--threads=1"] * (verb == "run")]
    elif feature not in ("load", "simplify"):
        found["headers"] = [BUILD / "bench" / "wide_headers", job, feature]
    return found


def measure(command: list[str | Path], folder: Path) -> list[float]:
    """The least seconds of a few new processes, and from C's driver its peak memory too. The command is timed whole."""
    runs: list[list[float]] = []
    is_command = command[0] == BUILD / "millstock"
    while len(runs) < 5 and sum(run[0] for run in runs) < ENOUGH:
        start = time.perf_counter()
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            return [math.inf, math.nan]
        whole = time.perf_counter() - start
        if done.returncode != 0 and not (is_command and done.returncode == 1):  # it has findings
            raise RuntimeError(done.stderr.decode())
        runs.append([whole] if is_command else [float(word) for word in done.stdout.split()])
    return min(runs)


def time_all(job: Path, feature: str, folder: Path) -> dict[str, list[float]]:
    """What is too slow through one interface is not tried through the next."""
    times = {}
    for name, command in commands(job, feature).items():
        times[name] = measure(command, folder)
        if times[name][0] > PATIENCE / 3:
            break
    return times


def cell(times: dict[str, list[float]]) -> str:
    return ", ".join(
        f"{seconds * 1000:.3g}" if seconds < 1 else f"{seconds * 1000:.0f}" for seconds, *_ in times.values()
    )


def distance(times: dict[str, list[float]], work: Work, feature: str, y: float) -> float:
    """Of the slowest interface. The command may take Y / 50 to start."""
    allowed = work.should_take(feature) * y
    return max(seconds / (allowed + (y / 50 if name == "command" else 0)) for name, (seconds, *_) in times.items())


def generated(folder: Path, seed: int, only: str, y: float) -> Iterator[Row]:
    for name, shape, all_features in trials():
        features = [feature for feature in all_features if re.search(only, f"{name}: {feature}")]
        if not features:
            continue
        jobs, works = {}, {}
        for size in (SMALL, USUAL, LARGE):
            draft = shapes.Draft(folder / f"size-{size * 100:g}", random.Random(seed), size)
            shape(draft)
            jobs[size] = draft.write()
            if size != USUAL:
                works[size] = work_of(jobs[size], draft.inputs, features)
        for feature in features:
            times = {size: time_all(jobs[size], feature, folder) for size in works}
            usual, large = measure(commands(jobs[USUAL], feature)["C"], folder), times[LARGE]["C"]
            off = max(distance(times[size], works[size], feature, y) for size in works)
            growth = f"{large[0] / usual[0]:.1f}, {large[1] / usual[1]:.1f}"
            yield Row(f"{name}: {feature}", off, f"{cell(times[SMALL])} | {cell(times[LARGE])} | {growth}")


def real(folder: Path, only: str, y: float) -> Iterator[Row]:
    """Programs that describe their tools are cut and checked, the rest interpreted, and refused ones left out."""
    for job in sorted(CORPUS.glob("*/*")):
        if job.parent.name in ("meshes", "tools") or not re.search(only, f"corpus {job.name}"):
            continue
        for feature in ("check", "path"):
            try:
                work = work_of(job, [], [feature])
            except millstock.InputError:
                continue
            times = time_all(job, feature, folder)
            yield Row(f"corpus {job.name}: {feature}", distance(times, work, feature, y), f"{cell(times)} | |")
            break


def yardstick(folder: Path, seed: int) -> float:
    subprocess.run([sys.executable, HERE.parent / "workloads.py", folder, "finish", f"--seed={seed}"], check=True)
    printed = subprocess.check_output([BUILD / "bench" / "yardstick", folder / "finish.poses", "0.05"])
    return float(json.loads(printed)["seconds"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern that picks rows by their names")
    given = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        y = yardstick(folder, given.seed)
        for rows_of_a_kind in (generated(folder, given.seed, given.only, y), real(folder, given.only, y)):
            for row in rows_of_a_kind:
                print(f"{row.name} | {row.off:.1f} | {row.text}", file=sys.stderr, flush=True)
                rows.append(row)
    print(f"Y is {y * 1000:.0f} ms. Times are ms through C, Python, and the command or else the headers.\n")
    print("| Job: feature | Times its cost | Small | Large | Growth of time, memory |\n|---|---|---|---|---|")
    for row in sorted(rows, key=lambda row: -row.off):
        print(f"| {row.name} | {row.off:.1f} | {row.text} |")
    return 0 if all(row.off <= 3 for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
