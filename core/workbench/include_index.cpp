#include "core/workbench/include_index.h"

#include "core/source/include_lines.h"
#include "core/workbench/background_task.h"
#include "core/workbench/file_buffer.h"

#include <set>

namespace crosslane {

std::vector<Path> IncludeIndex::headersOf(const Path& file, const std::vector<std::string>& spellings) const {
  std::vector<Path> headers;
  for (const std::string& spelling : spellings) {
    const Path name = spelling.substr(1, spelling.size() - 2);
    if (Path beside = (file.parent_path() / name).lexically_normal(); spelling[0] == '"' && entries_.contains(beside))
      headers.push_back(std::move(beside));
    else
      for (auto [each, end] = byName_.equal_range(name.filename()); each != end; ++each)
        headers.push_back(each->second);
  }
  return headers;
}

void IncludeIndex::refresh(const std::stop_token& stop) {
  std::vector<Path> files;
  // A folder that cannot be listed is reported where the project is shown.
  failureOf([&] { files = listFiles_(stop); });
  std::erase_if(files,
                [](const Path& file) { return kindOf(file) != FileKind::Cuda && kindOf(file) != FileKind::Header; });
  std::ranges::sort(files);
  std::erase_if(entries_, [&](const auto& entry) { return !std::ranges::binary_search(files, entry.first); });
  byName_.clear();
  for (const Path& file : files) {
    if (stop.stop_requested()) throw Cancelled();
    byName_.emplace(file.filename(), file);
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(file, ignored);
    if (Entry& entry = entries_[file]; std::exchange(entry.written, written) != written)
      failureOf([&] { entry.spellings = includeSpellings(loadSource(file).text); });
  }
  links_.clear();
  for (const auto& [file, entry] : entries_)
    for (const Path& header : headersOf(file, entry.spellings)) links_.insert({{file, header}, {header, file}});
}

std::vector<Path> IncludeIndex::neighboursOf(const SourceFile& source, const std::stop_token& stop) {
  if (source.language != Language::Cuda) return {};
  const std::scoped_lock lock(mutex_);
  try {
    if (!isCurrent_.exchange(true)) refresh(stop);
  } catch (const Cancelled&) {
    invalidate();
    throw;
  }
  std::vector<Path> pending = headersOf(source.path, includeSpellings(source.text));
  pending.push_back(source.path);
  std::set<Path> found;
  while (!pending.empty()) {
    const auto [file, isNew] = found.insert(std::move(pending.back()));
    pending.pop_back();
    if (!isNew) continue;
    for (auto [link, end] = links_.equal_range(*file); link != end; ++link) pending.push_back(link->second);
  }
  if (found.size() == 1) return {};
  return {found.begin(), found.end()};
}

} // namespace crosslane
