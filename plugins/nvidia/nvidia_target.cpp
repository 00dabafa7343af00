#include "core/base/text.h"
#include "core/listing/resource_reports.h"
#include "core/listing/sass_text.h"
#include "core/program/removed_names.h"
#include "core/toolchain/architectures.h"
#include "plugins/nvidia/own_lines.h"
#include "plugins/nvidia/ptx_compiler.h"
#include "plugins/nvidia/ptx_listing.h"
#include "plugins/nvidia/sass_listing.h"

#include <QObject>

namespace crosslane {
namespace {

/// A static ends its waiting compilers before Qt is unloaded. The plugin itself goes only then, when Qt 6.8 no longer
/// notices that a process has ended.
PtxCompiler& ptxCompiler() {
  static PtxCompiler compiler;
  return compiler;
}

std::vector<std::string> architecturesOf(const CudaToolkit& cuda) {
  return listArchitectures({.program = cuda.nvcc, .arguments = {"--list-gpu-code"}}, R"(^(sm_\d+)$)");
}

/// The first that has the architecture.
const CudaToolkit& toolkitFor(const CompileRequest& request, const Toolchain& toolchain) {
  const auto hasIt = [&](const CudaToolkit& cuda) {
    return std::ranges::count(architecturesOf(cuda), request.architecture) != 0;
  };
  const CudaToolkit& first = toolchain.requireCuda();
  if (toolchain.furtherCuda.empty() || request.architecture == defaultCudaArchitecture || hasIt(first)) return first;
  const auto further = std::ranges::find_if(toolchain.furtherCuda, hasIt);
  return further == toolchain.furtherCuda.end() ? first : *further;
}

/// Leaves the cubin in the folder, and returns the stock commands that make it.
std::string assembleCubin(BuildFolder& folder, const CudaToolkit& cuda, const CompilerOutput& ptx, const Path& cubin) {
  const CompileRequest& request = folder.request();
  writeFile(folder.file("source.ptx"), ptx.bytes);
  std::vector<std::string> flags{"-arch=" + request.architecture, "-lineinfo", "-v",
                                 "-O" + std::to_string(request.optimization)};
  if (!request.fuseMultiplyAdd) flags.emplace_back("-fmad=false");
  const auto withFiles = [&](const Path& input, const Path& output) {
    std::vector<std::string> arguments = flags;
    arguments.insert(arguments.end(), {input, "-o", output});
    return arguments;
  };
  folder.run(cuda.ptxas, withFiles(folder.file("source.ptx"), cubin));
  return ptx.command + (request.source.language == Language::Ptx ? " >" : " -o") + " out.ptx && " +
         displayCommand(cuda.ptxas, withFiles("out.ptx", "out.cubin"));
}

Listing ptxListing(const BuildFolder& folder, const CompilerOutput& ptx) {
  Listing listing = readPtxListing(ptx.bytes, folder);
  listing.command = ptx.command;
  return listing;
}

/// From sm_70 on, nvdisasm's dataflow analysis takes a quarter of its time and only annotates indirect branches.
std::string disassemble(BuildFolder& folder, const Path& nvdisasm, const Path& cubin) {
  const std::string& architecture = folder.request().architecture;
  if (std::stoi(architecture.substr(std::string_view("sm_").size())) >= 70) {
    std::string text = folder.run(nvdisasm, {"-c", "-gi", "--no-dataflow", cubin});
    if (!contains(text, " BRX") && !contains(text, " JMX")) return text;
  }
  return folder.run(nvdisasm, {"-c", "-gi", cubin});
}

Listing sassListing(BuildFolder& folder, const CudaToolkit& cuda, const CompilerOutput& ptx) {
  const Path& nvdisasm = cuda.requireNvdisasm();
  const Path cubin = folder.file("source.cubin");
  const std::string command = assembleCubin(folder, cuda, ptx, cubin);
  const std::string report = folder.lastMessages();
  Listing listing = readSassListing(disassemble(folder, nvdisasm, cubin), folder);
  const std::string bytes = readFile(cubin);
  const ElfFile elf = readElf(bytes);
  listing.architecture = folder.request().architecture;
  attachPtxasResources(listing, report);
  attachCubinResources(listing, elf);
  attachSassEncodings(listing, elf, folder.request().architecture);
  listing.command = command + " && " + displayCommand(nvdisasm, {"-c", "-gi", "out.cubin"});
  return listing;
}

} // namespace

/// PTX from nvcc, and SASS from ptxas and nvdisasm.
class NvidiaTarget : public QObject, public Target {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID CROSSLANE_TARGET_IID)
  Q_INTERFACES(crosslane::Target)

public:
  std::vector<View> views() const override { return {View::Ptx, View::Sass}; }

  std::vector<std::string> architectures(const Toolchain& toolchain) const override {
    std::vector<std::string> all = architecturesOf(toolchain.requireCuda());
    for (const CudaToolkit& further : toolchain.furtherCuda)
      for (std::string& name : architecturesOf(further))
        if (std::ranges::count(all, name) == 0) all.push_back(std::move(name));
    std::ranges::sort(all, {}, [](const std::string& name) { return std::pair(name.size(), name); });
    return all;
  }

  std::string defaultArchitecture() const override { return defaultCudaArchitecture; }

  Listing listing(View view, const CompileRequest& request, const Toolchain& toolchain,
                  std::stop_token stop) const override {
    const CudaToolkit& cuda = toolkitFor(request, toolchain);
    return compileOfAnyAge(request, [&](const CompileRequest& compiled) {
      BuildFolder folder(compiled, stop);
      const CompilerOutput ptx = request.source.language == Language::Ptx
                                     ? CompilerOutput{withOwnLines(folder, view == View::Ptx ? '\n' : ' '),
                                                      displayCommand("cat", {request.source.path})}
                                     : ptxCompiler().compile(folder, cuda);
      Listing result = view == View::Ptx ? ptxListing(folder, ptx) : sassListing(folder, cuda, ptx);
      result.warnings = folder.warnings();
      return result;
    });
  }

  std::string deviceCode(View view, const CompileRequest& request, const Toolchain& toolchain,
                         std::stop_token stop) const override {
    const CudaToolkit& cuda = toolkitFor(request, toolchain);
    return compileOfAnyAge(request, [&](const CompileRequest& compiled) {
      BuildFolder folder(compiled, stop);
      const CompilerOutput ptx = ptxCompiler().compile(folder, cuda);
      if (view == View::Ptx) return folder.withRelativePaths(ptx.bytes);
      assembleCubin(folder, cuda, ptx, folder.file("source.cubin"));
      return readFile(folder.file("source.cubin"));
    });
  }
};

} // namespace crosslane

#include "nvidia_target.moc"
