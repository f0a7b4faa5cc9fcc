// Decides which tool a number stands for.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "millstock/path/totals.hpp"
#include "millstock/tool/described.hpp"

namespace millstock {

inline constexpr std::size_t max_tools = 10'000;

struct ToolChoice {
  std::vector<Tool> tools;
  std::int32_t unloaded = no_tool;  ///< The one that serves until the program loads a tool.
  std::vector<std::string> warnings;
};

/// The job beats a library, which beats what programs say of their own tools.
struct ToolCrib {
  /// Copies share their tools, of which there may be thousands.
  class Source {
   public:
    explicit Source(std::vector<DescribedTool> tools);

    /// By number. Those of one number stay in their order.
    [[nodiscard]] const std::vector<DescribedTool>& tools() const { return *tools_; }

   private:
    std::shared_ptr<const std::vector<DescribedTool>> tools_;
  };

  std::vector<Tool> given;
  /// Within each list, an earlier source beats a later one.
  std::vector<Source> libraries = {}, headers = {};
  bool first_serves_all = false;

  /// For cutter compensation. The entry for `no_tool` serves while none is loaded.
  [[nodiscard]] std::map<std::int32_t, double> radii() const;

  /// The tools that `uses` needs. Throws at one that cannot be known. `first_move` is where `uses` counts from.
  [[nodiscard]] ToolChoice choose(const std::map<std::int32_t, ToolUse>& uses, const Program& program,
                                  std::size_t first_move) const;
};

}  // namespace millstock
