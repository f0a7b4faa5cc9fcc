"""Runs the samples in the README and the manual, a page at a time, in a folder that has the files which they name."""

import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT
from shop import box

import millstock

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLE = re.compile(r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?:    \S.*\n)+)", re.MULTILINE)
STOCK = "[stock]\nbox = [[0, 0, -20], [100, 100, 0]]\n"
PROGRAM = "G21 T1 M6\nG0 X-10. Y50. Z5.\nG1 Z-2. F600\n" + "".join(f"X{x}.\n" for x in range(-9, 120)) + "G0 Z5.\nM2\n"
FLAT = {"type": "flat end mill", "unit": "millimeters", "geometry": {"DC": 6}, "post-process": {"number": 1}}
FILES = dict.fromkeys(["part.nc", "top.nc", "bottom.nc", "chamfer.nc"], PROGRAM) | {
    "job.toml": f'program = "part.nc"\nresolution = 0.5\n{STOCK}[[tool]]\nshape = "flat"\ndiameter = 6\n',
    "shop.tools": json.dumps({"data": [FLAT]}),
}
TESTED_ELSEWHERE = {
    "cc": "tests/shipping/test_consumers.py",
    "cmake": "tests/shipping/test_consumers.py",
    "pip": "tests/shipping/test_wheel.py",
    "build/millstock_viewer": "tests/python/test_viewer.py",
    "tar": "bench/cuda/pack",  # for a machine with a GPU
}


def execute(*words):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "build" / "python")}
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"


class Page:
    """A method for each language. Python samples share their names, as a reader's session would."""

    def __init__(self):
        self.names = {"__name__": "__main__", "millstock": millstock}

    def python(self, text):
        code, before = compile(text, "sample", "exec"), set(self.names)
        if "import cupy" in text and not importlib.util.find_spec("cupy"):
            return
        exec(code, self.names)
        for name in self.names.keys() - before:
            if name.startswith("test_"):
                self.names[name]()

    def c(self, text, compiler=("cc", "-std=c99"), source="sample.c"):
        Path(source).write_text(text)
        linking = [f"-L{COMMAND.parent}", f"-Wl,-rpath,{COMMAND.parent}", "-lmillstock", "-o", "sample"]
        execute(*compiler, "-Wall", "-Werror", "-pedantic", f"-I{ROOT / 'capi'}", source, *linking)
        execute("./sample")

    def cpp(self, text):
        eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
        self.c(text, ("c++", "-std=c++20", f"-I{ROOT / 'include'}", *eigen), "sample.cpp")

    def toml(self, text):
        """Most are a part of a job."""
        keys = tomllib.loads(text).keys()
        whole = (
            ("" if keys & {"program", "setup"} else 'program = "top.nc"\n') + text + ("" if "stock" in keys else STOCK)
        )
        assert millstock.run(millstock.Job.parse(whole), tool_library="shop.tools", resolution=2).moves > 100

    def sh(self, text):
        for line in text.replace("\\\n", " ").splitlines():
            for command in line.split("&&"):
                if words := shlex.split(command, comments=True):
                    self.command(*words)

    def command(self, name, *arguments):
        if name in {"millstock", "build/millstock"}:
            execute(COMMAND, *((arguments[0], "--help") if "JOB" in arguments else arguments))
        elif name in {"python", "python3"} and arguments[0].startswith("examples/"):
            execute(sys.executable, *arguments)
        elif name == "make":
            execute("make", "--dry-run", "-C", ROOT, *arguments)
        elif name != "millstock-cuda/trial.py":
            script = arguments[0] if name in {"python", "python3"} else TESTED_ELSEWHERE.get(name, name)
            assert (ROOT / script).exists(), f"nothing runs {name}"

    def cmake(self, text):
        """The shipping tests build a consumer by each route, with these targets."""
        consumer = (ROOT / "tests" / "shipping" / "consumer" / "CMakeLists.txt").read_text()
        assert all(command in consumer for command in re.findall(r"^\w+\(", text, re.MULTILINE))
        assert set(re.findall(r"millstock::(\w+)", text)) <= {"shared", "static", "headers"}


def samples_of(page):
    """A fence with no language holds output, and an indented block holds commands."""
    found = SAMPLE.findall(page.read_text())
    return [(kind or "sh", text or textwrap.dedent(commands)) for kind, text, commands in found if kind or commands]


@pytest.mark.parametrize("page", [page for page in PAGES if samples_of(page)], ids=lambda page: page.name)
def test_the_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    box((0, 0, -20), (100, 100, -2)).export("part.stl")
    shutil.copytree(ROOT / "examples", "examples")
    for job in (tmp_path / "examples").glob("*.toml"):  # coarse, to be quick
        job.write_text(re.sub(r"(?m)^resolution = .*", "resolution = 0.5", job.read_text()))
    reader = Page()
    for language, text in samples_of(page):
        getattr(reader, language)(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", SAMPLE.sub("", page.read_text())):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_c_header_says_of_every_call_who_may_make_it_and_what_it_hands_over():
    header = (ROOT / "capi" / "millstock.h").read_text()
    calls = re.findall(r"^(.*)\nMILLSTOCK_API ([^(]*)\(([^;]*);", header, re.MULTILINE)
    handles = "|".join(re.findall(r"typedef struct (\w+) \1;", header))
    assert len(calls) == header.count("\nMILLSTOCK_API")
    for comment, name, arguments in calls:
        changed, made = (
            re.match(rf"\s*(?:{handles})\* (\w+)", arguments),
            re.search(r"millstock_\w+\*\* (\w+)", arguments),
        )
        threads = f"Needs `{changed[1]}` to itself" if changed else "Thread-safe"
        handed = f"Gives `\\*{made[1]}`" if made else "Frees it" if name.endswith("_free") else "(Lends|Gives nothing)"
        assert re.search(rf"{threads}\. {handed}", comment), name


def test_everything_public_has_a_docstring():
    things = {name: getattr(millstock, name) for name in millstock.__all__ if callable(getattr(millstock, name))}
    for name, kind in list(things.items()):
        members = vars(kind).items() if isinstance(kind, type) else ()
        things |= {f"{name}.{key}": one for key, one in members if key[0] != "_" and hasattr(one, "__get__")}
    assert [name for name, thing in things.items() if not thing.__doc__] == []
