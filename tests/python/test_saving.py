"""Saved stocks: they come back whole, serve as blanks, and are refused by name when they are not sound."""

import copy
import math
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from conftest import SLOT_JOB, SLOT_VOLUME, command, command_json

import millstock
from millstock import NO_MOVE, Box, Cylinder, Mesh, Stock, Tool

KEPT = Path(__file__).parents[1] / "saved"
PLATE = Box((0, 0, -6), (30, 20, 0))
TOOLS = [
    Tool("flat", 4, number=7),
    Tool("ball", 6, number=2, stickout=30, holder=[(20, 10)]),
    Tool("profile", number=3, profile=[(1, 0), (3, 1)]),
]
SIGNATURE = b"\x89millstock\r\n\x1a\n"


def pyramid():
    corners = [(0, 0, -6), (30, 0, -6), (30, 20, -6), (0, 20, -6), (12, 9, 0)]
    return Mesh(corners, [(0, 2, 1), (0, 3, 2), (0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)])


def cut_stock(blank=PLATE, model="auto", resolution=0.2):
    stock = Stock(blank, TOOLS, resolution=resolution, model=model)
    stock.cut(millstock.lines([(-5, 9, -2), (35, 11, -3), (20, 10, -7)]))
    stock.cut(millstock.lines([(9, -5, -4), (12, 25, -4)], tool=2))
    return stock


def assert_same(one, other):
    assert (one.model, one.resolution, one.bounds, one.moves_cut) == (
        other.model,
        other.resolution,
        other.bounds,
        other.moves_cut,
    )
    assert one.removed_volume == pytest.approx(other.removed_volume, rel=1e-9)
    for ours, theirs in zip(one.changed_chunks(), other.changed_chunks(), strict=True):
        assert (ours.id, ours.vertices.tobytes(), ours.triangles.tobytes()) == (
            theirs.id,
            theirs.vertices.tobytes(),
            theirs.triangles.tobytes(),
        )


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
@pytest.mark.parametrize("blank", [lambda: PLATE, lambda: Cylinder((15, 10, -6), (15, 10, 0), 22), pyramid, cut_stock])
def test_a_stock_comes_back_whole_and_goes_on_as_it_would_have(tmp_path, model, blank):
    stock = cut_stock(blank(), model)
    stock.place([[0, -1, 0, 20], [1, 0, 0, 0], [0, 0, 1, 1]])
    stock.save(tmp_path / "a.stock")
    loaded = Stock.load(tmp_path / "a.stock")
    assert_same(loaded, stock)
    assert loaded.to_bytes() == stock.to_bytes() == (tmp_path / "a.stock").read_bytes()
    for either in (stock, loaded):
        for tool in (-1, 2, 3):
            either.cut(millstock.lines([(-5, 14 + 2 * tool, -4), (25, 15 + 2 * tool, -4)], tool=tool))
    assert_same(loaded, stock)


def test_stocks_can_be_pickled_and_copied():
    stock = cut_stock()
    assert_same(pickle.loads(pickle.dumps(stock)), stock)
    assert_same(copy.deepcopy(stock), stock)


def test_a_loaded_heightfield_replays_from_its_own_surface_with_its_move_ids():
    stock = cut_stock()
    loaded = Stock.from_bytes(stock.to_bytes())
    for either in (stock, loaded):
        either.set_tool(Tool("lollipop", 3, number=4))
        either.cut(millstock.lines([(-5, 2, -4), (35, 2, -4)], tool=4))
    assert (loaded.model, loaded.removed_volume) == ("voxel", pytest.approx(stock.removed_volume, rel=2e-3))
    assert set(np.unique(loaded.mesh().move_ids)) == {0, 1, 2, 3, NO_MOVE}
    window = ((5, 0, -6), (15, 12, 0))
    assert loaded.recut(window, 0.1).volume == pytest.approx(stock.recut(window, 0.1).volume, rel=2e-3)
    with pytest.raises(millstock.InputError, match="heightfield cannot hold"):
        Stock.from_bytes(cut_stock(model="heightfield").to_bytes()).subtract(stock)


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_what_is_left_is_exactly_the_next_blank(model):
    first = cut_stock(model=model)
    second = Stock(first, TOOLS)
    assert (second.model, second.resolution, second.bounds, second.removed_volume) == (model, 0.2, first.bounds, 0)
    assert set(second.mesh().move_ids) == {NO_MOVE}
    np.testing.assert_array_equal(second.mesh().vertices, first.mesh().vertices)
    assert Stock(first, resolution=0.15).volume == pytest.approx(first.volume, rel=2e-3)
    first.cut(millstock.lines([(x, y, -7) for x in range(0, 32, 2) for y in (-5, 25)[:: 1 if x % 4 else -1]]))
    with pytest.raises(millstock.InputError, match="nothing is left"):
        Stock(first)


def test_one_job_carries_on_from_another(slot):
    saved, deeper = slot.parent / "first.stock", slot.parent / "deeper.toml"
    assert command_json("run", slot, "--save-stock", saved)["removed_volume"] == SLOT_VOLUME
    (slot.parent / "deeper.nc").write_text("G21 G0 X10 Y10 Z5\nZ-1.9\nG1 Z-4 F300\nX40\nG0 Z5\nM2\n")
    deeper.write_text(SLOT_JOB.replace("slot.nc", "deeper.nc").replace("resolution = 0.1", ""))
    results = [command_json("run", deeper, "--stock", saved), vars(millstock.run(deeper, stock=Stock.load(saved)))]
    deeper.write_text(deeper.read_text().replace("box = [[0, 0, -10], [50, 20, 0]]", 'saved = "first.stock"'))
    for result in [*results, command_json("run", deeper)]:
        assert (result["removed_volume"], result["resolution"], result["findings"]) == (SLOT_VOLUME, 0.1, [])


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    def cancel(stage, done):
        raise KeyError

    (tmp_path / "a.stock").write_bytes(b"earlier")
    with pytest.raises(KeyError):
        cut_stock().save(tmp_path / "a.stock", progress=cancel)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: b"", "is not a saved stock"),
        (lambda data: data.replace(b"\r\n", b"\n"), "is not a saved stock"),
        (lambda data: data[:15], "damaged: it is cut short"),
        (lambda data: data[:-1], "damaged: it is cut short"),
        (lambda data: data + b"\0", "damaged: there is more after its end"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged: .*checksum"),
        (lambda data: SIGNATURE + b"\3\0" + data[16:], "format 3, which is newer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(slot, damage, words):
    path = slot.parent / "bad.stock"
    path.write_bytes(damage(cut_stock().to_bytes()))
    with pytest.raises(millstock.InputError, match=f"bad.stock: .*{words}"):
        Stock.load(path)
    done = command("run", slot, "--stock", path)
    assert (done.returncode, done.stderr.startswith(f"{path}: ")) == (2, True)


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_no_flipped_bit_gives_another_stock(model):
    data, rng = cut_stock(model=model, resolution=1).to_bytes(), np.random.default_rng(0)
    outcomes = set()
    for bit in rng.integers(0, 8 * len(data), 400).tolist():
        try:
            outcomes.add(Stock.from_bytes((int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))).to_bytes())
        except millstock.Error:
            outcomes.add(None)
    assert outcomes - {data} == {None}


def count(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + count(value >> 7)


def by_hand(high, rest):
    """As docs/saving.md says, in one raw block: no tools or moves, and a box from the origin."""
    content = struct.pack("<dB12d3x6dB", 0.002, 1, *np.eye(4, 3).ravel(), 0, 0, 0, *high, 0) + rest
    return SIGNATURE + b"\1\0" + b"\x28\xb5\x2f\xfd\0\x50" + (len(content) << 3 | 1).to_bytes(3, "little") + content


def samples(voxels, resolution):
    return struct.pack("<Bd", voxels, resolution)


def test_a_file_written_by_hand_from_the_manual_opens():
    (minus_one,) = struct.unpack("<i", struct.pack("<f", -1))
    group = b"\1" + count(-2 * minus_one - 1) + bytes(255) + b"\1" + bytes(255)
    stock = Stock.from_bytes(by_hand((10, 10, 3), b"\0" + samples(0, 1) + b"\0\1" + group + bytes(15) + b"\0\0"))
    assert (stock.volume, set(stock.heights().ravel())) == (pytest.approx(200), {2})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (by_hand((1e6, 1e6, 1), b"\0" + samples(0, 0.001) + b"\0"), "cannot fit in memory"),
        (by_hand((1e6, 1e6, 1e6), b"\0" + samples(1, 0.001)), "cannot fit in memory"),
        (by_hand((9, 9, 9), b"\1" + count(2**60)), "damaged: a count of vertices"),
        (by_hand((9, 9, 9), b"\1" + count(10**6)), "damaged: it is cut short"),
        (by_hand((9, 9, math.nan), b""), "damaged: a number"),
        (by_hand((9, 9, 9), b"\0" + samples(0, 1) + b"\0\2"), "damaged: a tile"),
        (by_hand((9, 9, 9), b"\0" + samples(1, 1) + b"\1"), "damaged: it has material outside"),
        (by_hand((9, 9, 9), b"\0" + samples(1, 1) + b"\2\3"), "damaged: an octant"),
        (by_hand((2**20 - 2,) * 3, b""), "damaged: .*more than 1 km"),
        (
            by_hand(
                (2**19 - 2,) * 3,
                b"\0" + samples(1, 1) + b"\2" * 17 + bytes(8) + struct.pack("<Q", 1 << 9) + bytes(49) + b"\3" * 7 * 16,
            ),
            "damaged: it repeats",
        ),
    ],
)
def test_hostile_sizes_are_refused(data, words):
    with pytest.raises(millstock.Error, match=words):
        Stock.from_bytes(data)


def test_loading_keeps_to_the_memory_limit():
    with pytest.raises(millstock.OutOfMemoryError):
        Stock.from_bytes(cut_stock(resolution=0.05).to_bytes(), memory_limit=100_000)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("name", "model"), [("disc", "heightfield"), ("mesh", "voxel"), ("second-job", "voxel")])
def test_files_of_every_format_still_open(version, name, model):
    """Each is 4 mm thick, with its top at 0. Move 0, of tool 7, cut a slot 4 wide and 1 deep along Y = 0; and move 1,
    of tool 2, a hemisphere of radius 3 at (0, 6). The stock was then raised by 1 mm."""
    stock = Stock.load(KEPT / f"format-{version}-{name}.stock")
    assert (stock.model, stock.resolution, stock.moves_cut, stock.bounds) == (
        model,
        0.5,
        2,
        ((-10, -10, -4), (10, 10, 0)),
    )
    hits = stock.cast_rays([(3, 1.9, 1), (0.25, 6.25, 1), (3, -2.1, 1), (9, -9, 1)], (0, 0, -1))
    corner = {"disc": np.inf, "mesh": 1, "second-job": 3}[name]
    np.testing.assert_allclose(hits["distance"], [2, 1 + math.sqrt(9 - 0.125), 1, corner], atol=1e-3)
    assert hits["move"].tolist() == [0, 1, NO_MOVE, NO_MOVE]
    assert set(np.concatenate([chunk.vertices["tool"] for chunk in stock.changed_chunks()])) == {-1, 2, 7}
    before = stock.removed_volume
    stock.cut(millstock.lines([(0, -6, 0)] * 2))
    assert stock.removed_volume - before == pytest.approx(4 * math.pi, rel=0.03)
