#include "core/run/programs/recording.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/program/elf_imports.h"
#include "core/program/execution.h"
#include "core/run/kernels/pairing.h"
#include "core/sim/driver/abi.h"
#include "core/toolchain/installation.h"

#include <fmt/core.h>

#include <cstring>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t maxOutputBytes = 256 << 20;
constexpr std::size_t errorBytesQuoted = 400;

/// A machine with only NVIDIA's driver has no CUDA runtime.
void bringCudaRuntime(const BuiltProgram& program, const Path& folder) {
  for (const std::string& library : readImports(readFile(program.executable)).libraries)
    for (const Path& source : program.libraryFolders)
      if (library.starts_with("libcudart.") && fs::exists(source / library) && !fs::exists(folder / library))
        fs::copy_file(source / library, folder / library);
}

ProgramJob jobFor(const BuiltProgram& program, const RecordOptions& options, const Path& folder) {
  const DeviceInfo& device = program.device;
  ProgramJob job{.api = device.api,
                 .purpose = options.purpose,
                 .arguments = options.arguments,
                 .workingFolder = fs::current_path(),
                 .libraryFolders = {program.libraryFolders.begin(), program.libraryFolders.end()},
                 .fill = options.fill};
  const double seconds = options.timeLimit ? std::chrono::duration<double>(*options.timeLimit).count() : 0;
  job.secondsAllowed =
      options.secondsAllowed.value_or(std::max(job.secondsAllowed, static_cast<std::uint32_t>(seconds)));
  if (!options.input.empty()) writeFile(folder / inputFileName, readFile(options.input));
  if (device.identity.simulated) {
    const RunOptions simulator{
        .reverseOrder = options.reverseOrder, .fuseMultiplyAdd = options.fused, .kernelSeconds = seconds};
    for (const auto& [name, value] : programCommand(program, simulator).environment)
      if (!name.starts_with("LD_")) job.environment[name] = value;
    if (options.heldStream) job.environment[abi::simulatorHeldStreamVariable] = std::to_string(*options.heldStream);
    // Then nothing but the streams' order varies from one run to the next.
    if (options.purpose == ProgramJob::Purpose::Order) job.environment["CROSSLANE_SIM_THREADS"] = "1";
  } else {
    bringCudaRuntime(program, folder);
  }
  return job;
}

void writeJobFolder(const BuiltSide& side, const DeviceInfo& device, const Inventory& inventory,
                    const RecordOptions& options, const Path& folder) {
  ProgramJob job =
      jobFor(buildProgram(side.units(options.fused), device, side.toolchain(), folder, side.stop()), options, folder);
  fs::copy_file(libraryFolder() / captureLibraryName, folder / captureLibraryName);
  for (const KernelInfo& kernel : inventory.kernels) {
    if (isLibraryKernel(kernel.symbol)) continue;
    std::vector<std::size_t>& sizes = job.parameterSizes[demangle(kernel.symbol)];
    for (const ParameterInfo& parameter : kernel.parameters) sizes.push_back(parameter.layout.size);
  }
  for (const VariableInfo& variable : inventory.variables) job.variables.insert(demangle(variable.symbol));
  writeProgramJob(folder, job);
}

void readHabits(Recording& recording) {
  const std::string executable = readFile(recording.folder / programFileName);
  const std::set<std::string> symbols = readImports(executable).symbols;
  const auto calls = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(symbols, [&](const std::string& symbol) {
      return std::ranges::any_of(parts, [&](std::string_view part) { return contains(symbol, part); });
    });
  };
  recording.asksAboutDevice = calls(
      {"GetDeviceProperties", "DeviceGetAttribute", "Occupancy", "GetDeviceCount", "MemGetInfo", "FuncGetAttributes"});
  recording.isAsynchronous = calls({"Stream", "Event", "Host", "Managed", "Graph", "MallocWithFlags"});
  // An executable may define the C library's variables for itself, so they are not among its imports.
  const auto names = [&](std::string symbol) { return contains(executable, '\0' + std::move(symbol) + '\0'); };
  recording.lacksInput = !fs::exists(recording.folder / inputFileName) &&
                         (names("stdin") || names("_ZSt3cin") || names("scanf") || calls({"_scanf", "getchar"}));
}

void findTrouble(Recording& recording, std::uint32_t secondsAllowed) {
  const std::string reports = readFile(recording.folder / reportsFileName);
  const std::string& errors = recording.errors;
  const std::string_view lastWords =
      trim(std::string_view(errors).substr(errors.size() - std::min(errors.size(), errorBytesQuoted)));
  constexpr int couldNotStart = 127;
  if (!reports.empty()) {
    const std::string_view first = split(reports, '\n').front();
    recording.isInconclusive = first.starts_with(abi::unsupportedReport) || contains(first, "still running after");
    recording.trouble =
        fmt::format("{}: {}", recording.isInconclusive ? "was stopped" : "faulted", first.substr(first.find(' ') + 1));
    if (contains(first, "still running after"))
      recording.trouble += "; look for a loop that never ends, or allow more time with --timeout";
  } else if (recording.ending.kind == ProgramEnding::Kind::TimedOut) {
    recording.isInconclusive = true;
    recording.trouble = fmt::format(
        "was still running after {} s; give it a smaller problem after --, or a longer --timeout", secondsAllowed);
  } else if (recording.ending.kind == ProgramEnding::Kind::Signalled) {
    recording.trouble =
        fmt::format("crashed ({}){}{}", ::strsignal(recording.ending.code), lastWords.empty() ? "" : ": ", lastWords);
  } else if (recording.ending.code == couldNotStart && !lastWords.empty()) {
    recording.isInconclusive = true;
    recording.trouble = fmt::format("could not be started: {}", lastWords);
  }
}

} // namespace

Recording record(const BuiltSide& side, const Inventory& inventory, const RecordOptions& options) {
  Recording recording{.folder = options.simulated ? Path() : side.importedJob(options.fused)};
  if (recording.folder.empty()) {
    recording.scratch = std::make_shared<TemporaryFolder>();
    recording.folder = recording.scratch->path();
    const ChosenDevice device = options.simulated ? side.device().simulator() : side.device();
    writeJobFolder(side, device.info(), inventory, options, recording.folder);
    device.run(recording.folder);
  }
  const ProgramJob job = readProgramJob(recording.folder);
  if (job.arguments != options.arguments)
    throw Error("the job was exported with other arguments for the program", "Give the same words after --.");
  const auto inputIn = [](const Path& file) { return fs::exists(file) ? readFile(file) : ""; };
  if (!recording.scratch && inputIn(recording.folder / inputFileName) != inputIn(options.input))
    throw Error("the job was exported with another input for the program", "Give the same --input.");
  recording.fill = job.fill;
  recording.ending = readEnding(recording.folder);
  recording.output = readFile(recording.folder / outputFileName, maxOutputBytes);
  recording.errors = readFile(recording.folder / errorsFileName, maxOutputBytes);
  recording.isSimulated = !job.environment.empty();
  readHabits(recording);
  findTrouble(recording, job.secondsAllowed);
  return recording;
}

ProcessResult runProgramThere(const ChosenDevice& device, const BuiltProgram& program,
                              const std::vector<std::string>& arguments) {
  const TemporaryFolder scratch;
  const Path& folder = scratch.path();
  fs::copy_file(program.executable, folder / programFileName);
  ProgramJob job = jobFor(program, {.arguments = arguments, .purpose = ProgramJob::Purpose::Run}, folder);
  job.secondsAllowed = 0;
  writeProgramJob(folder, job);
  device.run(folder);
  const ProgramEnding ending = readEnding(folder);
  return {ending.kind == ProgramEnding::Kind::Exited ? ProcessResult::Ending::Exited : ProcessResult::Ending::Crashed,
          ending.code, readFile(folder / outputFileName), readFile(folder / errorsFileName)};
}

void exportProgram(const BuiltSide& side, const Inventory& inventory, const RecordOptions& options,
                   const Path& folder) {
  DeviceInfo device = side.device().info();
  device.identity.simulated = false;
  writeJobFolder(side, device, inventory, options, folder);
}

} // namespace crosslane
