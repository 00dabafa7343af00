#pragma once

#include "core/base/files.h"

namespace crosslane {

/// A text file's own bytes without a byte-order mark; UTF-16 and UTF-32 become UTF-8. Throws Error for a file that is
/// missing, binary or larger than the limit, or whose lines end in carriage returns alone.
std::string readText(const Path& path, std::uint64_t limit);

/// As readText, and refuses deep nesting too.
std::string readJsonText(const Path& path, std::uint64_t limit);

/// In the encoding that the file has now, if there is one. Throws Error.
void writeText(const Path& path, const std::string& text);

/// The first bytes of a regular file, which tell text from other things. Anything else, where a read might never end,
/// has none.
std::string readStart(const Path& path, std::size_t count);

enum class TextMark { None, Utf8, Wide };

/// The file's byte-order mark. `Wide` is that of UTF-16 or UTF-32, which no compiler here reads.
TextMark markOf(const Path& path);

inline constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

} // namespace crosslane
