# With no fused multiply-adds, the device and the host launcher give the same bits.
# CMake 3.25.1 cannot ask for C++20.
add_library(millstock_cuda OBJECT launcher.cu)
target_include_directories(millstock_cuda PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
set_target_properties(millstock_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden COMPILE_OPTIONS "")
target_compile_options(millstock_cuda PRIVATE -std=c++20 ${millstock_cuda_code} --expt-relaxed-constexpr --fmad=false
                       $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Xcompiler=-Wall$<COMMA>-Wextra>)
set_source_files_properties(host_launcher.cpp TARGET_DIRECTORY millstock_core PROPERTIES
                            COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off>)

target_sources(millstock_core PRIVATE gpu.cpp host_launcher.cpp)
target_sources(millstock_linked INTERFACE $<TARGET_OBJECTS:millstock_cuda>)
set_source_files_properties(backends.cpp TARGET_DIRECTORY millstock_core PROPERTIES COMPILE_DEFINITIONS MILLSTOCK_CUDA)
# The static runtime opens the driver only when it is first called, so the library loads without one.
millstock_link(CARRIED_ARCHIVES CUDA::cudart_static CUDA::cudart_static)
