#include "core/project/examples.h"

#include "core/base/text.h"
#include "core/source/resource.h"

#include <QDir>

namespace crosslane {
namespace {

constexpr const char* resourceFolder = ":/crosslane/examples";

std::string textOf(const QFileInfo& file) { return readResource("examples/" + file.fileName().toStdString()); }

} // namespace

std::vector<Example> bundledExamples() {
  std::vector<Example> examples;
  for (const QFileInfo& file : QDir(resourceFolder).entryInfoList({"*.cu", "*.ptx"}, QDir::Files, QDir::Name)) {
    const std::string text = textOf(file);
    examples.push_back({file.fileName().toStdString(), std::string(trim(split(text, '\n').front().substr(2)))});
  }
  return examples;
}

void unpackExamples(const Path& folder) {
  for (const QFileInfo& file : QDir(resourceFolder).entryInfoList(QDir::Files))
    if (const Path copy = folder / file.fileName().toStdString(); !QFile(copy).exists()) writeFile(copy, textOf(file));
}

} // namespace crosslane
