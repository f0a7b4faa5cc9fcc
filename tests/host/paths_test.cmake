# Gives the command, and through it the C interface, each kind of file under a name that no one code page can spell.
# It is written in CMake so that it runs for every platform.
cmake_minimum_required(VERSION 3.25)
set(folder "Fräse 铣削 Ω🙂")
file(REMOVE_RECURSE ${folder})

function(expect status pattern)
  execute_process(COMMAND ${COMMAND} run ${ARGN} RESULT_VARIABLE got OUTPUT_VARIABLE text ERROR_VARIABLE text ENCODING UTF-8)
  if(NOT got EQUAL status OR NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "run ${ARGN} gave ${got}, where ${status} and '${pattern}' were expected:\n${text}")
  endif()
endfunction()

file(WRITE ${folder}/паз.nc "G21 G90 T1 M6\nS9000 M3\nG0 X-5 Y10 Z5\nM98 P10\nG0 Z5\nM30\n")
file(WRITE ${folder}/O10.nc "O10\nG1 Z-2. F300.\nX55.\nM99\n")
file(WRITE ${folder}/tools.json [[{"data": [{"type": "flat end mill", "unit": "millimeters", "geometry": {"DC": 6},
                                             "post-process": {"number": 1}}]}]])
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf 刀具.tools --format=zip tools.json WORKING_DIRECTORY ${folder})
file(WRITE ${folder}/ジョブ.toml "program = 'паз.nc'\nresolution = 0.2\nstock.box = [[0, 0, -10], [50, 20, 0]]\n")
set(job ${folder}/ジョブ.toml --tool-library ${folder}/刀具.tools --json)

# A slot of 50 x 6 x 2. The outputs replace files that are there.
foreach(extension stl png html xml csv stock)
  file(WRITE ${folder}/része.${extension} old)
endforeach()
expect(0 "\"removed_volume\": ?(600\\.0|599\\.9)" ${job} --mesh ${folder}/része.stl --image ${folder}/része.png
       --image-size 64,48 --report ${folder}/része.html --junit ${folder}/része.xml --cutting-data ${folder}/része.csv
       --save-stock ${folder}/része.stock)
file(GLOB outputs ${folder}/része.* ${folder}/.*)
foreach(output ${outputs})
  file(SIZE ${output} size)
  if(size LESS_EQUAL 3 OR output MATCHES "part$")
    message(FATAL_ERROR "${output} was not replaced, or was left behind")
  endif()
endforeach()

# What was written is read again: the slot is already there.
expect(0 "\"removed_volume\": ?-?0\\.0" ${job} --stock ${folder}/része.stock --design ${folder}/része.stl)

expect(2 "part of the job" ${job} --cutting-data ${folder}/паз.nc)
file(WRITE ${folder}/паз.nc "G0 X")
expect(2 "${folder}.паз.nc:1: " ${job})
