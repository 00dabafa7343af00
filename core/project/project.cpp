#include "core/project/project.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/source/compilation_database.h"
#include "core/source/file_kind.h"
#include "core/toolchain/build_folder.h"
#include "core/workbench/include_index.h"

#include <fmt/core.h>

namespace crosslane {
namespace fs = std::filesystem;
namespace {

constexpr const char* cacheName = "CMakeCache.txt";

bool isThere(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Project projectIn(const Path& root) {
  Project project{root};
  if (isThere(project.file())) {
    project.settings = parseProjectFile(project.file());
    return project;
  }
  for (const char* build : {"build", "."})
    if (isThere(root / build / databaseName)) project.settings.buildFolder = build;
  if (project.settings.buildFolder.empty() && isThere(root / "include")) project.settings.includeFolders = {"include"};
  return project;
}

/// CMake's cache names it. Otherwise it is the deepest folder that holds all that the database compiles.
Path sourceFolderOf(const Path& build) {
  if (isThere(build / cacheName)) {
    constexpr std::string_view key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
    const std::string cache = readFile(build / cacheName, maxSourceBytes);
    for (const std::string_view line : split(cache, '\n'))
      if (line.starts_with(key)) return trim(line.substr(key.size()));
  }
  Path common;
  for (const Path& file : filesInDatabase(build)) {
    const Path folder = file.parent_path();
    if (common.empty()) common = folder;
    while (!isInside(folder, common)) common = common.parent_path();
  }
  if (common.empty())
    throw Error((build / databaseName).string() + " names no file to compile", "Open the folder of the sources.");
  return isInside(common, build) ? build : common;
}

Project projectOfBuild(const Path& build) {
  if (!isThere(build / databaseName))
    throw Error(fmt::format("the CMake build {} has no {}", build.string(), databaseName),
                "Configure it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or open the folder of the sources.");
  Project project = projectIn(fs::weakly_canonical(sourceFolderOf(build)));
  project.settings.buildFolder = project.relative(build);
  return project;
}

bool isRemote(const std::string& device) { return contains(device, "/"); }

bool isFolder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

} // namespace

CompileFlags withMoreFlags(CompileFlags flags, const CompileFlags& more) {
  flags.includeFolders.insert(flags.includeFolders.end(), more.includeFolders.begin(), more.includeFolders.end());
  flags.defines.insert(flags.defines.end(), more.defines.begin(), more.defines.end());
  if (more.standard != CompileFlags().standard) flags.standard = more.standard;
  return flags;
}

bool Project::isNamedBy(const Path& path) {
  const Path name = path.filename();
  return isFolder(path) || name == projectFileName || name == databaseName || name == cacheName;
}

Project Project::around(const Path& source) {
  const Path path = fs::weakly_canonical(fs::absolute(source));
  for (Path folder = path; folder != folder.parent_path();)
    if (folder = folder.parent_path(); isThere(folder / projectFileName)) return projectIn(folder);
  return {.root = path.parent_path(), .isSingleFile = true};
}

Project Project::open(const Path& given) {
  const Path path = fs::weakly_canonical(fs::absolute(given));
  if (!isThere(path)) throw Error(path.string() + " does not exist", "Check the path.");
  const Path folder = isFolder(path) ? path : path.parent_path();
  const bool isBuild = isThere(folder / cacheName) || isThere(folder / databaseName);
  return isBuild && !isThere(folder / projectFileName) ? projectOfBuild(folder) : projectIn(folder);
}

bool Project::contains(const Path& path) const { return isInside(path, root); }

std::vector<Path> Project::findFiles(std::stop_token stop) const {
  std::vector<Path> files;
  const Path ports = resolve(settings.portFolder);
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied), end; entry != end;
       ++entry) {
    if (stop.stop_requested()) throw Cancelled();
    const Path& path = entry->path();
    const std::string name = path.filename();
    std::error_code ignored;
    const bool isWantedFolder = entry->is_directory(ignored) && path != ports && !isThere(path / cacheName);
    if (name.starts_with('.') || !isWantedFolder) entry.disable_recursion_pending();
    if (entry->is_regular_file(ignored) && (kindOf(path) != FileKind::Text || name.ends_with(".launch.json")))
      files.push_back(path);
    if (files.size() > mostFiles)
      throw Error(fmt::format("{} holds more than {} source files", root.string(), mostFiles),
                  "Open a folder below it.");
  }
  for (const Generator& generator : settings.generators) files.push_back(resolve(generator.output));
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

std::vector<Path> Project::findPortedFiles() const {
  std::vector<Path> files;
  const Path ports = resolve(settings.portFolder);
  if (!isFolder(ports)) return files;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(ports, fs::directory_options::skip_permission_denied)) {
    Path source = root / entry.path().lexically_relative(ports);
    if (source.extension() == ".hip" && !isThere(source.replace_extension(".cu"))) source.replace_extension(".CU");
    if (isThere(source)) files.push_back(source);
  }
  return files;
}

std::shared_ptr<IncludeIndex> Project::makeIncludeIndex() const {
  return std::make_shared<IncludeIndex>([project = *this](std::stop_token stop) {
    return project.isSingleFile ? project.findPortedFiles() : project.findFiles(std::move(stop));
  });
}

DocumentSettings Project::settingsFor(const Path& source) const {
  DocumentSettings result{.on = settings.on, .against = settings.against, .includes = makeIncludeIndex()};
  result.portOptions.root = root;
  result.portOptions.portStrings = settings.portStrings;
  result.portOptions.nativeWarps = settings.nativeWarps;
  CompileFlags& flags = result.portOptions.flags;
  if (!settings.buildFolder.empty()) flags = buildFlagsFor(source);
  for (const Path& folder : settings.includeFolders) flags.includeFolders.push_back(resolve("." / folder));
  flags.defines.insert(flags.defines.end(), settings.defines.begin(), settings.defines.end());
  if (!settings.standard.empty()) flags.standard = settings.standard;
  if (!settings.cudaArchitecture.empty()) result.portOptions.cudaArchitecture = settings.cudaArchitecture;
  if (!settings.hipArchitecture.empty()) result.hipArchitecture = settings.hipArchitecture;
  if (const auto launch = settings.launches.find(relative(source)); launch != settings.launches.end())
    result.launchFile = resolve(launch->second);
  result.portFolder = portFolderFor(source);
  result.dismissals = settings.dismissals;
  for (Dismissal& dismissal : result.dismissals) dismissal.file = resolve(dismissal.file);
  return result;
}

CompileFlags Project::buildFlagsFor(const Path& source) const {
  try {
    return flagsFromDatabase(resolve(settings.buildFolder), source);
  } catch (const Error&) {
    // Headers and new files have no command, and a fresh checkout has no build.
    return {};
  }
}

std::string Project::commands() const {
  std::string lines;
  for (const Generator& generator : settings.generators) {
    const std::vector<std::string>& words = generator.command;
    const Path folder = Path(words.front()).parent_path();
    lines += fmt::format("{}{}  (writes {})\n", folder.empty() ? "" : folder.string() + '/',
                         displayCommand(words.front(), {words.begin() + 1, words.end()}), generator.output.string());
  }
  return lines + toolsAndDevices();
}

std::string Project::toolsAndDevices() const {
  std::string lines;
  for (const Path& folder : {settings.cudaFolder, settings.rocmFolder})
    if (!folder.empty()) lines += fmt::format("the compilers in {}\n", resolve(folder).string());
  for (const std::string& device : {settings.on, settings.against})
    if (isRemote(device)) lines += fmt::format("kernels on {}\n", device);
  return lines;
}

Project Project::withoutToolsAndDevices() const {
  Project harmless = *this;
  harmless.settings.cudaFolder.clear();
  harmless.settings.rocmFolder.clear();
  for (std::string* device : {&harmless.settings.on, &harmless.settings.against})
    if (isRemote(*device)) device->clear();
  return harmless;
}

void Project::generate(std::stop_token stop) const {
  for (const Generator& generator : settings.generators) {
    const Path output = resolve(generator.output);
    const Path program = generator.command.front();
    std::error_code ignored;
    const fs::file_time_type before = fs::last_write_time(output, ignored);
    const ProcessResult result = runProcess({.program = program.has_parent_path() ? resolve(program) : program,
                                             .arguments = {generator.command.begin() + 1, generator.command.end()},
                                             .workingFolder = root},
                                            stop);
    if (!result.succeeded())
      throw Error(
          fmt::format("the generator of {} failed: {}", generator.output.string(), trim(result.errors).substr(0, 2000)),
          fmt::format("Correct its command in {}.", projectFileName));
    if (fs::last_write_time(output, ignored) == before && !result.output.empty()) writeFile(output, result.output);
  }
}

} // namespace crosslane
