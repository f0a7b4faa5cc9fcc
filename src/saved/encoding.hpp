// Meshes, jobs and results as bytes that need no file, in the forms that docs/saving.md describes.
#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "job/run.hpp"

namespace millstock {

/// Is given each piece in turn.
using Sink = std::function<void(std::string_view)>;

void encode_mesh(const Mesh& mesh, const std::vector<ToolRange>& tools, const Sink& write, const Control& control);
std::pair<Mesh, std::vector<ToolRange>> decode_mesh(std::string_view bytes, const Control& control);

/// With every file that it reads. One that is wrong or missing is no error until the decoded job runs.
void encode_job(Job job, const Sink& write, const Control& control);
Job decode_job(std::string_view bytes, const Control& control);

/// Decoding interprets the job again, and cuts and checks nothing.
void encode_result(const Result& result, const Sink& write, const Control& control);
Result decode_result(std::string_view bytes, const Control& control);

}  // namespace millstock
