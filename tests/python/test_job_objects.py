"""A job made of objects is the job that the same keys make in a file."""

import io
import json
import zipfile

import numpy as np
import pytest
from conftest import SLOT_JOB, SLOT_PROGRAM, SLOT_VOLUME
from shop import as_mesh, box, found

import millstock
from millstock import Body, Box, Controller, Fixture, Job, Machine, NamedOperation, RotaryAxis, Setup, Source, Tool

BLOCK = Box((0, 0, -10), (50, 20, 0))
FLAT = Tool("flat", 6)
SLOT = np.array([(10, 10, 5), (10, 10, -2), (40, 10, -2), (40, 10, 5)], float)

TOP = (
    "G21 G90 T1 M6\nS9000 M3\nG43 H2 G0 X-10 Y10 Z9\nG0 Z-2\nG41 D1 G1 X5 F600\nX45\nG40 G1 Y18\nG0 Z9\n"
    "/G0 Z-9\nM98 P100\nM30\n"
)
HOLE = "O100\nG55 G0 X10 Y4\nG1 Z-3\nG0 Z9\nM99\n"
UNDER = "G21 G90 S9000 M3\nG0 X25 Y10 Z20 A0\nG1 Z1 F300\nA20\nG0 Z20\nM2\n"
EVERY_KEY = """
dialect = "haas"
resolution = 0.5
tolerance = 0.02
chord_tolerance = 0.004
block_delete = true
model = "voxel"
design = "part.stl"
design_shift = [0, 0, -1]
ignore = ["excess"]
loose_pieces = "fail"
stock.box = [[0, 0, -10], [50, 20, 0]]
tool = [{ shape = "bull", diameter = 6, corner_radius = 1, flute_length = 8, stickout = 20, holder = [[20, 15]] }]
fixture = [{ name = "clamp", cylinder = { from = [45, 19, 0], to = [45, 19, 4], diameter = 4 } }]
body = [{ name = "nozzle", on = "spindle", box = [[12, -2, -34], [16, 2, 0]] }]
operation = [{ name = "Hole", program = "top.nc", line = 10 }]

[machine]
limits = { x = [-105, 0] }
rapids = "dog-leg"
rates = { x = 9000, z = 3000 }
accelerations = { x = 500, y = 500, z = 300 }
corner_deviation = 0.05
tool_change_time = 7

[control]
offsets = { G54 = [-100, -50, -80], G55 = [-95, -50, -80] }
radii = { D1 = 2.5 }
lengths = { H1 = 80, H2 = 79.5 }
bare_numbers = "units"

[[setup]]
program = "top.nc"

[[setup]]
program = "under.nc"
flip = "x"
shift = [0, 0, 2]
tool = [{ shape = "ball", diameter = 4, stickout = 30 }]
machine = { chain = [{ axis = "a", on = "table" }], pivots = { a = [0, 10, -5] }, reversed = ["a"], rotary_rate = 900 }
"""


def every_key():
    top = Source("top.nc", TOP)
    trunnion = Machine(chain=[RotaryAxis("a", "table")], pivots={"a": (0, 10, -5)}, reversed=["a"], rotary_rate=900)
    ball = Tool("ball", 4, stickout=30)
    return Job(
        setups=[
            Setup(top),
            Setup(Source("under.nc", UNDER), flip="x", shift=(0, 0, 2), tools=[ball], machine=trunnion),
        ],
        stock=Box(np.array([0, 0, -10]), (50, np.float32(20), 0)),
        tools=[Tool("bull", 6, corner_radius=1, flute_length=8, stickout=20, holder=np.array([[20, 15]]))],
        machine=Machine(
            limits={"x": (-105, 0)},
            rapids="dog-leg",
            rates={"x": 9000, "z": 3000},
            accelerations={"x": 500, "y": 500, "z": 300},
            corner_deviation=0.05,
            tool_change_time=7,
        ),
        control=Controller(
            offsets={"G54": (-100, -50, -80), "G55": (-95, -50, -80)},
            radii={"D1": 2.5},
            lengths={"H1": 80, "H2": 79.5},
            bare_numbers="units",
            subprograms=[Source("O100.nc", HOLE)],
        ),
        fixtures=[Fixture(millstock.Cylinder((45, 19, 0), (45, 19, 4), 4), "clamp")],
        bodies=[Body(Box((12, -2, -34), (16, 2, 0)), "spindle", "nozzle")],
        operations=[NamedOperation("Hole", 10, top)],
        design=as_mesh(box((0, 0, -9), (50, 20, 1))),
        design_shift=(0, 0, -1),
        dialect="haas",
        resolution=0.5,
        tolerance=0.02,
        chord_tolerance=0.004,
        block_delete=True,
        model="voxel",
        ignore={"excess"},
        loose_pieces="fail",
    )


def keys_of(result):
    return result.to_dict() | {"seconds": None}


def test_every_kind_of_key_means_what_it_does_in_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    from_objects = millstock.run(every_key())
    assert not list(tmp_path.iterdir())
    for name, text in {"job.toml": EVERY_KEY, "top.nc": TOP, "under.nc": UNDER, "O100.nc": HOLE}.items():
        (tmp_path / name).write_text(text)
    box((0, 0, -9), (50, 20, 1)).export("part.stl")
    from_files = millstock.run("job.toml")
    assert {"travel", "fixture", "holder", "gouge"} <= {finding.kind for finding in from_files.findings}
    assert keys_of(from_objects) == keys_of(from_files)
    assert from_objects.stock.to_bytes() == from_files.stock.to_bytes()


def keys_allowed(text):
    with pytest.raises(millstock.InputError) as error:
        Job.parse(text.replace("?", "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz = 1"))
    return set(str(error.value).partition("Choose from: ")[2].removesuffix(".").split(", "))


@pytest.mark.parametrize(
    ("text", "kind", "shape"),
    [
        ("machine = {?}", Machine, set()),
        ("machine.chain = [{?}]", RotaryAxis, set()),
        ("control = {?}", Controller, set()),
        ("tool = [{?}]", Tool, set()),
        ("setup = [{?}]", Setup, set()),
        ("program = 'a'\noperation = [{?}]", NamedOperation, set()),
        ("program = 'a'\nfixture = [{?}]", Fixture, {"box", "cylinder", "mesh"}),
        ("program = 'a'\nbody = [{?}]", Body, {"box", "cylinder", "mesh"}),
        ("?", Job, set()),
    ],
)
def test_no_key_of_a_job_file_lacks_its_keyword(text, kind, shape):
    names = set(kind.__init__.__annotations__) | shape
    assert keys_allowed(text) <= names | {name.replace("ies", "y").removesuffix("s") for name in names}


def test_moves_from_arrays_are_cut_timed_and_played():
    moves = millstock.lines(SLOT, feed=[300, 600, 0], rapid=[False, False, True])
    job = Job(moves, stock=BLOCK, tools=[FLAT], resolution=0.1, machine=Machine(rapid_rate=6000))
    result = millstock.run(job)
    assert (result.verdict, result.removed_volume) == ("pass", SLOT_VOLUME)
    assert result.cycle_time == pytest.approx(60 * (15 / 6000 + 7 / 300 + 30 / 600 + 7 / 6000))
    assert millstock.path(job).feed_length == 37
    simulation = millstock.Simulation.from_job(job)
    simulation.seek_line(2)
    assert simulation.stock.removed_volume == pytest.approx(2 * 9 * np.pi, rel=1e-3)


def test_a_finding_in_an_array_names_the_move_counted_from_one():
    def run(**keywords):
        return millstock.run(millstock.lines(SLOT, feed=300, **keywords), stock=BLOCK, tools=[FLAT], resolution=0.5)

    assert found(run(rapid=[True, False, True, False])) == [("rapid", 2)]  # one for each point
    assert found(run(spindle=[9000, 0, 9000])) == [("spindle_off", 2)]
    assert run(rapid=True).findings[0].file == "moves"


def test_moves_from_arrays_run_on_the_jobs_machine():
    def run(moves, **keywords):
        return millstock.run(Job(moves, stock=BLOCK, tools=[FLAT], resolution=0.5, **keywords))

    dive = millstock.lines([(10, 10, 50), (70, 10, -3)], rapid=True)  # straight, it is past the stock before it is low
    assert found(run(dive)) == []
    assert found(run(dive, machine=Machine(rapids="dog-leg", rates={"x": 1000, "z": 9000}))) == [("rapid", 1)]
    limited = {"machine": Machine(limits={"x": (-100, -70)}), "control": Controller(offsets={"G54": (-100, 0, 0)})}
    (finding,) = run(millstock.lines(SLOT, feed=300), **limited).findings
    assert (finding.kind, finding.line, finding.depth) == ("travel", 2, pytest.approx(10))


def test_tilted_moves_and_changes_of_tool_come_from_arrays():
    hole = millstock.lines([(25, -5, -5), (25, 25, -5)], 2, axes=(0, -1, 0), feed=100)
    tools = [FLAT, Tool("flat", 4, number=2, stickout=40)]
    result = millstock.run([millstock.lines(SLOT, 1, feed=300), hole], stock=BLOCK, tools=tools, resolution=0.2)
    assert result.removed_volume == pytest.approx(SLOT_VOLUME.expected + 4 * np.pi * 20, rel=2e-3)
    assert [(each["tool"], each["file"]) for each in result.operations] == [(1, "moves"), (2, "moves 2")]


@pytest.mark.parametrize("program", [SLOT_PROGRAM, SLOT_PROGRAM.encode(), millstock.parse(SLOT_PROGRAM)])
def test_a_program_in_memory_stands_wherever_a_path_does(program):
    assert millstock.run(program, stock=BLOCK, tools=[FLAT], resolution=0.1).removed_volume == SLOT_VOLUME


def test_reports_quote_a_program_in_memory(tmp_path):
    result = millstock.run(Source("crash.nc", "G21 G0 X10 Y10 Z5\nG0 Z-2 (oops)\n"), stock=BLOCK, tools=[FLAT])
    result.save_report(tmp_path / "report.html")
    result.save_junit(tmp_path / "checks.xml")
    for text in (result.summary, *(file.read_text() for file in tmp_path.iterdir())):
        assert "crash.nc:2" in text
        assert "G0 Z-2 (oops)" in text


def test_a_report_quotes_the_program_that_ran_and_not_a_later_one(slot):
    slot.with_suffix(".nc").write_text("G21 G0 X10 Y10 Z5\nG0 Z-2 (first)\n")
    result = millstock.run(slot)
    slot.with_suffix(".nc").write_text("G21 G0 X10 Y10 Z5\nG1 Z-2 F100 (mended)\n")
    result.save_junit(slot.with_suffix(".xml"))
    assert "(first)" in slot.with_suffix(".xml").read_text()
    assert millstock.run(result.job).verdict == "fail"


def test_a_program_in_memory_calls_nothing_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "O100.nc").write_text("O100\nG0 X7.\nM99\n")
    with pytest.raises(millstock.InputError, match="100"):
        millstock.path("G21 M98 P100\nM30\n")
    assert millstock.path(Job("G21 M98 P100\nM30\n", control=Controller(subprograms=[tmp_path]))).end[0] == 7


def test_a_stock_is_a_mesh_or_an_earlier_stock_in_memory_or_in_a_file(tmp_path):
    plain = millstock.Stock(BLOCK, resolution=0.1)
    plain.save(tmp_path / "plain.stock")
    box(BLOCK.low, BLOCK.high).export(tmp_path / "plain.stl")
    for stock in (plain, as_mesh(box(BLOCK.low, BLOCK.high)), tmp_path / "plain.stock", str(tmp_path / "plain.stl")):
        assert millstock.run(Job(SLOT_PROGRAM, stock=stock, tools=[FLAT]), resolution=0.1).removed_volume == SLOT_VOLUME
        assert millstock.run(SLOT_PROGRAM, stock=stock, tools=[FLAT], resolution=0.1).removed_volume == SLOT_VOLUME


def test_units_scale_a_copy_of_a_mesh():
    mesh = as_mesh(box((0, 0, -1), (2, 1, 0)))
    job = Job(SLOT_PROGRAM, stock=mesh, stock_units="inch", tools=[FLAT], resolution=0.5)
    np.testing.assert_allclose(millstock.run(job).stock_bounds, [(0, 0, -25.4), (50.8, 25.4, 0)], rtol=1e-6)
    assert mesh.vertices.max() == 2


def test_a_zipped_tool_library_is_read_from_memory():
    tool = {"type": "flat end mill", "unit": "millimeters", "geometry": {"DC": 6}, "post-process": {"number": 3}}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("tools.json", json.dumps({"data": [tool]}))
    job = Job("T3 M6\n" + SLOT_PROGRAM, stock=BLOCK, tool_library=Source("shop.tools", packed.getvalue()))
    assert millstock.run(job, resolution=0.1).removed_volume == SLOT_VOLUME


def test_the_text_of_a_job_file_takes_inputs_for_its_files():
    assert millstock.run(Job.parse(SLOT_JOB, {"slot.nc": SLOT_PROGRAM})).removed_volume == SLOT_VOLUME
    with pytest.raises(millstock.InputError, match="Did you mean 'diameter'") as error:
        Job.parse(SLOT_JOB.replace("diameter", "diamter"), name="slot")
    assert (error.value.file, error.value.line) == ("slot", 10)


def test_amending_a_job_leaves_it_as_it_was():
    job = Job(SLOT_PROGRAM, stock=BLOCK, tools=[FLAT], resolution=0.1)
    narrow = job.amended(tools=[Tool("flat", 2)])
    assert millstock.run(narrow).removed_volume == pytest.approx(2 * (60 + np.pi), rel=1e-3)
    assert millstock.run(job).removed_volume == SLOT_VOLUME


def test_an_earlier_stock_serves_as_the_design():
    shop = {"stock": BLOCK, "tools": [FLAT], "resolution": 0.25}
    proven, deeper = millstock.run(SLOT_PROGRAM, **shop).stock, SLOT_PROGRAM.replace("Z-2", "Z-2.5")
    assert millstock.run(Job(SLOT_PROGRAM, design=proven, **shop), tolerance=0.05).verdict == "pass"
    assert millstock.run(deeper, design=proven, **shop).deviation["deepest_gouge"] == pytest.approx(0.5, abs=0.01)


def test_a_repr_shows_only_what_was_given():
    setup = Setup(millstock.lines(SLOT), tools=[FLAT], machine=Machine(tcp=False))
    tool = "Tool(shape='flat', diameter=6, number=1)"
    assert repr(setup) == f"Setup(program=<3 moves>, tools=[{tool}], machine=Machine(tcp=False))"


def test_any_text_survives_the_way_into_a_job():
    name = 'a "b" \\ \n\t\x7f é 🔩'
    assert millstock.path(Job(SLOT_PROGRAM, operations=[NamedOperation(name)])).operations[0]["name"] == name


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"tools": [FLAT, Tool("bull", 6, number=2)]}, r"^job: tools\[1\]: tool 2 \(bull\): needs a corner_radius"),
        ({"tools": [FLAT, FLAT]}, r"^job: tools\[1\]: .* defined twice"),
        ({"machine": Machine("table-ca")}, r"(?s)^job: machine: .*Did you mean"),
        ({"stock": Box((0, 0, 0), (1, 1, np.nan))}, "^job: stock: 'box' must be a finite number"),
        ({"resolution": -np.inf}, "^job: 'resolution' must be a finite number"),
        ({"program": None}, "needs the key 'program'"),
        ({"program": [Source("a", "G0\n"), Source("a", "G1\n")]}, "two different inputs"),
        ({"program": millstock.lines(SLOT)}, r"moves\[0\]: this move has no feed rate"),
        ({"program": millstock.parse("G0 X2\n/G0 X1", block_delete=True)}, "settings of its own"),
        ({"design": Source("part.stl", millstock.lines(SLOT, feed=1))}, "is moves, which cannot serve"),
        ({"program": np.zeros(0, millstock.MOVE)}, "^moves: there are no moves"),
        ({"name": "a\0b"}, "null character"),
    ],
)
def test_a_wrong_job_is_refused_when_it_is_made(keywords, words):
    with pytest.raises(millstock.InputError, match=words):
        Job(**{"program": SLOT_PROGRAM} | keywords)


def test_wrong_types_and_shapes_are_refused():
    with pytest.raises(TypeError, match=r"lines\(points\)"):
        Job(SLOT)
    with pytest.raises(TypeError, match="a solid is"):
        Job(SLOT_PROGRAM, stock=[(0, 0, 0), (1, 1, 1)])
    with pytest.raises(TypeError, match="a tool is"):
        millstock.run(SLOT_PROGRAM, tools=[("flat", 6)])
    with pytest.raises(millstock.InputError, match="defined twice"):
        millstock.run(SLOT_PROGRAM, tools=[FLAT, Tool("ball", 3)])
    with pytest.raises(TypeError, match="resolutoin"):
        millstock.run(SLOT_PROGRAM, resolutoin=1)
    with pytest.raises(millstock.InputError, match="3 or 4"):
        millstock.lines(SLOT, feed=[1, 2])
