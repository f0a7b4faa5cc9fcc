# The CUDA back end is built if there is an nvcc that works and is new enough for C++20. Another project, or a
# cross build, has to ask for it.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING AND NOT DEFINED MILLSTOCK_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 12 QUIET)
    set(millstock_has_cuda ${CUDAToolkit_FOUND})
  endif()
endif()
option(MILLSTOCK_CUDA "Build the CUDA back end" ${millstock_has_cuda})

if(MILLSTOCK_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # One pass gives machine code for Hopper, and PTX that the driver compiles for any other GPU since Turing.
    set(CMAKE_CUDA_ARCHITECTURES OFF)
    set(millstock_cuda_code "--generate-code=arch=compute_75,code=[compute_75,sm_90]")
  endif()
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
endif()
