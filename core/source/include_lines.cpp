#include "core/source/include_lines.h"

#include "core/base/text.h"

namespace crosslane {

std::vector<std::string> includeSpellings(std::string_view text) {
  std::vector<std::string> spellings;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) continue;
    const std::size_t open = line.find_first_of("\"<");
    const std::size_t close = line.find_first_of("\">", open + 1);
    if (open != std::string_view::npos && close != std::string_view::npos)
      spellings.emplace_back(line.substr(open, close + 1 - open));
  }
  return spellings;
}

} // namespace crosslane
