"""Jobs and results on another machine, and many jobs at once."""

import copy
import multiprocessing
import os
import pickle
import pickletools
import shutil
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from conftest import ROOT, SLOT_JOB, SLOT_PROGRAM, SLOT_VOLUME
from distributed import Client, LocalCluster  # which also changes how exceptions pickle
from shop import box, found

import millstock
from millstock import Box, Job, Tool

BLOCK = Box((0, 0, -10), (50, 20, 0))
FILES = {
    "job.toml": 'program = "part.nc"\ndesign = "part.stl"\ntool_library = "shop.tbl"\nresolution = 0.25\n'
    'stock.saved = "blank.stock"\ncontrol.subprograms = "macros"\n',
    "part.nc": "G21 T1 M6\nG0 X10 Y10 Z5\no<slot> call\nG0 X45 (too low)\nZ5\nM2\n",
    "macros/slot.ngc": "o<slot> sub\nG1 Z-2 F300\nX40\no<slot> endsub\n",
    "shop.tbl": "T1 P1 D6\n",
}


def again(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.fixture
def folder(tmp_path):
    """A job that reads a file of every kind."""
    (tmp_path / "job" / "macros").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "job" / name).write_text(text)
    box(BLOCK.low, (50, 20, -1)).export(tmp_path / "job" / "part.stl")
    millstock.Stock(BLOCK, resolution=0.25).save(tmp_path / "job" / "blank.stock")
    return tmp_path / "job"


def test_a_job_takes_its_files_and_its_amendments_along(folder):
    job = Job.load(folder / "job.toml").amended(fixtures={"clamp": Box((46, 8, 0), (50, 12, 3))}, ignore=["excess"])
    expected, stored = millstock.run(job), pickle.dumps(job)
    shutil.rmtree(folder)
    result = millstock.run(again(pickle.loads(stored)))
    assert {kind for kind, _ in found(result)} == {"rapid", "fixture", "gouge"}
    assert (result.findings, result.warnings) == (expected.findings, expected.warnings)
    assert result.stock.to_bytes() == expected.stock.to_bytes()


def test_an_unpickled_job_takes_no_file_of_the_same_name_for_its_own(slot):
    slot.with_suffix(".nc").unlink()
    stored = pickle.dumps(Job.load(slot))
    slot.with_suffix(".nc").write_text(SLOT_PROGRAM)
    with pytest.raises(millstock.FileError, match="where the job was saved"):
        millstock.run(pickle.loads(stored))


def test_an_unpickled_job_takes_a_tool_library_from_where_it_runs(tmp_path):
    (tmp_path / "shop.tbl").write_text("T1 P1 D6\n")
    job = again(Job(SLOT_PROGRAM, stock=BLOCK, resolution=0.1))
    assert millstock.run(job, tool_library=tmp_path / "shop.tbl").removed_volume == SLOT_VOLUME


def test_an_unpickled_result_does_all_that_the_original_does(folder, tmp_path):
    def written(result):
        for save in (result.save_report, result.save_junit, result.save_cuts):
            save(tmp_path / "out")
            yield (tmp_path / "out").read_text()

    original = millstock.run(folder / "job.toml", spacing=5, measure=True)
    shutil.rmtree(folder)
    result = again(again(original))
    assert (result.to_dict(), result.summary, result.findings) == (
        original.to_dict(),
        original.summary,
        original.findings,
    )
    assert json_and_summary(result) == json_and_summary(original)
    assert list(written(result)) == list(written(original))
    assert "(too low)" in next(written(result))
    assert result.stock.to_bytes() == original.stock.to_bytes()
    np.testing.assert_array_equal(result.cuts, original.cuts)
    np.testing.assert_array_equal(result.program.moves, original.program.moves)
    np.testing.assert_array_equal(result.deviation_map.distances, original.deviation_map.distances)
    simulation = millstock.Simulation.from_result(result)
    simulation.seek_line(4)
    assert simulation.stock.removed_volume == pytest.approx(SLOT_VOLUME.expected, rel=1e-3)
    assert again(millstock.path(result.job)).program.files == original.program.files


def json_and_summary(result):
    """As a host of the C interface would have them, worked out afresh."""
    return result._handle.json(), result._handle.summary()


def test_a_result_keeps_what_has_since_been_cut_from_its_stock(slot):
    result = millstock.run(slot)
    result.stock.cut(millstock.lines([(46, 4, 0), (46, 4, -1)]))
    assert again(result).stock.removed_volume == pytest.approx(SLOT_VOLUME.expected + 9 * np.pi, rel=1e-3)


def test_moves_and_solids_in_memory_travel_with_their_job():
    arc = millstock.parse("G21 S9000 M3 G0 X20 Y10 Z5\nG1 Z-1 F300\nG2 I5\nG4 P2").moves
    stock = millstock.Stock(BLOCK, resolution=0.25)
    job = Job(arc, stock=stock, fixtures=[stock.mesh()], tools=[Tool("ball", 3)]).amended(
        stock=stock, tools=[Tool("flat", 2)]
    )
    result = millstock.run(again(job))
    assert result.removed_volume == pytest.approx(np.pi * (6**2 - 4**2), rel=2e-3)
    assert result.to_dict() | {"seconds": 0} == millstock.run(job).to_dict() | {"seconds": 0}


def test_programs_keep_their_moves_and_their_machine():
    bar = Job("G21 G0 X0 Z9\nG1 A90 F500\n", machine=millstock.Machine(pivots={"a": (0, 3, 0)}))
    program = millstock.parse("/G0 Y9\nG0 X3\n", "last.nc", block_delete=True, after=millstock.path(bar).program)
    program = millstock.program_of(millstock.lines([(1, 2, 3), (4, 5, 6)], 7, feed=100), after=program)
    for twin in (again(program), copy.deepcopy(program)):
        np.testing.assert_array_equal(twin.moves, program.moves)
        assert (twin.files, twin.cycle_time, twin.feed_length) == (
            program.files,
            program.cycle_time,
            program.feed_length,
        )


def test_meshes_keep_their_arrays_and_their_colours(slot):
    for mesh in (millstock.run(slot).stock.mesh(), millstock.marching_cubes(np.indices((3, 3, 3))[2] - 0.5)):
        twin = again(mesh)
        for name in ("vertices", "normals", "triangles", "move_ids"):
            np.testing.assert_array_equal(getattr(twin, name), getattr(mesh, name))
        assert twin.picture((64, 48)) == mesh.picture((64, 48))


@pytest.mark.parametrize("name", ["Error", "InputError", "FileError", "OutOfMemoryError", "DeviceError"])
def test_an_error_keeps_its_file_and_line(name):
    error = again(getattr(millstock, name)("part.nc:3: wrong", "part.nc", 3))
    assert (type(error).__name__, str(error), error.file, error.line) == (name, "part.nc:3: wrong", "part.nc", 3)


def test_pickles_name_nothing_private(folder):
    result = millstock.run(folder / "job.toml")
    things = result, result.job, result.stock, result.program, result.findings, result.deviation_map, Tool("flat", 6)
    words = {word for _, word, _ in pickletools.genops(pickle.dumps(things)) if isinstance(word, str)}
    assert {word for word in words if word.startswith("millstock")} == {"millstock"}


def test_a_pickle_of_the_first_format_still_opens(tmp_path):
    job, result, mesh = pickle.loads((ROOT / "tests" / "saved" / "format-1.pickle").read_bytes())
    for each in (result, millstock.run(job)):
        assert (found(each), each.stock.removed_volume) == (
            [("rapid", 2)],
            pytest.approx(SLOT_VOLUME.expected, rel=0.01),
        )
    assert result.cuts["volume"].sum() == pytest.approx(result.removed_volume)
    assert result.deviation_map.distances.min() == pytest.approx(0, abs=0.1)
    assert mesh.measure().volume == pytest.approx(10000 - SLOT_VOLUME.expected, rel=0.001)


@pytest.mark.parametrize("kind", ["job", "result"])
def test_damage_and_later_formats_are_refused(slot, kind):
    thing = Job.load(slot) if kind == "job" else millstock.run(slot, resolution=1)
    state, header = thing.__getstate__(), len(f"\x89millstock {kind}\r\n\x1a\n")

    def use(encoded):
        twin = type(thing).__new__(type(thing))
        twin.__setstate__(state | {"encoded": bytes(encoded)})
        return millstock.path(twin) if kind == "job" else twin.stock

    good = state["encoded"]
    for at in range(header + 12, len(good), 13):
        for bad in (good[:at], good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :]):
            with pytest.raises(millstock.Error, match=r"is damaged|cannot fit|format"):
                use(bad)
    with pytest.raises(millstock.InputError, match="format 2, which is newer"):
        use(good[:header] + b"\2" + good[header + 1 :])


@contextmanager
def dask_cluster():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client.get_executor()


POOLS = {
    "none": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    "fork": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("fork")),
    "spawn": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    "dask": dask_cluster,
}


@pytest.mark.parametrize("pool", POOLS)
def test_many_jobs_come_back_in_order_and_a_failure_loses_none(pool, tmp_path, monkeypatch):
    (tmp_path / "slot.nc").write_text(SLOT_PROGRAM)
    (tmp_path / "slot.toml").write_text(SLOT_JOB)
    (tmp_path / "bad.nc").write_text("G21\nG1 X1 F100\nG2 X9 I1\n")
    millstock.run(tmp_path / "slot.toml")  # so that a fork starts with the library's threads running
    deeper = [Job(SLOT_PROGRAM.replace("Z-2", f"Z-{depth}"), stock=BLOCK, tools=[Tool("flat", 6)]) for depth in (4, 6)]
    with POOLS[pool]() as executor:
        if pool in {"fork", "spawn", "dask"}:
            executor.submit(int).result()  # its workers start elsewhere, and cannot see the files
        monkeypatch.chdir(tmp_path)
        jobs = ["bad.nc", deeper[0], "missing.toml", "slot.toml", "missing.nc", deeper[1]]
        bad, four, no_job, two, no_program, six = millstock.run_many(jobs, executor=executor, resolution=0.1)
    assert (type(bad), bad.file, bad.line) == (millstock.InputError, "bad.nc", 3)
    assert [(type(error), error.file) for error in (no_job, no_program)] == [
        (millstock.FileError, "missing.toml"),
        (millstock.FileError, "missing.nc"),
    ]
    assert [two.removed_volume, four.removed_volume / 2, six.stock.removed_volume / 3] == [SLOT_VOLUME] * 3


def test_a_killed_worker_loses_no_result_that_has_come_back(slot):
    def jobs():
        yield slot
        pool.submit(os._exit, 1).exception()
        yield slot

    with ProcessPoolExecutor(1) as pool:
        before, after = millstock.run_many(jobs(), pool)
    assert (before.removed_volume, isinstance(after, BrokenExecutor)) == (SLOT_VOLUME, True)


def test_many_jobs_report_progress_and_can_be_cancelled(slot):
    seen, stop = [], threading.Event()

    def watch(stage, fraction):
        seen.append((stage, fraction))
        if fraction == 0.5:
            stop.set()

    with pytest.raises(millstock.CancelledError):
        millstock.run_many([slot] * 4, progress=watch, cancel=stop, tools=iter([Tool("flat", 2)]))
    assert seen == [("jobs", 0), ("jobs", 0.25), ("jobs", 0.5)]
