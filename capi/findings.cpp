#include "handles.hpp"

using namespace millstock;
using namespace millstock::capi;

millstock_status millstock_job_set_design(millstock_job* job, const millstock_mesh* design, millstock_error* error) {
  return guard(error, [&] {
    Amendments& amendments = require(job, "job").job.amendments;
    const millstock_blank shape{sizeof shape, {}, {}, 0, &require(design, "design"), nullptr};
    amendments.design = to_solid(&shape);
  });
}

millstock_status millstock_job_add_fixture(millstock_job* job, const char* name, const millstock_blank* shape,
                                           millstock_error* error) {
  return guard(error, [&] {
    std::vector<GivenFixture>& added = require(job, "job").job.amendments.fixtures;
    const std::size_t number = job->job.fixtures.size() + added.size() + 1;
    added.push_back({name != nullptr ? name : message("fixture ", number), to_solid(shape)});
  });
}

const char* millstock_result_verdict(const millstock_result* result) {
  return result != nullptr ? verdict_names[std::size_t(result->result.verdict)].data() : nullptr;
}

size_t millstock_result_finding_count(const millstock_result* result) {
  return result != nullptr ? result->result.findings.size() : 0;
}

millstock_status millstock_result_finding(const millstock_result* result, size_t index, millstock_finding* finding,
                                          millstock_error* error) {
  return guard(error, [&] {
    const std::vector<PlacedFinding>& findings = require(result, "result").result.findings;
    if (index >= findings.size()) throw Error(message("the result has only ", findings.size(), " findings"));
    const PlacedFinding& found = findings[index];
    millstock_finding c{};
    c.kind = finding_names[std::size_t(found.kind)].data();
    c.text = found.text.c_str();
    c.file = found.place.file.c_str();
    c.line = found.place.line;
    c.tool = found.tool;
    c.move = found.move;
    c.last_move = found.last_move;
    c.fraction = found.fraction;
    c.time = found.time;
    copy_point(found.position, c.position);
    copy_point(found.contact, c.contact);
    c.depth = found.depth;
    c.area = found.area;
    write_sized(finding, c);
  });
}

millstock_status millstock_result_deviation(const millstock_result* result, const float** distances,
                                            millstock_mesh** surface, millstock_error* error) {
  return give(surface, error, [&] {
    const Result& source = require(result, "result").result;
    if (!source.deviation) throw Error("the job was not compared with a design");
    require(distances, "distances") = source.deviation->distances.data();
    return millstock_mesh{source.deviation->surface, source.simulation->tool_ranges()};
  });
}
