"""The CUDA back end through every interface: on the host launcher, and on a GPU where there is one."""

import ctypes
import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import COMMAND, SLOT_VOLUME, command, command_json

import millstock
from millstock import cuda

BOX = millstock.Box((0, 0, -10), (50, 20, 0))
SLOT = "G0 X10 Y10 Z5\nG1 Z-2 F300\nX40\n"


def why_not(backend):
    try:
        millstock.Stock(BOX, resolution=1, backend=backend)
    except millstock.DeviceError as error:
        return str(error)
    return None


def usable(backend):
    if reason := why_not(backend):
        pytest.skip(reason.splitlines()[0])
    return backend


@pytest.fixture(params=["cuda-on-host", "cuda"])
def backend(request):
    return usable(request.param)


@pytest.fixture
def device(backend):
    """The host launcher's device memory is the host's, so there NumPy stands in for CuPy."""
    if backend == "cuda-on-host":
        return SimpleNamespace(backend=backend, read=read_in_place, lend=lend_in_place, array=np.asarray)
    cupy = pytest.importorskip("cupy")
    return SimpleNamespace(backend=backend, read=lambda a: cupy.asarray(a).get(), lend=cupy.asarray, array=cupy.asarray)


def slotted(backend, model="auto"):
    stock = millstock.Stock(BOX, [millstock.Tool("flat", 6)], resolution=0.25, model=model, backend=backend)
    stock.cut(millstock.parse(SLOT))
    return stock


def read_in_place(array):
    interface = array.__cuda_array_interface__
    if interface["data"][0] == 0:
        return np.empty(array.shape, array.dtype)
    return np.array(SimpleNamespace(__array_interface__=interface))


def lend_in_place(array):
    return SimpleNamespace(__cuda_array_interface__=array.__array_interface__, array=array)


def test_with_no_gpu_the_backend_is_an_error_and_not_a_fall_back(slot):
    reason = why_not("cuda")
    if reason is None:
        pytest.skip("there is a GPU")
    assert "'cuda'" in reason
    assert "'cpu'" in reason
    done = command("run", slot, "--backend", "cuda", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert reason.splitlines()[0] in done.stderr
    with pytest.raises(millstock.DeviceError):
        millstock.marching_cubes(np.zeros((2, 2, 2)), backend="cuda")


def test_the_library_loads_with_no_driver():
    library = ctypes.CDLL(str(COMMAND.parent / "libmillstock.so"))
    library.millstock_version.restype = ctypes.c_char_p
    assert library.millstock_version().decode() == millstock.__version__


def test_a_job_names_its_backend_and_a_flag_overrides_it(backend, slot):
    slot.write_text(f'backend = "{backend}"\n' + slot.read_text())
    result = command_json("run", slot, "--no-checks")
    assert (result["backend"], result["removed_volume"]) == (backend, SLOT_VOLUME)
    assert millstock.run(slot, backend="cpu").backend == "cpu"


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_findings_are_those_of_the_processor(backend, slot, model):
    (slot.parent / "slot.nc").write_text("G21 S9000 M3 G0 X10 Y10 Z5\nG1 Z-2 F300\nX30\nG0 X40\nG0 Z5\nM2\n")
    ours, theirs = (
        json.loads(command("run", slot, "--backend", name, "--model", model, "--json").stdout)
        for name in (backend, "cpu")
    )
    assert [(found["kind"], found["line"]) for found in ours["findings"]] == [("rapid", 4)]
    assert (ours["findings"], ours["verdict"]) == (theirs["findings"], theirs["verdict"])


def test_a_heightfield_becomes_voxels_and_its_snapshot_stays(backend):
    stock = slotted(backend)
    before = stock.copy()
    stock.set_tool(millstock.Tool("tslot", 10, number=2, flute_length=1, shank_diameter=4))
    moves = millstock.lines([(-10, 10, -6), (60, 10, -6)])
    moves["tool"] = 2
    stock.cut(moves)
    assert (stock.model, stock.backend, before.model) == ("voxel", backend, "heightfield")
    assert before.removed_volume == pytest.approx(2 * (30 * 6 + 9 * math.pi), rel=1e-3)
    assert stock.removed_volume - before.removed_volume == pytest.approx(50 * 10, rel=1e-3)
    assert stock.measure().volume == pytest.approx(stock.volume, rel=1e-5)


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_a_stock_is_saved_and_cut_further(backend, model, tmp_path):
    slotted(backend, model).save(tmp_path / "slot.stock")
    stock = millstock.Stock(millstock.Stock.load(tmp_path / "slot.stock"), [millstock.Tool("flat", 6)], backend=backend)
    stock.cut(millstock.parse(SLOT.replace("Z-2", "Z-3")))
    assert stock.volume == pytest.approx(10_000 - 3 * (30 * 6 + 9 * math.pi), rel=1e-4)


def test_a_cancelled_cut_leaves_the_stock(backend):
    stock = slotted(backend)
    volume = stock.volume

    def stop(_stage, _fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stock.cut(millstock.parse(SLOT.replace("Z-2", "Z-5")), progress=stop)
    assert stock.volume == volume


def test_marching_cubes_finds_a_ball_and_refuses_a_hole_in_the_field(backend):
    x, y, z = np.ogrid[-12:13, -12:14, -12:15]
    field = np.sqrt(x * x + y * y + z * z, dtype=np.float32)
    ball = millstock.marching_cubes(field, 9.5, backend=backend)
    assert ball.measure().volume == pytest.approx(4 / 3 * math.pi * 9.5**3, rel=0.01)
    field[12, 13, 14] = np.nan
    with pytest.raises(millstock.InputError, match=r"\(12, 12, 14\)|\(11, 13, 14\)"):
        millstock.marching_cubes(field, 9.5, backend=backend)


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_arrays_on_the_device_hold_what_the_host_reads(device, model):
    stock = slotted(device.backend, model)
    mesh, expected = cuda.mesh(stock), stock.mesh()
    for name in cuda.Mesh._fields:
        assert np.array_equal(device.read(getattr(mesh, name)), getattr(expected, name))
    assert np.array_equal(device.read(cuda.sample(stock, (5, 10, 25))), stock.sample((5, 10, 25)))

    origins = np.array([(20, 10, 8), (20, 2, 8), (90, 2, 8)], np.float32)
    hits = cuda.cast_rays(stock, device.lend(origins), device.lend(np.array([(0, 0, -1)] * 3, np.float32)))
    assert device.read(hits.distance) == pytest.approx([10, 8, np.inf], abs=1e-3)
    assert device.read(hits.normal) == pytest.approx(np.array([(0, 0, 1), (0, 0, 1), (0, 0, 0)]), abs=1e-3)
    assert device.read(hits.move).tolist() == [2, millstock.NO_MOVE, millstock.NO_MOVE]


def test_a_window_of_cells_outlives_its_stock(device):
    stock, window = slotted(device.backend), np.s_[20:50, 30:90]
    heights, moves = cuda.heights(stock, *window), cuda.move_ids(stock, *window)
    expected = stock.heights(*window), stock.move_ids(*window)
    assert cuda.heights(stock, np.s_[0:0]).__cuda_array_interface__["data"] == (0, False)
    del stock
    assert np.array_equal(device.read(heights), expected[0])
    assert np.array_equal(device.read(moves), expected[1])


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_field_on_the_device_is_meshed_in_either_order(device, order):
    field = np.asarray(np.indices((4, 5, 6))[0], np.float32, order=order)
    mesh = cuda.marching_cubes(device.lend(field), 1.25, spacing=(2, 1, 1), backend=device.backend)
    assert set(device.read(mesh.vertices)[:, 0]) == {2.5}
    assert (mesh.triangles.shape, mesh.normals.shape) == ((2 * 4 * 5, 3), (0, 3))


def test_unfit_arrays_are_refused(device):
    stock, rays = slotted(device.backend), np.ones((4, 3), np.float32)
    for origins, words in [
        (rays, "on the GPU"),
        (device.lend(rays.astype(np.float64)), "float32"),
        (device.lend(device.array(np.ones((8, 3), np.float32))[::2]), "contiguous"),
        (device.lend(rays[:3]), "shape"),
        (device.lend(rays * np.nan), "ray 0"),
    ]:
        with pytest.raises(millstock.InputError, match=words):
            cuda.cast_rays(stock, origins, device.lend(rays))
    with pytest.raises(millstock.InputError, match="no device memory"):
        cuda.mesh(slotted("cpu"))
    with pytest.raises(millstock.InputError, match="voxels"):
        cuda.heights(slotted(device.backend, "voxel"))


@pytest.mark.parametrize("tilt", [0, 0.3])
def test_a_long_program_keeps_its_move_ids_and_its_errors(backend, tilt):
    along = np.linspace(5, 45, 10_000)
    moves = millstock.lines(np.column_stack([along, 10 + 5 * np.sin(along), -along / 10]))
    moves["start_axis"][9000:] = moves["end_axis"][9000:] = (tilt, 0, math.sqrt(1 - tilt**2))
    tools = [millstock.Tool("ball", 2)]
    ours, theirs = (millstock.Stock(BOX, tools, resolution=0.5, backend=name) for name in (backend, "cpu"))
    for stock in (ours, theirs):
        stock.cut(moves)
    assert (ours.model, ours.removed_volume) == (theirs.model, pytest.approx(theirs.removed_volume, rel=1e-5))
    hit = ours.cast_rays(moves["end"][6000] + (0, 0, 9), (0, 0, -1))
    assert abs(int(hit["move"]) - 6000) < 100

    moves["tool"][[5000, 9000]] = 7
    with pytest.raises(millstock.InputError, match=r"moves\[5000\]: tool 7"):
        ours.cut(moves)


@pytest.mark.parametrize("model", ["heightfield", "voxel"])
def test_playback_goes_forward_and_back(backend, slot, model):
    ours, theirs = (millstock.Simulation.from_job(slot, backend=name, model=model) for name in (backend, "cpu"))
    for share in (0.7, 0.3, 1.0, 0.5):
        for simulation in (ours, theirs):
            simulation.seek(share * simulation.duration)
        assert ours.stock.backend == backend
        assert ours.stock.removed_volume == pytest.approx(theirs.stock.removed_volume, rel=1e-6)


def test_a_field_is_read_after_the_work_on_its_stream():
    usable("cuda")
    cupy = pytest.importorskip("cupy")
    field = cupy.zeros((256, 256, 256), np.float32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        for _ in range(1000):
            field += cupy.arange(256, dtype=np.float32)
        mesh = cuda.marching_cubes(field, 10_250)
    assert cupy.unique(cupy.asarray(mesh.vertices)[:, 2]).tolist() == [10.25]
