import json
import re
import shlex

import pytest
from conftest import BUILD, ROOT, VERSION, WERROR, cached, loaded_by, run

CONSUMER = ROOT / "tests" / "shipping" / "consumer"
SLOT = "removed 416.5"  # 2 * (30 * 6 + 9 * pi)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and used from another."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def build(folder, route, languages, kinds, *flags, env=None):
    """Builds the consumer, and runs each of its programs. Returns what building printed."""
    flags += (f"-DROUTE={route}", f"-DLANGUAGES={languages}", f"-DKINDS={';'.join(kinds)}")
    printed = run("cmake", "-S", CONSUMER, "-B", folder, "-GNinja", *flags, env=env)
    printed += run("cmake", "--build", folder, env=env)
    for kind in kinds:
        assert run(folder / f"with_{kind}", cwd=folder).startswith("24\n" if kind == "headers" else SLOT)
    return printed


def test_nothing_installed_names_the_checkout_or_the_prefix(prefix):
    for file in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        assert str(ROOT) not in file.read_text()
        assert str(prefix.parent) not in file.read_text()
    for file in [prefix / "bin" / "millstock", *prefix.rglob("libmillstock.so")]:
        assert str(ROOT) not in run("readelf", "-d", file)


def test_the_installed_command_runs(prefix):
    assert run(prefix / "bin" / "millstock", "--version") == VERSION + "\n"


def test_a_project_in_c_finds_both_libraries_without_eigen(prefix, tmp_path):
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON"]
    build(tmp_path, "find_package", "C", ["shared", "static"], *flags)
    assert any(path.is_relative_to(prefix) for path in loaded_by(tmp_path / "with_shared").values())
    assert not any("millstock" in name for name in loaded_by(tmp_path / "with_static"))


def test_the_installed_headers_link_nothing(prefix, tmp_path):
    build(tmp_path, "find_package", "CXX", ["headers"], f"-DCMAKE_PREFIX_PATH={prefix}")
    assert loaded_by(tmp_path / "with_headers") == {}


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_gives_all_that_a_c_compiler_needs(prefix, tmp_path, static):
    folder = next(prefix.rglob("pkgconfig"))
    query = ["pkg-config", "--cflags", "--libs", *(["--static"] if static else []), f"millstock = {VERSION}"]
    flags = shlex.split(run(*query, env={"PKG_CONFIG_LIBDIR": str(folder)}))
    archive = ["-l:libmillstock.a", "-Wl,--as-needed"] if static else []
    run("cc", ROOT / "examples" / "slot.c", *archive, *flags, "-o", tmp_path / "slot")
    assert run(
        tmp_path / "slot", cwd=tmp_path, env={} if static else {"LD_LIBRARY_PATH": str(folder.parent)}
    ).startswith(SLOT)


@pytest.mark.parametrize("route", ["add_subdirectory", "FetchContent"])
def test_a_project_that_builds_millstock_gets_its_targets_and_nothing_else(checkout, route):
    folder = checkout / "build"
    # Generated sources get the paths that they have in our own build, for the sake of the compiler cache.
    for part in ["src", "capi"]:
        (folder / part).mkdir(parents=True)
        (folder / "millstock").mkdir(exist_ok=True)
        (folder / "millstock" / part).symlink_to(folder / part)
    flags = [f"-DSOURCE={checkout}", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", WERROR]
    printed = build(folder, route, "C;CXX", ["shared", "static", "headers"], *flags, env=cached(checkout))

    assert "warning" not in printed.lower()
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        if "CMakeFiles/with_" in entry["command"]:
            assert not re.search(r" -(W|f|m|I|D(?!NDEBUG))", entry["command"])
    assert "Total Tests: 0" in run("ctest", "--test-dir", folder, "-N")
    assert "millstock_command" not in run("ninja", "-C", folder, "-t", "targets")
    run("cmake", "--install", folder, "--prefix", checkout / "prefix")
    assert not (checkout / "prefix").exists()
    settings = re.findall(
        r"^(\w+):(?!INTERNAL|STATIC|UNINITIALIZED)", (folder / "CMakeCache.txt").read_text(), re.MULTILINE
    )
    expected = r"MILLSTOCK_.*|\w+_DIR|FETCHCONTENT_.*|CMAKE_(?!CUDA|INSTALL_\w+DIR).*"
    assert [name for name in settings if not re.fullmatch(expected, name)] == []


def test_the_headers_alone_need_only_eigen_and_leave_the_build_type_alone(tmp_path):
    build(tmp_path, "add_subdirectory", "CXX", ["headers"], f"-DSOURCE={ROOT}", "-DMILLSTOCK_LIBRARY=OFF")
    cache = (tmp_path / "CMakeCache.txt").read_text()
    assert re.findall(r"^(\w+)_DIR:PATH", cache, re.MULTILINE) == ["Eigen3"]
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
