# What to do about something that is not installed: fetch the release that dependencies.txt pins, or stop.

# Names one command that installs all that a build needs, and any further packages that are given.
function(millstock_stop cause)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/dependencies.txt packages REGEX "^[^ ]+ +build ")
  list(TRANSFORM packages REPLACE "^[^ ]+ +build +([^ ]+) .*" "\\1")
  if(MILLSTOCK_PYTHON)
    list(APPEND packages python3-dev)
  endif()
  list(APPEND packages ${ARGN})
  string(REGEX REPLACE "[,;]" " " packages "${packages}")
  message(FATAL_ERROR "${cause} On Debian or Ubuntu, run this and try again:\n"
                      "  sudo apt-get update && sudo apt-get install g++ ${packages}\n")
endfunction()

# Sets `source` to the folder of the release. None of its CMake is run.
function(millstock_fetch name)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/dependencies.txt row REGEX "^${name} ")
  separate_arguments(row UNIX_COMMAND "${row}")
  list(POP_BACK row tag repository packages group)
  include(FetchContent)
  string(TOUPPER ${name} upper)
  string(TOLOWER ${name} lower)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper} AND NOT EXISTS ${FETCHCONTENT_BASE_DIR}/${lower}-src/.git)
    # With no network a clone is tried three times, and may wait minutes for each.
    execute_process(COMMAND git ls-remote ${repository} HEAD TIMEOUT 15 RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
      if(group STREQUAL "build")
        unset(packages)
      endif()
      millstock_stop("${name} is not installed, and git cannot fetch it." ${packages})
    endif()
    message(STATUS "${name} is not installed; fetching ${tag}")
  endif()
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} SOURCE_SUBDIR no-such-folder)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  set(source ${source} PARENT_SCOPE)
endfunction()

# Also runs its CMake, for static libraries that are built only if they are linked, and are not installed.
function(millstock_fetch_project name)
  millstock_fetch(${name})
  set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  foreach(option CMAKE_COMPILE_WARNING_AS_ERROR BUILD_SHARED_LIBS TBB_TEST TBB_STRICT TBBMALLOC_BUILD TBB_ENABLE_IPO
                 BENCHMARK_ENABLE_TESTING)
    set(${option} OFF)
  endforeach()
  set(build_type "$CACHE{CMAKE_BUILD_TYPE}")
  get_directory_property(our_options COMPILE_OPTIONS)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS -w)
  add_subdirectory(${source} ${PROJECT_BINARY_DIR}/_deps/${name} EXCLUDE_FROM_ALL SYSTEM)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "${our_options}")
  set(CMAKE_BUILD_TYPE "${build_type}" CACHE STRING "" FORCE)  # oneTBB chooses one if there is none
endfunction()

# Under pip, CMake's own message would not say what to install.
if(SKBUILD AND CMAKE_HOST_LINUX AND NOT CMAKE_CXX_COMPILER)
  separate_arguments(millstock_wanted UNIX_COMMAND "$ENV{CXX}")
  find_program(millstock_compiler NAMES ${millstock_wanted} c++ g++ clang++ NO_CACHE)
  if(NOT millstock_compiler)
    millstock_stop("No C++ compiler is installed.")
  endif()
endif()
