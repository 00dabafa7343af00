#include "core/run/programs/products.h"

#include <fmt/core.h>

#include <utility>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

/// By the names that the program knows them by, relative to the folder that it started in.
std::map<std::string, Path> filesIn(const Recording& recording, const char* folderName) {
  std::map<std::string, Path> files;
  for (const auto& [part, root] : {std::pair(nearFilesName, ""), std::pair(farFilesName, "/")}) {
    const Path folder = recording.folder / folderName / part;
    if (!fs::is_directory(folder)) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
      if (entry.is_regular_file() && !entry.is_symlink())
        files[root + entry.path().lexically_relative(folder).string()] = entry.path();
  }
  return files;
}

/// Empty for none.
std::string findLoneFile(const Recording& original, const Recording& port) {
  for (const auto& [folder, verb] : {std::pair(writtenFolderName, "writes"), std::pair(removedFolderName, "removes")}) {
    const std::array files{filesIn(original, folder), filesIn(port, folder)};
    for (const std::size_t side : {0, 1})
      for (const auto& [name, path] : files.at(side))
        if (!files.at(1 - side).contains(name))
          return fmt::format("only the {} {} the file {}", side == 0 ? "original" : "port", verb, name);
  }
  return "";
}

bool isText(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](unsigned char c) { return c < '\a' || (c > '\r' && c < '\x1b'); });
}

std::string describeBytes(std::string_view original, std::string_view port) {
  const auto [ours, theirs] = std::ranges::mismatch(original, port);
  if (ours == original.end() || theirs == port.end())
    return fmt::format("the original writes {} bytes and the port {}", original.size(), port.size());
  return fmt::format("byte {} is {:#04x} in the original and {:#04x} in the port", ours - original.begin(),
                     static_cast<unsigned char>(*ours), static_cast<unsigned char>(*theirs));
}

} // namespace

bool haveSameProducts(const Recording& one, const Recording& other) {
  return one.output == other.output && one.errors == other.errors && findLoneFile(one, other).empty() &&
         std::ranges::equal(filesIn(one, writtenFolderName), filesIn(other, writtenFolderName),
                            [](const auto& a, const auto& b) { return readFile(a.second) == readFile(b.second); });
}

ProductComparison compareProducts(const Recording& original, const Recording& port, const Recording& second,
                                  OutputAllowances allowances) {
  ProductComparison result;
  const auto differs = [&](const std::string& place, const OutputComparison& part) {
    result.linesLeftOut += part.linesLeftOut;
    if (!part.difference.empty()) result.difference = place + part.difference;
    return !part.difference.empty();
  };
  const auto compareText = [&](std::string_view ours, std::string_view theirs, std::string_view again) {
    allowances.secondRun = again;
    return compareOutput(ours, theirs, allowances);
  };
  if (differs("", compareText(original.output, port.output, second.output))) return result;
  // Kernels print to standard output alone.
  allowances.anyOrder = false;

  const bool areSimulated = original.isSimulated && port.isSimulated;
  if (differs("", {findLoneFile(original, port)})) {
    result.isDoubtful = !findLoneFile(original, second).empty();
    return result;
  }
  const bool asksAboutDevice = std::exchange(allowances.asksAboutDevice, false);
  const std::map<std::string, Path> ofPort = filesIn(port, writtenFolderName);
  const std::map<std::string, Path> ofSecond = filesIn(second, writtenFolderName);
  for (const auto& [name, path] : filesIn(original, writtenFolderName)) {
    ++result.files;
    const std::string ours = readFile(path);
    const std::string theirs = readFile(ofPort.at(name));
    if (ours == theirs) continue;
    const std::string again = ofSecond.contains(name) ? readFile(ofSecond.at(name)) : ours;
    const bool areTexts = isText(ours) && isText(theirs);
    if (!differs(fmt::format("in the file {}, ", name),
                 areTexts ? compareText(ours, theirs, again) : OutputComparison{describeBytes(ours, theirs)}))
      continue;
    result.isDoubtful = !areTexts && again != ours;
    return result;
  }
  allowances.asksAboutDevice = asksAboutDevice;
  if (differs("on standard error, ", compareText(original.errors, port.errors, second.errors)))
    result.isDoubtful = !areSimulated;
  return result;
}

} // namespace crosslane
