#include "core/run/verify.h"
#include "app/commands/command.h"
#include "app/commands/project_options.h"
#include "core/base/error.h"
#include "core/run/report_formats.h"
#include "core/run/report_page.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace crosslane::cli {
namespace {

struct VerifyArguments {
  VerifyRequest request;
  std::string port;
  std::vector<std::string> otherFiles;
  std::string launchFile;
  std::string inputFile;
  std::string exportFolder;
  std::string importFolder;
  std::string savedLaunch;
  std::string junitFile;
  std::string htmlFile;
  /// NaN until it is given.
  double seconds = NAN;
  int seed = 1;
  double relative = 0;
  double absolute = 0;
};

VerifyRequest makeRequest(const CommonOptions& common, const VerifyArguments& arguments) {
  if (arguments.seconds <= 0 || arguments.seconds > 1e6)
    throw Error("--timeout is out of range", "Give a number of seconds above 0, up to 1000000.");
  if (!(arguments.relative >= 0 && arguments.absolute >= 0 && std::isfinite(arguments.relative + arguments.absolute)))
    throw Error("--rtol or --atol is out of range", "Give a number from 0 up.");
  VerifyRequest request = arguments.request;
  loadProgramFiles(common.path, arguments.otherFiles).moveTo(request.original, request.restOfOriginal);
  request.portOptions = common.project.portOptions;
  request.on = givenOr(request.on, common.project.on);
  request.against = givenOr(request.against, common.project.against);
  if (arguments.port.empty()) noteUnusedHandEdits(common);
  if (!arguments.port.empty()) loadProgramFiles(arguments.port).moveTo(request.port.emplace(), request.restOfPort);
  request.launchFile = givenOr(arguments.launchFile, common.project.launchFile);
  request.inputFile = arguments.inputFile;
  request.importedJob = arguments.importFolder;
  request.savedLaunch = arguments.savedLaunch;
  request.programArguments = common.programArguments;
  if (!std::isnan(arguments.seconds))
    request.timeLimit = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(arguments.seconds));
  request.seed = arguments.seed;
  if (arguments.relative > 0 || arguments.absolute > 0) request.tolerance = {arguments.relative, arguments.absolute};
  request.progress = [](const std::string& step) { fmt::print(stderr, "{}\n", step); };
  return request;
}

/// So that a slip of the hand replaces no source file.
void requireReportFile(const Path& file, std::string_view extension) {
  if (!file.empty() && file.extension() != extension)
    throw Error(fmt::format("{} is not named as a report", file.string()),
                fmt::format("Give a name that ends in {}.", extension));
}

ExitStatus runVerify(const CommonOptions& common, const VerifyArguments& arguments) {
  const VerifyRequest request = makeRequest(common, arguments);
  requireReportFile(arguments.junitFile, ".xml");
  requireReportFile(arguments.htmlFile, ".html");
  const Workbench workbench(common.toolchain());
  if (!arguments.exportFolder.empty()) {
    exportJob(workbench, request, arguments.exportFolder);
    fmt::print(stderr,
               "Copy the folder to a machine with a GPU, run `sh run.sh` in it, and copy it back for --import-job.\n");
    if (common.json)
      printJson({{"job", arguments.exportFolder}});
    else
      fmt::print("{}\n", arguments.exportFolder);
    return ExitStatus::Yes;
  }

  const VerifyReport report = verify(workbench, request);
  if (!arguments.junitFile.empty())
    writeFile(arguments.junitFile, formatAsJUnit(report, request.original.path.filename()));
  if (!arguments.htmlFile.empty())
    writeFile(arguments.htmlFile, formatAsHtml(gatherReportPage(workbench, request, report)));
  if (common.json)
    printJson(toJson(report));
  else
    fmt::print("{}", formatAsText(report));
  return report.verdict == Verdict::Agree ? ExitStatus::Yes : ExitStatus::No;
}

} // namespace

Command verifyCommand() {
  const auto arguments = std::make_shared<VerifyArguments>();
  VerifyRequest& request = arguments->request;
  return {.name = "verify",
          .description = "Run the original and its port, and compare their results",
          .takesProgramArguments = true,
          .options =
              {{"--on", "The device for the port; hip:0 if there is one, else sim:gfx942", &request.on},
               {"--against", "The device for the original; cuda:0 if there is one, else sim:sm_90", &request.against},
               {"--port", "A hand-edited port or its folder, in place of the automatic one", &arguments->port},
               {"--with", "Another source file of the original", &arguments->otherFiles},
               {"--launch", "The launch file; NAME.launch.json beside the original by default", &arguments->launchFile},
               {"--input", "A file for a whole program's standard input", &arguments->inputFile},
               {"--kernel", "Compare only this kernel", &request.kernel},
               {"--kernels-only", "Launch the kernels of a program by themselves, with made-up arguments",
                &request.kernelsOnly},
               {"--save-launch", "Write the first launch that differs as a new launch file", &arguments->savedLaunch},
               {"--junit", "Also write the verdicts to a JUnit file", &arguments->junitFile},
               {"--html", "Also write a page with the diff, the findings, the verdicts and a profile",
                &arguments->htmlFile},
               {"--timeout", "Seconds that one launch may take; 10 by default, outside whole programs",
                &arguments->seconds},
               {"--seed", "The seed of made-up arguments; 1 by default", &arguments->seed},
               {"--exact", "Build without fused multiply-add, and compare floats bit for bit", &request.exact},
               {"--rtol", "Accept floats within this part of the original's value", &arguments->relative},
               {"--atol", "Accept floats within this distance", &arguments->absolute},
               {"--export-job", "Write the launches and the runner into a folder, for another machine",
                &arguments->exportFolder},
               {"--import-job", "Use the results in a folder that --export-job wrote", &arguments->importFolder}},
          .run = [arguments](const CommonOptions& common) { return runVerify(common, *arguments); }};
}

} // namespace crosslane::cli
