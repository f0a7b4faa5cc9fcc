// Which line runs next: calls and returns, within a file or between files.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "millstock/gcode/labels.hpp"

namespace millstock::gcode {

inline constexpr std::size_t max_call_depth = 100;

class Flow {
 public:
  Scanner scanner;

  Flow(std::string_view text, Reading& reading, Parameters& parameters)
      : scanner(text), reading_(reading), parameters_(parameters) {
    source_ = &sources_.emplace_back(Source{text, Labels(text), reading.origin.file});
  }

  [[nodiscard]] bool in_call() const { return !calls_.empty(); }
  [[nodiscard]] bool in_main_file() const { return source_ == &sources_.front(); }
  [[nodiscard]] double progress() const {
    return double(sources_.front().reached) / double(sources_.front().text.size() + 1);
  }
  Labels& labels() { return source_->labels; }

  /// Goes to the line that runs next. False at the end of the main program.
  bool next_line() {
    if (!std::exchange(jumped_, false)) scanner.next_line();
    if (scanner.finished()) {
      if (in_call()) throw Error("the file ends inside a subprogram", "End it with M99, or with its endsub.");
      return false;
    }
    reading_.origin.line = scanner.line();
    const std::size_t offset = scanner.mark().offset;
    if (offset < source_->reached) {
      reading_.spend(1 + scanner.line_text().size() / bytes_a_step);
    } else {
      source_->reached = offset + 1;
    }
    return true;
  }

  /// Runs that line next.
  void jump_to(Mark mark) {
    scanner.seek(mark);
    jumped_ = true;
  }

  /// Stands at the start of that line as if it were being run, so that the one after it is next.
  void jump_past(Mark mark) {
    scanner.seek(mark);
    reading_.origin.line = mark.line;
  }

  void jump_to_block(std::int32_t number) { jump_to(find_block(number)); }

  /// LinuxCNC's call of a sub.
  void call_sub(const std::string& name, const Parameters::Arguments& arguments) {
    const auto [source, mark] = find(name, Keyword::sub);
    enter(source, mark, 1, arguments, true);
  }

  /// M98 shares its caller's parameters, and G65 has `arguments` for its own.
  void call_program(std::int32_t number, std::int32_t count,
                    const std::optional<Parameters::Arguments>& arguments = {}) {
    const auto [source, mark] = find(numbered_label("O", number), Keyword::none);
    enter(source, mark, count, arguments, false);
  }

  void call_block(std::int32_t number, std::int32_t count) { enter(source_, find_block(number), count, {}, false); }

  [[nodiscard]] bool has_program(std::int32_t number) {
    return labels().after(numbered_label("O", number), 0, {Keyword::none}) != nullptr;
  }

  /// Repeats the subprogram if it has runs left, and else goes back past its call, or to the caller's `block`.
  void leave(std::optional<std::int32_t> block = {}) {
    if (!in_call()) throw Error("there is no call to return from");
    Frame& call = calls_.back();
    if (--call.count > 0) return jump_to(call.start);
    if (call.scoped) parameters_.leave();
    reading_.origin.call = reading_.program.calls[reading_.origin.call].caller;
    switch_to(call.source);
    jump_past(call.from);
    repeats = std::move(call.repeats);
    calls_.pop_back();
    if (block) jump_to_block(*block);
  }

  /// The runs left of each repeat loop in the present call.
  std::map<std::string, std::int32_t> repeats;

 private:
  static constexpr std::size_t bytes_a_step = 80;

  struct Source {
    std::string_view text;
    Labels labels;
    std::uint32_t file;
    std::size_t reached = 0;  ///< Lines that start before this have been run or passed.
  };

  struct Frame {
    Source* source;  ///< The caller's.
    Mark from, start;
    std::int32_t count;
    bool scoped;
    std::map<std::string, std::int32_t> repeats;
  };

  Mark find_block(std::int32_t number) {
    const std::optional<Mark> mark = labels().block(number, scanner.mark());
    if (!mark) throw Error(message("there is no block N", number, " in this program"));
    return *mark;
  }

  /// Looks in this file, in the others that are open, and then asks the host.
  std::pair<Source*, Mark> find(const std::string& name, Keyword keyword) {
    if (const Label* label = labels().after(name, 0, {keyword})) return {source_, label->mark};
    for (Source& source : sources_) {
      if (const Label* label = source.labels.after(name, 0, {keyword})) return {&source, label->mark};
    }
    Source*& source = loaded_[name];
    if (source == nullptr) source = &load(name);
    if (const Label* label = source->labels.after(name, 0, {keyword})) return {source, label->mark};
    if (keyword == Keyword::none) return {source, Scanner(source->text).mark()};  // its file's name is its number
    throw Error(message(reading_.program.files[source->file], " has no '", name, " sub' line"));
  }

  Source& load(const std::string& label) {
    std::string name = label[1] == '<' ? label.substr(2, label.size() - 3) : label.substr(1);
    std::ranges::transform(name, name.begin(), to_lower);
    const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
    std::optional<SourceFile> file;
    if (plain && reading_.options.find_subprogram) file = reading_.options.find_subprogram(name);
    if (!file) {
      throw Error(message("subprogram ", label, " is not found"),
                  "Put it in this file or beside it, or list its folder under subprograms in the job's [control].");
    }
    reading_.program.files.push_back(std::move(file->name));
    const std::string& text = texts_.emplace_back(std::move(file->text));
    return sources_.emplace_back(Source{text, Labels(text), std::uint32_t(reading_.program.files.size() - 1)});
  }

  void enter(Source* source, Mark start, std::int32_t count, const std::optional<Parameters::Arguments>& arguments,
             bool past) {
    if (count == 0) return;
    if (calls_.size() == max_call_depth) throw Error(message("calls are nested more than ", max_call_depth, " deep"));
    calls_.push_back({source_, scanner.mark(), start, count, arguments.has_value(), std::exchange(repeats, {})});
    if (arguments) parameters_.enter(*arguments);
    Origin& origin = reading_.origin;
    reading_.program.calls.push_back({origin.file, origin.line, origin.call});
    origin.call = std::uint32_t(reading_.program.calls.size() - 1);
    switch_to(source);
    past ? jump_past(start) : jump_to(start);
  }

  void switch_to(Source* source) {
    source_ = source;
    scanner = Scanner(source->text);
    reading_.origin.file = source->file;
  }

  Reading& reading_;
  Parameters& parameters_;
  std::deque<std::string> texts_;
  std::deque<Source> sources_;
  std::map<std::string, Source*> loaded_;
  Source* source_;
  std::vector<Frame> calls_;
  bool jumped_ = true;
};

}  // namespace millstock::gcode
