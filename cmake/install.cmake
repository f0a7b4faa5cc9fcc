# What `cmake --install` puts in a prefix. Nothing in it names the prefix, so it may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS millstock_headers EXPORT millstock INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/millstock TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(MILLSTOCK_LIBRARY)
  install(TARGETS millstock_shared millstock_static EXPORT millstock INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES capi/millstock.h TYPE INCLUDE)
  if(MILLSTOCK_COMMAND)
    install(TARGETS millstock_command)
  endif()

  # What a program must link beside the static library.
  get_property(libraries TARGET millstock_linked PROPERTY SYSTEM_LIBRARIES)
  get_property(archives TARGET millstock_linked PROPERTY CARRIED_ARCHIVES)
  foreach(archive ${archives})
    string(REGEX REPLACE "^(millstock_|CUDA::)" "" name ${archive})
    install(FILES $<TARGET_FILE:${archive}> DESTINATION ${CMAKE_INSTALL_LIBDIR}
            RENAME ${CMAKE_STATIC_LIBRARY_PREFIX}millstock_${name}${CMAKE_STATIC_LIBRARY_SUFFIX})
    list(APPEND libraries millstock_${name})
  endforeach()
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  if(LINUX)
    list(APPEND runtime pthread dl rt)
  endif()

  set(flags ${libraries} ${runtime})
  list(TRANSFORM flags PREPEND -l)
  list(JOIN flags " " flags)
  file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/millstock.pc.in millstock.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/millstock.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/millstock)
install(EXPORT millstock NAMESPACE millstock:: FILE millstock-targets.cmake DESTINATION ${package})
configure_file(cmake/millstock-config.cmake.in package/millstock-config.cmake @ONLY)
write_basic_package_version_file(package/millstock-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
