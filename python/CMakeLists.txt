find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  millstock_stop("Python 3.11 or later, with its headers, is not installed.")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
millstock_find(pybind11 2.12)

pybind11_add_module(millstock_python NO_EXTRAS bindings.cpp)
target_link_libraries(millstock_python PRIVATE ${millstock_for_hosts})
if(LINUX)
  target_link_options(millstock_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The build folder holds a package that imports as it is, with links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/millstock)
set_target_properties(millstock_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/millstock millstock/*.py)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/millstock/${source} ${package}/${source} COPY_ON_ERROR SYMBOLIC)
endforeach()

if(SKBUILD)
  include(${PROJECT_SOURCE_DIR}/cmake/wheel.cmake)
endif()
