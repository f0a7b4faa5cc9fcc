import json
import math
import shutil
import sys

import pytest
from conftest import ROOT, VERSION, WERROR, cached, loaded_by, run

JOB = """program = "slot.nc"
stock.box = [[0, 0, -10], [50, 20, 0]]
tool = [{ number = 1, shape = "flat", diameter = 6 }]
"""
SCRIPT = "import millstock; result = millstock.run('slot.toml'); print(result.removed_volume)"
SLOT_VOLUME = pytest.approx(2 * (30 * 6 + 9 * math.pi), rel=1e-4)


def test_a_wheel_built_from_the_sdist_runs_a_job_with_nothing_else(checkout, tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, checkout)
    run("tar", "-xf", f"millstock-{VERSION}.tar.gz", cwd=tmp_path)
    sources = tmp_path / f"millstock-{VERSION}"
    quickly = cached(sources) | {"CMAKE_ARGS": f"{WERROR} -DMILLSTOCK_CUDA=OFF", "SKBUILD_BUILD_DIR": "build"}
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, sources, env=quickly)
    for folder in [checkout, sources]:
        shutil.rmtree(folder)

    clean = tmp_path / "clean"
    run(sys.executable, "-m", "venv", "--without-pip", clean)
    python, command = clean / "bin" / "python", clean / "bin" / "millstock"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *tmp_path.glob("*.whl"))
    (tmp_path / "slot.nc").write_text("G21 S9000 M3 G0 X10 Y10 Z5\nG1 Z-2 F300\nX40\nG0 Z5\nM2\n")
    (tmp_path / "slot.toml").write_text(JOB)
    assert float(run(python, "-I", "-c", SCRIPT, cwd=tmp_path)) == SLOT_VOLUME
    assert json.loads(run(command, "run", "slot.toml", "--json", cwd=tmp_path))["removed_volume"] == SLOT_VOLUME

    package = next(clean.glob("lib/*/site-packages/millstock"))
    assert {file.name for file in package.iterdir()} >= {"py.typed", "_core.pyi"}
    for file in [command, *package.glob("_core*.so")]:
        loaded = loaded_by(file)
        assert f"libmillstock.so.{VERSION.split('.')[0]}" in loaded
        assert {path.resolve().parent for path in loaded.values()} == {package.resolve()}


def test_with_a_library_missing_and_no_network_the_build_names_one_command(tmp_path):
    flags = ["-DMILLSTOCK_PYTHON=ON", "-DMILLSTOCK_CUDA=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_xsimd=ON"]
    printed = run("cmake", "-S", ROOT, "-B", tmp_path, "-GNinja", *flags, env={"GIT_ALLOW_PROTOCOL": "file"}, status=1)
    (remedy,) = (line for line in printed.splitlines() if "apt-get install" in line)
    assert set(remedy.split()) >= {"g++", "libxsimd-dev", "libtbb-dev", "libminizip-dev", "python3-dev"}
