#include "app/runner/profiler.h"

#include "app/runner/child.h"
#include "app/runner/worker.h"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <sys/prctl.h>
#include <unistd.h>

namespace crosslane {
namespace {

constexpr const char* insideProfilerVariable = "CROSSLANE_INSIDE_PROFILER";
constexpr std::uint32_t profilerSeconds = 600;

/// In this process, and with a plain exit: that is when rocprofv3 writes its files.
void launchEach(const Job& job, const Path& library, int device) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::alarm(profilerSeconds);
  Worker worker(job, library, device);
  for (const JobLaunch& launch : job.launches)
    if (const LaunchResult result = worker.run(launch, [](bool) {}); result.status != LaunchResult::Status::Ran)
      throw Error(result.cause, result.cure);
}

std::vector<std::string> profilerArguments(const Job& job, const Path& folder) {
  if (job.api == GpuApi::Cuda)
    return {"ncu",
            "--csv",
            "--print-units",
            "base",
            "--clock-control",
            "none",
            "--log-file",
            folder / countersFileName,
            "--metrics",
            fmt::to_string(fmt::join(job.hardwareCounters, ","))};
  std::vector<std::string> arguments{"rocprofv3", "--output-format", "csv", "-d", folder / "rocprofv3", "--pmc"};
  arguments.insert(arguments.end(), job.hardwareCounters.begin(), job.hardwareCounters.end());
  arguments.emplace_back("--");
  return arguments;
}

} // namespace

void runUnderProfiler(const Path& folder, const Job& job, const Path& library, int device) {
  namespace fs = std::filesystem;
  if (std::getenv(insideProfilerVariable) != nullptr) return launchEach(job, library, device);
  ::setenv(insideProfilerVariable, "1", 1);
  // Its numbers are read back.
  ::setenv("LC_ALL", "C", 1);
  // Neither vendor's installer adds its folder.
  const char* path = std::getenv("PATH");
  ::setenv("PATH", fmt::format("{}:/usr/local/cuda/bin:/opt/rocm/bin", path != nullptr ? path : "/usr/bin").c_str(), 1);

  const Path here = fs::canonical(folder);
  std::vector<std::string> arguments = profilerArguments(job, here);
  arguments.insert(arguments.end(), {fs::canonical("/proc/self/exe"), here, "--device", std::to_string(device)});
  if (!library.empty()) arguments.insert(arguments.end(), {"--library", fs::absolute(library)});
  runChild({arguments.front(), arguments, here / profilerLogName, here / profilerLogName, here, profilerSeconds});

  // Its folder and its prefix differ from one version to the next.
  std::error_code absent;
  for (const Path& file : fs::recursive_directory_iterator(here / "rocprofv3", absent))
    if (file.string().ends_with("counter_collection.csv")) writeFile(here / countersFileName, readFile(file));
}

} // namespace crosslane
