"""Compares the interface of millstock.h with capi/millstock.abi, by abidiff. `--update` makes it the new baseline.

Functions and constants may be added, and fields appended to a struct that begins with `size`. Any other change breaks
a program that is already compiled, and needs a new major version.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

CAPI = Path(__file__).parents[2] / "capi"
HEADER, BASELINE = CAPI / "millstock.h", CAPI / "millstock.abi"
DECLARATION = re.compile(r"^(MILLSTOCK_API [^;(]*?(\w+)\([^;]*);", re.MULTILINE)


def without_comments(header):
    return re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)


def functions(header):
    return {name for _, name in DECLARATION.findall(without_comments(header))}


def describe(header, folder):
    """abidw's XML, for a library in which each function is empty. So the real one needs no debugging information."""
    header = without_comments(header)
    constants = re.findall(r"\b(MILLSTOCK_\w+) =", header) + re.findall(r"#define (MILLSTOCK_\w+) [-(\d]", header)
    # abidiff sees only what a function can reach, and no macro.
    values = ", ".join(f"value_of_{name} = {name}" for name in constants)
    source = DECLARATION.sub(r"\1 {}", header) + f"enum constant {{ {values} }}; void constants(enum constant c) {{}}"
    compiler = ["gcc", "-x", "c", "-g", "-w", "-shared", "-fPIC", "-o", folder / "stub.so", "-"]
    subprocess.run(compiler, input=source, text=True, check=True)
    terse = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-architecture", "--no-elf-needed"]
    return subprocess.check_output(["abidw", *terse, "--type-id-style", "hash", folder / "stub.so"], text=True)


def drop_appended_fields(old, new):
    """Cuts each struct that may grow back to its old length. A suppression would also hide changes to its old fields.

    A field in what was padding stays, and so is reported: an older caller's `size` covers it, with any bytes there.
    """
    old_bits = {
        struct.get("name"): int(struct.get("size-in-bits"))
        for struct in old.iter("class-decl")
        if struct.find("data-member[@layout-offset-in-bits='0']/var-decl[@name='size']") is not None
    }
    for struct in new.iter("class-decl"):
        if bits := old_bits.get(struct.get("name")):
            for field in struct.findall("data-member"):
                if int(field.get("layout-offset-in-bits")) >= bits:
                    struct.remove(field)
            struct.set("size-in-bits", str(min(bits, int(struct.get("size-in-bits")))))


def breaks(header, baseline=BASELINE):
    """abidiff's report on the changes that are not allowed. Empty if there are none."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        new = ElementTree.fromstring(describe(header, folder))
        drop_appended_fields(ElementTree.parse(baseline), new)
        ElementTree.ElementTree(new).write(folder / "new.abi")
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", baseline, folder / "new.abi"]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return f"abidiff exited with {done.returncode}\n{done.stdout}" if done.returncode else ""


if __name__ == "__main__":
    if sys.argv[1:] != ["--update"]:
        sys.exit(breaks(HEADER.read_text()) or None)
    with tempfile.TemporaryDirectory() as scratch:
        BASELINE.write_text(describe(HEADER.read_text(), Path(scratch)))
