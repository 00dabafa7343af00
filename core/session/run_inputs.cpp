#include "core/session/run_inputs.h"

#include "core/run/plan.h"

#include <ranges>

namespace crosslane {
namespace {

std::chrono::milliseconds inMilliseconds(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

} // namespace

RunInputs::RunInputs(const Workspace& workspace, const LiveDocument& document, RunChoices choices)
    : choices_(std::move(choices)), project_(workspace.projectOf(document.path())), own_(unitOf(document)) {
  if (document.kind() == FileKind::Ptx) choices_.programFolder.clear();
  for (const auto& other : workspace.documents())
    if (other.get() != &document && other->kind() == document.kind()) otherOpen_.push_back(unitOf(*other));
}

RunInputs::Unit RunInputs::unitOf(const LiveDocument& document) {
  Unit unit{document.source().source(), document.settings()};
  if (const LivePort* port = document.port()) {
    unit.handEdits = port->handEdits();
    if (port->translation().status == LiveStatus::Current) unit.translation = port->translation().value;
  }
  return unit;
}

RunInputs::Unit RunInputs::unitOf(SourceFile onDisk) const {
  const Path file = std::filesystem::weakly_canonical(onDisk.path);
  if (file == own_.source.path) return own_;
  for (const Unit& open : otherOpen_)
    if (file == open.source.path) return open;
  onDisk.path = file;
  Unit unit{std::move(onDisk), own_.settings};
  const DocumentSettings ofProject = project_.settingsFor(file);
  unit.settings.portFolder = ofProject.portFolder;
  unit.settings.launchFile = ofProject.launchFile;
  if (!isHip()) unit.handEdits = loadStoredPort(portPathOf(file, unit.settings)).value_or(StoredPort());
  return unit;
}

std::vector<SourceFile> RunInputs::findSources() {
  const Path& folder = choices_.programFolder;
  std::vector<SourceFile> sources{own_.source};
  if (!folder.empty()) {
    ProgramFiles program = loadProgramFiles(folder);
    if ((program.first.language == Language::Hip) != isHip())
      throw Error(folder.string() + " holds both CUDA and HIP", "Choose another folder in Run Options.");
    sources = std::move(program.rest.files);
    sources.insert(sources.begin(), std::move(program.first));
    includeFolders_ = std::move(program.rest.includeFolders);
  }
  for (const std::string& name : choices_.otherFiles)
    sources.push_back(loadSource(choices_.folder(own_.source.path) / name));
  return sources;
}

void RunInputs::load(const std::stop_token& stop) {
  if (!units_.empty()) return;
  std::vector<Unit> units;
  for (SourceFile& source : findSources()) {
    Unit& unit = units.emplace_back(unitOf(std::move(source)));
    if (isHip()) continue;
    if (!unit.translation)
      unit.translation = std::make_shared<const Translation>(translate(unit.source, unit.settings, stop));
    unit.port =
        portRequest(*unit.translation, unit.handEdits.mergedWith(unit.translation->port.hip.text).text, own_.settings);
  }
  // Otherwise a verdict on the rest would pass for one on this file.
  if (std::ranges::none_of(units, [&](const Unit& unit) { return unit.source.path == own_.source.path; }))
    throw Error(own_.source.path.filename().string() + " is not compiled as part of " + choices_.programFolder.string(),
                "Go to the program's own files, or choose this file alone in Run Options.");
  units_ = std::move(units);
}

std::vector<Path> RunInputs::files() const {
  const CompileFlags flags = project_.settingsFor(own_.source.path).portOptions.flags;
  std::vector<Path> files;
  for (const Unit& unit : units_)
    if (project_.settingsFor(unit.source.path).portOptions.flags == flags) files.push_back(unit.source.path);
  return files;
}

Path RunInputs::inputFile() const {
  if (choices_.inputFile.empty()) return {};
  Path file = choices_.folder(own_.source.path) / choices_.inputFile;
  if (!std::filesystem::is_regular_file(file))
    throw Error(file.string() + " is not there to be the program's input", "Correct its name in Run Options.");
  return file;
}

bool RunInputs::isProgram() const {
  return isHip() || (own_.source.language != Language::Ptx && !choices_.kernelsOnly &&
                     (units_.size() > 1 || definesMain(own_.source)));
}

RestOfProgram RunInputs::restOf(Side side) const {
  RestOfProgram rest{.includeFolders = includeFolders_};
  for (const Unit& unit : units_ | std::views::drop(1)) {
    rest.files.push_back(side == Side::Port ? unit.port.source : unit.source);
    if (side == Side::Port) rest.companions[unit.port.source.path] = unit.port.companions;
  }
  return rest;
}

const std::string& RunInputs::deviceFor(Side side) const {
  return side == Side::Port || isHip() ? own_.settings.on : own_.settings.against;
}

RunOptions RunInputs::runOptions() const {
  return {.arguments = choices_.programArguments,
          .check = choices_.check,
          .reverseOrder = choices_.reverseOrder,
          .fuseMultiplyAdd = !choices_.exact,
          .kernelSeconds = choices_.seconds};
}

VerifyRequest RunInputs::verifyRequest() const {
  const Unit& first = units_.front();
  VerifyRequest request =
      crosslane::verifyRequest(first.source, *first.translation, first.port.source.text, own_.settings);
  request.launchFile = first.settings.launchFile;
  request.restOfOriginal = restOf(Side::Source);
  if (units_.size() > 1) {
    request.port = first.port.source;
    request.portCompanions = first.port.companions;
    request.restOfPort = restOf(Side::Port);
  }
  request.kernel = choices_.kernel;
  request.programArguments = choices_.programArguments;
  request.kernelsOnly = choices_.kernelsOnly;
  request.inputFile = inputFile();
  request.seed = choices_.seed;
  request.exact = choices_.exact;
  if (choices_.seconds > 0) request.timeLimit = inMilliseconds(choices_.seconds);
  if (choices_.relative > 0 || choices_.absolute > 0) request.tolerance = {choices_.relative, choices_.absolute};
  return request;
}

ProgramOrder RunInputs::programOrder(Side side) const {
  CompileRequest first =
      side == Side::Port ? units_.front().port
                         : CompileRequest{.source = units_.front().source, .flags = own_.settings.portOptions.flags};
  first.optimization = choices_.optimization;
  first.fuseMultiplyAdd = !choices_.exact;
  return {unitsOf(std::move(first), restOf(side)), deviceFor(side), runOptions()};
}

ProfileOrder RunInputs::profileOrder(Side side) const {
  const Unit& first = units_.front();
  ProfileRequest request{.source = first.source,
                         .portOptions = own_.settings.portOptions,
                         .on = deviceFor(side),
                         .launchFile = first.settings.launchFile,
                         .kernel = choices_.kernel,
                         .programArguments = choices_.programArguments,
                         .kernelsOnly = choices_.kernelsOnly,
                         .sweep = choices_.sweep,
                         .restOfSource = restOf(Side::Source),
                         .readsCounters = choices_.readsCounters,
                         .counters = choices_.counters};
  if (choices_.seconds > 0) request.timeLimit = inMilliseconds(choices_.seconds);
  if (side == Side::Port) {
    request.port = first.port.source;
    request.companions = first.port.companions;
    request.restOfPort = restOf(Side::Port);
  }
  return {std::move(request), side == Side::Port || isHip() ? GpuApi::Hip : GpuApi::Cuda};
}

ExecutableOrder RunInputs::executableOrder(const Path& file) const {
  return {file, own_.settings.on, own_.settings.against, runOptions()};
}

} // namespace crosslane
