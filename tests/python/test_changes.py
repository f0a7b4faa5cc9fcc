"""What has changed between two versions of a stock, against the whole mesh and the whole array of heights."""

import numpy as np
import pytest

import millstock
from millstock import NO_MOVE, Box, Cylinder, Face, Stock, Tool

PLATE = Box((0, 0, -4), (30, 22, 0))
DISC = Cylinder((15, 11, -4), (15, 11, 0), 24)
TOOLS = [Tool("flat", 3), Tool("ball", 4, number=2), Tool("vbit", 5, number=3, angle=90)]
MODELS = pytest.mark.parametrize("model", ["heightfield", "voxel"])


def strokes(seed, count):
    """Some of them go right through."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        path = rng.uniform((-1, -1, -4.8), (31, 23, -0.2)) + rng.normal(0, (3, 3, 0.4), (3, 3))
        yield millstock.lines(path, tool=rng.integers(1, 4))


def update(shown, stock, since):
    for chunk in stock.changed_chunks(since):
        shown[chunk.id] = chunk.vertices["position"][chunk.triangles]
    return stock.copy()


def canonical(triangles):
    """The same bytes for the same triangles, in any order."""
    rows = np.ascontiguousarray(triangles).reshape(-1, 9).view("V36").ravel()
    return np.sort(rows).view(np.float32).reshape(-1, 3, 3)


def welded(triangles):
    _, first, corners = np.unique((triangles.reshape(-1, 3) + 0).view("V12"), return_index=True, return_inverse=True)
    return millstock.Mesh(triangles.reshape(-1, 3)[first], corners.reshape(-1, 3))


def assert_same_surface(shown, stock):
    triangles, whole = np.concatenate(list(shown.values())), stock.mesh()
    corners = welded(triangles).triangles.astype(np.int64)
    ahead = np.roll(corners, 1, axis=1)
    np.testing.assert_array_equal(np.sort(corners << 32 | ahead, axis=None), np.sort(ahead << 32 | corners, axis=None))
    assert welded(triangles).measure().volume == pytest.approx(whole.measure().volume, rel=1e-8)
    if stock.model == "voxel":
        assert len(triangles) == len(whole.triangles)
    else:  # level tiles are joined in the whole mesh alone
        ours, theirs = (
            t[np.all(np.cross(t[:, 1] - t[:, 0], t[:, 2] - t[:, 0]) != 0, axis=1)]
            for t in (triangles, whole.vertices[whole.triangles])
        )
        np.testing.assert_array_equal(canonical(ours), canonical(theirs))


@pytest.mark.parametrize(("model", "resolution"), [("heightfield", 0.07), ("voxel", 0.3)])
@pytest.mark.parametrize("blank", [PLATE, DISC])
def test_chunks_applied_in_turn_are_the_whole_surface_going_forward_and_back(model, resolution, blank):
    stock, shown = Stock(blank, TOOLS, resolution=resolution, model=model), {}
    versions = [update(shown, stock, None)]
    for moves in strokes(1, 14):
        stock.cut(moves)
        versions.append(update(shown, stock, versions[-1]))
    assert_same_surface(shown, stock)
    update(shown, versions[4], versions[-1])
    assert_same_surface(shown, versions[4])
    fresh = {}
    update(fresh, versions[4], None)
    np.testing.assert_array_equal(*(canonical(np.concatenate(list(held.values()))) for held in (shown, fresh)))


def test_chunks_follow_a_change_of_model_and_of_stock():
    stock, shown = Stock(PLATE, [*TOOLS, Tool("lollipop", 3, number=4)], resolution=0.25), {}
    stock.cut(next(strokes(2, 1)))
    flat = update(shown, stock, None)
    stock.cut(millstock.lines([(-3, 5, -3.5), (33, 9, -3.5)], tool=4))
    assert stock.model == "voxel"
    for before, after in [(flat, stock), (stock, flat), (flat, Stock(Box((0, 0, 0), (9, 9, 9)), resolution=0.25))]:
        update(shown, after, before)
        assert_same_surface(shown, after)


@pytest.mark.parametrize(("model", "resolution", "margin"), [("heightfield", 0.05, 6.5), ("voxel", 0.2, 3.5)])
def test_a_short_move_changes_only_chunks_near_the_tool(model, resolution, margin):
    stock = Stock(Box((0, 0, -8), (60, 60, 0)), TOOLS, resolution=resolution, model=model)
    stock.cut(millstock.lines([(0, 30, -1), (60, 31, -1)], tool=2))
    before = stock.copy()
    assert len(stock.changed_chunks(before)) == 0
    stock.cut(millstock.lines([(20, 30, -2), (21, 30, -2)]))
    places = np.concatenate([chunk.vertices["position"] for chunk in stock.changed_chunks(before)])
    assert np.all(np.abs(places[:, :2] - (20.5, 30)) < np.add((2, 1.5), margin))


@MODELS
def test_vertices_say_how_deep_they_are_and_what_cut_them(model):
    stock = Stock(PLATE, TOOLS, resolution=0.2, model=model)
    stock.cut(millstock.lines([(-5, 5, -1), (35, 5, -1)]))
    stock.cut(millstock.lines([(-5, 15, -1.5), (35, 15, -1.5)], tool=2))
    vertices = np.concatenate([chunk.vertices for chunk in stock.changed_chunks()])
    x, y, z = vertices["position"].T
    inner = (x > 1) & (x < 29) & (z > -3)
    for near, move, tool in [(5, 0, 1), (15, 1, 2)]:
        cut = vertices[inner & (np.abs(y - near) < 1.4)]
        assert (set(cut["move"]), set(cut["tool"])) == ({move}, {tool})
        np.testing.assert_allclose(cut["depth"], -cut["position"][:, 2])
    groove = inner & (np.abs(y - 15) < 1.4)
    np.testing.assert_allclose(vertices["normal"][groove], np.c_[0 * x, 15 - y, 0.5 - z][groove] / 2, atol=0.08)
    below = vertices[z < -3]
    assert (set(below["move"]), set(below["tool"]), set(below["depth"])) == ({NO_MOVE}, {-1}, {0})


def test_depth_in_a_bar_is_from_its_round():
    stock = Stock(Cylinder((0, 0, 0), (20, 0, 0), 10), TOOLS, resolution=0.25)
    stock.cut(millstock.lines([(10, -9, 3), (10, 9, 3)]))
    vertices = np.concatenate([chunk.vertices for chunk in stock.changed_chunks()])
    cut = vertices[vertices["move"] == 0]
    np.testing.assert_allclose(cut["depth"], 5 - np.hypot(*cut["position"][:, 1:].T), atol=1e-5)
    assert cut["depth"].max() == pytest.approx(2, abs=0.01)


def faces_of(heights):
    level = np.pad(np.nan_to_num(heights, nan=-np.inf), 1, constant_values=-np.inf)
    sides = {
        Face.PLUS_X: level[1:-1, 2:],
        Face.MINUS_X: level[1:-1, :-2],
        Face.PLUS_Y: level[2:, 1:-1],
        Face.MINUS_Y: level[:-2, 1:-1],
    }
    return sum(int(face) * (beyond < heights) for face, beyond in sides.items()) + int(
        Face.TOP | Face.BOTTOM
    ) * ~np.isnan(heights)


@pytest.mark.parametrize("blank", [PLATE, DISC])
def test_spans_are_exactly_the_cells_that_differ(blank):
    stock, since = Stock(blank, TOOLS, resolution=0.1), None
    shown = np.full((*stock.heights().shape, 3), -1e9)
    for moves in strokes(3, 8):
        stock.cut(moves)
        spans, since = stock.changed_spans(since), stock.copy()
        heights = stock.heights()
        cells = np.nan_to_num(
            np.dstack([heights, faces_of(heights), np.where(np.isnan(heights), NO_MOVE, stock.move_ids())]), nan=1e9
        )
        differ = np.any(cells != shown, axis=2)
        listed = [(row, column + i) for row, column, count in spans.spans.tolist() for i in range(count)]
        assert listed == list(map(tuple, np.argwhere(differ).tolist()))
        assert len(spans.spans) == np.sum(np.diff(differ.astype(int), prepend=0) == 1)
        shown[differ] = np.nan_to_num(np.c_[spans.heights, spans.faces, spans.move_ids], nan=1e9)
        np.testing.assert_array_equal(shown, cells)


def test_voxels_have_no_spans_and_chunks_keep_to_the_memory_limit():
    stock = Stock(PLATE, resolution=0.1, model="voxel")
    with pytest.raises(millstock.InputError, match="no cells with one height"):
        stock.changed_spans()
    with pytest.raises(millstock.OutOfMemoryError):
        stock.changed_chunks(memory_limit=1 << 20)


@pytest.mark.parametrize("cells", range(126, 132))
def test_chunks_are_whole_however_narrow_the_last_tile_is(cells):
    side = cells / 20
    stock, shown = Stock(Box((0, 0, -4), (side, side, 0)), TOOLS, resolution=0.05), {}
    for path in ([(1, side - 1, -1), (3, side - 1, -1)], [(side, 2, -2), (side + 3, 2, -2)]):
        stock.cut(millstock.lines(path))
        update(shown, stock, None)
        assert_same_surface(shown, stock)
