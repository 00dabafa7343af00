#pragma once

#include <string_view>
#include <vector>

namespace crosslane {

/// Lines counted from 0. An empty range stands before line `first`.
struct LineRange {
  int first = 0;
  int count = 0;

  int end() const { return first + count; }
  bool operator==(const LineRange&) const = default;
};

/// Lines of the older text, and those that took their place.
struct LineHunk {
  LineRange before;
  LineRange after;

  bool operator==(const LineHunk&) const = default;
};

/// CRLF or LF, as the first line has it.
inline std::string_view lineEndOf(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

/// Each line with its line end.
std::vector<std::string_view> splitLines(std::string_view text);

/// In order. Line ends are not compared.
std::vector<LineHunk> diffLines(std::string_view before, std::string_view after);

} // namespace crosslane
