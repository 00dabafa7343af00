#include "core/port/source_set.h"

#include "core/base/error.h"
#include "core/port/name_table.h"
#include "core/port/support_headers.h"

#include <fmt/core.h>

#include <numeric>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

/// The folder of the output that gets the ports of headers from outside the root.
constexpr std::string_view externalFolder = "external";

bool isFile(const Path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool holdsVendorHeaders(const Path& folder) {
  return folder == "/usr/include" || isFile(folder / "crt/host_config.h") || isFile(folder / "thrust/version.h");
}

/// A link to a file is ported as a file of its own, since the compiler finds includes beside the link. In place, only
/// the file behind it can change.
Path placeOf(const Path& path, bool isInPlace) {
  return isInPlace ? fs::weakly_canonical(path)
                   : fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename();
}

} // namespace

bool SourceSet::has(const Path& path) const { return byPath_.contains(placeOf(path, false)); }

void SourceSet::searchAmong(std::span<const Path> files) {
  for (const Path& file : files) treeByName_[file.filename()].push_back(file);
}

ProgramFile& SourceSet::add(SourceFile source, const PortOptions& options) {
  const Path canonical = placeOf(source.path, options.keepsNames);
  const std::size_t first = files_.size();
  ProgramFile& added = parse(std::move(source), canonical, options);
  for (std::size_t next = first; next < files_.size(); ++next) followIncludes(*files_[next], options);
  return added;
}

ProgramFile& SourceSet::parse(SourceFile source, const Path& canonical, const PortOptions& options) {
  try {
    files_.push_back(std::make_unique<ProgramFile>(std::move(source), options));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", canonical.string(), error.what()), error.cure());
  }
  ProgramFile& file = *(byPath_[canonical] = files_.back().get());
  file.output = outputOf(canonical, options.keepsNames);
  return file;
}

void SourceSet::followIncludes(ProgramFile& file, const PortOptions& options) {
  for (const Directive& directive : file.tokens.directives()) {
    const Token& name = file.tokens[directive.tokens.begin];
    if (name.kind != Token::Kind::HeaderName || name.text.size() < 3) continue;
    const std::vector<Path> paths = resolve(name.text, file.source.path, options.flags);
    if (paths.empty()) continue;
    if (paths.size() > 1) file.ambiguousIncludes.insert(directive.tokens.begin);
    const Path canonical = placeOf(paths.front(), options.keepsNames);
    const auto known = byPath_.find(canonical);
    try {
      const ProgramFile* header =
          known != byPath_.end() ? known->second : &parse(loadSource(canonical), canonical, options);
      file.includes[directive.tokens.begin] = header;
    } catch (const Error& error) {
      file.unreadableIncludes[directive.tokens.begin] = error.what();
    }
  }
}

std::vector<Path> SourceSet::resolve(std::string_view spelling, const Path& includer, const CompileFlags& flags) const {
  const std::string_view header = spelling.substr(1, spelling.size() - 2);
  if (isSupportPath(header)) return {};
  if (const Path beside = includer.parent_path() / header; spelling.starts_with('"') && isFile(beside)) return {beside};
  const NameEntry* vendors = findCudaHeader(header);
  const bool isVendors = vendors != nullptr || header.starts_with("thrust/");
  // The user may have a folder named cuda/ too, and what has no counterpart loses nothing by being ported.
  if (isVendors && (vendors == nullptr || !vendors->group->problem)) return {};
  for (const Path& folder : flags.includeFolders)
    if (isFile(folder / header) && !holdsVendorHeaders(folder)) return {folder / header};
  if (treeByName_.empty() || !Path(header).has_extension() || isFile(Path("/usr/include") / header)) return {};
  return nearestEndingIn(header, includer);
}

std::vector<Path> SourceSet::nearestEndingIn(const Path& header, const Path& includer) const {
  const auto candidates = treeByName_.find(header.filename());
  if (candidates == treeByName_.end()) return {};
  const std::string ending = "/" + header.string();
  std::vector<Path> found;
  for (const Path& candidate : candidates->second)
    if (candidate.native().ends_with(ending)) found.push_back(candidate);
  std::ranges::sort(found, {}, [&](const Path& path) {
    return std::pair(path.native().begin() - std::ranges::mismatch(path.native(), includer.native()).in1,
                     std::string_view(path.native()));
  });
  return found;
}

Path SourceSet::outputOf(const Path& canonical, bool keepsName) {
  Path output;
  for (const Path& part : canonical.lexically_relative(root_)) {
    if (part != "..")
      output /= part;
    else
      output = externalFolder;
  }
  if (extensionOf(output) == ".cu" && !keepsName) output.replace_extension(".hip");
  while (!outputs_.insert(output).second) output.replace_filename("_" + output.filename().string());
  return output;
}

std::vector<Program> SourceSet::programs() const {
  std::unordered_map<const ProgramFile*, std::size_t> indexOf;
  for (const auto& file : files_) indexOf.emplace(file.get(), indexOf.size());
  std::vector<std::size_t> leaders(files_.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leaderOf = [&](const ProgramFile* file) {
    std::size_t at = indexOf[file];
    while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  for (const auto& file : files_)
    for (const auto& [token, header] : file->includes) leaders[leaderOf(file.get())] = leaderOf(header);

  std::map<std::size_t, std::vector<const ProgramFile*>> groups;
  for (const auto& file : files_) groups[leaderOf(file.get())].push_back(file.get());
  std::vector<Program> programs;
  programs.reserve(groups.size());
  for (auto& [leader, group] : groups) programs.emplace_back(std::move(group));
  return programs;
}

std::vector<Path> SourceSet::paths() const {
  std::vector<Path> paths;
  paths.reserve(files_.size());
  for (const auto& file : files_) paths.push_back(file->source.path);
  return paths;
}

} // namespace crosslane
