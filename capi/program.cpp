#include "millstock/apt/read.hpp"
#include "millstock/gcode/given_moves.hpp"
#include "millstock/gcode/interpret.hpp"
#include "moves.hpp"

using namespace millstock;
using namespace millstock::capi;

namespace {

const char* text_at(const std::vector<std::string>& texts, std::size_t index) {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

/// `append` adds to the moves that the options put first.
template <class Append>
millstock_program make_program(const millstock_parse_options& options, const Append& append) {
  const auto program =
      options.after != nullptr ? std::make_shared<Program>(*options.after->program) : std::make_shared<Program>();
  append(*program);
  Totals totals;
  const auto schedule = std::make_shared<Schedule>(program, &totals);
  return {program, totals, schedule};
}

}  // namespace

millstock_status millstock_program_parse(const char* text, size_t length, const millstock_parse_options* options,
                                         const millstock_control* control, millstock_program** program,
                                         millstock_error* error) {
  return give(program, error, [&] {
    const millstock_parse_options wanted = read_sized(options);
    const ParseOptions parse{wanted.block_delete != 0, wanted.dialect != nullptr ? wanted.dialect : "auto"};
    const std::string_view source(&require(text, "text"), length);
    const std::string name = wanted.name != nullptr ? wanted.name : "program";
    const Control host = to_control(control);
    return make_program(wanted, [&](Program& parsed) {
      if (is_apt(source, parse.dialect)) {
        read_apt(parsed, source, name, {host, Stage::parse});
      } else {
        interpret(parsed, source, name, parse, {host, Stage::parse});
      }
    });
  });
}

millstock_status millstock_program_create(const millstock_move* moves, size_t count, size_t stride,
                                          const millstock_parse_options* options, millstock_program** program,
                                          millstock_error* error) {
  return give(program, error, [&] {
    const millstock_parse_options wanted = read_sized(options);
    return make_program(wanted, [&](Program& made) {
      append_moves(made, host_moves(moves, count, stride), wanted.name != nullptr ? wanted.name : "moves");
    });
  });
}

millstock_status millstock_program_describe(const millstock_program* program, millstock_program_info* info,
                                            millstock_error* error) {
  return guard(error, [&] {
    const Totals& totals = require(program, "program").totals;
    millstock_program_info c{};
    c.move_count = program->program->size();
    c.file_count = program->program->files.size();
    c.warning_count = program->program->warnings.size();
    c.feed_length = totals.feed_length;
    c.rapid_length = totals.rapid_length;
    c.cycle_time = program->schedule->duration();
    c.min_feed = totals.min_feed;
    c.max_feed = totals.max_feed;
    copy_point(totals.feed_bounds.min(), c.feed_min);
    copy_point(totals.feed_bounds.max(), c.feed_max);
    copy_point(totals.end, c.end);
    write_sized(info, c);
  });
}

millstock_status millstock_program_read_moves(const millstock_program* program, size_t first, size_t count,
                                              millstock_move* moves, size_t stride, millstock_error* error) {
  return guard(error, [&] {
    const Program& source = program_holding(program, first, count);
    check_stride<millstock_move>(stride, "a move");
    for (std::size_t i = 0; i < count; ++i) {
      const millstock_move move = to_c(source[first + i]);
      std::memcpy(reinterpret_cast<char*>(&require(moves, "moves")) + i * stride, &move, sizeof move);
    }
  });
}

const char* millstock_program_file(const millstock_program* program, size_t index) {
  return program != nullptr ? text_at(program->program->files, index) : nullptr;
}

const char* millstock_program_warning(const millstock_program* program, size_t index) {
  return program != nullptr ? text_at(program->program->warnings, index) : nullptr;
}

void millstock_program_free(millstock_program* program) { delete program; }
