millstock_find_headers(CLI11 nlohmann_json fmt)

add_executable(millstock_command flags.cpp main.cpp progress_bar.cpp summary.cpp tool_flag.cpp)
millstock_compile_by_folder(millstock_command)
target_include_directories(millstock_command PRIVATE ..)
target_link_libraries(millstock_command PRIVATE ${millstock_for_hosts} CLI11::CLI11 nlohmann_json::nlohmann_json
                      fmt::fmt-header-only)
set_target_properties(millstock_command PROPERTIES OUTPUT_NAME millstock RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MINGW)
  target_link_options(millstock_command PRIVATE -municode)
endif()
