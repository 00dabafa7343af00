#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crosslane {

/// Each `"name"` or `<name>` on an `#include` line. It is quick, and knows nothing of comments or `#if`.
std::vector<std::string> includeSpellings(std::string_view text);

} // namespace crosslane
