# A thin front for the CMake presets. Each target first installs what it needs.
.PHONY: demo build viewer develop test lint format sanitize stress portability shipping abi-baseline clang aarch64 windows bench bench-wide clean

export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
export CCACHE_BASEDIR ?= $(CURDIR)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell getconf _NPROCESSORS_ONLN)
CXX_FILES = $(wildcard $(shell git ls-files -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' '*.cu'))

demo: build
	build/millstock run examples/dial.toml --no-checks --mesh build/dial.stl --image build/dial.png
	@echo "Wrote build/dial.stl and build/dial.png"

build:
	@cmake/install-dependencies build
	cmake --preset release --log-level=WARNING
	cmake --build build --target millstock_command millstock_shared

viewer:
	@cmake/install-dependencies build viewer
	cmake --preset release --log-level=WARNING -DMILLSTOCK_VIEWER=ON
	cmake --build build --target millstock_viewer

develop:
	@cmake/install-dependencies build viewer test
	cmake --preset develop --log-level=WARNING -DMILLSTOCK_VIEWER=ON $(CMAKE_FLAGS)

test: develop
	cmake --build build
	ctest --test-dir build --output-on-failure -j $(CMAKE_BUILD_PARALLEL_LEVEL)
	.venv/bin/pytest -q -n $(CMAKE_BUILD_PARALLEL_LEVEL)

lint: develop
	@cmake/install-dependencies lint
	clang-format --dry-run --Werror $(CXX_FILES)
	.venv/bin/ruff format --check
	.venv/bin/ruff check
	.venv/bin/mypy
	cmake/tidy

format:
	clang-format -i $(CXX_FILES)
	.venv/bin/ruff check --fix-only
	.venv/bin/ruff format

sanitize:
	@cmake/install-dependencies build clang
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize
	ctest --test-dir build/sanitize --output-on-failure -j $(CMAKE_BUILD_PARALLEL_LEVEL)

FIRST = 0
COUNT = 100000
stress: develop
	cmake --build build --target millstock_tests
	MILLSTOCK_JOBS="$(FIRST) $(COUNT)" build/tests/millstock_tests "[stress]"

portability: develop
	@cmake/install-dependencies portability
	cmake --build build --target millstock_tests
	tests/portability

# Python would set a locale where there is none, and the compiler cache tells locales apart.
shipping: export PYTHONCOERCECLOCALE = 0
shipping: develop
	@cmake/install-dependencies shipping
	cmake --build build --target millstock_command millstock_shared
	.venv/bin/pytest -q -n $(CMAKE_BUILD_PARALLEL_LEVEL) --dist loadfile tests/shipping

abi-baseline:
	@cmake/install-dependencies shipping
	python3 tests/shipping/abi.py --update

aarch64 windows: SOURCES = -C build/sources/use.cmake
windows: export WINEPREFIX = $(CURDIR)/build/windows/wine
windows: export WINEDEBUG = -all
windows: export LC_ALL = C.UTF-8
clang aarch64 windows:
	@cmake/install-dependencies build $@
	@$(if $(SOURCES),cmake/unpack-sources)
	cmake --preset $@ --log-level=WARNING $(SOURCES) $(CMAKE_FLAGS)
	cmake --build build/$@
	$(if $(filter windows,$@),wine wineboot)
	ctest --test-dir build/$@ --output-on-failure -j $(CMAKE_BUILD_PARALLEL_LEVEL)

bench: develop
	cmake --build build --target millstock_bench millstock_command millstock_python yardstick truth
	.venv/bin/python bench/run.py $(BENCH_FLAGS)

bench-wide: develop
	cmake --build build --target wide_c wide_headers millstock_command millstock_python yardstick
	PYTHONPATH=$(CURDIR)/build/python .venv/bin/python bench/wide/rank.py $(BENCH_FLAGS)

clean:
	rm -rf build
