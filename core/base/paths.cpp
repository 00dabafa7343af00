#include "core/base/paths.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {
namespace {

Path placeBehind(const Path& path) {
  std::error_code code;
  const Path place = std::filesystem::weakly_canonical(std::filesystem::absolute(Path(".") / path), code);
  if (code) throw Error(fmt::format("cannot write {}: {}", path.string(), code.message()), "Check the path.");
  return place.has_filename() ? place : place.parent_path();
}

} // namespace

bool isInside(const Path& path, const Path& folder) { return std::ranges::mismatch(folder, path).in1 == folder.end(); }

void requireInside(const Path& path, const Path& folder) {
  const Path place = placeBehind(path), top = placeBehind(folder);
  const bool isGits = std::ranges::count(place.parent_path().lexically_relative(top), ".git") != 0;
  if (isInside(place, top) && !isGits) return;
  throw Error(fmt::format("will not write {}: it lies {}{}", path.string(),
                          isGits ? "in git's own folder" : "outside " + top.string(),
                          place == path ? "" : ", at " + place.string()),
              "Remove the link or the setting that leads there.");
}

} // namespace crosslane
