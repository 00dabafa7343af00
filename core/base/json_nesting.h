#pragma once

#include "core/base/error.h"

#include <string_view>

namespace crosslane {

inline constexpr int maxJsonDepth = 40;

/// Throws Error past maxJsonDepth. The JSON library copies and prints by recursion, and its own hook for such a check
/// takes quadratic time.
inline void checkJsonNesting(std::string_view text, const std::string& name) {
  int depth = 0;
  bool inString = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') inString = !inString;
    if (c == '\\') ++at;
    if (inString) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > maxJsonDepth)
      throw Error(name + " nests more than " + std::to_string(maxJsonDepth) + " deep", "Check its brackets.");
  }
}

} // namespace crosslane
