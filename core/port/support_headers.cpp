#include "core/port/support_headers.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/port/name_table.h"
#include "core/source/resource.h"

#include <QFile>
#include <fmt/core.h>

#include <charconv>
#include <map>

namespace crosslane {
namespace {

constexpr std::string_view overloadableFolder = "crosslane/overloadable/";

std::string fromTemplate(const std::string& name, const std::map<std::string_view, std::string>& values) {
  std::string text = readResource("support/templates/" + name);
  for (const auto& [key, value] : values) replaceAll(text, key, value);
  return text;
}

std::string headerText(const Path& header) {
  const std::string stem = header.stem();
  if (header.string().starts_with(overloadableFolder)) {
    const NameEntry& entry = *cudaNames().find(stem);
    return fromTemplate("overloadable.h.in",
                        {{"@HEADER@", Path(entry.group->header).filename()},
                         {"@NAME@", std::string(entry.replacement.substr(entry.replacement.rfind(':') + 1))}});
  }
  if (stem.starts_with("sm_"))
    return fromTemplate("architecture.h.in",
                        {{"@NAME@", stem}, {"@NUMBER@", std::to_string(cudaArchitectureNumber(stem))}});
  return readResource("support/" + header.string());
}

void addWithIncludes(const Path& header, std::map<Path, std::string>& texts) {
  if (texts.contains(header)) return;
  constexpr std::string_view directive = "#include \"";
  for (std::string_view line : split(texts[header] = headerText(header), '\n')) {
    if (!line.starts_with(directive)) continue;
    line.remove_prefix(directive.size());
    addWithIncludes((header.parent_path() / line.substr(0, line.find('"'))).lexically_normal(), texts);
  }
}

} // namespace

std::vector<CompanionFile> supportHeaders(const std::set<std::string>& names) {
  std::map<Path, std::string> texts;
  for (const std::string& name : names)
    if (!name.starts_with('<')) addWithIncludes(name, texts);
  std::vector<CompanionFile> headers;
  headers.reserve(texts.size());
  for (auto& [path, text] : texts) headers.push_back({path, std::move(text)});
  return headers;
}

bool isSupportPath(const Path& path) {
  const Path folder = path.parent_path();
  if (folder.filename() == "overloadable") return folder.parent_path().filename() == "crosslane";
  return folder.filename() == "crosslane" &&
         (path.filename().native().starts_with("sm_") ||
          QFile::exists(QString::fromStdString(":/crosslane/support/crosslane/" + path.filename().string())));
}

std::string architectureHeader(const std::string& cudaArchitecture) {
  return fmt::format("crosslane/sm_{}.h", cudaArchitectureNumber(cudaArchitecture) / 10);
}

std::string overloadableHeader(std::string_view cudaName) {
  return fmt::format("{}{}.h", overloadableFolder, cudaName);
}

int cudaArchitectureNumber(std::string_view name) {
  int number = 0;
  if (name.starts_with("sm_")) {
    const auto [rest, error] = std::from_chars(name.begin() + 3, name.end(), number);
    const std::string_view suffix(rest, name.end());
    if (number >= 10 && number < 1000 && (suffix.empty() || suffix == "a" || suffix == "f")) return number * 10;
  }
  throw Error(fmt::format("`{}` is not an NVIDIA architecture", name), "Name one such as sm_80 or sm_90.");
}

} // namespace crosslane
