#include "core/program/objects.h"

#include "core/base/text.h"
#include "core/program/removed_names.h"
#include "core/program/sources.h"
#include "core/toolchain/compilers.h"
#include "core/toolchain/precompiled_preamble.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <deque>
#include <future>
#include <iomanip>
#include <set>
#include <sstream>

namespace crosslane {
namespace {

using Arguments = std::vector<std::string>;

/// A file's object code, and the headers that were read for it.
struct Compiled {
  std::string object;
  std::set<Path> headers;
};

/// From the line markers, such as `# 1 "x.h" 1`, of the preprocessed files that a compiler kept.
std::set<Path> headersEntered(const Path& keptFolder) {
  std::set<Path> headers;
  for (const Path& file : std::filesystem::directory_iterator(keptFolder)) {
    if (file.extension() != ".ii" && file.extension() != ".i") continue;
    const std::string text = readFile(file);
    for (const std::string_view line : split(text, '\n')) {
      if (!line.starts_with("# 1 \"")) continue;
      std::string name;
      std::istringstream(std::string(line.substr(line.find('"')))) >> std::quoted(name);
      headers.emplace(name);
    }
  }
  return headers;
}

/// nvcc compiles a use of another file's device code without an error, into PTX that cannot run.
bool usesOtherFiles(const BuildFolder& folder, const std::string& object) {
  static const QRegularExpression external(
      R"(\.extern \.func\s+(\([^)]*\)\s*)?+(?!(vprintf|malloc|free|__assertfail|_*cuda\w+)\b))");
  return external.match(QString::fromLatin1(object.data(), std::ssize(object))).hasMatch() ||
         std::ranges::any_of(folder.warnings(), [](const Diagnostic& warning) {
           return contains(warning.message, "is treated as a static definition");
         });
}

/// The simulator runs PTX, and NVIDIA's linker gives none.
bool needsOneModule(const DeviceInfo& device) { return device.api == GpuApi::Cuda && device.identity.simulated; }

class Compilation {
public:
  Compilation(const DeviceInfo& device, const Toolchain& toolchain, std::stop_token stop)
      : device_(device), toolchain_(toolchain), stop_(std::move(stop)) {}

  /// Null where the files' device code must be linked, and is not.
  std::optional<Objects> compileAll(const std::vector<CompileRequest>& units, bool linked) const {
    Objects all{.relocatable = linked && !needsOneModule(device_)};
    std::deque<std::future<std::optional<Objects>>> running;
    for (auto next = units.begin(); next != units.end() || !running.empty(); running.pop_front()) {
      for (; next != units.end() && running.size() <= std::thread::hardware_concurrency(); ++next)
        running.push_back(std::async(std::launch::async, [=, this] { return compileOrAsk(*next, linked); }));
      std::optional<Objects> one = running.front().get();
      if (!one) return std::nullopt;
      all.files.push_back(std::move(one->files.front()));
      std::ranges::move(one->inputs, std::back_inserter(all.inputs));
    }
    return all;
  }

private:
  std::optional<Objects> compileOrAsk(CompileRequest unit, bool linked) const {
    unit.source.text.insert(0, lineDirective(1, unit.source.path));
    BuildFolder folder(unit, stop_);
    Compiled compiled;
    try {
      compiled = isPlainC(unit.source) || isHostOnly(unit.source) ? forHost(folder)
                 : device_.api == GpuApi::Hip                     ? withClang(folder, linked)
                                                                  : withNvcc(folder, linked);
    } catch (const Error& error) {
      // Without linking, nvcc takes an `extern __device__` variable for a definition.
      static const QRegularExpression unresolved(R"(undefined (\w+ )?symbol|Unresolved extern|redefinition of)");
      if (linked || !unresolved.match(error.what()).hasMatch()) throw;
      return std::nullopt;
    }
    if (!linked && device_.api == GpuApi::Cuda && usesOtherFiles(folder, compiled.object)) return std::nullopt;

    Objects result{{std::move(compiled.object)}, folder.copiedHeaders()};
    for (const Path& header : compiled.headers) {
      // The private folder holds only what is in the request.
      if (header.is_relative() || header.string().starts_with(folder.file("").string())) continue;
      result.inputs.push_back(header);
      addHidingPlaces(result.inputs, header, unit);
    }
    return result;
  }

  Compiled withNvcc(BuildFolder& folder, bool linked) const {
    const std::string& architecture = device_.identity.architecture;
    const std::string ptx = "compute_" + architecture.substr(architecture.find('_') + 1);
    const bool simulated = device_.identity.simulated;
    return {compileCuda(folder, toolchain_.requireCuda(),
                        {"-c", fmt::format("-O{}", folder.request().optimization), "-lineinfo", "--no-compress",
                         "--extended-lambda", "--expt-relaxed-constexpr", "--keep", "--keep-dir", folder.file(""),
                         linked ? "-rdc=true" : "-rdc=false",
                         fmt::format("-gencode=arch={},code={}", ptx, simulated ? ptx : architecture)})
                .bytes,
            headersEntered(folder.file(""))};
  }

  Compiled withClang(BuildFolder& folder, bool relocatable) const {
    // Unlike -MD, this lists the headers of the device's pass too.
    const Path list = folder.file("headers.txt");
    const std::string& architecture = device_.identity.architecture;
    Arguments arguments{"-c",
                        "-gline-tables-only",
                        folder.prefixMapOption(),
                        relocatable ? "-fgpu-rdc" : "-fno-gpu-rdc",
                        "-Xclang",
                        "-header-include-file",
                        "-Xclang",
                        list,
                        "-Xclang",
                        "-sys-header-deps"};
    // Unoptimised, clang 22 copies some 32-bit values with 16-bit moves where it may use half registers.
    if (folder.request().optimization == 0 && architecture.starts_with("gfx11"))
      arguments.insert(arguments.end(), {"-Xclang", "-target-feature", "-Xclang", "-real-true16"});
    Compiled compiled{compileHip(folder, toolchain_.requireHip(), architecture, arguments).bytes};
    const std::string headers = readFile(list);
    for (const std::string_view header : split(headers, '\n')) {
      std::string name;
      std::istringstream(fmt::format("\"{}\"", header)) >> std::quoted(name);
      compiled.headers.emplace(name);
    }
    return compiled;
  }

  Compiled forHost(BuildFolder& folder) const {
    const CompileRequest& unit = folder.request();
    const bool plainC = isPlainC(unit.source);
    const Path headers =
        device_.api == GpuApi::Cuda ? toolchain_.requireCuda().includeFolder : toolchain_.requireHip().root / "include";
    Arguments arguments = plainC ? unit.flags.preprocessorArguments() : unit.flags.arguments();
    arguments.insert(arguments.end(),
                     {"-c", "-x", plainC ? "c" : "c++", fmt::format("-O{}", unit.optimization), "-isystem", headers,
                      "-isystem", headers / "cccl", "-iquote", unit.source.path.parent_path(), "-save-temps=obj",
                      folder.source(), "-o", folder.file("host.o")});
    if (device_.api == GpuApi::Hip) arguments.emplace_back("-D__HIP_PLATFORM_AMD__");
    // C that nvcc's GCC takes, such as a call with no declaration, is often an error to clang.
    folder.run(hostCompiler(plainC ? GpuApi::Cuda : device_.api, toolchain_), arguments);
    return {readFile(folder.file("host.o")), headersEntered(folder.file(""))};
  }

  const DeviceInfo& device_;
  const Toolchain& toolchain_;
  std::stop_token stop_;
};

/// Files that share device code are compiled as one.
std::vector<CompileRequest> withDeviceFilesJoined(const std::vector<CompileRequest>& units) {
  std::vector<CompileRequest> result;
  std::optional<CompileRequest> joined;
  for (const CompileRequest& unit : units) {
    if (isHostOnly(unit.source)) {
      result.push_back(unit);
    } else if (!joined) {
      joined = unit;
    } else {
      joined->source.text += '\n' + lineDirective(1, unit.source.path) + unit.source.text;
      joined->flags.includeFolders.push_back(unit.source.path.parent_path());
    }
  }
  result.push_back(*joined);
  return result;
}

} // namespace

Path hostCompiler(GpuApi api, const Toolchain& toolchain) {
  return api == GpuApi::Hip && toolchain.hip ? toolchain.hip->clang : "g++";
}

Objects compileProgram(const std::vector<CompileRequest>& units, const DeviceInfo& device, const Toolchain& toolchain,
                       std::stop_token stop) {
  const Compilation compilation(device, toolchain, std::move(stop));
  return compileOfAnyAge(units, [&](const std::vector<CompileRequest>& files) {
    if (std::optional<Objects> apart = compilation.compileAll(files, false)) return std::move(*apart);
    return *compilation.compileAll(needsOneModule(device) ? withDeviceFilesJoined(files) : files, true);
  });
}

} // namespace crosslane
