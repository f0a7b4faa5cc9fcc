import csv
import math
import random

import numpy as np
import pytest
import trimesh
from conftest import command, command_json

import millstock
from millstock import Box, Cylinder, Tool

BLOCK = Box((-20, -20, -6), (20, 20, 0))
FLAT = Tool(shape="flat", diameter=6)
FEED = 600
MODELS = pytest.mark.parametrize("model", ["heightfield", "voxel"])


@pytest.fixture
def cut(tmp_path):
    def run(*blocks, stock=BLOCK, tool=FLAT, name="part.nc", **options):
        (tmp_path / name).write_text("\n".join(blocks) + "\n")
        return millstock.run(tmp_path / name, stock=stock, tools=[tool], checks=False, cutting_data=True, **options)

    return run


def turned(points, degrees):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [f"X{x * cosine - y * sine:.6f} Y{x * sine + y * cosine:.6f}" for x, y in points]


def stroke(places, z):
    return "\n".join([f"G0 {places[0]} Z5", f"G1 Z{z} F{FEED}", *places[1:], "G0 Z5"])


def assert_steady(rows, axial, radial, angle, rate):
    assert len(rows) > 0
    for field, expected in {"axial_depth": axial, "radial_depth": radial, "angle": angle, "rate": rate}.items():
        assert rows[field] == pytest.approx(expected, rel=0.01), field


@MODELS
@pytest.mark.parametrize(("degrees", "step"), [(0, 24), (0, 0.01), (45, 0.013), (117, 0.4), (251, 24)])
def test_a_slot_and_a_half_width_cut_have_their_textbook_values(cut, model, degrees, step):
    along = np.linspace(-12, 12, round(24 / step) + 1)
    passes = [stroke(turned([(x, y) for x in along], degrees), -1.7) for y in (0, 3)]
    result = cut(*passes, model=model, spacing=1)
    rows = result.cuts
    x, y = (rows["position"][:, :2] @ [1, 1j] * np.exp(-1j * math.radians(degrees))).view(float).reshape(-1, 2).T
    steady = (abs(x) < 8) & (rows["position"][:, 2] == -1.7) & (rows["volume"] > 0)
    assert_steady(rows[steady & (y < 1)], 1.7, 6, 180, 1.7 * 6 * FEED)
    assert_steady(rows[steady & (y > 1)], 1.7, 3, 90, 1.7 * 3 * FEED)
    assert rows["volume"].sum() == pytest.approx(result.removed_volume, rel=1e-9)
    assert result.cutting["correction"] == pytest.approx(1, abs=0.002)


@MODELS
def test_an_arc_in_a_bore_engages_more_than_a_line_would(cut, model):
    rings = [f"G0 X{r} Y0 Z5\nG1 Z-2 F{FEED}\nG3 I{-r}\nG0 Z5" for r in (8, 11)]
    rows = cut(*rings, model=model, spacing=1).cuts
    steady = (rows["begin"] > 0.2) & (rows["end"] < 0.8)
    assert_steady(rows[steady & (rows["line"] == 3)], 2, 6, 180, 2 * 6 * FEED)
    angle = math.acos((11**2 - 11**2 - 3**2) / (2 * 11 * 3))  # by the law of cosines
    rate = 2 * (14**2 - 11**2) / (2 * 11) * FEED
    assert_steady(rows[steady & (rows["line"] == 7)], 2, 3 * (1 - math.cos(angle)), math.degrees(angle), rate)


def test_a_light_finishing_pass_is_measured_though_it_is_thinner_than_a_cell(cut):
    rows = cut(stroke(["X-15 Y0", "X15"], -4), stroke(["X-15 Y0.05", "X15"], -4), resolution=0.2, spacing=2).cuts
    rows = rows[(rows["line"] == 7) & (rows["begin"] > 0.1) & (rows["end"] < 0.8)]
    assert_steady(rows, 4, 0.05, math.degrees(math.acos(1 - 0.05 / 3)), 4 * 0.05 * FEED)


@pytest.mark.parametrize(
    ("tool", "z", "axial", "radial", "area"),
    [
        (Tool(shape="ball", diameter=6), -1, 1, 2 * 5**0.5, 9 * math.acos(2 / 3) - 2 * 5**0.5),
        (Tool(shape="bull", diameter=6, corner_radius=1), -2, 2, 6, 10 + math.pi / 2),
        (Tool(shape="vbit", diameter=12, angle=90), -0.8, 0.8, 1.6, 0.64),
        (Tool(shape="tslot", diameter=8, flute_length=2), -5, 2, 8, 16),
        (Tool(shape="lollipop", diameter=4), -5, 4, 4, 4 * math.pi),
        (Tool(shape="dovetail", diameter=8, angle=45, flute_length=2), -5, 2, 8, 12),
        (Tool(shape="flat", diameter=2, flute_length=1, shank_diameter=4), -3, 3, 4, 10),
    ],
    ids=lambda value: getattr(value, "shape", ""),
)
def test_a_slot_removes_the_section_of_its_tool(cut, tool, z, axial, radial, area):
    rows = cut(stroke(["X-30 Y0", "X30"], z), tool=tool, resolution=0.1, spacing=5).cuts
    assert_steady(rows[(rows["line"] == 3) & (abs(rows["position"][:, 0]) < 11)], axial, radial, 180, area * FEED)


def test_a_plunge_through_a_thin_floor_is_not_missed(cut):
    result = cut("G0 X0 Y0 Z5", f"G1 Z-5.9 F{FEED}", "G0 Z5", "G1 Z-20", resolution=0.1)
    plunges = result.cuts[np.isin(result.cuts["line"], (2, 4))]
    assert plunges["volume"] == pytest.approx([9 * math.pi * 5.9, 9 * math.pi * 0.1], rel=0.005)
    assert plunges["angle"] == pytest.approx(360)
    assert plunges["air_time"] == pytest.approx(np.array([5, 24.9]) * 60 / FEED, rel=0.005)


@MODELS
@pytest.mark.parametrize("rib", [0.1, 0.25])
def test_a_thin_rib_between_two_slots_is_not_missed(cut, model, rib):
    slots = [stroke([f"X-30 Y{y}", "X30"], -4) for y in (-3, 3 + rib, rib / 2)]
    rows = cut(*slots, model=model, resolution=0.05, spacing=5).cuts
    rows = rows[(rows["line"] == 11) & (abs(rows["position"][:, 0]) < 11)]
    assert_steady(rows, 4, rib, math.degrees(2 * math.asin(rib / 6)), 4 * rib * FEED)


def test_each_peck_removes_only_what_is_below_the_last(cut):
    result = cut("G0 X0 Y0 Z5", f"G83 Z-5 R1 Q2 F{FEED}", "G80", "G1 Z-5.5", resolution=0.1)
    volumes = result.cuts["volume"]
    assert volumes[volumes > 0] == pytest.approx(9 * math.pi * np.array([1, 2, 2, 0.5]), rel=0.002)


def test_a_floor_is_found_under_a_later_and_shallower_one(cut):
    levels = [stroke(["X-30 Y0", "X30"], z) for z in (-4.4, -3.6, -6)]
    rows = cut(*levels, resolution=0.1, spacing=5).cuts
    assert_steady(rows[(rows["line"] == 11) & (abs(rows["position"][:, 0]) < 11)], 1.6, 6, 180, 1.6 * 6 * FEED)


def test_the_top_of_a_buried_tool_counts_once_though_its_shank_is_wider(cut):
    stub = Tool(shape="flat", diameter=2, flute_length=1, shank_diameter=4, stickout=3)
    result = cut("G0 X-30 Y0 Z-5.5", f"G1 X0 F{FEED}", "Z-4", tool=stub, model="voxel", resolution=0.1)
    assert result.cuts["volume"][-1] == pytest.approx(4 * math.pi * 1.5, rel=0.005)


def test_a_tilted_tool_measures_its_depth_along_its_axis(cut):
    places = [f"GOTO/{x},0,-3,0,0.6,0.8" for x in (-30, 30)]
    rows = cut(f"FEDRAT/{FEED},MMPM", *places, name="part.apt", resolution=0.2, spacing=5).cuts
    rows = rows[abs(rows["position"][:, 0]) < 11]
    assert_steady(rows, (3 + 3 * 0.6) / 0.8, 6, 180, 6 * 3 / 0.8 * FEED)


def test_a_leaning_tool_cuts_a_corner_that_it_is_clear_of_at_both_ends_of_its_move(cut):
    places = [f"GOTO/{x},{y},-20,0.6,0.6,0.53" for x, y in ((26, -30), (-30, 26))]
    result = cut(f"FEDRAT/{FEED},MMPM", *places, name="part.apt", resolution=0.1)
    assert result.removed_volume > 100
    assert result.cuts["volume"][-1] == pytest.approx(result.removed_volume)
    assert result.cutting["correction"] == pytest.approx(1, abs=0.003)


def test_turning_a_bar_under_a_ball_removes_a_ring(cut):
    bar, ball = Cylinder((0, 0, 0), (20, 0, 0), 20), Tool(shape="ball", diameter=4)
    rows = cut("G0 X10 Y0 Z15 A0", f"G1 Z8 F{FEED}", "A360", stock=bar, tool=ball, resolution=0.1, spacing=2).cuts
    rows = rows[(rows["line"] == 3) & (rows["begin"] > 0.2) & (rows["end"] < 0.8)]
    ring = 2 * math.pi * (10 - 8 / (3 * math.pi)) * 2 * math.pi  # Pappus, for a half disc of radius 2
    assert rows["rate"] == pytest.approx(ring * FEED / 360, rel=0.01)


def test_a_mesh_blank_is_cut_only_where_it_has_material(cut):
    tube = trimesh.creation.annulus(r_min=8, r_max=12, height=4, sections=256)
    blank = millstock.Mesh(tube.vertices, tube.faces)
    result = cut("G0 X-20 Y0 Z0", f"G1 X-4 F{FEED}", "X4", "X20", stock=blank, resolution=0.05)
    across = np.linspace(-3, 3, 601)
    wall = 2 * 6 * np.mean(np.sqrt(144 - across**2) - np.sqrt(64 - across**2))
    assert result.cuts["volume"][1:] == pytest.approx([wall, 0, wall], rel=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_each_move_removes_what_the_stock_loses_when_it_is_cut_alone(cut, seed):
    rng = random.Random(seed)
    tool = [FLAT, Tool(shape="ball", diameter=5), Tool(shape="bull", diameter=6, corner_radius=1)][seed % 3]
    places = [f"X{rng.uniform(-22, 22):.3f} Y{rng.uniform(-9, 9):.3f} Z{rng.uniform(-7, 1):.3f}" for _ in range(25)]
    result = cut(f"G1 F{FEED} {places[0]}", *places[1:], tool=tool, resolution=0.05, threads=2)
    stock, removed = millstock.Stock(BLOCK, [tool], resolution=0.05), [0.0]
    for move in result.program.moves:
        stock.cut(move)
        removed.append(stock.removed_volume)
    # A pin that earlier moves left may pass between two moments.
    assert result.cuts["volume"] == pytest.approx(np.diff(removed), rel=0.01, abs=0.25)
    assert result.cutting["correction"] == pytest.approx(1, abs=0.002)


def test_the_rows_are_the_same_on_any_number_of_threads(cut):
    spiral = [f"X{t / 200 * math.cos(t / 40):.4f} Y{t / 200 * math.sin(t / 40):.4f}" for t in range(2000)]
    one, two = (cut(stroke(spiral, -1), resolution=0.2, threads=threads).cuts for threads in (1, 2))
    assert one.tobytes() == two.tobytes()


def test_a_repeated_pass_is_all_air(cut):
    path = ["X-10 Y0", "X10", "G3 Y10 J5", "G1 X-10"]
    result = cut(stroke(path, -2), stroke(path, -2), resolution=0.1)
    again = result.cuts[result.cuts["line"] > 6]
    assert not again["volume"].any()
    assert not again["angle"].any()
    (tool,) = result.cutting["tools"]
    cutting = 2 + 40 + 5 * math.pi
    assert (tool["cutting_time"], tool["air_time"]) == pytest.approx((cutting / 10, (cutting + 10) / 10), rel=0.005)
    assert tool["cutting_time"] + tool["air_time"] + tool["rapid_time"] == pytest.approx(result.cycle_time)


def test_the_rate_follows_the_machine_as_it_speeds_up(slot):
    slot.write_text(slot.read_text() + "[machine]\naccelerations = { x = 5, y = 5, z = 5 }\ncorner_deviation = 0\n")
    rows = millstock.run(slot, spacing=2.5).cuts
    rows = rows[rows["line"] == 3]
    assert rows["duration"][:2] == pytest.approx([1, 0.5])  # 5 mm/s is reached after 2.5 mm
    assert rows["rate"][:2] == pytest.approx([12 * 150, 12 * 300], rel=0.005)


def test_a_second_setup_meets_what_the_first_left(slot):
    (slot.parent / "under.nc").write_text("G21 G0 X20 Y10 Z5\nG1 Z-12 F300\n")
    setups = '[[setup]]\nprogram = "slot.nc"\n[[setup]]\nprogram = "under.nc"\nflip = "x"\n'
    slot.write_text(slot.read_text().replace('program = "slot.nc"', "") + setups)
    last = millstock.run(slot, cutting_data=True).cuts[-1]
    assert last["volume"] == pytest.approx(9 * math.pi * 8, rel=0.005)
    assert last["position"].tolist() == [20, 10, -12]


def test_the_csv_holds_the_rows_and_no_formula(slot):
    (slot.parent / "slot.nc").rename(slot.parent / '=1+1,"a";@b.nc')
    slot.write_text(slot.read_text().replace('"slot.nc"', "'=1+1,\"a\";@b.nc'"))
    done = command("run", slot.name, "--cutting-data", "cuts.csv", "--spacing", 4, cwd=slot.parent)
    assert "air cutting" in done.stdout
    with (slot.parent / "cuts.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["file"] for row in rows} == {"'=1+1,\"a\";'@b.nc"}
    cuts = millstock.run(slot, spacing=4).cuts
    for field in set(millstock.CUT.names) - {"position", "file"}:
        assert [float(row[field]) for row in rows] == pytest.approx(cuts[field], rel=1e-5, abs=1e-4), field


def test_cutting_data_is_only_made_on_request_and_within_limits(slot):
    assert command_json("run", slot)["cutting"] is None
    with pytest.raises(millstock.InputError, match="without cutting data"):
        millstock.run(slot).save_cuts(slot.with_suffix(".csv"))
    assert not slot.with_suffix(".csv").exists()
    with pytest.raises(millstock.InputError, match="larger spacing"):
        millstock.run(slot, spacing=1e-9)
