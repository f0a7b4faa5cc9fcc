millstock_find_headers(fmt)

add_library(millstock_capi OBJECT
  boundary.cpp changes.cpp device.cpp findings.cpp job.cpp mesh.cpp program.cpp queries.cpp reports.cpp
  stock.cpp timeline.cpp)
millstock_compile_by_folder(millstock_capi)
target_include_directories(millstock_capi PUBLIC .)
target_link_libraries(millstock_capi PRIVATE millstock_core fmt::fmt-header-only)
target_compile_definitions(millstock_capi PRIVATE MILLSTOCK_EXPORTS MILLSTOCK_VERSION="${PROJECT_VERSION}")

add_library(millstock_shared SHARED)
add_library(millstock_static STATIC)
foreach(kind shared static)
  add_library(millstock::${kind} ALIAS millstock_${kind})
  set_target_properties(millstock_${kind} PROPERTIES OUTPUT_NAME millstock EXPORT_NAME ${kind}
                        SYSTEM "${millstock_is_foreign}")
  target_sources(millstock_${kind} PRIVATE $<TARGET_OBJECTS:millstock_capi> $<TARGET_OBJECTS:millstock_core>)
  target_link_libraries(millstock_${kind} PRIVATE $<BUILD_INTERFACE:millstock_linked>)
  target_include_directories(millstock_${kind} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/.>)
endforeach()

# The major version is the soname's, and changes only if tests/shipping/abi.py finds that it must.
set_target_properties(millstock_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(millstock_shared PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
if(MSVC)
  set_target_properties(millstock_static PROPERTIES OUTPUT_NAME millstock_static)  # millstock.lib is the DLL's
elseif(APPLE)
  target_link_options(millstock_shared PRIVATE LINKER:-exported_symbol,_millstock_*)
elseif(NOT WIN32)
  target_link_options(millstock_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
