import ctypes
import math

import abi
import pytest
from conftest import BUILD, VERSION, run

HEADER = abi.HEADER.read_text()
LIBRARY = BUILD / "libmillstock.so"


def test_the_interface_is_compatible_with_the_baseline():
    assert (report := abi.breaks(HEADER)) == "", report


@pytest.mark.parametrize(
    ("old", "new", "reported"),
    [
        ("} millstock_tool;", "double more; } millstock_tool;", None),
        ("} millstock_status;", ", MILLSTOCK_MORE = 99 } millstock_status;", None),
        ("} millstock_status;", "} millstock_status;\nMILLSTOCK_API int millstock_more(void);", None),
        ("} millstock_error;", "double more; } millstock_error;", "more"),
        ("} millstock_move;", "double more; } millstock_move;", "more"),
        ("int32_t number;", "int32_t number, in_padding;", "in_padding"),
        ("double from[3], to[3];", "double to[3], from[3];", "offset changed"),
        ("size_t holder_sections;", "double holder_sections, more;", "holder_sections"),
        ("size_t holder_sections;", "", "holder_sections"),
        ("millstock_version(void)", "millstock_version(int part)", "millstock_version"),
        ("millstock_version(void)", "millstock_release(void)", "millstock_version"),
        ("(const char* stage, double fraction", "(const char* stage, float fraction", "float"),
        ("MILLSTOCK_MOVE_DWELL = 3", "MILLSTOCK_MOVE_DWELL = 9", "MILLSTOCK_MOVE_DWELL"),
        ("MILLSTOCK_NO_TOOL (-1)", "MILLSTOCK_NO_TOOL (-2)", "MILLSTOCK_NO_TOOL"),
    ],
)
def test_the_check_allows_growth_and_nothing_else(tmp_path, old, new, reported):
    (tmp_path / "now.abi").write_text(abi.describe(HEADER, tmp_path))
    assert old in HEADER
    report = abi.breaks(HEADER.replace(old, new, 1), tmp_path / "now.abi")
    assert reported in report if reported else report == ""


def test_the_library_exports_what_the_header_declares_and_no_more():
    exported = set(run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY).split())
    assert exported == abi.functions(HEADER)
    assert all(name.startswith("millstock_") for name in exported)


def test_the_soname_has_the_major_version():
    assert f"soname: [libmillstock.so.{VERSION.split('.')[0]}]" in run("readelf", "-d", LIBRARY, env={"LC_ALL": "C"})


@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c", "c2x"), ("c++", "c++11"), ("c++", "c++20")])
def test_the_header_stands_alone_without_a_warning(language, standard):
    strict = ["-pedantic-errors", "-Wall", "-Wextra", "-Wundef", "-Wshadow", "-Werror"]
    assert run("gcc", "-x", language, f"-std={standard}", *strict, "-fsyntax-only", abi.HEADER) == ""


def test_ctypes_cuts_a_slot_with_structs_that_are_older_and_shorter():
    size, number, handle = ctypes.c_size_t, ctypes.c_double, ctypes.c_void_p

    def older(*fields):
        """A struct with its size and only these fields, with rubbish where later ones would be."""
        types = [size, *(type(field) for field in fields), ctypes.c_char * 256]
        struct = type("Older", (ctypes.Structure,), {"_fields_": [(f"f{i}", kind) for i, kind in enumerate(types)]})
        return ctypes.byref(struct(ctypes.sizeof(struct) - 256, *fields, b"\xff" * 256))

    library = ctypes.CDLL(LIBRARY)
    library.millstock_version.restype = ctypes.c_char_p
    assert library.millstock_version().decode() == VERSION

    blank = older((number * 6)(0, 0, -10, 50, 20, 0))
    tool = older(ctypes.c_int32(1), ctypes.c_char_p(b"flat"), number(6))
    options, one_thread = older(number(0.1)), older(size(1))
    text = b"G21 G0 X10 Y10 Z5\nG1 Z-2 F300\nX40\n"
    stock, program, removed = handle(), handle(), number()
    assert library.millstock_stock_create(blank, options, None, ctypes.byref(stock), None) == 0
    assert library.millstock_stock_set_tool(stock, tool, None) == 0
    assert library.millstock_program_parse(text, size(len(text)), older(), None, ctypes.byref(program), None) == 0
    assert library.millstock_stock_cut_program(stock, program, one_thread, None) == 0
    assert library.millstock_stock_removed_volume(stock, None, ctypes.byref(removed), None) == 0
    library.millstock_program_free(program)
    library.millstock_stock_free(stock)
    assert removed.value == pytest.approx(2 * (30 * 6 + 9 * math.pi), rel=1e-4)
