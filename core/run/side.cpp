#include "core/run/side.h"

#include "core/base/error.h"
#include "core/port/source_set.h"
#include "core/program/build.h"
#include "core/program/sources.h"
#include "core/ptx/lexer.h"
#include "core/run/kernels/declarations.h"
#include "core/run/kernels/pairing.h"
#include "core/run/program_files.h"
#include "core/run/programs/program_job.h"

#include <QCryptographicHash>
#include <fmt/format.h>

namespace crosslane {
namespace {

constexpr const char* fingerprintFileName = "fingerprint";

Error staleJob(const Path& folder) {
  return Error(fmt::format("the job in {} was exported from other sources or with other options", folder.string()),
               "Import it with the files and options that exported it, or export it and run it again.");
}

/// nvcc puts a hash that changes from one build to the next into the symbols of unnamed namespaces.
std::string lastingName(const std::string& symbol) { return variableName(symbol); }

JobLaunch renamed(JobLaunch launch, const std::function<std::string(const std::string&)>& rename) {
  launch.symbol = rename(launch.symbol);
  for (JobVariable& variable : launch.variables) variable.symbol = rename(variable.symbol);
  return launch;
}

JobLaunch portable(JobLaunch launch) {
  launch.timeLimit = {};
  return renamed(std::move(launch), lastingName);
}

/// Files may each have an instance of one template, or a variable from one header.
template <class Item> void addNew(std::vector<Item>& all, const std::vector<Item>& more) {
  std::set<std::string> known;
  for (const Item& item : all) known.insert(lastingName(item.symbol));
  std::ranges::copy_if(more, std::back_inserter(all),
                       [&](const Item& item) { return !known.contains(lastingName(item.symbol)); });
}

} // namespace

BuiltSide::BuiltSide(const Workbench& workbench, std::vector<CompileRequest> units, ChosenDevice device,
                     std::stop_token stop)
    : workbench_(workbench), units_(std::move(units)), device_(std::move(device)), ranOn_(device_.info()),
      stop_(std::move(stop)) {
  for (CompileRequest& unit : units_) unit.architecture = ranOn_.identity.architecture;
}

std::vector<CompileRequest> BuiltSide::units(bool fused) const {
  std::vector<CompileRequest> all = units_;
  for (CompileRequest& unit : all) unit.fuseMultiplyAdd = fused;
  return all;
}

std::vector<SourceFile> BuiltSide::files() const {
  std::vector<SourceFile> files;
  std::set<Path> known;
  const auto isNew = [&](const Path& path) { return known.insert(std::filesystem::weakly_canonical(path)).second; };
  for (const CompileRequest& unit : units_) {
    const Path folder = unit.source.path.parent_path();
    if (isNew(unit.source.path)) files.push_back(unit.source);
    for (const CompanionFile& companion : unit.companions)
      if (isNew(folder / companion.path)) files.push_back({folder / companion.path, companion.text});
    if (isPtx()) continue;
    SourceSet included(folder);
    included.add(unit.source, {unit.flags});
    for (const Path& path : included.paths())
      if (isNew(path)) files.push_back(loadSource(path));
  }
  return files;
}

std::vector<std::string> BuiltSide::compile(bool fused) const {
  if (isPtx()) return {request().source.text};
  const std::vector<CompileRequest> all = units(fused);
  // Files may share device code, so it is taken from the linked program.
  if (all.size() > 1) return codeOfProgram(all);
  if (isRunWhole_ && ranOn_.identity.simulated && definesMain(request().source)) {
    try {
      return codeOfProgram(all);
    } catch (const CompileError&) {
      throw;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): that main may be one which the preprocessor leaves out
    }
  }
  return {workbench_.deviceCode(ranOn_.api == GpuApi::Cuda ? View::Ptx : View::Amdgcn, all.front(), stop_)};
}

std::vector<std::string> BuiltSide::codeOfProgram(std::vector<CompileRequest> all) const {
  const bool isCuda = ranOn_.api == GpuApi::Cuda;
  const TemporaryFolder folder;
  if (!definesMain(request().source))
    all.push_back({.source = {folder.path() / "main.c", "__attribute__((weak)) int main(void) { return 0; }\n"}});
  DeviceInfo device = device_.info();
  device.identity.simulated = true;
  const std::string program = readFile(buildProgram(all, device, toolchain(), folder.path(), stop_).executable);
  std::vector<std::string> code = isCuda ? ptxInExecutable(program) : codeObjectsInExecutable(program);
  if (code.empty())
    throw Error(fmt::format("the program of {} has no device code", request().source.path.string()),
                "Add the files with its kernels with --with.");
  return code;
}

const std::vector<BuiltSide::Module>& BuiltSide::modules(bool fused) {
  std::vector<Module>& built = modules_.at(fused ? 1 : 0);
  if (!built.empty()) return built;
  for (std::string& code : compile(fused)) {
    Module module{std::move(code)};
    try {
      module.inventory = ranOn_.api == GpuApi::Hip ? inventoryOfCodeObject(module.code) : inventoryOfPtx(module.code);
    } catch (const ptx::SyntaxError& error) {
      throw Error(fmt::format("cannot read {}{}: {}", isPtx() ? "" : "the PTX of ", request().source.path.string(),
                              error.what()),
                  "Check it with ptxas.");
    }
    for (const KernelInfo& kernel : module.inventory.kernels)
      module.symbols[lastingName(kernel.symbol)] = kernel.symbol;
    for (const VariableInfo& variable : module.inventory.variables)
      module.symbols[lastingName(variable.symbol)] = variable.symbol;
    built.push_back(std::move(module));
  }
  return built;
}

void compileUnfused(BuiltSide& original, BuiltSide& port) {
  onBothSides([&] { return &original.modules(false); }, [&] { return &port.modules(false); });
}

Inventory BuiltSide::inventory() {
  Inventory all;
  for (const Module& module : modules(request().fuseMultiplyAdd)) {
    addNew(all.kernels, module.inventory.kernels);
    addNew(all.variables, module.inventory.variables);
    all.essence += module.inventory.essence;
  }
  return all;
}

Inventory BuiltSide::declaredInventory() {
  Inventory all = inventory();
  for (const CompileRequest& unit : units_)
    if (units_.size() > 1 && (isPlainC(unit.source) || isHostOnly(unit.source)))
      all.isProgram |= definesMain(unit.source);
    else if (!isPtx())
      addDeclarations(all, unit, toolchain());
  return all;
}

const BuiltSide::Module& BuiltSide::moduleFor(const JobLaunch& launch) {
  const std::vector<Module>& all = modules(launch.fuseMultiplyAdd);
  const std::string name = lastingName(launch.symbol);
  const auto found = std::ranges::find_if(all, [&](const Module& module) { return module.symbols.contains(name); });
  return found != all.end() ? *found : all.front();
}

Job BuiltSide::makeJob(std::vector<JobLaunch> launches) {
  if (launches.empty()) return {};
  const Module& module = moduleFor(launches.front());
  const auto inModule = [&](const std::string& symbol) {
    const bool isThere = std::ranges::count(module.inventory.kernels, symbol, &KernelInfo::symbol) != 0 ||
                         std::ranges::count(module.inventory.variables, symbol, &VariableInfo::symbol) != 0;
    const auto found = isThere ? module.symbols.end() : module.symbols.find(lastingName(symbol));
    return found != module.symbols.end() ? found->second : symbol;
  };
  for (JobLaunch& launch : launches) {
    if (&moduleFor(launch) != &module)
      throw Error("one job cannot hold kernels of several files", "Name one file, or one kernel with --kernel.");
    launch = renamed(std::move(launch), inModule);
  }
  return {ranOn_.api, module.code, std::move(launches)};
}

std::vector<LaunchResult> BuiltSide::runOn(const ChosenDevice& device, std::vector<JobLaunch> launches) {
  std::map<const Module*, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < launches.size(); ++i) groups[&moduleFor(launches[i])].push_back(i);
  std::vector<LaunchResult> results(launches.size());
  for (const auto& [module, places] : groups) {
    std::vector<JobLaunch> group;
    group.reserve(places.size());
    for (const std::size_t place : places) group.push_back(std::move(launches[place]));
    auto place = places.begin();
    for (LaunchResult& result : device.run(makeJob(std::move(group)))) results[*place++] = std::move(result);
  }
  return results;
}

std::vector<LaunchResult> BuiltSide::run(std::vector<JobLaunch> launches) {
  if (launches.empty()) return {};
  // A driver that is given PTX fuses as it likes.
  if (isPtx() && !launches.front().fuseMultiplyAdd && request().fuseMultiplyAdd) return simulate(std::move(launches));
  // A program's launches are replayed here, wherever it ran.
  const bool isImported = !imported_.empty() && !holdsProgramJob(importedJob(false));
  return isImported ? importedResults(launches) : runOn(device_, std::move(launches));
}

std::vector<LaunchResult> BuiltSide::simulate(std::vector<JobLaunch> launches) {
  if (launches.empty()) return {};
  return runOn(device_.simulator(), std::move(launches));
}

Path BuiltSide::jobFolder(const Path& folder, bool fused) const {
  return folder / fmt::format("{}{}", ranOn_.api == GpuApi::Cuda ? "original" : "port", fused ? "" : "-unfused");
}

std::string BuiltSide::fingerprint() {
  std::string all = fmt::format("{}\n{}\n", inventory().essence, fmt::join(request().flags.defines, "\n"));
  for (const SourceFile& file : files()) all += file.text;
  return QCryptographicHash::hash(QByteArrayView(all), QCryptographicHash::Sha256).toHex().toStdString();
}

void BuiltSide::exportJobs(const Path& folder, const std::function<void(const Path&, bool)>& write) {
  for (const bool fused : {false, true}) {
    if (fused && !request().fuseMultiplyAdd) break;
    write(jobFolder(folder, fused), fused);
    writeFile(jobFolder(folder, fused) / fingerprintFileName, fingerprint());
  }
}

bool BuiltSide::importResults(const Path& folder) {
  const Path job = jobFolder(folder, request().fuseMultiplyAdd);
  if (!std::filesystem::exists(job / deviceFileName)) return false;
  const std::vector<GpuIdentity> gpus = parseGpuList(readFile(job / deviceFileName));
  if (gpus.empty() || readFile(job / fingerprintFileName) != fingerprint()) throw staleJob(folder);
  ranOn_ = {"the GPU that ran the exported job", ranOn_.api, gpus.front()};
  imported_ = folder;
  return true;
}

std::vector<LaunchResult> BuiltSide::importedResults(const std::vector<JobLaunch>& launches) const {
  const Path folder = jobFolder(imported_, launches.front().fuseMultiplyAdd);
  std::vector<JobLaunch> exported = readJob(folder).launches;
  for (JobLaunch& launch : exported) launch = portable(std::move(launch));
  std::vector<LaunchResult> results;
  for (const JobLaunch& launch : launches) {
    const auto found = std::ranges::find(exported, portable(launch));
    if (found == exported.end()) throw staleJob(imported_);
    results.push_back(readResult(folder, found - exported.begin()));
  }
  return results;
}

} // namespace crosslane
