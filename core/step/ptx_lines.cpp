#include "core/step/ptx_lines.h"

#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/ptx/parser.h"

#include <algorithm>

namespace crosslane {

// The simulator quotes the whole line of each instruction, function by function.
std::vector<int> linesInPtx(const std::vector<std::string_view>& instructions, std::string_view kernel,
                            std::string_view ptx) {
  const std::vector<std::string_view> text = split(ptx, '\n');
  std::vector<int> found(instructions.size());
  for (const ptx::Function& function : ptx::parseModule(ptx).functions) {
    if (function.isKernel && shortName(function.name) != kernel) continue;
    std::vector<int> lines;
    for (const ptx::Statement& statement : function.body)
      if (std::holds_alternative<ptx::Instruction>(statement.content))
        lines.push_back(static_cast<int>(statement.line));
    const auto place =
        std::ranges::search(instructions, lines, {}, {}, [&](int line) { return trim(text.at(line - 1)); });
    if (const auto first = found.begin() + (place.begin() - instructions.begin()); !place.empty() && *first == 0)
      std::ranges::copy(lines, first);
  }
  return found;
}

} // namespace crosslane
