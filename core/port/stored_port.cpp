#include "core/port/stored_port.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/port/merge.h"
#include "core/source/source_file.h"

namespace crosslane {
namespace {

std::optional<std::string> textOf(const Path& file) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return std::nullopt;
  return loadSource(file).text;
}

} // namespace

StoredPort StoredPort::mergedWith(std::string_view newPort) const {
  return {mergeHandEdits(base, text, newPort), std::string(newPort)};
}

Path basePathOf(const Path& file) { return file.parent_path() / ".crosslane" / (file.filename() += ".base"); }

void requirePortInside(const Path& file, const Path& folder) {
  requireInside(file, folder);
  requireInside(basePathOf(file), folder);
}

StoredPort mergeWithStoredPort(const Path& file, std::string_view newPort) {
  if (const std::optional<StoredPort> stored = loadStoredPort(file)) return stored->mergedWith(newPort);
  if (textOf(file).value_or(std::string(newPort)) != newPort)
    throw Error(file.string() + " is in the way: there is no " + basePathOf(file).string() +
                    " to tell its hand edits from its port",
                "Move it away, or choose another output folder.");
  return {std::string(newPort), std::string(newPort)};
}

std::optional<StoredPort> loadStoredPort(const Path& file) {
  std::optional<std::string> base = textOf(basePathOf(file));
  std::optional<std::string> text = base ? textOf(file) : std::nullopt;
  if (!text) return std::nullopt;
  return StoredPort{std::move(*text), std::move(*base)};
}

void saveStoredPort(const Path& file, const StoredPort& port) {
  // The base goes last. Were it newer than the text, the next merge would take the old port for hand edits.
  if (textOf(file) != port.text) saveSource({file, port.text});
  if (textOf(basePathOf(file)) != port.base) writeFile(basePathOf(file), port.base);
}

} // namespace crosslane
