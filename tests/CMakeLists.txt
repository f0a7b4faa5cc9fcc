millstock_find_headers(Catch2)

add_library(millstock_test_main OBJECT support/main.cpp)
target_include_directories(millstock_test_main PUBLIC .)
target_link_libraries(millstock_test_main PUBLIC Catch2::Catch2)
if(NOT MSVC AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  target_compile_options(millstock_test_main PUBLIC -O1)  # quicker to build, and quick enough to run
endif()

add_executable(millstock_tests
  gcode/dialect_test.cpp
  gcode/interpreter_test.cpp
  geometry/arc_test.cpp
  runtime/decimal_test.cpp
  simulation/simulation_test.cpp
  stock/cut_test.cpp
  stock/voxel_test.cpp
  stress/random_jobs_test.cpp
  surface/mesh_test.cpp
  tool/tool_test.cpp
  capi/capi_test.cpp
  machine/kinematics_test.cpp)
set_source_files_properties(capi/capi_test.cpp machine/kinematics_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(millstock_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(millstock_tests PRIVATE millstock::static millstock_core millstock_test_main)

foreach(folder capi gcode geometry machine runtime simulation stock stress surface tool voxel)
  add_test(NAME ${folder} COMMAND millstock_tests "[${folder}]" --warn NoAssertions)
endforeach()

if(MILLSTOCK_COMMAND)
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:millstock_command>)
  add_test(NAME paths COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -P ${CMAKE_CURRENT_SOURCE_DIR}/host/paths_test.cmake)
endif()

# It stands in for glibc's allocator, and is quicker to build unoptimised than it is to run.
if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  add_executable(millstock_faults stress/faults.cpp)
  target_link_libraries(millstock_faults PRIVATE millstock::shared)
  target_compile_options(millstock_faults PRIVATE -O0)
  if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    target_compile_definitions(millstock_faults PRIVATE MILLSTOCK_SANITIZED)
  endif()
  add_test(NAME faults COMMAND millstock_faults 0 8 4)
endif()

if(CMAKE_CXX_FLAGS MATCHES -fsanitize=fuzzer)
  add_executable(millstock_fuzz fuzz/targets.cpp)
  target_include_directories(millstock_fuzz PRIVATE .)
  target_link_libraries(millstock_fuzz PRIVATE millstock::static)
  target_compile_options(millstock_fuzz PRIVATE -O0)
  target_link_options(millstock_fuzz PRIVATE -fsanitize=fuzzer)
  # Tracing comparisons helps the fuzzer through a reader. In the loops that cut and check it only takes the time.
  set(numeric kernels/dispatch.cpp kernels/simd.cpp engine/stock.cpp engine/checks.cpp engine/cutting.cpp)
  list(TRANSFORM numeric PREPEND ${PROJECT_SOURCE_DIR}/src/)
  set_property(SOURCE ${numeric} TARGET_DIRECTORY millstock_core PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

# ThreadSanitizer must see all of the code, and cannot be combined with the other sanitizers. It also needs addresses
# to be less random than newer kernels make them.
if(LINUX AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_executable(millstock_threads_test simulation/threads_test.cpp)
  target_link_libraries(millstock_threads_test PRIVATE millstock::headers)
  target_compile_options(millstock_threads_test PRIVATE -O1 -g1 -fsanitize=thread)
  target_link_options(millstock_threads_test PRIVATE -fsanitize=thread)
  add_test(NAME threads COMMAND setarch --addr-no-randomize $<TARGET_FILE:millstock_threads_test>)
endif()

if(MILLSTOCK_CUDA)
  add_subdirectory(cuda)
endif()
