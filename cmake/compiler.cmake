# Settings for this project's own targets. None of them reaches a project that uses it.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${MILLSTOCK_WERROR})

if(MSVC)
  add_compile_options(/W4 /utf-8 /bigobj)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -fno-math-errno)
  # GCC 12 sees an overlap in std::string's operator+ that is not there (its bug 105329).
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  # Two formulas that are written alike must give the same bits, as they do on x86-64, where nothing is fused.
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-ffp-contract=off -Wno-psabi)  # the second hides notes on how GCC 9 passed arguments
  endif()
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})  # a program finds a DLL beside it
  endif()
endif()

# As millstock::headers, but never taken for a system's.
add_library(millstock_own_headers INTERFACE)
target_include_directories(millstock_own_headers INTERFACE include)
target_link_libraries(millstock_own_headers INTERFACE Eigen3::Eigen)

# The command and the Python module each stand alone, except in a wheel for Linux, which holds the library once.
if(SKBUILD AND LINUX)
  set(millstock_for_hosts millstock::shared)
else()
  set(millstock_for_hosts millstock::static)
endif()

# Compiles each folder of a target as one source, since reading the same headers again is most of what a small source
# costs. Those in engine/ are large, and stay apart.
function(millstock_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "^(engine|cuda)/")
  foreach(source ${sources})
    string(REGEX MATCH "^[a-z]+/" folder ${source})
    string(MAKE_C_IDENTIFIER "of_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
