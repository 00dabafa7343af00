#include "core/listing/gnu_assembly.h"
#include "core/listing/resource_reports.h"
#include "core/toolchain/architectures.h"
#include "core/toolchain/compilers.h"

#include <QObject>

namespace crosslane {

/// AMDGCN listings and code objects, from clang.
class AmdTarget : public QObject, public Target {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID CROSSLANE_TARGET_IID)
  Q_INTERFACES(crosslane::Target)

public:
  std::vector<View> views() const override { return {View::Amdgcn}; }

  std::vector<std::string> architectures(const Toolchain& toolchain) const override {
    return listArchitectures({.program = toolchain.requireHip().clang,
                              .arguments = {"--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus"}},
                             R"(^\s*(gfx(?:9|1[0-2])\w\w)$)");
  }

  std::string defaultArchitecture() const override { return defaultHipArchitecture; }

  Listing listing(View /*view*/, const CompileRequest& request, const Toolchain& toolchain,
                  std::stop_token stop) const override {
    const HipToolchain& hip = toolchain.requireHip();
    BuildFolder folder(request, std::move(stop));
    CompilerOutput assembly =
        compileHip(folder, hip, request.architecture, {"--cuda-device-only", "-gline-tables-only", "-S"});
    Listing result = readGnuAssembly(
        assembly.bytes, {";", hip.clang, {"--target=amdgcn-amd-amdhsa", "-nogpulib", "-mcpu=" + request.architecture}},
        folder);
    attachAmdResources(result, assembly.bytes);
    result.command = std::move(assembly.command);
    result.warnings = folder.warnings();
    return result;
  }

  std::string deviceCode(View /*view*/, const CompileRequest& request, const Toolchain& toolchain,
                         std::stop_token stop) const override {
    BuildFolder folder(request, std::move(stop));
    return compileHip(
               folder, toolchain.requireHip(), request.architecture,
               {"--cuda-device-only", "--no-gpu-bundle-output", "-gline-tables-only", folder.prefixMapOption(), "-c"})
        .bytes;
  }
};

} // namespace crosslane

#include "amd_target.moc"
