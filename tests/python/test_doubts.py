"""A job passes only if all that it asks for was checked."""

import pytest
from shop import DEEP, MISS, as_mesh, box, found, run, tool


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("G0 Z5; G1 Z-1; X30; G0 Z5; X0 Y0", 3),  # X and Y come late
        ("G0 X9 Z5; G1 Z1; Z-1; X30; Y20", 4),
        ("G0 Z-1; G1 X30 Y20", 3),
        ("G0 X9 Y9; G91 G1 Z-9; X9; G90 G0 Z5", 3),  # Z comes late
        ("G0 X9 Y9 Z5; G28; G0 Z5; G1 Z-1; G0 Z5; X9 Y9", 5),  # X and Y are lost
    ],
)
def test_a_feed_that_may_cut_from_an_unknown_place_is_no_pass(tmp_path, program, line):
    result = run(tmp_path, program)
    assert (found(result), result.verdict) == ([("ambiguous", line)], "inconclusive")
    assert run(tmp_path, program, keys='ignore = ["ambiguous"]').verdict == "pass"


@pytest.mark.parametrize(
    "program",
    [
        "G1 Z5; X9; Y9; Z-1",
        "G1 X9 Y9; Z5; Z-1",
        "G1 X-9 Y9 Z-1; X9",
        "G0 X9 Y9 Z5; G28; G1 X20 Y20; G0 Z5",
        "G1 Z-1; G91 X9",
    ],
)
def test_a_feed_that_stays_clear_until_its_place_is_known_passes(tmp_path, program):
    result = run(tmp_path, program)
    assert (found(result), result.verdict) == ([], "pass")


def test_a_neck_that_is_not_described_cannot_pass_through_solid(tmp_path):
    cutter = tool("tslot", 20, flute_length=3)
    assert found(run(tmp_path, "G0 X-15 Y20 Z-9; G1 X75", cutter, resolution=1)) == [("shank", 3)]
    assert found(run(tmp_path, "G0 X-15 Y-1.1 Z-9; G1 X75", cutter, resolution=1)) == []


def test_a_holder_with_no_stickout_passes_only_if_the_flutes_keep_it_clear(tmp_path):
    cutter = tool(flute_length=5, holder=[[20, 30]])
    assert run(tmp_path, "G0 X9 Y9 Z5; G1 Z-4.9", cutter).verdict == "pass"
    result = run(tmp_path, "G0 X9 Y9 Z5; G1 Z-9", cutter)
    assert (found(result), result.verdict) == ([("ambiguous", 3)], "inconclusive")


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_a_facing_pass_that_is_left_out_is_no_pass(tmp_path, model):
    def judge(depth, facing=""):
        design = as_mesh(box([0, 0, -18], [60, 40, -depth]).difference(box([-1, 17, -5], [61, 23, 1])))
        tools = tool() + tool(diameter=80)
        return run(
            tmp_path,
            f"T1 M6 M3; G0 X-5 Y20 Z-5; G1 X65; G0 Z5{facing}",
            tools,
            design=design,
            model=model,
            resolution=0.5,
        )

    for depth in (DEEP, 1):
        result = judge(depth)
        assert (found(result), result.verdict) == ([("ambiguous", 0)], "inconclusive")
        assert result.findings[0].depth == pytest.approx(depth, abs=0.002)
    assert judge(MISS).verdict == "pass"
    assert judge(1, "; T2 M6 M3; G0 X-50; Z-1; G1 X110").verdict == "pass"
