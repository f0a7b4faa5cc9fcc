// G-code to moves. There is one interpreter, and a dialect is a table of differences.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "millstock/gcode/block_runner.hpp"
#include "millstock/gcode/detect.hpp"
#include "millstock/gcode/interpret.hpp"
#include "millstock/gcode/statements.hpp"
#include "millstock/runtime/control.hpp"

namespace millstock {

namespace gcode {

/// Runs one file and the subprograms that it calls, from a control's reset state.
class Interpreter {
 public:
  Interpreter(Program& program, std::string_view text, const ParseOptions& options, const Control& control,
              Traits& traits)
      : reading_(program, options, control, traits),
        course_(reading_),
        state_(course_),
        parameters_(reading_, state_),
        flow_(text, reading_, parameters_),
        scanner_(flow_.scanner),
        statements_(flow_, parameters_, reading_),
        blocks_(scanner_, parameters_, reading_),
        runner_(course_, state_) {}

  void run(const Task& task) {
    try {
      for (std::uint64_t count = 0; !stopped_ && flow_.next_line(); ++count) {
        if (count % 16384 == 0) task.report(flow_.progress());
        run_line();
      }
      runner_.finish();
    } catch (const Error& error) {
      throw placed(error);
    }
    if (!started_) throw Error("there is no G-code in the file", "Post it again.").at({reading_.place().file});
    if (stopped_ && !flow_.labels().used()) warn_of_unread_code();
  }

 private:
  [[nodiscard]] Error placed(Error error) const {
    constexpr std::size_t most_shown = 8;
    std::vector<Place> stack = reading_.program.call_stack(reading_.origin.call);
    stack.resize(std::min(stack.size(), most_shown));
    for (const Place& caller : stack) error = error.noting(message("Called from ", caller.file, ":", caller.line, "."));
    return error.at(reading_.place(), scanner_.line_text());
  }

  void run_line() {
    if (comments_ < reading_.options.tool_comments.size()) load_commented_tools();
    const char first = scanner_.peek();
    if (first < 'A' && !read_prefix(first)) return;
    if (scanner_.take('N')) scanner_.number();
    if (!statements_.run()) {
      started_ = true;
      return;
    }
    const Block& block = blocks_.read();
    if (block.empty()) return;
    started_ = true;
    const Selection codes(block, reading_);
    const bool steers = codes.has(Group::flow);
    if (!steers || codes[Group::flow].op != Op::call_macro) runner_.run(block, codes);
    if (steers) steer(codes[Group::flow], block);
  }

  /// False if the line is done with.
  bool read_prefix(char first) {
    if (first == '%') {
      stopped_ = started_ && !flow_.in_call();
      return false;
    }
    if (first == '$') {
      grbl_command();
      return false;
    }
    if (!scanner_.take('/')) return true;
    if (is_digit(scanner_.peek())) scanner_.advance();  // which of several switches
    if (!reading_.options.block_delete) reading_.warn("block delete is off, so lines that start with / are run");
    return !reading_.options.block_delete;
  }

  void grbl_command() {
    reading_.require(grbl, "a $ command");
    if (scanner_.take("$J")) throw Error("jogging ($J) is not supported", "Use G0 or G1.");
    if (scanner_.take("$H")) return go_home(course_, {}, {});
    reading_.warn("a $ command other than $H is taken not to move the tool");
  }

  void load_commented_tools() {
    const std::vector<ToolComment>& comments = reading_.options.tool_comments;
    for (; comments_ < comments.size() && flow_.in_main_file() && comments[comments_].line <= scanner_.line();
         ++comments_) {
      if (!reading_.traits.has_m6) runner_.load_unasked(comments[comments_].tool);
    }
  }

  void steer(const Code& code, const Block& block) {
    if (code.op == Op::end) {
      stopped_ = true;
    } else if (code.op == Op::leave) {
      leave(block);
    } else {
      call(code, block);
    }
  }

  void call(const Code& code, const Block& block) {
    block.need(letters("P"), "a call");
    std::int32_t number = block.whole('P'), count = block.whole_or('L', reading_.is(mach) ? block.whole_or('Q', 1) : 1);
    if (code.op == Op::call_line) return flow_.call_block(number, count);
    if (code.op == Op::call_macro) {
      if (block.g.size() + block.m.size() > 1) reading_.warn("the other codes beside a G65 are not run");
      return flow_.call_program(number, count, Statements::macro_arguments(block));
    }
    // Fanuc may put the count in front of a four-digit number.
    if (reading_.is(fanuc) && number > 9999 && !block.has('L') && !flow_.has_program(number)) {
      count = number / 10000;
      number %= 10000;
    }
    flow_.call_program(number, count);
  }

  void leave(const Block& block) {
    if (flow_.in_call()) return flow_.leave(block.has('P') ? std::optional(block.whole('P')) : std::nullopt);
    if (block.has('P')) return flow_.jump_to_block(block.whole('P'));
    reading_.warn("the program would start again here, and is run once");
    stopped_ = true;
  }

  void warn_of_unread_code() {
    for (scanner_.next_line(); !scanner_.finished(); scanner_.next_line()) {
      const std::string_view line = scanner_.line_text();
      const std::size_t first = line.find_first_not_of(" \t");
      if (first == std::string_view::npos || line[first] < 'A' || line[first] > 'z') continue;
      reading_.origin.line = scanner_.line();
      return reading_.warn("the program has ended, so this line and the rest are not run");
    }
  }

  Reading reading_;
  Course course_;
  ControlState state_;
  Parameters parameters_;
  Flow flow_;
  Scanner& scanner_;
  Statements statements_;
  BlockReader blocks_;
  BlockRunner runner_;
  std::size_t comments_ = 0;  // of the options' tool comments, those that have been passed
  bool started_ = false, stopped_ = false;
};

}  // namespace gcode

MILLSTOCK_DEFINITION void interpret(Program& program, std::string_view text, const std::string& name,
                                    const ParseOptions& options, const Task& task) {
  if (text.size() > max_program_bytes) throw Error("the program is larger than 2 GiB").at({name});
  gcode::refuse_other_languages(text, name);
  const bool detect = options.dialect == "auto";
  const gcode::Dialect& dialect = detect ? gcode::guess_dialect(text) : gcode::dialect_named(options.dialect);
  gcode::Traits traits{&dialect, detect ? gcode::every_dialect & ~dialect.bit : 0};
  program.files.push_back(name);
  program.reserve(std::min<std::size_t>(text.size() / 16, 1 << 24));
  for (const Program::Extent before = program.extent();; program.truncate(before)) {
    try {
      gcode::Interpreter(program, text, options, task.control, traits).run(task);
      program.dialect = traits.dialect->name;
      return;
    } catch (const gcode::Reread&) {
      continue;
    }
  }
}

}  // namespace millstock
