"""Rest machining across two setups: rough a pocket, flip the block, rough another, and see what is left in the corners.

A small cutter then goes only where that material is, and the whole job is checked against the design. No file is read.
"""

import argparse
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import millstock
from millstock import Box, Job, Setup, Source, Tool

Points: TypeAlias = NDArray[np.float64]

HALF_POCKET, CORNER, WALL, THICKNESS = np.array([24.0, 14.0]), 2.0, 6.0, 20.0
DEPTHS = {"top": 8.0, "underside": 5.0}
BLOCK = Box((*(-HALF_POCKET - WALL), -THICKNESS), (*(HALF_POCKET + WALL), 0))
ROUGHER = Tool("flat", 10, number=1, flute_length=22, stickout=30, holder=[(25, 30)])
FINISHER = Tool("flat", 2 * CORNER, number=2, flute_length=11, stickout=16, holder=[(16, 30)])
CLEAR, TOLERANCE = 5.0, 0.02
QUADRANTS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])


def at_height(outline: Points, z: float | Points) -> Points:
    return np.column_stack([outline, np.broadcast_to(z, len(outline))])


def design() -> millstock.Mesh:
    """Rings from the floor of one pocket, out round the block, to the floor of the other."""
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 25)).ravel() * np.pi / 2
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    centres = np.repeat(QUADRANTS * (HALF_POCKET - CORNER), 25, axis=0)
    pocket = centres + CORNER * outward
    block = centres + (CORNER + WALL) * outward / np.abs(outward).max(axis=1, keepdims=True)
    outlines = [pocket, pocket, block, block, pocket, pocket]
    heights = [-DEPTHS["top"], 0, 0, -THICKNESS, -THICKNESS, DEPTHS["underside"] - THICKNESS]
    rings = np.arange(6 * len(angles)).reshape(6, -1)
    ahead = np.roll(rings, -1, axis=1)
    bands = np.stack([rings[:-1], rings[1:], ahead[1:], rings[:-1], ahead[1:], ahead[:-1]], axis=-1).reshape(-1, 3)
    fan = np.array([(0, i, i + 1) for i in range(1, len(angles) - 1)])
    vertices = np.vstack([at_height(outline, z) for outline, z in zip(outlines, heights, strict=True)])
    return millstock.Mesh(vertices, np.vstack([bands, rings[0][fan], rings[-1][fan[:, ::-1]]]))


def roughing(side: str) -> Source:
    """Rectangles from the middle outward, a layer at a time."""
    reach = HALF_POCKET - ROUGHER.diameter / 2
    layer = np.vstack([QUADRANTS[[0, 1, 2, 3, 0]] * (reach - inset) for inset in (8, 4, 0)])
    layers = [at_height(layer[[*range(len(layer)), 0]], -depth) for depth in np.linspace(0, DEPTHS[side], 4)[1:]]
    tips = np.vstack([at_height(layer[:1], CLEAR), *layers, at_height(layer[:1], CLEAR)])
    return Source(f"rough the {side}", millstock.lines(tips, ROUGHER.number, feed=1200, rapid=tips[:, 2] == CLEAR))


def rest_passes(side: str, roughed: millstock.Stock) -> Source:
    """The stretches of the finisher's way round the pocket on which its rim would meet material."""
    corners = np.vstack([QUADRANTS, QUADRANTS[:1]]) * (HALF_POCKET - CORNER)
    way = np.roll(np.linspace(corners[:-1], corners[1:], 100, endpoint=False, axis=1).reshape(-1, 2), 50, axis=0)
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    rim = (FINISHER.diameter / 2 - TOLERANCE) * np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    probes = at_height(way, -DEPTHS[side] / 2)[:, None] + rim
    if side == "underside":  # queries are in the blank's frame, and these moves are for the block turned over
        probes = probes * (1, -1, -1) - (0, 0, THICKNESS)
    cutting = np.convolve(roughed.contains(probes).any(axis=1), np.ones(5), "same") > 0

    # The tool comes to each point at one height, and leaves it at another.
    heights = np.where(np.column_stack([np.roll(cutting, 1), cutting]), -DEPTHS[side], CLEAR)
    used = heights.min(axis=1) < CLEAR
    tips = at_height(np.repeat(way[used], 2, axis=0), heights[used].ravel())
    return Source(f"corners of the {side}", millstock.lines(tips, FINISHER.number, feed=400, rapid=tips[:, 2] == CLEAR))


def run(programs: dict[str, list[Source]]) -> millstock.Result:
    setups = [Setup(programs["top"]), Setup(programs["underside"], flip="x")]
    job = Job(setups=setups, stock=BLOCK, tools=[ROUGHER, FINISHER], design=design(), name="tray")
    return millstock.run(job, resolution=0.25, tolerance=TOLERANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, help="write the finished job as a page of HTML")
    arguments = parser.parse_args()

    roughed = run({side: [roughing(side)] for side in DEPTHS})
    print(f"roughing leaves excess in {sum(finding.kind == 'excess' for finding in roughed.findings)} places")
    finished = run({side: [roughing(side), rest_passes(side, roughed.stock)] for side in DEPTHS})
    volume, seconds = finished.removed_volume - roughed.removed_volume, finished.cycle_time - roughed.cycle_time
    print(f"rest passes remove {volume:.1f} mm3 in {seconds:.0f} s: {finished.verdict}")
    if arguments.report:
        finished.save_report(arguments.report)
    finished.assert_passes()


if __name__ == "__main__":
    main()
