#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/listing/gnu_assembly.h"
#include "core/program/removed_names.h"
#include "core/toolchain/compilers.h"

#include <QObject>
#include <QSysInfo>

#include <unordered_set>

namespace crosslane {
namespace {

/// Gives each launch stub its kernel's name. nvcc writes the kernel's symbol after the marker, and clang its name.
void nameLaunchStubs(Listing& listing) {
  constexpr std::string_view marker = "__device_stub__";
  for (ListingFunction& function : listing.functions) {
    const std::size_t start = function.name.find(marker);
    if (start == std::string::npos) continue;
    const std::string symbol = function.name.substr(start + marker.size() - 1);
    function.name = demangle(symbol) != symbol ? symbol : function.name.erase(start, marker.size());
    // The name of an `extern "C"` kernel may be a symbol too, as in ports of PTX.
    if (demangle(function.name) != function.name) function.name = shortName(function.name);
    function.isKernel = true;
  }
}

/// GCC inlines a template's stub into the host function that has the kernel's own symbol, which nvcc then registers
/// under a string that holds the symbol.
void markRegisteredKernels(Listing& listing, std::string_view assembly) {
  std::unordered_set<std::string_view> strings;
  for (const std::string_view line : split(assembly.substr(0, assembly.find(".section\t.debug")), '\n'))
    if (line.starts_with("\t.string\t\"_Z")) strings.insert(split(line, '"').at(1));
  for (ListingFunction& function : listing.functions) function.isKernel |= strings.contains(function.symbol);
}

/// The host's instructions do not depend on the device's, so those are not generated.
CompilerOutput compileHostOfCuda(BuildFolder& folder, const CudaToolkit& cuda, const std::string& machine) {
  const std::vector<std::string> stock{std::string("-arch=") + defaultCudaArchitecture,
                                       "-O" + std::to_string(folder.request().optimization), "-Xcompiler",
                                       machine + ",-g1,-S", "-c"};
  std::vector<std::string> arguments = stock;
  replaceAll(arguments.front(), "sm_", "compute_");
  // CUDA 11 lacks it.
  constexpr const char* frontEndOnly = "--fdevice-syntax-only";
  if (contains(runProcess({.program = cuda.nvcc, .arguments = {"--help"}}).output, frontEndOnly))
    arguments.emplace_back(frontEndOnly);
  return {compileCuda(folder, cuda, arguments).bytes, stockCudaCommand(folder.request(), cuda, stock)};
}

} // namespace

/// The host side of a CUDA file, from nvcc and GCC, or of a HIP file, from clang.
class HostTarget : public QObject, public Target {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID CROSSLANE_TARGET_IID)
  Q_INTERFACES(crosslane::Target)

public:
  std::vector<View> views() const override { return {View::Host}; }

  /// On x86-64, the levels of its ABI.
  std::vector<std::string> architectures(const Toolchain& /*toolchain*/) const override {
    if (!isX86()) return {defaultArchitecture()};
    return {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
  }

  std::string defaultArchitecture() const override { return isX86() ? "x86-64" : "armv8-a"; }

  Listing listing(View /*view*/, const CompileRequest& request, const Toolchain& toolchain,
                  std::stop_token stop) const override {
    return compileOfAnyAge(request, [&](const CompileRequest& compiled) { return compile(compiled, toolchain, stop); });
  }

  std::string deviceCode(View /*view*/, const CompileRequest& /*request*/, const Toolchain& /*toolchain*/,
                         std::stop_token /*stop*/) const override {
    throw Error("the host view has no device code");
  }

private:
  static Listing compile(const CompileRequest& request, const Toolchain& toolchain, const std::stop_token& stop) {
    BuildFolder folder(request, stop);
    const std::string machine = "-march=" + request.architecture;
    const bool isHip = request.source.language == Language::Hip;
    CompilerOutput assembly = isHip ? compileHip(folder, toolchain.requireHip(), defaultHipArchitecture,
                                                 {"--cuda-host-only", machine, "-gline-tables-only", "-S"})
                                    : compileHostOfCuda(folder, toolchain.requireCuda(), machine);
    Listing result =
        readGnuAssembly(assembly.bytes, {isX86() ? "#" : "//", isHip ? toolchain.requireHip().clang : "gcc"}, folder);
    nameLaunchStubs(result);
    markRegisteredKernels(result, assembly.bytes);
    result.command = std::move(assembly.command);
    result.warnings = folder.warnings();
    return result;
  }

  static bool isX86() { return QSysInfo::buildCpuArchitecture() == "x86_64"; }
};

} // namespace crosslane

#include "host_target.moc"
