millstock_find(benchmark)

add_executable(millstock_bench jobs.cpp)
target_link_libraries(millstock_bench PRIVATE millstock::static millstock_core benchmark::benchmark)

add_executable(wide_c wide/driver.c)
target_link_libraries(wide_c PRIVATE millstock::shared m)
add_executable(wide_headers wide/driver.cpp)
target_link_libraries(wide_headers PRIVATE millstock::static millstock_core)

if(MILLSTOCK_CUDA)
  add_executable(millstock_cuda_bench cuda/measure.cpp)
  target_include_directories(millstock_cuda_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(millstock_cuda_bench PRIVATE millstock_core)
endif()

# The unit of time and the measure of error are built with the flags that define them, and none of ours.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_executable(yardstick yardstick.cpp)
target_compile_options(yardstick PRIVATE -O3 -march=native -ffast-math)
add_executable(truth truth.cpp)
