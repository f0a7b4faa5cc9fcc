// Sound inputs for each target of the fuzzer to start from.
#pragma once

#include <zstd.h>

#include <random>

#include "stress/steps.hpp"

namespace stress {

using Seeds = std::vector<std::string>;

/// A saved file's signature and version.
inline std::string_view header_of(std::string_view file) {
  return file.substr(0, std::min(file.find("\x1A\n"), file.size()) + 4);
}

/// The fuzzer changes what a saved file's frame holds, since the checksum would hide the reader.
inline std::string unframed(std::string_view file) {
  const std::string_view header = header_of(file), frame = file.substr(header.size());
  std::string content(std::size_t{1} << 20, '\0');
  content.resize(ZSTD_decompress(content.data(), content.size(), frame.data(), frame.size()));
  return std::string(header) + content;
}

inline std::string framed(std::string_view plain) {
  const std::string_view header = header_of(plain), content = plain.substr(header.size());
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
  return std::string(header) + frame;
}

inline Seeds program_seeds() { return {milling, turning}; }
inline Seeds apt_seeds() { return {cutter_locations}; }
inline Seeds job_seeds() { return {plain_job, job_with_setups, camotics_project}; }
inline Seeds library_seeds() { return {tool_table, fusion_library}; }

inline Seeds mesh_seeds() {
  const std::string path = scratch() / "block.stl";
  millstock_mesh_write(block(), path.c_str(), nullptr, nullptr);
  return {
      block_obj, contents(path),
      "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"};
}

/// None of these slips.
inline std::string tame_dice(std::size_t count, unsigned seed) {
  std::string bytes(count, '\0');
  std::ranges::generate(bytes,
                        [random = std::mt19937(seed)]() mutable { return char(48 * (random() % 5) + random() % 47); });
  return bytes;
}

/// One starts at each step.
inline Seeds dice_seeds() {
  Seeds seeds(all_steps().size());
  for (unsigned step = 0; step < seeds.size(); ++step) seeds[step] = char(step) + tame_dice(40, step);
  return seeds;
}

/// Of both models, on coarse cells, with findings and cutting data.
inline std::vector<std::shared_ptr<Result>> sample_results() {
  std::vector<std::shared_ptr<Result>> results;
  for (const auto& [keys, program] :
       {std::pair(plain_job, milling), std::pair(plain_job, turning), std::pair(job_with_setups, milling)}) {
    const std::vector<millstock_input> inputs = inputs_with(program);
    const auto job =
        make<Job>(millstock_job_parse, keys, nullptr, inputs.data(), inputs.size(), sizeof inputs[0], nullptr);
    Dice dice("", false);
    millstock_job_set_tool(job.get(), at(tool(dice, 3)), nullptr);
    millstock_blank jaw = sized<millstock_blank>();
    jaw.to[0] = jaw.to[1] = jaw.to[2] = -1;
    millstock_job_add_fixture(job.get(), "a jaw", &jaw, nullptr);
    auto options = sized<millstock_run_options>();
    options.goal = MILLSTOCK_GOAL_MESH;
    options.resolution = 2;
    options.cutting_data = options.measure = 1;
    results.push_back(make<Result>(millstock_job_run, job.get(), &options, nullptr));
    expect(results.back() != nullptr, "a sample job is refused");
  }
  return results;
}

template <class Handle, class Part, class Encode>
Seeds saved_parts(Part part, Encode encode) {
  Seeds seeds;
  for (const auto& result : sample_results())
    seeds.push_back(unframed(encoded(encode, make<Handle>(part, result.get()).get())));
  return seeds;
}

inline Seeds saved_stock_seeds() { return saved_parts<Stock>(millstock_result_stock, millstock_stock_encode); }
inline Seeds saved_mesh_seeds() { return saved_parts<Mesh>(millstock_result_mesh, millstock_mesh_encode); }
inline Seeds saved_job_seeds() { return saved_parts<Job>(millstock_result_job, millstock_job_encode); }

inline Seeds saved_result_seeds() {
  Seeds seeds;
  for (const auto& result : sample_results()) seeds.push_back(unframed(encoded(millstock_result_encode, result.get())));
  return seeds;
}

}  // namespace stress
