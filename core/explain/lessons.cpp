#include "core/explain/lessons.h"

#include "core/source/resource.h"

#include <QDir>

namespace crosslane {
namespace {

std::vector<std::string> lessonFiles(const QStringList& patterns) {
  std::vector<std::string> names;
  for (const QString& name : QDir(":/crosslane/lessons").entryList(patterns, QDir::Files, QDir::Name))
    names.push_back(name.toStdString());
  return names;
}

} // namespace

std::vector<Lesson> bundledLessons() {
  std::vector<Lesson> lessons;
  for (const std::string& name : lessonFiles({"*.md"})) {
    const std::string text = readResource("lessons/" + name);
    lessons.push_back({Path(name).replace_extension(".cu"), text.substr(2, text.find('\n') - 2), text});
  }
  return lessons;
}

void unpackLessons(const Path& folder) {
  for (const std::string& name : lessonFiles({"*.cu", "*.json", "*.npy"}))
    if (!QFile(folder / name).exists()) writeFile(folder / name, readResource("lessons/" + name));
}

} // namespace crosslane
