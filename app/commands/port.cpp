#include "app/commands/command.h"
#include "core/base/error.h"
#include "core/port/finding_formats.h"
#include "core/port/project/tree.h"
#include "core/source/file_kind.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

#include <unistd.h>

namespace crosslane::cli {
namespace {

namespace fs = std::filesystem;

struct PortArguments {
  std::string output;
  std::string cudaArchitecture;
  std::string warp;
  std::string sarifFile;
  std::string unusedCudaPath;
  bool portStrings = false;
  bool inPlace = false;
  bool examine = false;
  bool printStats = false;
};

void drawProgress(std::size_t done, std::size_t total) {
  constexpr std::size_t width = 40;
  if (done == total) return fmt::print(stderr, "\r\033[K");
  if (done % 16 == 0)
    fmt::print(stderr, "\r[{:<{}}] {}%", std::string(done * width / total, '#'), width, done * 100 / total);
}

/// As with HIPIFY, `-o x.hip` names the port itself.
bool namesFile(const Path& output) {
  const std::string extension = extensionOf(output);
  return (extension == ".hip" || extension == ".cpp" || extension == ".cu") && !fs::is_directory(output);
}

void printStats(const Output& output) {
  std::map<std::string, int> counts;
  for (const Finding& finding : output.findings)
    ++counts[fmt::format("{} ({})", finding.id, severityName(finding.severity))];
  fmt::print(stderr, "files read: {}\nfiles copied: {}\nchanges: {}\nfindings: {}\n", output.sources.size(),
             output.copies.size(), output.changeCount, output.findings.size());
  for (const auto& [kind, count] : counts) fmt::print(stderr, "  {}: {}\n", kind, count);
}

void printResult(const CommonOptions& common, const Output& output, const Path& folder, const Path& written) {
  if (!common.json) {
    for (const Finding& finding : output.findings) fmt::print(stderr, "{}", findingAsText(finding));
    if (!written.empty()) fmt::print("{}\n", written.string());
    return;
  }
  std::vector<std::string> files;
  files.reserve(output.files.size());
  for (const CompanionFile& file : output.files) files.push_back(folder / file.path);
  printJson({{"port", written.string()},
             {"files", files},
             {"changes", output.changeCount},
             {"findings", findingsAsJson(output.findings)}});
}

ExitStatus runPort(const CommonOptions& common, const PortArguments& arguments) {
  if (!arguments.examine && arguments.inPlace == !arguments.output.empty())
    throw Error("the port needs one place to go", "Give -o DIR, or --inplace, or --examine to write nothing.");
  PortOptions options{
      .flags = common.flags,
      .cudaArchitecture = givenOr(arguments.cudaArchitecture, common.project.portOptions.cudaArchitecture),
      .nativeWarps = arguments.warp.empty() ? common.project.portOptions.nativeWarps : arguments.warp == "native",
      .portStrings = arguments.portStrings || common.project.portOptions.portStrings,
      .keepsNames = arguments.inPlace};
  const bool isTree = fs::is_directory(common.path);
  // In place, it is the file behind a link that changes.
  const Path path = arguments.inPlace && fs::is_symlink(common.path) ? fs::weakly_canonical(common.path) : common.path;
  Path folder = !arguments.inPlace ? Path(arguments.output) : isTree ? path : path.parent_path();
  Path toTop;
  // Into the project's own port folder, a file is ported as the window and a port of the whole project do it.
  if (std::error_code ignored;
      !isTree && !arguments.inPlace && !folder.empty() &&
      fs::weakly_canonical(fs::absolute(folder) / "x", ignored).parent_path() == common.project.portFolder) {
    options.root = common.project.portOptions.root;
    if (!options.root.empty())
      toTop = options.root.lexically_relative(fs::weakly_canonical(fs::absolute(path)).parent_path());
    options.neighbours = common.project.portOptions.neighbours;
  }
  Output output = isTree ? portTree(common.path, folder.empty() ? common.path : folder, options,
                                    isatty(STDERR_FILENO) != 0 ? drawProgress : Progress())
                         : outputOf(port(loadSource(path), options));
  if (!isTree && namesFile(folder)) {
    output.originals[output.files.front().path = folder.filename()] = common.path;
    folder = folder.parent_path();
  }

  Path written;
  if (!arguments.examine) {
    if (arguments.inPlace)
      writeInPlace(output, folder);
    else
      std::ranges::move(writeOutput(output, folder, folder / toTop), std::back_inserter(output.findings));
    written = isTree ? folder : folder / output.files.front().path;
  }
  if (!arguments.sarifFile.empty())
    writeFile(arguments.sarifFile,
              findingsAsSarif(output.findings).dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  printResult(common, output, folder, written);
  if (arguments.examine || arguments.printStats) printStats(output);
  const auto leavesHandWork = [](const Finding& finding) { return finding.severity != Finding::Severity::Slower; };
  return std::ranges::any_of(output.findings, leavesHandWork) ? ExitStatus::No : ExitStatus::Yes;
}

} // namespace

Command portCommand() {
  const auto arguments = std::make_shared<PortArguments>();
  return {
      .name = "port",
      .description = "Port a CUDA or PTX file, or a whole folder, to HIP",
      .options = {{"-o,--output,--o-dir", "The folder that gets the port and its headers, or the port's own name",
                   &arguments->output},
                  {"--inplace", "Replace the sources, and keep each as NAME.prehip", &arguments->inPlace},
                  {"--examine", "Write nothing; print the findings and the statistics", &arguments->examine},
                  {"--print-stats", "Count the files, changes and findings", &arguments->printStats},
                  {"--sarif", "Also write the findings to this file as SARIF", &arguments->sarifFile},
                  {"--arch", "The NVIDIA architecture whose __CUDA_ARCH__ branches the port takes; sm_90 by default",
                   &arguments->cudaArchitecture},
                  {"--warp", "Keep 32-lane warps, or use the whole wave", &arguments->warp, {"32", "native"}},
                  {"--strings", "Port the names of CUDA code inside string literals too", &arguments->portStrings},
                  {"--cuda-path", "Taken for HIPIFY's sake; porting needs no CUDA toolkit",
                   &arguments->unusedCudaPath}},
      .run = [arguments](const CommonOptions& common) { return runPort(common, *arguments); }};
}

} // namespace crosslane::cli
