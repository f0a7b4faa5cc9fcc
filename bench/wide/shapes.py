"""Jobs for the wide benchmark. A size of 1 is usual, and 10 has ten times the moves and ten times the cells."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import millstock

Point = tuple[float, float, float]

CUTTERS = {
    "flat": "diameter = 6",
    "ball": "diameter = 6",
    "bull": "diameter = 6\ncorner_radius = 1",
    "vbit": "diameter = 12\nangle = 60",
    "drill": "diameter = 6",
    "taper": "diameter = 2\nangle = 6\ncorner_radius = 1\nflute_length = 20",
    "tslot": "diameter = 8\nflute_length = 6\nshank_diameter = 4",
    "dovetail": "diameter = 10\nangle = 70\nflute_length = 6",
    "lollipop": "diameter = 8\nshank_diameter = 4",
    "barrel": "diameter = 8\nbarrel_radius = 40\nflute_length = 12",
    "profile": "profile = [[0, 0], [3, 0.3], [5, 1], [6, 2.5], [6, 12]]",
}
UNDERCUTTING = ("tslot", "dovetail", "lollipop", "barrel")


@dataclass
class Draft:
    """A job as it is written. The blank is a square with its top at Z0."""

    stem: Path
    rng: random.Random
    size: float
    side: float = 0
    keys: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    lines: list[str] = field(default_factory=lambda: ["G21 G90 G17", "T1 M6", "S9000 M3 F900"])

    def blank(self, usual_side: float, resolution: float, depth: float = 12) -> None:
        self.side = round(usual_side * math.sqrt(self.size), 1)
        self.keys.append(f"resolution = {resolution}")
        self.tables.append(f"[stock]\nbox = [[0, 0, {-depth}], [{self.side}, {self.side}, 0]]")

    def tool(self, shape: str, keys: str = "", number: int = 1) -> None:
        self.tables.append(f'[[tool]]\nnumber = {number}\nshape = "{shape}"\n{keys or CUTTERS[shape]}')

    def count(self, usual: int) -> range:
        return range(max(1, round(usual * self.size)))

    def spot(self) -> tuple[float, float]:
        return self.rng.uniform(0, self.side), self.rng.uniform(0, self.side)

    def stroke(self, points: Iterable[Point]) -> None:
        for index, point in enumerate(points):
            if index == 0:
                self.lines.append("G0 X%.4f Y%.4f Z5" % point[:2])
            self.lines.append("G1 X%.4f Y%.4f Z%.4f" % point)
        self.lines.append("G0 Z5")

    def raster(self, stepover: float, step: float) -> Iterator[Point]:
        """Over waves from 1 to 5 mm down."""
        kx, ky, columns = self.rng.uniform(0.1, 0.2), self.rng.uniform(0.1, 0.2), round(self.side / step)
        for row in range(int(self.side / stepover) + 1):
            for column in range(columns + 1):
                x, y = step * (columns - column if row % 2 else column), row * stepover
                yield x, y, -3 + 2 * math.sin(kx * x) * math.cos(ky * y)

    def input(self, suffix: str) -> Path:
        self.inputs.append(self.stem.with_suffix(f".{suffix}"))
        return self.inputs[-1]

    def write(self) -> Path:
        path = self.stem
        path.with_suffix(".nc").write_text("\n".join([*self.lines, ""]))
        path.with_suffix(".toml").write_text("\n".join([f'program = "{path.stem}.nc"', *self.keys, *self.tables, ""]))
        return path.with_suffix(".toml")


Shape = Callable[[Draft], None]


def finishing(cutter: str, usual_side: float = 50) -> Shape:
    def shape(job: Draft) -> None:
        job.blank(usual_side, 0.1 if cutter in UNDERCUTTING else 0.05)
        job.tool(cutter)
        job.stroke(job.raster(0.3, 0.2))

    return shape


def as_voxels(other: Shape, coarser: int = 2) -> Shape:
    def shape(job: Draft) -> None:
        other(job)
        cell = coarser * float(job.keys[0].split("=")[1])
        job.keys[:1] = [f"resolution = {cell}", 'model = "voxel"']

    return shape


def in_dialect(dialect: str) -> Shape:
    def shape(job: Draft) -> None:
        job.blank(100, 0.05)
        job.tool("ball")
        job.keys.append(f'dialect = "{dialect}"')
        if dialect == "apt":
            job.lines = ["UNITS/MM", "LOADTL/1", "SPINDL/9000,CLW", "FEDRAT/900,MMPM"]
            job.lines += ["GOTO/%.4f,%.4f,%.4f" % point for point in job.raster(0.3, 0.2)]
        else:
            job.stroke(job.raster(0.3, 0.2))

    return shape


def with_blank(kind: str) -> Shape:
    """What a finishing pass leaves is the blank of one slot."""

    def shape(job: Draft) -> None:
        finishing("ball", 15)(job)
        stock, blank = millstock.run(job.write(), checks=False).stock, job.input(kind)
        (stock if kind == "stock" else stock.mesh()).save(blank)
        job.tables[0] = f'[stock]\n{"saved" if kind == "stock" else "mesh"} = "{blank.name}"'
        del job.lines[3:]
        job.stroke([(0, 0, -6), (job.side, job.side, -6)])

    return shape


def with_design(job: Draft) -> None:
    finishing("ball", 25)(job)
    millstock.run(job.write(), checks=False).stock.mesh().simplified(0.004).save(design := job.input("stl"))
    job.keys.append(f'design = "{design.name}"')


def tool_table(job: Draft) -> None:
    table = job.input("tbl")
    table.write_text("".join(f"T{k + 1} P{k + 1} D{job.rng.uniform(1, 9):.3f} ;end mill\n" for k in job.count(1000)))
    job.keys.append(f'tool_library = "{table.name}"')
    job.stroke([(0, 0, -1), (9, 9, -1)])


def holes(job: Draft) -> None:
    """Thousands, pecked."""
    job.blank(200, 0.05)
    job.tool("drill", "diameter = 1.5\nflute_length = 12\nstickout = 20")
    job.lines += ["G0 X0 Y0 Z5", "G83 X1 Y1 Z-9 R1 Q2", *("X%.3f Y%.3f" % job.spot() for _ in job.count(2000)), "G80"]


def tool_changes(job: Draft) -> None:
    job.blank(100, 0.05)
    for number in range(1, 41):
        shape = ("flat", "ball")[number % 2]
        job.tool(shape, f"diameter = {1 + number / 20}\nflute_length = 8\nstickout = 20", number)
    for _ in job.count(2000):
        (x, y), z = job.spot(), -job.rng.uniform(0.5, 4)
        job.lines += [f"T{job.rng.randint(1, 40)} M6", "S9000 M3"]
        job.stroke([(x, y, z), (x + 2, y + 1, z)])


def diagonals(job: Draft) -> None:
    """Each crosses the whole blank, so there are only as many more as the side is longer."""
    job.blank(100, 0.05)
    job.tool("ball", "diameter = 3")
    for index in range(round(3 * job.side)):
        offset, z = index * 2 / 3 - job.side, -job.rng.uniform(1, 1.2)
        job.stroke([(offset, 0, z), (offset + job.side, job.side, z - 0.5)])


def engraving(job: Draft) -> None:
    """A 0.1 mm cutter on a large sheet."""
    job.blank(600, 0.02, depth=2)
    job.tool("flat", "diameter = 0.1")
    for _ in job.count(500):
        (x, y), phase = job.spot(), job.rng.uniform(0, 6)
        job.stroke((x + 0.2 * k, y + 2 * math.sin(phase + k / 5), -0.1) for k in range(40))


def facing(job: Draft) -> None:
    """An 80 mm face mill at a fine cell."""
    job.blank(50, 0.02)
    job.tool("bull", "diameter = 80\ncorner_radius = 0.8")
    for z in (-1, -2, -2.2):
        for row in range(int(job.side / 55) + 1):
            job.stroke((x, 55 * row + job.rng.random(), z) for x in range(-45, int(job.side) + 46, 5))


def repeats(job: Draft) -> None:
    """The same pass a thousand times."""
    job.blank(50, 0.05)
    job.tool("bull", "diameter = 6\ncorner_radius = 1\nflute_length = 10\nstickout = 25")
    phase = job.rng.uniform(0, 6)
    points = [(k * job.side / len(job.count(100)), 0.0, -3.0) for k in job.count(100)]
    for _ in range(1000):
        job.stroke((x, job.side * (0.5 + 0.3 * math.sin(phase + x / 4)), z) for x, _, z in points)


def pockets(job: Draft) -> None:
    """Round pockets in steps as deep as the flutes, with a rapid down beside the wall before each."""
    job.blank(100, 0.05)
    job.tool("flat", "diameter = 4\nflute_length = 2\nstickout = 20")
    across = max(1, int(job.side / 12))
    for index in range(across * across):
        x, y, radius = 6 + 12 * (index % across), 6 + 12 * (index // across), round(job.rng.uniform(1.5, 2), 3)
        for z in range(-2, -11, -2):
            job.lines += [f"G0 X{x + radius:.3f} Y{y} Z5", f"G0 Z{z + 2.5}", f"G1 Z{z}", f"G3 I{-radius}", "G0 Z5"]


def waterlines(job: Draft) -> None:
    """Steep bosses, finished level by level."""
    job.blank(50, 0.05)
    job.tool("bull", "diameter = 6\ncorner_radius = 1\nflute_length = 20")
    across = max(1, int(job.side / 24))
    for index in range(across * across):
        x, y, phase = 12 + 24 * (index % across), 12 + 24 * (index // across), job.rng.uniform(0, 6)
        job.stroke(
            (x + r * math.cos(k / 30), y + r * math.sin(k / 30), -k / 1000)
            for k in range(10_000)
            for r in [7 + k / 10_000 + math.sin(phase + k / 10)]
        )


def stubby(job: Draft) -> None:
    """A finishing pass with a short tool, whose sweep is a solid of modest size."""
    job.blank(20, 0.1)
    job.tool("ball", "diameter = 6\nflute_length = 6\nstickout = 8")
    job.stroke(job.raster(0.3, 0.2))


def tilted(job: Draft) -> None:
    """A long thin tool that leans its way through bulk stock."""
    job.blank(30, 0.1, depth=25)
    job.tool("ball", "diameter = 2\nflute_length = 30")
    job.keys.append('dialect = "apt"')
    job.lines = ["UNITS/MM", "MULTAX/ON", "LOADTL/1", "SPINDL/9000,CLW", "FEDRAT/900,MMPM"]
    for x, y, z in job.raster(0.4, 0.3):
        i, j = 0.3 * math.sin(x / 9), 0.3 * math.cos(y / 7)
        job.lines.append(f"GOTO/{x:.4f},{y:.4f},{z - 15:.4f},{i:.6f},{j:.6f},{math.sqrt(1 - i * i - j * j):.6f}")


def trochoids(job: Draft) -> None:
    job.blank(40, 0.05)
    job.tool("flat")
    for y in range(6, int(job.side), 10):
        job.lines += [f"G0 X-5 Y{y} Z5", "G1 Z-5"]
        job.lines += [f"G1 X{0.8 * k:.1f}\nG3 I{-job.rng.uniform(2, 2.1):.3f}" for k in range(int(job.side / 0.8))]
        job.lines.append("G0 Z5")


def short_flutes(job: Draft) -> None:
    """The shank rubs all along a finishing pass."""
    job.blank(25, 0.05)
    job.tool("ball", "diameter = 6\nflute_length = 3")
    job.stroke(job.raster(0.3, 0.2))


def crashes(job: Draft) -> None:
    """Hundreds of findings."""
    job.blank(100, 0.05)
    job.tool("flat", "diameter = 4\nflute_length = 4\nstickout = 7")
    for index in job.count(150):
        (x, y), z = job.spot(), -job.rng.uniform(1, 9)
        job.lines += [f"G0 X{x:.3f} Y{y:.3f} Z5", f"G1 Z{z:.3f}", f"G{index % 2} X{x + 3:.3f}", "G0 Z5"]


def clamped(job: Draft) -> None:
    """A finishing pass among fixtures, within travel limits, and with a holder that comes near the stock."""
    job.blank(50, 0.05)
    job.tool("ball", "diameter = 6\nflute_length = 6\nstickout = 6.5\nholder = [[12, 20]]")
    job.stroke(job.raster(0.3, 0.2))
    job.tables.append("[machine]\nlimits = { z = [-50, 50] }\naccelerations = { x = 500, y = 500, z = 300 }")
    job.tables += [f"[[fixture]]\nbox = [[-9, {y}, -12], [-3.1, {y + 5}, 0]]" for y in range(0, int(job.side), 20)]


AWKWARD: dict[str, Shape] = {
    shape.__name__: shape
    for shape in (holes, tool_changes, diagonals, engraving, facing, repeats, pockets, waterlines, crashes, clamped)
}
