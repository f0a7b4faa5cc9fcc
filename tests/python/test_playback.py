"""The timeline: its stock by any route, its moments, its operations, and what it gives for drawing."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh

import millstock
from millstock import MoveKind

MODELS = ["heightfield", "voxel"]
BOX = "[stock]\nbox = [[0, 0, -10], [50, 20, 0]]\n"
TOOLS = '[[tool]]\nshape = "flat"\ndiameter = 4\n[[tool]]\nshape = "ball"\ndiameter = 6\n'
# A slot of 30 s, from 1 s; a dwell; and a circle of 10π s with the second tool.
PROGRAM = """G21 T1 M6
S9000 M3 G0 X10 Y10 Z0
G1 Z-1 F60
X40
G0 Z0
G4 P2
T2 M6
M3 G0 X30 Y10
G1 Z-2
G3 I-5
G0 Z5
"""
INSTANT = "[machine]\nrapid_rate = 1e15\n"


@pytest.fixture
def job(tmp_path):
    def write(program=PROGRAM, keys=BOX + TOOLS + INSTANT):
        (tmp_path / "part.nc").write_text(program)
        (tmp_path / "job.toml").write_text(f'program = "part.nc"\nresolution = 0.2\n{keys}')
        return tmp_path / "job.toml"

    return write


def slot_volume(length):
    return pytest.approx(4 * length + 4 * math.pi, rel=2e-3)


def gaps(stock, other):
    """Between the two surfaces along the normal, where rays from all round meet them."""
    rng = np.random.default_rng(0)
    aims, directions = rng.uniform([1, 1, -9], [49, 19, -5], (20_000, 3)), rng.normal(size=(20_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    ours, theirs = (each.cast_rays(aims - 60 * directions, directions) for each in (stock, other))
    return np.abs((ours["distance"] - theirs["distance"]) * np.sum(ours["normal"] * directions, axis=1))


def assert_same_stock(stock, other):
    assert stock.model == other.model
    if stock.model == "heightfield":
        np.testing.assert_allclose(stock.heights(), other.heights(), atol=1e-3)
    assert gaps(stock, other).max() < 1e-3


@pytest.mark.parametrize("model", MODELS)
def test_the_stock_is_cut_as_far_as_the_time(job, model):
    sim = millstock.Simulation.from_job(job(), model=model)
    assert (sim.duration, sim.time, sim.stock.removed_volume) == (pytest.approx(35 + 10 * math.pi), 0, 0)
    for time in (21, 6.5, 31, 1):
        sim.seek(time)
        assert (sim.stock.model, sim.stock.removed_volume) == (model, slot_volume(time - 1))
    sim.advance(2, speed=10)
    sim.advance(1, speed=-5)
    assert (sim.time, sim.stock.removed_volume) == (16, slot_volume(15))
    sim.seek(-1)
    assert sim.stock.volume == 50 * 20 * 10


def random_job(job, kind, seed):
    rng = np.random.default_rng(seed)
    lines = ["G21 T2 M6", "G0 X25 Y10 Z5 F600"]
    for index in range(60):
        x, y, z = rng.uniform([5, 3, -4], [45, 17, 1])
        turn = f" A{rng.uniform(-25, 25):.2f}" if kind == "rotary" and index > 20 else ""
        lines += [f"G1 X{x:.3f} Y{y:.3f} Z{z:.3f}{turn}", *["G2 I2 Z-1"] * (index % 7 == 0), *["T1 M6"] * (index == 40)]
    machine = "[machine]\npivots.a = [0, 10, -5]\naccelerations = { x = 50, y = 50 }\n"
    return job("\n".join(lines), ('model = "voxel"\n' if kind == "voxel" else "") + BOX + TOOLS + machine), rng


@pytest.mark.parametrize("kind", [*MODELS, "rotary"])
def test_any_route_reaches_the_stock_of_a_straight_cut(job, kind):
    path, rng = random_job(job, kind, 1)
    sim = millstock.Simulation.from_job(path)
    for _ in range(3):
        for time in rng.uniform(0, sim.duration, 4):
            sim.seek(time)
        for _ in range(25):
            sim.advance(0.23)
        straight = millstock.Simulation.from_job(path, keyframe_memory=0)
        straight.seek(sim.time)
        assert_same_stock(sim.stock, straight.stock)
    sim.seek(sim.duration)
    assert_same_stock(sim.stock, millstock.run(path, checks=False).stock)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("cut", ["X45 Y14 Z-1", "G2 X35 Y10 I15 J-20", "X45"])
def test_stopping_within_a_move_leaves_no_trace(job, model, cut):
    path = job(f"G21 T1 M6\nG0 X5 Y10 Z0\nG1 Z-5 F60\n{cut}")
    stepped, straight = (millstock.Simulation.from_job(path, model=model) for _ in range(2))
    for time in np.linspace(5, 0.9 * stepped.duration, 40):
        stepped.seek(time)
    straight.seek(stepped.time)
    assert gaps(stepped.stock, straight.stock).max() < 1e-3


def test_move_ids_are_those_of_the_program_by_any_route(job):
    result = millstock.run(job(), checks=False)
    sim = millstock.Simulation.from_result(result)
    for time in (50, 7.7, 20.1, 3, 40, 45.5, math.inf):
        sim.seek(time)
    ids = sim.stock.move_ids()
    np.testing.assert_array_equal(ids, result.stock.move_ids())
    assert set(sim.program.moves["line"][ids[ids != millstock.NO_MOVE]]) == {3, 4, 10}


def test_seeks_by_move_line_and_operation(job):
    sim = millstock.Simulation.from_job(job())
    sim.seek_move(3, 0.25)
    assert (sim.time, sim.stock.removed_volume) == (pytest.approx(8.5), slot_volume(7.5))
    sim.seek_line(10, "part.nc")
    assert (sim.time, sim.moment.line, sim.moment.fraction) == (pytest.approx(35), 10, 0)
    sim.seek_operation("tool 2")
    assert (sim.time, sim.moment.kind, sim.stock.removed_volume) == (
        pytest.approx(33),
        MoveKind.TOOL_CHANGE,
        slot_volume(30),
    )


@pytest.mark.parametrize(
    ("seek", "cause"),
    [
        (lambda sim: sim.seek(math.nan), "not a number"),
        (lambda sim: sim.seek_move(99), "only 11 moves"),
        (lambda sim: sim.seek_move(-1), "no move -1"),
        (lambda sim: sim.seek_move(1, 1.5), "not from 0 to 1"),
        (lambda sim: sim.seek_line(12), "part.nc:12: there is no move"),
        (lambda sim: sim.seek_line(1, "art.nc"), "no file 'art.nc'"),
        (lambda sim: sim.seek_operation("drill"), "tool 1, tool 2"),
        (lambda sim: sim.enable(2), "no operation 2"),
    ],
)
def test_a_bad_seek_is_refused_and_changes_nothing(job, seek, cause):
    sim = millstock.Simulation.from_job(job())
    sim.seek(11)
    with pytest.raises(millstock.InputError, match=cause):
        seek(sim)
    assert (sim.time, sim.stock.removed_volume) == (11, slot_volume(10))


def test_a_moment_on_a_circle(job):
    sim = millstock.Simulation.from_job(job(keys=BOX + TOOLS + INSTANT + "[control]\noffsets.G54 = [100, 0, 0]"))
    now = sim.moment_at(35 + 2.5 * math.pi)
    assert (now.kind, now.tool, now.line, now.feed, now.spindle, now.operation) == (MoveKind.ARC, 2, 10, 60, 9000, 1)
    assert (now.fraction, now.progress) == pytest.approx((0.25, (2 + 2.5 * math.pi) / (2 + 10 * math.pi)))
    motion = [now.tip, now.axis, now.velocity, now.acceleration, now.axes[:3]]
    np.testing.assert_allclose(motion, [[25, 15, -2], [0, 0, 1], [-1, 0, 0], [0, -1 / 5, 0], [125, 15, -2]], atol=1e-6)
    assert (sim.moment_at(32).kind, sim.moment_at(32).velocity) == (MoveKind.DWELL, (0, 0, 0))
    assert (sim.moment_at(1e9).tip, sim.moment_at(1e9).progress, sim.time) == ((30, 10, 5), 1, 0)


def test_a_moment_follows_the_ramps(job):
    machine = "[machine]\naccelerations.x = 500\n"
    sim = millstock.Simulation.from_job(job("G21 G0 X0 Y0 Z0\nG1 X100 F6000", BOX + TOOLS + machine))
    moments = [sim.moment_at(time) for time in (0.1, 0.6, 1.1)]
    found = [(now.tip[0], now.velocity[0], now.acceleration[0]) for now in moments]
    np.testing.assert_allclose(found, [(2.5, 50, 500), (50, 100, 0), (97.5, 50, -500)], atol=1e-6)
    sim.seek_move(1, 0.025)
    assert sim.time == pytest.approx(0.1)


def test_a_moment_on_a_turning_table(job):
    sim = millstock.Simulation.from_job(job("G21 G0 X0 Y0 Z30\nG1 A180 F60", BOX + TOOLS + INSTANT))
    now = sim.moment_at(90)
    np.testing.assert_allclose(now.axes, [0, 0, 30, 90, 0, 0], atol=1e-6)
    np.testing.assert_allclose(
        [now.tip, now.axis, now.velocity], [[0, -30, 0], [0, -1, 0], [0, 0, -math.pi / 6]], atol=1e-6
    )


@pytest.mark.parametrize("model", MODELS)
def test_an_operation_that_is_off_cuts_nothing_and_takes_no_time(job, model):
    whole = millstock.run(job(), model=model, checks=False).stock
    sim = millstock.Simulation.from_job(job(), model=model)
    sim.seek(sim.duration)
    sim.enable("tool 1", False)
    assert (sim.duration, sim.time) == pytest.approx((2 + 10 * math.pi,) * 2)
    segment = 9 * math.acos(1 / 3) - math.sqrt(8)  # of the ball's section, 2 mm deep
    assert sim.stock.removed_volume == pytest.approx(10 * math.pi * segment, rel=5e-3)
    assert [(each.start, each.enabled) for each in sim.operations] == [(0, False), (0, True)]
    sim.seek_line(4)
    assert (sim.time, sim.moment.line) == (0, 7)
    sim.seek(sim.duration)
    sim.enable(1, False)
    assert (sim.duration, sim.stock.removed_volume, sim.moment.time) == (0, 0, 0)
    sim.enable(0)
    sim.enable(1)
    sim.seek(sim.duration)
    assert_same_stock(sim.stock, whole)


def test_setups_play_in_the_frame_of_the_blank(tmp_path):
    (tmp_path / "top.nc").write_text("G21 G0 X10 Y5 Z0\nG1 Z-1 F60\nX40\nG0 Z0\n")
    narrow = '[[setup.tool]]\nshape = "flat"\ndiameter = 2\n'
    setups = f'[[setup]]\nprogram = "top.nc"\n[[setup]]\nprogram = "top.nc"\nflip = "x"\n{narrow}'
    (tmp_path / "job.toml").write_text(f"resolution = 0.1\n{BOX}{TOOLS}{INSTANT}{setups}")
    sim = millstock.Simulation.from_job(tmp_path / "job.toml")
    sim.seek(31 + 11)
    now = sim.moment
    np.testing.assert_allclose([now.position, now.tip, now.axis], [[20, 5, -1], [20, 15, -9], [0, 0, -1]], atol=1e-9)
    assert sim.stock.removed_volume == pytest.approx(120 + 4 * math.pi + 20 + math.pi, rel=2e-3)
    np.testing.assert_allclose(sim.polylines().points["position"][-1], [40, 15, -10], atol=1e-5)
    sim.seek(11)
    assert sim.stock.removed_volume == slot_volume(10)


def test_snapshots_and_trials_change_nothing(job):
    sim = millstock.Simulation.from_job(job())
    sim.seek(11)
    snapshot = sim.snapshot()
    assert sim.trial(millstock.lines([(20, 10, -1), (25, 10, -1)])).removed_volume == slot_volume(15)
    assert sim.stock.removed_volume == slot_volume(10)
    sim.seek(50)
    sim.enable(0, False)
    assert snapshot.stock.removed_volume == slot_volume(10)
    sim.restore(snapshot)
    assert (sim.time, sim.stock.removed_volume, sim.operations[0].enabled) == (11, slot_volume(10), True)
    with pytest.raises(millstock.InputError, match="another simulation"):
        sim.restore(millstock.Simulation.from_job(job()))


@pytest.mark.parametrize("model", MODELS)
def test_keyframes_keep_within_their_budget(job, model):
    path, _ = random_job(job, model, 2)
    ample = millstock.Simulation.from_job(path)
    ample.seek(ample.duration)
    tight = millstock.Simulation.from_job(path, keyframe_memory=ample.keyframe_bytes // 3)
    for time in np.linspace(0, tight.duration, 9):
        tight.seek(time)
        assert tight.keyframe_bytes <= ample.keyframe_bytes // 3
    assert tight.keyframe_bytes > 0


def test_a_host_plays_its_own_moves_and_programs():
    stock = millstock.Stock(millstock.Box((0, 0, -10), (50, 20, 0)), [millstock.Tool("flat", 4)], resolution=0.1)
    moves = millstock.lines([(10, 5, -1), (20, 5, -1), (40, 5, -1)], feed=60)
    program = millstock.parse("G21 G0 Z0\nX10 Y15\nG1 Z-1 F60\nX20", after=millstock.program_of(moves))
    sim = millstock.Simulation(stock, program)
    assert [each.name for each in sim.operations] == ["tool 1", "tool 1 (2)"]
    sim.seek_line(2)
    assert sim.stock.removed_volume == slot_volume(10)
    sim.enable(0, False)
    sim.seek(math.inf)
    assert (sim.stock.removed_volume, stock.removed_volume) == (slot_volume(10), 0)
    with pytest.raises(millstock.InputError, match=r"moves\[0\]: this move has no feed rate"):
        millstock.program_of(millstock.lines([(0, 0, 0), (1, 0, 0)]))


def test_a_cancelled_seek_leaves_the_timeline_where_it_was(job):
    sim = millstock.Simulation.from_job(job())
    sim.seek(11)
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(millstock.CancelledError):
        sim.seek(60, cancel=cancel)
    assert (sim.time, sim.stock.removed_volume) == (11, slot_volume(10))


def test_a_reader_sees_whole_seeks_beside_a_worker(job):
    sim = millstock.Simulation.from_job(job(), model="voxel")
    sim.seek(2)
    with ThreadPoolExecutor(1) as worker:
        done = worker.submit(lambda: [sim.seek(2 + 7.3 * step % 28) for step in range(60)])
        while not done.done():
            seen = sim.snapshot()
            assert seen.stock.removed_volume == slot_volume(seen.time - 1)
    assert len(done.result()) == 60


def test_the_host_lends_its_pool_even_from_within_it(job):
    class Counting(ThreadPoolExecutor):
        jobs = 0

        def submit(self, *arguments, **keywords):
            self.jobs += 1
            return super().submit(*arguments, **keywords)

    expected = millstock.run(job(), resolution=0.05, threads=1).stock.heights()
    for workers in (1, 3):
        with Counting(workers) as pool:
            stock = pool.submit(millstock.run, job(), resolution=0.05, threads=3, executor=pool).result().stock
        assert pool.jobs > 2
        np.testing.assert_array_equal(stock.heights(), expected)


@pytest.mark.parametrize("model", MODELS)
def test_memory_is_foretold_and_limited(job, model):
    rows = "".join(f"G1 X{x} Y{y} Z{-1 - y / 9}\n" for y in range(21) for x in (0, 50))
    path = job("G21 T2 M6\nG0 X0 Y0 Z0 F600\n" + rows)
    sim = millstock.Simulation.from_job(path, model=model, resolution=0.05)
    blank = millstock.Box((0, 0, -10), (50, 20, 0))
    assert sim.memory_estimate == millstock.estimate_memory(blank, resolution=0.05, model=model)
    with pytest.raises(millstock.OutOfMemoryError):
        sim.seek(sim.duration, memory_limit=sim.memory_estimate // 50)
    assert sim.time == 0
    millstock.run(path, model=model, resolution=0.05, checks=False, memory_limit=sim.memory_estimate)


def test_polylines_follow_the_path_in_space_and_time(job):
    sim = millstock.Simulation.from_job(job())
    points, starts = sim.polylines(tolerance=0.001)
    lines = np.split(points, starts[1:-1].astype(int))
    assert [set(line["feed"]) for line in lines] == [{60}, {0}, {0}, {60}, {0}]
    lengths = [np.linalg.norm(np.diff(line["position"], axis=0), axis=1).sum() for line in lines]
    assert lengths == pytest.approx([31, 1, 10, 2 + 10 * math.pi, 7], rel=1e-4)
    for point in points[points["kind"] == MoveKind.ARC][:-1]:
        assert sim.moment_at(point["time"]).tip == pytest.approx(point["position"], abs=1e-5)


@pytest.mark.parametrize(
    ("shape", "sizes", "flutes"),
    [
        ("flat", {}, 9 * 10),
        ("ball", {}, 9 * 7 + 18),
        ("vbit", {"angle": 90}, 9 * 7 + 9),
        ("dovetail", {"angle": math.degrees(math.atan(5))}, 10 * (9 + 3 + 1) / 3),
        ("tslot", {}, 9 * 10),
    ],
)
def test_a_tool_is_drawn_at_its_volume(shape, sizes, flutes):
    tool = millstock.Tool(shape, 6, flute_length=10, shank_diameter=2, stickout=25, holder=[(10, 5), (20, 8)], **sizes)
    meshes = millstock.Stock(millstock.Box((0, 0, 0), (1, 1, 1)), [tool]).tool_meshes(1)
    solids = [trimesh.Trimesh(mesh.vertices, mesh.triangles) for mesh in meshes]
    assert all(solid.is_volume for solid in solids)
    assert [solid.volume / math.pi for solid in solids] == pytest.approx([flutes, 15, 25 * 5 + 100 * 8], rel=4e-3)
    assert [tuple(solid.bounds[:, 2]) for solid in solids] == [(0, 10), (10, 25), (25, 38)]
    for mesh, solid in zip(meshes, solids, strict=True):
        assert np.sum(mesh.normals[mesh.triangles[:, 0]] * solid.face_normals, axis=1).min() > 0.95
