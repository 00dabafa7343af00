#include "core/sim/places.h"

#include "core/base/symbols.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <filesystem>

namespace crosslane::sim {
namespace {

bool isInCudaToolkit(const std::filesystem::path& file) {
  std::error_code ignored;
  for (auto folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path())
    if (std::filesystem::exists(folder / "crt/host_config.h", ignored)) return true;
  return false;
}

bool isLibraryHeader(const std::filesystem::path& file) {
  constexpr std::string_view folders[] = {"/usr/include/",    "/usr/lib/",       "/lib/clang/",   "/opt/rocm",
                                          "/include/c++/",    "/include/hip/",   "/include/cub/", "/include/rocprim/",
                                          "/include/hipcub/", "/include/thrust/"};
  return file.parent_path().filename() == "crosslane" ||
         std::ranges::any_of(folders, [&](std::string_view folder) { return contains(file.native(), folder); }) ||
         isInCudaToolkit(file);
}

} // namespace

std::string coordinates(Dim3 size) { return fmt::format("({}, {}, {})", size.x, size.y, size.z); }

std::string userLine(const Kernel& kernel, const std::vector<std::uint32_t>& callStack) {
  std::string outermost;
  for (const std::uint32_t instruction : callStack)
    for (const SourcePosition& position : kernel.source(instruction)) {
      if (position.line == 0) continue;
      const std::filesystem::path file = std::filesystem::path(position.file).lexically_normal();
      outermost = fmt::format("{}:{}", file.string(), position.line);
      if (!isLibraryHeader(file)) return outermost;
    }
  return outermost;
}

std::string describeThread(const Kernel& kernel, const Launch& launch, Dim3 block, unsigned wave,
                           std::optional<unsigned> lane) {
  return fmt::format("kernel {}, block {}, {}", shortName(kernel.traits().symbol), coordinates(block),
                     lane ? "thread " + coordinates(launch.block.at(wave * kernel.traits().waveSize + *lane))
                          : fmt::format("wave {}", wave));
}

std::string describeEvent(const Kernel& kernel, const Launch& launch, const Block& block, std::optional<unsigned> lane,
                          std::string_view cause) {
  const std::string line = userLine(kernel, block.wave->callStack());
  return fmt::format("{}{}{}; in {}, at `{}`", line, line.empty() ? "" : ": ", cause,
                     describeThread(kernel, launch, block.index, block.runningWave, lane), block.wave->position());
}

} // namespace crosslane::sim
