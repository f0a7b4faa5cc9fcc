#include "job/job.hpp"

#include <utility>

#include "host/files.hpp"
#include "host/resources.hpp"
#include "job/choices.hpp"

namespace millstock {

Job load_job(const std::string& path) { return read_job(path, {}, {}, make_control(0)); }

Job read_job(const std::string& file, std::optional<std::string> keys, Inputs inputs, const Control& control) {
  Job job;
  job.file = file;
  job.keys = std::move(keys);
  job.inputs = std::move(inputs);
  if (job.keys || extension_of(file) == ".toml") {
    read_job_file(job, control);
  } else if (extension_of(file) == ".camotics") {
    read_camotics_project(job);
  } else {
    job.setups = {{.programs = {file}}};
  }
  return job;
}

Shape shape_named(std::string_view name) { return Shape(choose("shape", name, shape_names)); }

double unit_named(std::string_view name) { return choose("units", name, unit_names) == 1 ? mm_per_inch : 1; }

}  // namespace millstock
