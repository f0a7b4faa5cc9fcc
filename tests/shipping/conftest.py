import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build"
VERSION = re.search(r"project\(millstock VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
RUNTIMES = re.compile(r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so")

# With the compiler and flags of build/, and in a folder as deep in its sources, the compiler cache has the engine.
SETTINGS = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
WERROR = f"-DMILLSTOCK_WERROR={SETTINGS['MILLSTOCK_WERROR']}"


def cached(sources):
    return {
        "CXX": SETTINGS["CMAKE_CXX_COMPILER"],
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CCACHE_BASEDIR": str(sources),
    }


def run(*command, cwd=None, env=None, status=0):
    """What the command prints, on both streams."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def loaded_by(file):
    """The path of each library that the file loads, but for the C and C++ runtimes."""
    return {
        name: Path(path)
        for name, path in re.findall(r"(\S+) => (.*?)(?: \(0x.*)?\n", run("ldd", file))
        if not RUNTIMES.match(name)
    }


@pytest.fixture
def checkout(tmp_path):
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (tmp_path / "millstock" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, tmp_path / "millstock" / name)
    return tmp_path / "millstock"
