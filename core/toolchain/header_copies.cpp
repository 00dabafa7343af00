#include "core/toolchain/header_copies.h"

#include "core/base/text.h"
#include "core/source/include_lines.h"
#include "core/source/text_file.h"

#include <deque>
#include <map>
#include <set>

namespace crosslane {
namespace {

std::optional<Path> findHeader(std::string_view spelling, const Path& includer, std::vector<Path> folders) {
  if (spelling.starts_with('"')) folders.insert(folders.begin(), includer.parent_path());
  for (const Path& folder : folders) {
    Path header = (folder / spelling.substr(1, spelling.size() - 2)).lexically_normal();
    if (std::error_code ignored; std::filesystem::is_regular_file(header, ignored)) return header;
  }
  return std::nullopt;
}

/// With their texts. Those that a companion stands for are left out.
std::map<Path, std::string> headersReached(const CompileRequest& request) {
  // A link from a folder to itself gives one file any number of names.
  constexpr std::size_t mostHeaders = 5000;
  std::int64_t bytesLeft = 256 << 20;
  const Path source = request.source.path.lexically_normal();
  std::set<Path> known{source};
  for (const CompanionFile& companion : request.companions)
    known.insert((source.parent_path() / companion.path).lexically_normal());

  std::map<Path, std::string> headers;
  std::deque<std::pair<Path, std::string_view>> pending{{source, request.source.text}};
  for (; !pending.empty() && known.size() < mostHeaders; pending.pop_front())
    for (const std::string& spelling : includeSpellings(pending.front().second)) {
      const std::optional<Path> header = findHeader(spelling, pending.front().first, request.flags.includeFolders);
      if (!header || bytesLeft < 0 || !known.insert(*header).second) continue;
      try {
        pending.emplace_back(*header, headers.emplace(*header, readText(*header, maxSourceBytes)).first->second);
        bytesLeft -= std::ssize(pending.back().second);
      } catch (const Error&) {
        // The compiler reports it, if it is compiled.
        continue;
      }
    }
  return headers;
}

} // namespace

std::vector<Path> copyHeadersIfUnreadable(CompileRequest& request) {
  std::map<Path, std::string> headers = headersReached(request);
  const auto isUnreadable = [](const auto& header) {
    return contains(header.first.native(), "\"") || markOf(header.first) == TextMark::Wide;
  };
  if (std::ranges::none_of(headers, isUnreadable)) return {};

  const Path home = request.source.path.parent_path().lexically_normal();
  std::vector<Path> copied;
  for (auto& [header, text] : headers) {
    request.companions.push_back({header.lexically_relative(home), std::move(text)});
    copied.push_back(header);
  }
  // Compilers run in the folder of the source's copy.
  std::vector<Path> folders;
  for (const Path& folder : request.flags.includeFolders)
    folders.insert(folders.end(), {"." / folder.lexically_normal().lexically_relative(home), folder});
  request.flags.includeFolders = std::move(folders);
  return copied;
}

} // namespace crosslane
