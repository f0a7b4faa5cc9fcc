"""Other packages, notebooks and pytest."""

import io
import os
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import ROOT, SLOT_PROGRAM, SLOT_VOLUME
from PIL import Image
from shop import as_mesh, box

import millstock
from millstock import Box, Job, Source, Tool

SHOP = {"stock": Box((0, 0, -10), (50, 20, 0)), "tools": [Tool("flat", 6)], "resolution": 0.1}
CRASH = "G21 G0 X10 Y10 Z5\nG0 Z-2 (<script>alert(1)</script>)\n"


def test_importing_brings_in_none_of_them():
    code = "import sys, millstock; print({'pandas', 'trimesh', 'pyvista', 'tqdm', 'dask'} & set(sys.modules))"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "build" / "python")}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "set()\n"


@pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("trimesh", "trimesh", lambda result: result.stock.to_trimesh()),
        ("pyvista", "pyvista", lambda result: result.stock.to_pyvista()),
        ("pandas", "pandas", lambda result: result.to_pandas()),
        ("tqdm.auto", "progress", lambda result: result.stock.mesh(progress=True)),
    ],
)
def test_a_missing_package_names_its_extra(module, extra, use, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=rf"pip install 'millstock\[{extra}\]'"):
        use(millstock.run(SLOT_PROGRAM, **SHOP))
    assert f"\n{extra} = [" in (ROOT / "pyproject.toml").read_text()


def test_trimesh_and_pyvista_see_the_same_solid():
    result = millstock.run(SLOT_PROGRAM, design=as_mesh(box((0, 0, -10), (50, 20, -1))), **SHOP)
    mesh, solid, surface = result.stock.mesh(), result.stock.to_trimesh(), result.stock.to_pyvista()
    assert (solid.is_volume, surface.n_open_edges) == (True, 0)
    assert [10000 - solid.volume, 10000 - surface.volume] == [SLOT_VOLUME] * 2
    np.testing.assert_array_equal([solid.face_attributes["move"], surface["move"]], [mesh.move_ids] * 2)
    solid.apply_scale(2)  # each is the caller's to change
    surface.points += 1
    assert result.deviation_map.to_pyvista().get_data_range() == pytest.approx((-1, 1), abs=0.01)


def test_tables_go_to_pandas_with_plain_columns():
    result = millstock.run(Source("crash.nc", CRASH + "G1 X40 F300\n"), cutting_data=True, **SHOP)
    (finding,) = result.to_pandas().itertuples()
    assert (finding.kind, finding.file, finding.line, finding.position_x) == ("rapid", "crash.nc", 2, 10)
    cuts = result.to_pandas("cuts")
    assert (cuts.volume.sum(), set(cuts.file), cuts.position_x.iloc[-1]) == (SLOT_VOLUME, {"crash.nc"}, 40)
    moves = result.to_pandas("moves")
    assert (list(moves.kind), list(moves.end_z)) == (["rapid", "rapid", "line"], [5, -2, -2])
    assert result.to_pandas("operations").time.sum() == pytest.approx(result.cycle_time)
    clean = millstock.run(SLOT_PROGRAM, **SHOP).to_pandas()
    assert (len(clean), list(clean.columns)) == (0, list(result.to_pandas().columns))


def test_a_notebook_gets_the_picture_that_would_be_saved(tmp_path):
    stock = millstock.run(SLOT_PROGRAM, **SHOP).stock
    stock.mesh().save_picture(tmp_path / "slot.png", (800, 600))
    assert stock._repr_png_() == (tmp_path / "slot.png").read_bytes()
    gone = millstock.run(SLOT_PROGRAM.replace("Z-2", "Z-11"), **SHOP | {"tools": [Tool("flat", 60)], "resolution": 1})
    assert Image.open(io.BytesIO(gone.stock._repr_png_())).size == (800, 600)


def test_users_text_stays_text_in_a_notebook():
    tags, words, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(millstock.run(Job(Source("<i>.nc", CRASH), name="<u>"), **SHOP)._repr_html_())
    assert tags == {"p", "b", "code", "div", "img", "pre"}
    assert all(text in "".join(words) for text in ("<u>", "<i>.nc:2", "<script>alert(1)</script>"))


def test_a_progress_bar_shows_each_stage_and_then_clears(capsys):
    millstock.run(SLOT_PROGRAM, progress=True, **SHOP)
    shown = capsys.readouterr().err
    assert 0 < shown.index("parse:") < shown.index("cut:")
    assert not shown.split("\r")[-2].strip()


def test_only_a_pass_satisfies_an_assertion():
    millstock.run(SLOT_PROGRAM, **SHOP).assert_passes()
    assert millstock.run(SLOT_PROGRAM, **SHOP)
    crash, unchecked = (
        millstock.run(Source("crash.nc", CRASH), **SHOP),
        millstock.run(SLOT_PROGRAM, tools=SHOP["tools"]),
    )
    assert (bool(crash), bool(unchecked)) == (False, False)
    assert "fail, at crash.nc:2: rapid" in repr(crash)
    with pytest.raises(AssertionError, match=r"(?s)^job: fail, at crash.nc:2: rapid.* 2 \| G0 Z-2"):
        crash.assert_passes()
    with pytest.raises(AssertionError, match="the stock was guessed"):
        unchecked.assert_passes()
