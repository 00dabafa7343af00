#include "app/runner/program.h"

#include "app/runner/child.h"
#include "app/runner/driver.h"
#include "core/base/text.h"
#include "core/run/programs/program_job.h"
#include "core/run/programs/trace_format.h"

#include <cstdlib>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

std::string inherited(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void prepend(const char* name, const std::string& item) {
  const std::string rest = inherited(name);
  ::setenv(name, (rest.empty() ? item : item + ':' + rest).c_str(), 1);
}

/// The number counts among the devices that the user, or Slurm, has left visible.
void showOnly(GpuApi api, std::size_t device) {
  const char* name = api == GpuApi::Cuda ? "CUDA_VISIBLE_DEVICES" : "HIP_VISIBLE_DEVICES";
  const std::string list = inherited(name);
  const std::vector<std::string_view> visible = split(list, ',');
  ::setenv(name, (device < visible.size() ? std::string(visible[device]) : std::to_string(device)).c_str(), 1);
}

void setEnvironment(const ProgramJob& job, const Path& folder, const Path& library, int device) {
  for (const auto& [name, value] : job.environment) ::setenv(name.c_str(), value.c_str(), 1);
  ::setenv(captureFolderVariable, folder.c_str(), 1);
  ::setenv(startingFolderVariable, job.workingFolder.c_str(), 1);
  if (job.purpose == ProgramJob::Purpose::Order)
    ::setenv(abi::simulatorJournalVariable, (folder / journalFileName).c_str(), 1);
  ::setenv(abi::simulatorReportsVariable, (folder / reportsFileName).c_str(), 1);
  showOnly(job.api, device);
  for (const std::string& libraries : job.libraryFolders) prepend("LD_LIBRARY_PATH", libraries);
  prepend("LD_LIBRARY_PATH", folder);
  if (!library.empty()) prepend("LD_LIBRARY_PATH", fs::absolute(library).parent_path());
  // By its name alone, since this variable takes no spaces.
  if (job.purpose != ProgramJob::Purpose::Run) prepend("LD_PRELOAD", captureLibraryName);
}

/// The program gets the runtime that found the GPU, wherever that lies and whichever version it was linked with.
void offerHipRuntime(const Path& runtime, const Path& links) {
  for (const char* name : {"libamdhip64.so.6", "libamdhip64.so.7"}) fs::create_symlink(runtime, links / name);
  // Its own folder comes first, since it may look for other libraries relative to where it was found.
  for (const Path& folder : {links, runtime.parent_path()}) prepend("LD_LIBRARY_PATH", folder);
}

} // namespace

void runProgramJob(const Path& relativeFolder, const Path& library, int device) {
  const Path folder = fs::canonical(relativeFolder);
  const ProgramJob job = readProgramJob(folder);
  const Driver driver(job.api, library);
  const GpuIdentity identity = driver.identify(device);
  for (const char* name : {traceFileName, reportsFileName, journalFileName}) writeFile(folder / name, "");
  for (const char* name : {writtenFolderName, removedFolderName}) fs::remove_all(folder / name);
  // Another machine may lack the user's folder.
  const Path ownFolder = folder / writtenFolderName / nearFilesName;
  fs::create_directories(ownFolder);
  // Copying a folder may lose it.
  fs::permissions(folder / programFileName, fs::perms::owner_exec, fs::perm_options::add);
  setEnvironment(job, folder, library, device);
  const Path links = folder / "libraries";
  fs::remove_all(links);
  fs::create_directory(links);
  if (job.api == GpuApi::Hip) offerHipRuntime(driver.file(), links);

  // Both sides see one name, in case they print it.
  std::vector<std::string> arguments{programFileName};
  arguments.insert(arguments.end(), job.arguments.begin(), job.arguments.end());
  std::error_code absent;
  writeEnding(folder, runChild({folder / programFileName, arguments, folder / outputFileName, folder / errorsFileName,
                                fs::is_directory(job.workingFolder, absent) ? Path(job.workingFolder) : ownFolder,
                                job.secondsAllowed,
                                fs::exists(folder / inputFileName) ? folder / inputFileName : "/dev/null"}));
  fs::remove_all(links);
  writeFile(folder / deviceFileName, formatGpuList({identity}));
}

} // namespace crosslane
