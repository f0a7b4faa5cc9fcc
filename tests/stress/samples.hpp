// Tiny programs, jobs and tool libraries that reach most of the library, on a stock of 12 x 10 x 4 mm.
#pragma once

#include <array>

#include "handles.hpp"

namespace stress {

inline constexpr const char* milling = R"(G21 (T3 D=2. CR=0.5 - bullnose end mill)
T1 M6 S900 M3
G0 X2 Y2 Z1
#<depth> = -1.5
o1 sub
G1 Z#1 F300
G2 X8 R4
o1 endsub
o1 call [#<depth>]
G0 Y4
G0 Z1
T2 M6 M3
G83 X9 Y8 Z-5 R1 Q3
G80 G41 G1 X4
Y6 Z-1
G40 X1
M2
)";

inline constexpr const char* turning = "O1\nG21 T2 M6\nG0 X3. Y5. Z2.\nG1 Z-1. F200.\nX6 A8.\nG0 Z5.\nM30\n";

inline constexpr const char* cutter_locations = R"(UNITS/MM
CUTTER/3,1.5
LOAD/TOOL,1
FEDRAT/200
RAPID
GOTO/2,2,2
GOTO/3,3,-1
GOTO/6,5,-1,0,0.1,0.995
FINI
)";

inline constexpr const char* plain_job = R"(program = "part.nc"
resolution = 0.5
tolerance = 0.2
design = "part.stl"
loose_pieces = "fail"
stock.box = [[0, 0, -4], [12, 10, 0]]
machine = { limits.x = [0, 8.5], accelerations = { x = 900, y = 900, z = 500 } }
control.max_repeats = 1000
tool = [{ shape = "flat", diameter = 3, flute_length = 1, stickout = 3, holder = [[6, 5]] }, { shape = "ball", diameter = 2 }]
fixture = [{ name = "the clamp", box = [[8, 7, 0], [12, 10, 1]] }]
)";

inline constexpr const char* job_with_setups = R"(resolution = 1
tolerance = 0.2
tool_library = ["tools.tbl", "tools.json"]
stock.mesh = "part.stl"
body = [{ on = "spindle", cylinder = { from = [0, 0, 0], to = [0, 0, 9], diameter = 9 } }]
operation = [{ name = "Holes", program = "part.nc", line = 2 }]

[[setup]]
program = "part.nc"

[[setup]]
program = "moves"
flip = "x"
tool = [{ shape = "tslot", diameter = 4, flute_length = 1, shank_diameter = 1, stickout = 4 }, { shape = "ball", diameter = 2 }]
)";

inline constexpr const char* camotics_project = R"({"files": ["part.nc"], "resolution-mode": "manual", "resolution": 1,
  "tools": {"1": {"shape": "conical", "diameter": 3, "length": 4}},
  "workpiece": {"automatic": false, "bounds": {"min": [0, 0, -4], "max": [12, 10, 0]}}})";

inline constexpr const char* tool_table = "T1 P1 D3 ;end mill\n";

inline constexpr const char* fusion_library = R"({"data": [{"type": "ball end mill", "unit": "millimeters",
  "geometry": {"DC": 2, "RE": 1, "LCF": 4, "LB": 6}, "post-process": {"number": 2}}]})";

inline constexpr const char* block_obj = R"(v 0 0 -4
v 12 0 -4
v 12 10 -4
v 0 10 -4
v 0 0 0
v 12 0 0
v 12 10 -1
v 0 10 -1
f 4 3 2 1
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
)";

inline constexpr std::array<float, 24> block_vertices{0, 0, -4, 12, 0, -4, 0, 10, -4, 12, 10, -4,
                                                      0, 0, 0,  12, 0, 0,  0, 10, 0,  12, 10, 0};
inline constexpr std::array<uint32_t, 36> block_triangles{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                                          2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

inline const millstock_mesh* block() {
  static const auto mesh =
      make<millstock_mesh>(millstock_mesh_create, block_vertices.data(), size_t{8}, block_triangles.data(), size_t{12});
  return mesh.get();
}

inline millstock_input input(const char* name, std::string_view bytes) {
  millstock_input made{};
  made.name = name;
  made.bytes = bytes.empty() ? "" : bytes.data();
  made.length = bytes.size();
  return made;
}

/// All that the jobs above name, with `program` as "part.nc".
inline std::vector<millstock_input> inputs_with(std::string_view program) {
  millstock_input design{};
  design.name = "part.stl";
  design.mesh = block();
  return {input("part.nc", program), input("tools.tbl", tool_table), input("tools.json", fusion_library), design,
          input("moves", cutter_locations)};
}

}  // namespace stress
