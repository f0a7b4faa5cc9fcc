"""Each fault is planted twice the tolerance deep, and then made a near miss."""

import itertools
import math
import random

import numpy as np
import pytest
import trimesh
from conftest import command, command_json
from shop import BLOCK, DEEP, HEAD, MISS, box, found, run, tool

import millstock

SLOT = "G0 X10 Y20 Z5; G1 Z-5; X50; G0 Z5"  # lines 2 to 5
HELD = {"flute_length": 8, "stickout": 10, "holder": [[20, 15], [32, 40]]}
TSLOT = tool(number=1, diameter=10) + tool("tslot", 18, number=2, flute_length=4, shank_diameter=8)
CLAMP = '[[fixture]]\nname = "the clamp"\nbox = [[62, 10, -20], [70, 30, 4]]\n'

# Each gives a program and its tables for an overlap of d, and the kind and line that it should bring.
FAULTS = {
    "a rapid skims the top": (lambda d: (f"G0 X-10 Y20 Z{-d}; X70", tool()), "rapid", 3),
    "a ball skims the top": (lambda d: (f"G0 X-10 Y3 Z{-d}; X70 Y31", tool("ball")), "rapid", 3),
    "a keen point scratches": (lambda d: (f"G0 X-10 Y3 Z{-d}; X70 Y31", tool("vbit", angle=20)), "rapid", 3),
    "a rapid grazes the side": (lambda d: (f"G0 X-10 Y{d - 3} Z-5; X70", tool()), "rapid", 3),
    "a rapid clips a corner": (
        lambda d: (f"G0 X-20 Y{20 - (3 - d) * math.sqrt(2)} Z-5; X20 Y{-20 - (3 - d) * math.sqrt(2)}", tool()),
        "rapid",
        3,
    ),
    "a rapid goes below the floor": (lambda d: (f"{SLOT}; X30; Z{-5 - d}", tool()), "rapid", 7),
    "a rapid goes down the wall": (lambda d: (f"{SLOT}; X30 Y{20 + d}; Z-4", tool()), "rapid", 7),
    "a rapid runs past the slot's end": (lambda d: (f"G0 X10 Y20 Z5; G1 Z-5; X50; G0 X{10 - d}", tool()), "rapid", 5),
    "a rapid follows an arc's chord": (
        lambda d: (f"G0 X25 Y20 Z5; G1 Z-5; G2 X35 Y20 I5 J{-(25 - d * d) / (2 * d)}; G0 X25", tool()),
        "rapid",
        5,
    ),
    "a rapid comes before the cut": (lambda d: (f"G0 X30 Y20 Z5; Z{-d}; Z5; {SLOT}", tool()), "rapid", 3),
    "the flutes are short": (lambda d: (SLOT, tool(flute_length=5 - d)), "shank", 4),
    "a wide shank lands": (lambda d: (SLOT, tool(flute_length=5 - d, shank_diameter=8)), "shank", 3),
    "the shank rubs a wall": (
        lambda d: (f"G0 X10 Y20 Z5; G1 Z-3; X50; Z-6; X30; X20 Y{20 + d}", tool(flute_length=4)),
        "shank",
        7,
    ),
    "a step down is deeper than the flutes": (
        lambda d: (f"G0 X30 Y20 Z5; G1 Z-4; G3 I-2; G1 Z{-8 - d}; G3 I-2", tool(flute_length=4)),
        "shank",
        6,
    ),
    "a step down leaves its last path": (
        lambda d: (f"G0 X10 Y15 Z5; G1 Z-4; X50 Y25; X10 Y15; Z-8; X50 Y{25 + d * 17**0.5 / 4}", tool(flute_length=4)),
        "shank",
        7,
    ),
    "a rapid repeats a ramp too low": (
        lambda d: (f"G0 X10 Y20 Z5; G1 Z-3; X50 Z-3.5; G0 X10 Z{-3 - d}", tool("bull", corner_radius=1)),
        "rapid",
        5,
    ),
    "a T-slot's neck rubs": (
        lambda d: (f"T1 M6 M3; G0 X-15 Y20 Z-9; G1 X75; T2 M6 M3; G1 Y{21 + d}; X-15", TSLOT),
        "shank",
        7,
    ),
    "a T-slot retracts into its roof": (
        lambda d: (f"T1 M6 M3; G0 X-15 Y20 Z-9; G1 X75; T2 M6 M3; G1 X30; G0 Z{d - 9}", TSLOT),
        "rapid",
        7,
    ),
    "the holder lands": (lambda d: (f"G0 X30 Y20 Z5; G1 Z{-10 - d}", tool(**HELD)), "holder", 3),
    "the holder's second section meets the side": (
        lambda d: (f"G0 X-30 Y20 Z-30; G1 X{d - 16}", tool(**HELD)),
        "holder",
        3,
    ),
    "the holder dips in an arc": (
        lambda d: (f"G0 X20 Y-5 Z{-d}; G18 G2 X40 I10 K0", tool(**HELD)),
        "holder",
        3,
    ),
    "the flutes meet a clamp": (lambda d: (f"G0 X10 Y20 Z5; G1 Z-1; X{59 + d}", tool() + CLAMP), "fixture", 4),
    "the holder meets a clamp": (lambda d: (f"G0 X10 Y20 Z5; G1 Z-7; X{52 + d}", tool(**HELD) + CLAMP), "fixture", 4),
    "a drill meets the table": (
        lambda d: (
            f"G0 X10 Y20 Z5; G1 Z{-22 - d}",
            tool("drill") + "[[fixture]]\ncylinder = {from = [0, 0, -40], to = [0, 0, -22], diameter = 200}\n",
        ),
        "fixture",
        3,
    ),
    "the spindle has stopped": (lambda d: (f"{SLOT}; M5; X30; G1 Z{-5 - d}", tool()), "spindle_off", 8),
    "the spindle's nose lands": (
        lambda d: (
            f"G0 X-30 Y20 Z5; G1 Z{-65 - d}",
            tool(**HELD) + '[[body]]\non = "spindle"\ncylinder = {from = [0, 0, 0], to = [0, 0, 80], diameter = 90}\n',
        ),
        "holder",
        3,
    ),
    "the head meets a clamp": (
        lambda d: (
            f"G0 X0 Y20 Z5; X{12 + d}",
            tool(**HELD) + CLAMP + '[[body]]\non = "z"\nbox = [[40, -5, -69], [50, 5, 0]]\n',
        ),
        "fixture",
        3,
    ),
    "the column meets the stock": (
        lambda d: (
            f"G0 X30 Y0 Z50; Y{-60 - d}",
            tool() + '[[body]]\non = "y"\nbox = [[-50, 100, -50], [50, 150, 200]]\n',
        ),
        "fixture",
        3,
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_at_its_line_and_depth_and_a_near_miss_is_not(tmp_path, name):
    make, kind, line = FAULTS[name]
    result = run(tmp_path, *make(DEEP))
    assert (found(result), result.verdict) == ([(kind, line)], "fail")
    assert result.findings[0].depth == pytest.approx(DEEP, abs=0.004)
    assert run(tmp_path, *make(DEEP), model="voxel", resolution=1).findings == result.findings
    for overlap in (MISS, -MISS) if "chord" not in name else (MISS,):
        near = run(tmp_path, *make(overlap))
        assert (found(near), near.verdict) == ([], "pass")


@pytest.mark.parametrize(
    ("program", "tables"),
    [
        ("G0 X30 Y20 Z5; G1 Z-15; G0 Z5", tool(flute_length=4)),
        ("G0 X30 Y20 Z5; G83 Z-25 R1 Q2; X40; G80", tool("drill", flute_length=3)),
        (f"{SLOT}; X30; Z-5; X12; Z5", tool(flute_length=5, stickout=5, holder=[[20, 20]])),
        ("G0 X30 Y20 Z1; G1 Z0; G2 Z-12 I2 J0 P6; G2 I2 J0; G0 X32; Z5", tool(flute_length=3)),
        ("G0 X10 Y20 Z5; G1 Z-20; X50; G0 Z-25; X10", tool()),
        ("G0 X-5 Y14 Z-2; G1 X65; Y20; X-5; G0 Y17; X65", tool()),
        ("G0 X10 Y20 Z5; " + "".join(f"G1 Z{-3 * k}; X50 Y31; X10 Y20; " for k in range(1, 6)), tool(flute_length=3)),
    ],
    ids=["plunge", "pecks", "into a slot", "helix", "through", "between passes", "step down"],
)
def test_ordinary_work_is_no_collision(tmp_path, program, tables):
    assert found(run(tmp_path, program, tables)) == []


@pytest.mark.parametrize("seed", range(8))
def test_a_rapid_over_random_cuts_hits_where_dropping_the_ball_says(tmp_path, seed):
    """The stock comes from close poses of the ball, and the rapid is dropped onto its samples."""
    rng = np.random.default_rng(seed)
    path = rng.uniform([24, 16, -4], [36, 24, -2], (12, 3)).round(3)
    x, y = np.meshgrid(np.arange(25.5, 34.5, 0.02), np.arange(16.5, 23.5, 0.02))
    heights = np.zeros_like(x)
    for start, end in itertools.pairwise(path):
        for tip in np.linspace(start, end, 60):
            square = 9 - (x - tip[0]) ** 2 - (y - tip[1]) ** 2
            heights = np.where(square > 0, np.minimum(heights, tip[2] + 3 - np.sqrt(square.clip(0))), heights)
    square = 9 - (x - x.clip(29, 31)) ** 2 - (y - 20) ** 2
    rest = np.where(square > 0, heights + np.sqrt(square.clip(0)) - 3, -np.inf).max()
    cuts = "G0 X%f Y%f Z5; " % tuple(path[0, :2]) + "".join("G1 X%f Y%f Z%f; " % tuple(tip) for tip in path)
    for drop, kinds in ((-0.04, set()), (0.2, {"rapid"})):  # a steep contact is less deep than its drop
        result = run(tmp_path, f"{cuts}G0 Z5; X29 Y20; Z{rest - drop}; X31", tool("ball"))
        assert {kind for kind, _ in found(result)} == kinds


def test_a_finding_says_when_where_and_how_deep(tmp_path):
    (finding,) = run(
        tmp_path, "T3 M6; G0 X-23 Y20 Z-2; X77", tool(number=3) + "[machine]\nrapid_rate = 6000\n"
    ).findings
    assert (finding.file, finding.tool, finding["line"]) == (str(tmp_path / "part.nc"), 3, 4)
    np.testing.assert_allclose(finding.position, [-3, 20, -2], atol=0.03)
    assert finding.time == pytest.approx((math.hypot(23, 20, 2) + 20) / 100, abs=1e-3)
    assert 2 <= finding.depth <= 3.01
    assert str(finding).endswith("part.nc:4: rapid: a rapid cuts the stock (depth %.3f)" % finding.depth)


def test_a_crash_in_steps_below_the_tolerance_is_one_finding_at_its_first_line(tmp_path):
    steps = "; ".join(f"X{10 + k * 0.004:.3f}" for k in range(1, 500))
    (finding,) = run(tmp_path, f"G0 X10 Y20 Z5; G1 Z-9; {steps}; G0 Z5", tool(flute_length=4)).findings
    assert (finding.kind, finding.last_line) == ("shank", 502)
    assert finding.line in {6, 7}


@pytest.mark.parametrize(
    ("head", "tables", "kind", "reach"),
    [("F500 S900 M5\n", tool("ball"), "spindle_off", 0), (HEAD, tool(flute_length=2), "shank", 2)],
)
def test_a_fault_all_along_a_pass_is_a_finding_for_each_dip(tmp_path, head, tables, kind, reach):
    """The rows are too far apart to share any stock. The part at fault begins `reach` above the tip."""
    x = np.tile(np.r_[np.arange(5, 55, 0.025), np.arange(55, 5, -0.025)], 3)
    y = 3 + 6.5 * (np.arange(len(x)) // 2000)
    below = (1.5 * np.sin((x - 5) * math.tau / 10) ** 2 * np.sign(np.sin((x - 5) * math.tau / 10)) - 0.1).round(4)
    program = "G0 X5 Y3 Z5; " + "; ".join(map("G1 X%.4f Y%.4f Z%.4f".__mod__, zip(x, y, -reach - below, strict=True)))
    findings = run(tmp_path, program, tables, head=head, threads=1).findings
    assert [finding.kind for finding in findings] == [kind] * 30
    for finding in findings:
        first, last = finding.line - 3, finding.last_line - 3  # the points that those lines go to
        assert below[first - 1] < 0.0125
        assert below[last] < 0.0125
        assert min(below[first], below[last - 1]) >= 0.01
        assert finding.depth == pytest.approx(1.4, rel=0.01)
        assert 0.01 <= -reach - finding.position[2] < 0.02
    assert run(tmp_path, program, tables, head=head, threads=3).findings == findings


def test_a_fault_in_small_steps_breaks_off_where_an_earlier_cut_has_cleared_its_way(tmp_path):
    """A 6 mm cutter crosses a slot from X25 to X35, and is clear of it from X28 to X32."""
    steps = "; ".join(f"X{10 + k / 10:.1f}" for k in range(1, 400))
    program = f"T1 M6 M3; G0 X30 Y-9 Z-5; G1 Y50; G0 Z5; T2 M6; G0 X10 Y20; G1 Z-2; {steps}"
    before, after = run(tmp_path, program, tool(number=1, diameter=10) + tool(number=2)).findings
    assert (before.line, before.last_line, after.line) == (8, 8 + 180, 8 + 221)
    assert after.position[0] == pytest.approx(32.015, abs=0.01)


def test_each_of_hundreds_of_crashes_has_its_own_depth_and_start(tmp_path):
    """A rapid sets out sideways from a hole. It overlaps by its length, or by the hole's depth if that is less."""
    rng = np.random.default_rng(1)
    holes = [(2 + 4 * i, 2 + 2 * j, *rng.uniform([0.1, 0.1], [2, 0.5]).round(3)) for i in range(14) for j in range(19)]
    program = "; ".join(f"G0 X{x} Y{y} Z5; G1 Z{-depth}; G0 X{x + length}; Z5" for x, y, depth, length in holes)
    findings = run(tmp_path, program, tool(diameter=1)).findings
    assert [finding.line for finding in findings] == list(range(4, 4 * len(holes) + 2, 4))
    np.testing.assert_allclose([finding.depth for finding in findings], [min(hole[2:]) for hole in holes], atol=0.005)
    starts = [(x + 0.0175, y, -depth) for x, y, depth, _ in holes]
    np.testing.assert_allclose([finding.position for finding in findings], starts, atol=0.0076)


def test_what_a_crash_has_cut_is_gone(tmp_path):
    crash = "G0 X-10 Y20 Z-2; X70; G1 Z5; X-10; "
    assert found(run(tmp_path, crash * 2)) == [("rapid", 3)]


@pytest.mark.parametrize(
    ("head", "kinds"),
    [("F500\n", []), ("F500 M3\n", []), ("F500 S0 M3\n", ["spindle_off"]), ("F500 S900 M5\n", ["spindle_off"])],
)
def test_the_spindle_is_checked_only_where_the_program_controls_it(tmp_path, head, kinds):
    assert [kind for kind, _ in found(run(tmp_path, SLOT, head=head))] == kinds


def test_a_spindle_that_starts_late_or_not_after_a_tool_change_is_found(tmp_path):
    assert found(run(tmp_path, f"{SLOT}; M3; G1 Y9", head="F500\n")) == [("spindle_off", 3)]
    assert found(run(tmp_path, f"G1 X0 Y0 Z9; T1 M6; {SLOT}")) == [("spindle_off", 5)]


@pytest.mark.parametrize("seed", range(6))
def test_a_tilted_holder_is_found_where_geometry_says(tmp_path, seed):
    """The rim of a holder 20 wide and 10 from the tip is 10 (cos t - sin t) above the tip."""
    rng = random.Random(seed)
    tilt, heading = math.radians(rng.uniform(30, 44)), rng.uniform(0, math.tau)
    axis = [math.sin(tilt) * math.cos(heading), math.sin(tilt) * math.sin(heading), math.cos(tilt)]
    for overlap, expected in ((DEEP, [("holder", 4)]), (MISS, [])):
        z = -10 * (math.cos(tilt) - math.sin(tilt)) - overlap
        program = f"FEDRAT/500; GOTO/30,20,{z},0,0,1; GOTO/30,20,{z}," + ",".join(map(str, axis))
        assert found(run_apt(tmp_path, program)) == expected


def run_apt(folder, program):
    (folder / "part.apt").write_text("MULTAX/ON\n" + program.replace("; ", "\n") + "\nFINI\n")
    (folder / "job.toml").write_text(f'program = "part.apt"\nresolution = 0.5\n{BLOCK}' + tool("ball", 2, **HELD))
    return millstock.run(folder / "job.toml")


@pytest.mark.parametrize(("overlap", "expected"), [(DEEP, True), (MISS, False)])
def test_a_corner_of_a_turning_block_meets_the_tool_and_the_base(tmp_path, overlap, expected):
    stock, corner = "[stock]\nbox = [[0, -30, -40], [60, 30, 40]]\n", 50
    machine = '[machine]\nkinematics = "table-a"\n'
    result = run(tmp_path, f"G0 X30 Y0 Z{corner - overlap} A0; A90", tool() + machine, stock=stock, resolution=1)
    assert found(result) == [("rapid", 3)] * expected
    base = f'[[body]]\nname = "the bed"\non = "base"\nbox = [[-99, -99, -99], [99, 99, {overlap - corner}]]\n'
    result = run(tmp_path, "G0 X30 Y0 Z99 A0; A90", tool() + machine + base, stock=stock, resolution=1)
    assert [finding.text for finding in result.findings] == ["the bed meets the stock"] * expected


@pytest.mark.parametrize(("overlap", "expected"), [(DEEP, True), (MISS, False)])
def test_a_trunnion_swings_into_the_tool_and_a_head_into_the_stock(tmp_path, overlap, expected):
    trunnion = '[machine]\nkinematics = "table-ac"\n[[body]]\non = "a"\nbox = [[-9, 60, -80], [9, 80, -60]]\n'
    program = f"G0 X0 Y0 Z{math.hypot(80, 80) - overlap} A0 C0; C77; A-170"
    assert found(run(tmp_path, program, tool() + trunnion, resolution=1)) == [("fixture", 4)] * expected
    head = '[machine]\nkinematics = "head-b"\n[[body]]\non = "b"\nbox = [[-30, -5, 0], [30, 5, 9]]\n'
    z = 30 * math.sin(math.radians(80)) - 65 * math.cos(math.radians(80)) - overlap
    result = run(tmp_path, f"G0 X-40 Y20 Z{z} B0; B80", tool(**HELD) + head, resolution=1)
    assert found(result) == [("holder", 3)] * expected


@pytest.mark.parametrize(("overlap", "expected"), [(DEEP, True), (0, False)])
def test_meshes_serve_as_fixtures_and_blanks(tmp_path, overlap, expected):
    ring = trimesh.creation.annulus(3, 20, 10, sections=200).apply_translation([100, 0, 0])
    trimesh.util.concatenate(ring, box([110, -5, -9], [130, 5, 3])).export(tmp_path / "vice.stl")
    tables = tool() + '[[fixture]]\nmesh = "vice.stl"\n'
    assert found(run(tmp_path, f"G0 X{100 + overlap} Y0 Z9; Z-9", tables)) == [("fixture", 3)] * expected
    assert found(run(tmp_path, f"G0 X70 Y-30 Z{5 - overlap}; X130 Y30", tables)) == [("fixture", 3)] * expected
    result = run(tmp_path, f"G0 X{100 + overlap} Y0 Z9; Z-9", stock='[stock]\nmesh = "vice.stl"\n')
    assert found(result) == [("rapid", 3)] * expected


def test_an_open_fixture_is_refused_by_name(tmp_path):
    solid = box([0, 0, 0], [1, 1, 1])
    trimesh.Trimesh(solid.vertices, solid.faces[1:]).export(tmp_path / "vice.stl")
    with pytest.raises(millstock.InputError, match=r"(?s)the mesh is open.*the vice, in .*vice\.stl"):
        run(tmp_path, SLOT, tool() + '[[fixture]]\nname = "the vice"\nmesh = "vice.stl"\n')


def test_a_second_setup_has_its_own_fixtures_and_sees_the_first_one_s_cuts(tmp_path):
    (tmp_path / "top.nc").write_text("F500 G0 X10 Y10 Z5\nG1 Z-21\nG0 Z5\n")
    (tmp_path / "back.nc").write_text("G0 X10 Y30 Z5\nZ-15\nZ5\nY10\nZ-1\nZ5\nX80\n")
    setups = '[[setup]]\nprogram = "top.nc"\n[[setup]]\nprogram = "back.nc"\nflip = "x"\n'
    (tmp_path / "job.toml").write_text(BLOCK + tool() + setups + "[[setup.fixture]]\nbox = [[70, 0, 0], [75, 20, 6]]\n")
    result = millstock.run(tmp_path / "job.toml", resolution=0.5)
    assert found(result) == [("rapid", 5), ("fixture", 7)]
    np.testing.assert_allclose(result.findings[0].contact, [10, 30, -20], atol=3)


def test_the_least_stickout_clears_the_stock_as_it_stands(tmp_path):
    """A wide pocket 6 deep lets the holder down to its floor, from where the hole is 9 deep."""
    program = "T1 M6 M3; G0 X30 Y20 Z5; G1 Z-6; G0 Z5; T2 M6 M3; G1 Z-15; G0 Z5"

    def tables(holder, stickout):
        held = tool(number=2, flute_length=4, stickout=stickout, holder=[[holder, 30]])
        return tool(diameter=24, number=1) + held

    assert [entry["least"] for entry in run(tmp_path, program, tables(30, 20)).stickouts] == [6, 15]
    least = run(tmp_path, program, tables(20, 20)).stickouts[1]["least"]
    assert least == pytest.approx(9, abs=0.02)
    assert found(run(tmp_path, program, tables(20, least))) == []
    assert found(run(tmp_path, program, tables(20, least - 0.04))) == [("holder", 7)]


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_a_loose_piece_warns_unless_the_job_makes_it_a_finding(tmp_path, model):
    def program(depth):
        return f"G0 X15 Y10 Z5; G1 Z{-depth}; X45; Y30; X15; Y10; G0 Z5; X55; G1 Z-1"

    result = run(tmp_path, program(20), model=model)
    assert result.verdict == "pass"
    assert any("2 pieces" in warning for warning in result.warnings)
    assert found(run(tmp_path, program(20), model=model, keys='loose_pieces = "fail"')) == [("loose_piece", 7)]
    assert found(run(tmp_path, program(19.5), model=model, loose_pieces="fail")) == []


def test_every_interface_gives_the_same_findings_and_can_ignore_them(tmp_path):
    result = run(tmp_path, "G0 X-10 Y20 Z-1; X80", tool() + CLAMP, threads=1)
    assert found(result) == [("rapid", 3), ("fixture", 3)]
    done = command("run", tmp_path / "job.toml", "--resolution", 0.25)
    assert (done.returncode, "part.nc:3" in done.stdout) == (1, True)
    assert command_json("run", tmp_path / "job.toml", "--ignore", "rapid,fixture")["verdict"] == "pass"
    assert command_json("run", tmp_path / "job.toml", "--no-checks")["verdict"] == "unchecked"
    clamp = {"the clamp": millstock.Box((62, 10, -20), (70, 30, 4))}
    assert run(tmp_path, "G0 X-10 Y20 Z-1; X80", fixtures=clamp, threads=3).findings == result.findings
    assert found(run(tmp_path, "G0 X-10 Y20 Z-1; X80", keys='ignore = ["rapid"]')) == []
    with pytest.raises(millstock.InputError, match="rapid"):
        run(tmp_path, SLOT, ignore=["rapids"])
