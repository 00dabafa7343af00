#include "core/port/name_table.h"

#include "core/base/text.h"
#include "core/port/finding_formats.h"
#include "core/source/resource.h"

#include <QDir>

namespace crosslane {
namespace {

std::vector<std::string> tablesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const QString& name : QDir(QString::fromStdString(":/crosslane/" + folder)).entryList({"*.txt"}))
    if (name != u"headers.txt" && name != u"implicit.txt") paths.push_back(folder + "/" + name.toStdString());
  return paths;
}

} // namespace

Problem NameGroup::problemFor(std::string_view name) const {
  Problem result = *problem;
  replaceAll(result.cause, "{}", name);
  return result;
}

NameTable::NameTable(const std::vector<std::string>& resources) {
  for (const std::string& path : resources) read(texts_.emplace_back(readResource(path)));
}

void NameTable::read(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      groups_.push_back({std::string(line.substr(1, line.size() - 2))});
    } else if (const std::size_t colon = line.find(": "); colon != std::string_view::npos) {
      setProperty(line.substr(0, colon), line.substr(colon + 2));
    } else {
      for (const std::string_view word : split(line, ' ')) {
        const std::size_t equals = word.find('=');
        const std::string_view name = word.substr(0, equals);
        entries_.try_emplace(name, NameEntry{name, word.substr(equals + 1), &groups_.back()});
      }
    }
  }
}

void NameTable::setProperty(std::string_view key, std::string_view value) {
  NameGroup& group = groups_.back();
  if (key == "include") group.header = value;
  if (key == "id") group.problem = Problem{std::string(value)};
  if (key == "severity") group.problem->severity = severityNamed(value);
  if (key == "cause") group.problem->cause = value;
  if (key == "fix") group.problem->fix = value;
  if (key != "helpers") return;
  for (const std::string_view name : split(value, ' ')) {
    const std::string& helper =
        texts_.emplace_back("crosslane::" + std::string(name.substr(name.find_first_not_of('_'))));
    entries_.try_emplace(name, NameEntry{name, helper, &group});
  }
}

const NameEntry* NameTable::find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

const NameTable& cudaNames() {
  static const NameTable table([] {
    std::vector<std::string> paths = tablesIn("names");
    std::ranges::move(tablesIn("names/generated"), std::back_inserter(paths));
    return paths;
  }());
  return table;
}

const NameTable& implicitNames() {
  static const NameTable table({"names/implicit.txt"});
  return table;
}

const NameEntry* findCudaHeader(std::string_view header) {
  static const NameTable table({"names/headers.txt"});
  const NameEntry* entry = table.find(header);
  for (std::size_t slash = header.size(); entry == nullptr && slash > 0;) {
    slash = header.rfind('/', slash - 1);
    if (slash == std::string_view::npos) break;
    entry = table.find(header.substr(0, slash + 1));
  }
  return entry;
}

} // namespace crosslane
