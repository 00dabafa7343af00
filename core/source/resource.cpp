#include "core/source/resource.h"

#include "core/base/error.h"

#include <QFile>

namespace crosslane {

std::string readResource(const std::string& path) {
  QFile file(QString::fromStdString(":/crosslane/" + path));
  if (!file.open(QIODevice::ReadOnly)) throw Error("this build of Crosslane lacks " + path, "Build Crosslane again.");
  return file.readAll().toStdString();
}

} // namespace crosslane
