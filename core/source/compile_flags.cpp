#include "core/source/compile_flags.h"

#include "core/base/error.h"

namespace crosslane {

const std::string& CompileFlags::checkedStandard() const {
  for (const std::string_view known : {"c++11", "c++14", "c++17", "c++20"})
    if (standard == known) return standard;
  throw Error("unknown language standard " + standard, "Choose c++11, c++14, c++17 or c++20.");
}

std::vector<std::string> CompileFlags::preprocessorArguments() const {
  std::vector<std::string> result;
  result.reserve(includeFolders.size() + defines.size());
  for (const Path& folder : includeFolders) result.push_back("-I" + folder.string());
  for (const std::string& define : defines) {
    // Both compilers take `-D@FILE` for a file of further options, which could load a plugin.
    if (!define.starts_with('_') && std::isalpha(static_cast<unsigned char>(define[0])) == 0)
      throw Error("`" + define + "` does not define a macro", "Write NAME or NAME=VALUE.");
    result.push_back("-D" + define);
  }
  return result;
}

std::vector<std::string> CompileFlags::arguments() const {
  std::vector<std::string> result = preprocessorArguments();
  result.push_back("-std=" + checkedStandard());
  return result;
}

} // namespace crosslane
