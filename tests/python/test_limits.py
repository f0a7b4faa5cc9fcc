"""Input past a limit, under a cap on memory; and saves that are killed."""

import resource
import signal
import stat
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT, SLOT_JOB, command

import millstock

CAP = 250_000_000
START = "G21 G0 X0 Y0 Z5 F100\n"


def refusal(*arguments):
    """A process that passes its cap, or its seconds of processor time, does not exit with 2."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = command(*arguments, preexec_fn=cap)
    assert done.returncode == 2, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("o1 while [1]\nG2 I1\no1 endwhile", "a loop that never ends"),
        ("G83 X1 Z-900 R1 Q0.00001", "a peck or a step that is too small"),
        ("G91 G81 X0.00001 Z-1 R0 L9000000", "moves up to this line cannot fit in memory"),
        ("G2 I20 P100000\n" * 11, "more than 10000000 steps"),
        ("G2 I400000 P100000", "more than 100000000 segments"),
        ("o1 sub\no1 call\no1 endsub\no1 call", "nested more than 100 deep"),
        ("G1 X" + "[" * 9999, "nested more than 100 deep"),
        ("G1 X1000001", "more than 1 km"),
    ],
    ids=lambda text: text[:20],
)
def test_a_program_past_a_limit_is_refused_at_its_line(slot, code, cause):
    slot.with_suffix(".nc").write_text(START + code)
    message = refusal("run", slot, "--threads", 1)
    assert message.startswith(f"{slot.with_suffix('.nc')}:")
    assert cause in message


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("job.toml", lambda: "a." * 200_000 + "a = 1", "nested more than 100 deep"),
        ("job.toml", lambda: "[" + '"\\",".' * 200_000 + "a]", "nested more than 100 deep"),
        ("job.toml", lambda: "a = " + "[" * 9999, "nested value depth of 256"),
        ("job.toml", lambda: "[[tool]]\nshape = 'flat'\ndiameter = 6\n" * 10_001, "the 10000 that a job may have"),
        ("job.toml", lambda: f"program = {['a.nc'] * 1001}", "more than 1000 programs"),
        ("job.camotics", lambda: "[" * 9999, "nested more than 100 deep"),
    ],
)
def test_a_job_past_a_limit_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text())
    assert cause in refusal("path", tmp_path / name)


@pytest.mark.parametrize(("text", "cause"), [("program = деталь.nc", "straight quotes"), ("[=]", "parsing key")])
def test_a_slip_in_a_job_file_is_refused_at_its_line(slot, text, cause):
    slot.write_text(f"# é\n{text}", encoding="utf-8")
    with pytest.raises(millstock.InputError, match=f"(?s)toml:2: .*{cause}"):
        millstock.path(slot)


@pytest.mark.parametrize("quoted", ["'{}'", '"\\"{}"', '"""\n"{}\n"""'])
def test_comments_and_strings_may_hold_any_text(slot, quoted):
    text = "é." * 200
    slot.write_text(f"# {text}\n{SLOT_JOB}[[operation]]\nname = {quoted.format(text)}\n", encoding="utf-8")
    assert millstock.path(slot).moves == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [(lambda: " " * (65 << 20), "larger than 64 MiB"), (lambda: "[" + "0," * 4_000_001, "4000000 values")],
)
def test_an_archive_that_swells_is_refused(slot, text, cause):
    with zipfile.ZipFile(slot.with_suffix(".tools"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("tools.json", text())
    assert cause in refusal("path", slot, "--tool-library", slot.with_suffix(".tools"))


def test_a_table_of_too_many_tools_is_refused(slot):
    slot.with_suffix(".tbl").write_text("".join(f"T{number} D6\n" for number in range(10_001)))
    assert "more than 10000 tools" in refusal("path", slot, "--tool-library", slot.with_suffix(".tbl"))


@pytest.mark.parametrize(("size", "cause"), [(3 << 30, "larger than 2048 MiB"), (1 << 30, "1024 MiB cannot fit")])
def test_a_file_too_large_is_refused_unread(slot, size, cause):
    with slot.with_suffix(".stl").open("wb") as sparse:
        sparse.truncate(size)
    assert cause in refusal("run", slot, "--stock", slot.with_suffix(".stl"))


def test_what_is_no_plain_file_is_refused_without_waiting(slot):
    pipe = slot.with_name("pipe.nc")
    subprocess.run(["mkfifo", pipe], check=True)
    assert "a pipe or a device" in refusal("path", pipe)
    assert "not a plain file" in refusal("run", slot, "--threads", 1, "--junit", pipe)
    assert "Is a directory" in refusal("path", slot.parent)


def test_the_default_memory_limit_keeps_within_the_cap(slot):
    slot.with_suffix(".nc").write_text(START + "G1 Z-1\nX50 Y20")
    limit = f"the limit is {CAP // 5 * 4 >> 20} MiB"
    assert limit in refusal("run", slot, "--threads", 1, "--resolution", 0.001)
    picture = ("--image", slot.with_suffix(".png"), "--image-size", "8192,8192")
    assert "8192 x 8192 pixels cannot fit" in refusal("run", slot, "--threads", 1, *picture)


SAVE_AND_DIE = """
import os, resource, signal, sys
import millstock
stock = millstock.run(sys.argv[1], threads=1).stock
size = len(stock.to_bytes())
for fraction in (0, 0.01, 0.5, 0.999):
    if os.fork() == 0:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(fraction * size),) * 2)
        stock.save(sys.argv[2])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_save_that_is_killed_half_way_leaves_the_earlier_file(slot):
    path = slot.with_suffix(".stock")
    millstock.run(slot, resolution=1).stock.save(path)
    earlier = path.read_bytes()
    script = [sys.executable, "-c", SAVE_AND_DIE, slot, path]
    done = subprocess.run(script, cwd=ROOT / "build" / "python", capture_output=True, text=True, check=True)
    assert done.stdout.split() == [str(-signal.SIGXFSZ)] * 4
    assert path.read_bytes() == earlier


def test_a_file_that_is_replaced_stays_private(slot):
    path = slot.with_suffix(".stl")
    path.touch(0o600)
    assert command("run", slot, "--mesh", path).returncode == 0
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
