// APT cutter locations to moves: the CL files of NX, Creo, CATIA and their like. APT's geometry language is not read.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "millstock/apt/read.hpp"
#include "millstock/apt/roster.hpp"
#include "millstock/gcode/legs.hpp"
#include "millstock/runtime/control.hpp"
#include "millstock/tool/described.hpp"

namespace millstock {
namespace apt {

/// Statements that neither move the tool nor change what a later one means.
inline constexpr auto inert_words = std::to_array<std::string_view>(
    {"AIR",    "AUXFUN", "CLAMP",  "CLPRNT", "COOLNT", "END",    "END-OF-PATH", "INTOL",  "LEADER",
     "LINTOL", "MACHIN", "MULTAX", "NOPOST", "OPSKIP", "OPSTOP", "OP_NAME",     "OUTTOL", "PAINT",
     "REWIND", "SELCTL", "SELECT", "SEQNO",  "STOP",   "TMARK",  "TOLER",       "TOOLNO", "TOOLPATH"});

class Reader {
 public:
  /// `reversed` turns every circle against the custom of its form.
  Reader(Program& program, std::string_view text, bool reversed)
      : program_(program),
        text_(text),
        statement_(text),
        first_(program.size()),
        reversed_(reversed),
        roster_(program.files.back()) {
    move_.file = std::uint32_t(program.files.size() - 1);
    move_.to = program.end_position();
    if (first_ > 0) move_.tool = program[first_ - 1].tool;
  }

  void run(const Task& task) {
    try {
      for (std::size_t count = 0; statement_.next() && statement_.major() != "FINI"; ++count) {
        if (count % 16384 == 0) task.report(statement_.fraction());
        move_.line = statement_.line();
        run_statement();
        if (count % 16384 == 16383) program_.check_fits(task.control.memory_limit);
      }
    } catch (const Error& error) {
      throw error.at(place(), statement_.line_text());
    }
    if (circle_) throw Error("CIRCLE is not followed by the GOTO that ends it").at(place());
    if (program_.size() == first_) throw Error("there is no GOTO in the file", "Post it again.").at({place().file});
    if (statement_.next()) warn("FINI ends the program, so the rest is not run");
  }

  /// Systems disagree on which way a circle turns about its axis. Most arcs are tangent to the move before them, so
  /// if nearly all of those start by doubling back, the direction was misread.
  [[nodiscard]] bool misread_circles() const { return doubling_back_ >= 4 && doubling_back_ > 9 * flowing_on_; }

  [[nodiscard]] const std::vector<DescribedTool>& tools() const { return roster_.tools(); }

 private:
  void run_statement() {
    using Action = void (Reader::*)();
    static constexpr auto actions =
        std::to_array<std::pair<std::string_view, Action>>({{"GOTO", &Reader::go_to},
                                                            {"RAPID", &Reader::rapid},
                                                            {"CIRCLE", &Reader::circle},
                                                            {"FEDRAT", &Reader::feed},
                                                            {"GODLTA", &Reader::go_by},
                                                            {"FROM", &Reader::from},
                                                            {"GOHOME", &Reader::go_home},
                                                            {"TLAXIS", &Reader::tilt},
                                                            {"SPINDL", &Reader::spindle},
                                                            {"LOADTL", &Reader::load},
                                                            {"LOAD", &Reader::load},
                                                            {"CUTTER", &Reader::cutter},
                                                            {"TLDATA", &Reader::cutter},
                                                            {"MSYS", &Reader::frame},
                                                            {"UNITS", &Reader::units},
                                                            {"DELAY", &Reader::dwell},
                                                            {"CUTCOM", &Reader::compensate}});
    const std::string_view major = statement_.major();
    for (const auto& [word, action] : actions) {
      if (major != word) continue;
      statement_.split();
      return (this->*action)();
    }
    const std::string_view whole = statement_.whole();
    for (const char* harmless : {"CYCLE/OFF", "SET/MODE,ABSOL", "MODE/ABSOL", "MODE/MILL", "INSERT(", "INSERT/("}) {
      if (whole.starts_with(harmless)) return;
    }
    if (std::ranges::count(inert_words, major) != 0) return;
    throw Error("this statement is not supported, and may move the tool",
                "Write the file with cycles and transforms expanded into GOTO statements.");
  }

  void go_to() {
    statement_.expect("x,y,z[,i,j,k]", {3, 6});
    if (statement_.numbers.size() == 6) axis_ = direction(3);
    travel(point(0));
  }

  void go_by() {
    statement_.expect("dx,dy,dz, or a distance along the tool", {1, 3});
    if (!placed_) throw Error("GODLTA starts from a position that the program has not given", "Add a FROM.");
    const bool along_tool = statement_.numbers.size() == 1;
    travel(move_.to +
           unit() * (along_tool ? Vec3(statement_.numbers[0] * axis_) : to_part_.linear() * statement_.vector(0)));
  }

  /// Says where the tool is, and not how it got there.
  void from() {
    placed_ = false;
    move_.to_assumed = true;
    rapid_ = true;
    go_to();
    move_.to_assumed = false;
  }

  void go_home() {
    if (statement_.numbers.empty()) {
      placed_ = false;
    } else {
      rapid_ = true;
      go_to();
    }
  }

  void rapid() {
    statement_.expect("GOTO as two statements", {0});
    rapid_ = true;
  }

  void tilt() {
    statement_.expect("i,j,k", {3});
    axis_ = direction(0);
  }

  /// NX's form, of eleven numbers, turns clockwise about its axis. The shorter forms follow the right hand.
  void circle() {
    const std::vector<double>& numbers = statement_.numbers;
    const bool times = statement_.has("TIMES");
    statement_.expect("x,y,z,i,j,k,r[,t,f,d,e][,TIMES,n]", {6U + times, 7U + times, 11U + times}, {"TIMES"});
    if (circle_) throw Error("the CIRCLE before this one has no GOTO to end it");
    const bool from_nx = numbers.size() >= 11, clockwise = from_nx != reversed_;
    warn(clockwise ? "each CIRCLE is taken to turn clockwise about its axis"
                   : "each CIRCLE is taken to turn counter-clockwise about its axis");
    circle_ = Arc{point(0), direction(3) * (clockwise ? -1 : 1),
                  times ? std::uint32_t(std::max(std::ceil(numbers.back()), 0.0)) : 1};
    if (from_nx && numbers[9] > 0) roster_.hint({numbers[9] * unit(), numbers[10] * unit()});
  }

  void travel(const Vec3& to) {
    change_tool();
    check_point(to, "position");
    const Vec3 heading = move_.kind == MoveKind::line ? Vec3(move_.to - move_.from) : Vec3::Zero();
    move_.from = std::exchange(move_.to, to);
    if (placed_ && move_.to_axis.dot(axis_) < -0.99999)
      throw Error("the tool axis turns right round in one move, so its path is unknown", "Add a GOTO in between.");
    move_.from_axis = std::exchange(move_.to_axis, axis_);
    move_.from_assumed = !std::exchange(placed_, true);
    move_.kind = std::exchange(rapid_, false) ? MoveKind::rapid : MoveKind::line;
    move_.feed = feed_ * (per_turn_ ? std::abs(move_.spindle) : 1);
    if (move_.kind != MoveKind::rapid && move_.feed < 1e-9)
      throw Error("GOTO has no feed rate", "Add a FEDRAT, and a SPINDL if it is for each revolution.");
    if (move_.kind != MoveKind::rapid && move_.from_assumed)
      warn("this feed move starts from a position that the program has not given, so its path is not cut");
    if (circle_) bend(heading);
    if (move_.kind == MoveKind::rapid) append_legs(program_, move_, program_.rig(first_).machine);
    program_.append(move_);
  }

  void bend(const Vec3& heading) {
    if (move_.kind == MoveKind::rapid || move_.from_assumed)
      throw Error("a CIRCLE needs a GOTO before it, and a GOTO at feed rate after it");
    move_.kind = MoveKind::arc;
    move_.arc = *std::exchange(circle_, std::nullopt);
    check_arc(move_.from, move_.to, move_.arc, unit() == 1 ? metric_arc_slack : inch_arc_slack);
    const double along = move_.arc.normal.cross(move_.from - move_.arc.centre).normalized().dot(heading.normalized());
    flowing_on_ += std::size_t(along > 0.99);
    doubling_back_ += std::size_t(along < -0.99);
  }

  void feed() {
    statement_.expect("rate[,unit]", {1}, {"MMPM", "IPM", "PERMIN", "MMPR", "IPR", "PERREV"});
    if (const std::optional<double> named = feed_unit(statement_)) feed_unit_ = named;
    if (statement_.has("PERMIN") || statement_.has("PERREV")) feed_unit_.reset();
    if (statement_.fields().find('P') != std::string_view::npos)
      per_turn_ = statement_.has("MMPR") || statement_.has("IPR") || statement_.has("PERREV");
    feed_ = statement_.numbers[0] * (feed_unit_ ? *feed_unit_ : unit());
  }

  void spindle() {
    if (statement_.has("SFM") || statement_.has("SMM")) warn("a surface speed is taken as revolutions a minute");
    if (statement_.has("OFF") || statement_.has("ORIENT") || statement_.has("LOCK")) {
      move_.spindle = 0;
      move_.spin = Spin::stopped;
      return;
    }
    if (!statement_.numbers.empty()) speed_ = std::abs(statement_.numbers[0]);
    if (statement_.has("CLW") || statement_.has("CCLW")) spin_ = statement_.has("CLW") ? 1 : -1;
    move_.spindle = spin_ * speed_;
    move_.spin = !statement_.numbers.empty() && speed_ == 0 ? Spin::stopped : Spin::turning;
  }

  void dwell() {
    statement_.expect("seconds, or REV,revolutions", {1}, {"REV"});
    Move pause = move_;
    pause.kind = MoveKind::dwell;
    pause.dwell = std::abs(statement_.numbers[0]) * (statement_.has("REV") ? 60 / std::max(speed_, 1.0) : 1);
    program_.append(pause);
  }

  void compensate() {
    if (!statement_.has("OFF")) warn("CUTCOM is taken as compensation for wear: the path is the tool's centre");
  }

  void load() {
    const std::vector<double>& numbers = statement_.numbers;
    if (numbers.empty() || numbers[0] < 0 || numbers[0] != std::floor(numbers[0]) ||
        (statement_.major() == "LOAD" && !statement_.has("TOOL")))
      throw Error("a tool is loaded by LOADTL/number or LOAD/TOOL,number");
    roster_.load(std::int32_t(numbers[0]), move_.line);
  }

  void cutter() {
    const auto read = statement_.major() == "CUTTER" ? read_cutter : read_tldata;
    roster_.describe(read(statement_, unit()), move_.line);
  }

  void change_tool() {
    const std::int32_t number = roster_.settle(move_.tool, move_.line);
    if (number == move_.tool) return;
    placed_ = placed_ && move_.tool == no_tool;  // the post-processor decides how a new tool arrives
    move_.tool = number;
    Move change = move_;
    change.kind = MoveKind::tool_change;
    change.line = roster_.line();
    program_.append(change);
  }

  /// MSYS/origin,X,Y places the frame of the points that follow in the model. The first is the part's frame.
  void frame() {
    statement_.expect("x,y,z followed by the X and Y directions", {9});
    const Vec3 x = statement_.vector(3), y = statement_.vector(6);
    if (std::abs(x.norm() - 1) + std::abs(y.norm() - 1) + std::abs(x.dot(y)) > 1e-3)
      throw Error("the directions of MSYS are not unit vectors at right angles");
    Eigen::Isometry3d to_model(Eigen::Translation3d(statement_.vector(0) * unit()));
    const Vec3 z = x.cross(y).normalized();
    to_model.linear() << x.normalized(), z.cross(x).normalized(), z;
    if (!first_frame_) first_frame_ = to_model;
    Eigen::Isometry3d to_part = first_frame_->inverse() * to_model;
    if (to_part.linear().isIdentity(1e-9)) to_part.linear().setIdentity();  // so that upright stays exactly upright
    if (!to_model.matrix().isIdentity(1e-9)) warn("positions, and the stock, are in the frame of the first MSYS");
    if (to_part.isApprox(to_part_, 1e-9)) return;
    to_part_ = to_part;
    axis_ = to_part.linear().col(2);
    placed_ = false;
  }

  void units() {
    statement_.expect("MM, CM, INCHES or FEET", {0}, {"MM", "CM", "INCH", "INCHES", "FEET"});
    if (statement_.fields().empty()) throw Error("UNITS names no unit");
    unit_ = statement_.has("MM") ? 1 : statement_.has("CM") ? 10 : mm_per_inch * (statement_.has("FEET") ? 12 : 1);
  }

  static std::optional<double> feed_unit(const Statements& statement) {
    const auto names = [&](const char* word) { return statement.fields().find(word) != std::string_view::npos; };
    return names("MMP") ? 1 : names("IPM") || names("IPR") ? std::optional(mm_per_inch) : std::nullopt;
  }

  /// NX writes no UNITS, but gives its feeds in the part's.
  double unit() {
    if (unit_) return *unit_;
    for (Statements ahead(text_); !unit_ && ahead.next();) {
      if (ahead.major() == "FEDRAT") unit_ = feed_unit(ahead);
    }
    warn(message("no UNITS so far, so lengths are taken as ", unit_ == mm_per_inch ? "inches" : "millimetres",
                 unit_ ? ", like the feeds" : ""));
    return unit_.emplace(unit_.value_or(1));
  }

  Vec3 point(std::size_t first) { return to_part_ * (statement_.vector(first) * unit()); }

  [[nodiscard]] Vec3 direction(std::size_t first) const {
    const Vec3 given = statement_.vector(first);
    if (given.norm() < 1e-6) throw Error("the axis has no length");
    return (to_part_.linear() * given).normalized();
  }

  [[nodiscard]] Place place() const { return {program_.files.back(), move_.line}; }

  /// Once a file for each text.
  void warn(std::string_view text) {
    if (warned_.contains(text)) return;
    warned_.emplace(text);
    program_.warnings.push_back(message(place().file, ":", move_.line, ": ", text));
  }

  Program& program_;
  std::string_view text_;
  Statements statement_;
  std::size_t first_;
  std::set<std::string, std::less<>> warned_;

  Move move_;  // carries the position, tool and spindle from statement to statement
  Vec3 axis_ = Vec3::UnitZ();
  bool placed_ = false, rapid_ = false, per_turn_ = false;
  double feed_ = 0, speed_ = 0, spin_ = 1;
  std::optional<double> unit_, feed_unit_;
  std::optional<Eigen::Isometry3d> first_frame_;
  Eigen::Isometry3d to_part_ = Eigen::Isometry3d::Identity();

  std::optional<Arc> circle_;
  bool reversed_;
  std::size_t flowing_on_ = 0, doubling_back_ = 0;

  Roster roster_;
};

}  // namespace apt

MILLSTOCK_DEFINITION bool is_apt(std::string_view text, std::string_view dialect) {
  if (dialect != "auto") return dialect == "apt";
  for (apt::Statements statement(text.substr(0, 1 << 16)); statement.next();) {
    const bool places = statement.major() == "GOTO" || statement.major() == "FROM";
    if (places && statement.fields().find(',') != std::string_view::npos) return true;
  }
  return false;
}

MILLSTOCK_DEFINITION std::vector<DescribedTool> read_apt(Program& program, std::string_view text,
                                                         const std::string& name, const Task& task,
                                                         const Machine& machine) {
  program.files.push_back(name);
  program.rigs.push_back({.first_move = program.size(), .machine = machine});
  program.reserve(std::min<std::size_t>(text.size() / 32, 1 << 24));
  const Program::Extent before = program.extent();
  for (bool reversed = false;; reversed = true) {
    apt::Reader reader(program, text, reversed);
    reader.run(task);
    if (reversed || !reader.misread_circles()) return reader.tools();
    program.truncate(before);
  }
}

}  // namespace millstock
