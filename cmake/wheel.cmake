# What goes in the Python wheel: the module, the command and, on Linux, the one library that they share.
install(TARGETS millstock_python DESTINATION millstock)
install(TARGETS millstock_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
if(NOT LINUX)
  return()
endif()

set_property(TARGET millstock_shared PROPERTY VERSION)  # a wheel cannot hold links
install(TARGETS millstock_shared LIBRARY DESTINATION millstock NAMELINK_SKIP)
set_property(TARGET millstock_python PROPERTY INSTALL_RPATH $ORIGIN)

# The command is native, and starts no Python. So it looks for the package wherever pip may put that: in an
# environment, the user's folder or the system's, or beside bin/ with --target.
set(python python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
if(Python_SOABI MATCHES "[0-9]t-")
  string(APPEND python t)  # free-threaded
endif()
foreach(folder lib/${python}/site-packages lib64/${python}/site-packages lib/${python}/dist-packages .)
  set_property(TARGET millstock_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${folder}/millstock)
endforeach()

find_program(MILLSTOCK_PATCHELF patchelf REQUIRED)
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])
  millstock_bundle([[$<TARGET_FILE:millstock_shared>]] \"\${CMAKE_INSTALL_PREFIX}/millstock\" [[${MILLSTOCK_PATCHELF}]])")
