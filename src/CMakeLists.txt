millstock_find_headers(xsimd tomlplusplus nlohmann_json fmt)
millstock_find_stb()

# The libraries, and the objects with flags of their own, that go with millstock_core's.
add_library(millstock_linked INTERFACE)
millstock_link_c(minizip minizip/unzip.h FOLDERS . contrib
                 PATTERNS adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c contrib/minizip/ioapi.c contrib/minizip/unzip.c)
millstock_link_c(zstd zstd.h FOLDERS lib DEFINITIONS ZSTD_DISABLE_ASM PATTERNS lib/common/*.c lib/*compress/*.c)
millstock_link_tbb()

add_library(millstock_kernels OBJECT kernels/dispatch.cpp)
target_include_directories(millstock_kernels PUBLIC .)
target_link_libraries(millstock_kernels PUBLIC millstock_own_headers)
target_sources(millstock_linked INTERFACE $<TARGET_OBJECTS:millstock_kernels>)

function(millstock_add_kernels isa)
  add_library(millstock_${isa} OBJECT kernels/simd.cpp)
  target_link_libraries(millstock_${isa} PRIVATE millstock_own_headers xsimd)
  target_compile_definitions(millstock_${isa} PRIVATE MILLSTOCK_ISA="${isa}" MILLSTOCK_KERNELS=${isa}_kernels)
  # Always optimised, so that no function is left out of line for the linker to share. GCC 12 warns of its own
  # AVX-512 header (its bug 105593).
  target_compile_options(millstock_${isa} PRIVATE ${ARGN} -O3 -ffp-contract=fast
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
  if(MINGW)
    # There GCC does not align the stack for the wide registers that it spills (its bug 54412).
    target_compile_options(millstock_${isa} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  endif()
  target_sources(millstock_linked INTERFACE $<TARGET_OBJECTS:millstock_${isa}>)
endfunction()

if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi)
  millstock_add_kernels(sse2 -march=x86-64)
  millstock_add_kernels(avx2 ${avx2})
  millstock_add_kernels(avx512 ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512cd -mavx512vl)
  target_compile_definitions(millstock_kernels PRIVATE MILLSTOCK_X86_KERNELS)
elseif(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  millstock_add_kernels(neon)
  target_compile_definitions(millstock_kernels PRIVATE MILLSTOCK_NEON_KERNELS)
endif()

add_library(millstock_core STATIC
  cuda/backends.cpp
  engine/checks.cpp engine/programs.cpp engine/stock.cpp
  host/files.cpp host/resources.cpp
  saved/encoding.cpp saved/stock_file.cpp
  input/header.cpp input/inputs.cpp input/mesh_reader.cpp input/tool_library.cpp input/tool_sheet.cpp
  job/camotics.cpp job/checks.cpp job/choices.cpp job/job.cpp job/job_file.cpp job/reading.cpp job/result_json.cpp job/run.cpp
  job/amendments.cpp job/loose_pieces.cpp job/machine_keys.cpp job/preparation.cpp job/subprograms.cpp job/tool_crib.cpp
  engine/cutting.cpp job/cutting.cpp output/report/report.cpp output/summary.cpp output/wording.cpp
  output/mesh_file.cpp output/picture.cpp output/raster.cpp output/simplify.cpp)
millstock_compile_by_folder(millstock_core)
target_include_directories(millstock_core PUBLIC .)
target_compile_definitions(millstock_core PUBLIC MILLSTOCK_SEPARATE)
# toml++ is used as headers even where a library of it is installed, so that nothing more is needed at run time.
target_include_directories(millstock_core SYSTEM PRIVATE ${MILLSTOCK_STB_DIR}
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(millstock_core PUBLIC millstock_own_headers
                      PRIVATE millstock_linked nlohmann_json::nlohmann_json fmt::fmt-header-only)

if(MILLSTOCK_CUDA)
  add_subdirectory(cuda)
endif()
