import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from conftest import ROOT
from PIL import Image, ImageSequence

import millstock


def example(name, *arguments):
    words, environment = (
        [sys.executable, ROOT / "examples" / name, *arguments],
        {"PYTHONPATH": ROOT / "build" / "python"},
    )
    return subprocess.run(words, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=False)


def test_the_gate_stops_a_crash_a_bad_program_and_one_that_was_not_checked(slot, tmp_path):
    shop = shutil.copytree(ROOT / "examples" / "shop", tmp_path / "shop")
    assert example("gate.py", shop / "nothing").returncode == 2
    (shop / "deep.nc").write_text((shop / "plate.nc").read_text().replace("Z-2", "Z-5"))
    (shop / "typo.nc").write_text("G21\nG1 X1 F100\nG2 X9 I1\n")
    (shop / "unsized.nc").write_text("G21 T1 M6\nG0 X0 Y0 Z5\nG1 Z4 F100\nX1\n")
    done = example("gate.py", tmp_path, "--reports", tmp_path / "reports")
    verdicts = {name: verdict for verdict, name in re.findall(r"^(\w+) .*/(\w+)\.nc$", done.stdout, re.MULTILINE)}
    assert verdicts == {"deep": "fail", "typo": "error", "unsized": "unchecked"} | dict.fromkeys(
        ["keyway", "plate", "slot"], "pass"
    )
    assert (done.returncode, "deep.nc:7: fixture" in done.stdout, "typo.nc:3:" in done.stdout) == (1, True, True)
    assert ElementTree.parse(tmp_path / "reports" / "shop" / "deep.xml").find(".//failure[@type='fixture']") is not None
    assert {page.stem for page in (tmp_path / "reports").rglob("*.html")} == {"deep", "unsized"}


def test_rest_passes_take_the_eight_corners_from_the_big_radius_to_the_small():
    done = example("rest_machining.py")
    places, volume = re.search(
        r"excess in (\d+) places\nrest passes remove ([\d.]+) mm3 .*: pass", done.stdout
    ).groups()
    assert (done.returncode, int(places)) == (0, 8)
    assert float(volume) == pytest.approx((4 - np.pi) * (5**2 - 2**2) * (8 + 5), rel=0.01)


def test_the_impeller_is_a_solid_with_a_bore_and_nine_blades(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples" / "impeller.py", tmp_path / "impeller.apt"], check=True)
    result = millstock.run(shutil.copy(ROOT / "examples" / "impeller.toml", tmp_path), resolution=0.4)
    mesh = result.stock.mesh()
    solid = trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False)
    assert (result.model, solid.is_volume, mesh.measure().pieces) == ("voxel", True, 1)
    radii = np.hypot(*mesh.vertices[:, :2].T)
    assert (radii.min(), radii.max()) == pytest.approx((5, 40), abs=0.05)
    assert np.ptp(mesh.vertices[radii < 5.05, 2]) == pytest.approx(30, abs=0.1)
    tips = mesh.vertices[(radii > 38) & (mesh.vertices[:, 2] > 9)]
    assert np.sum(np.diff(np.sort(np.arctan2(tips[:, 1], tips[:, 0]))) > 0.3) == 8  # the gaps, but for the last


def test_the_engagement_of_a_slot_is_plotted_at_the_top_of_its_scale(slot):
    picture = slot.with_suffix(".png")
    words = example("engagement.py", slot, "--picture", picture).stdout
    assert "417 mm3 in 6.4 s, and 1.0 s in the air" in words
    red, green, blue = np.asarray(Image.open(picture).convert("RGB"))[:, :400].T
    assert np.any((red > 240) & (green > 220) & (blue < 80))  # viridis ends in yellow


def test_the_animation_shows_the_slot_grow(slot, tmp_path):
    example("animate.py", slot, tmp_path / "slot.gif", "--frames=6", "--width=200").check_returncode()
    with Image.open(tmp_path / "slot.gif") as animation:
        frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(animation)]
    cut = [np.sum(frame[..., 2] - frame[..., 1] > 20) for frame in frames]  # only its cuts are pink
    assert (len(cut), cut[0]) == (6, 0)
    assert np.all(np.diff(cut[1:]) > 0)


def test_the_ray_caster_shows_the_stock_the_swept_volume_and_the_tool_in_depth_order(tmp_path):
    subprocess.run([ROOT / "build" / "examples" / "example_ray_caster", tmp_path / "volume.png"], check=True)
    picture = np.asarray(Image.open(tmp_path / "volume.png"), float)
    camera = np.array([(0.8944, 0.4472, 0), (0.2683, -0.5367, -0.8)]) / 0.085

    def hue_at(*point):
        column, row = np.rint(camera @ np.subtract(point, (30, 20, -2)) + (480, 360)).astype(int)
        return picture[row, column] / picture[row, column].max()

    stock = pytest.approx(np.divide((0.86, 0.7, 0.46), 0.86), abs=0.02)
    assert hue_at(30, 2, 0) == stock
    assert hue_at(48, 9, 3) == pytest.approx(np.divide((0.95, 0.25, 0.2), 0.95), abs=0.02)  # the flutes
    assert hue_at(48, 9, -7) == stock  # which hides the tip
    red, _, blue = hue_at(26, 20, -2)  # a groove, through what was swept
    assert 0.2 < red < 0.8 < blue
