#include "core/program/build.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/program/elf_imports.h"
#include "core/program/objects.h"
#include "core/source/text_file.h"
#include "core/toolchain/cache_entry.h"
#include "core/toolchain/installation.h"
#include "core/toolchain/process.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <fmt/format.h>

namespace crosslane {
namespace fs = std::filesystem;
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* programName = "program";
constexpr const char* standInsName = "libcrosslane_stand_ins.so";
constexpr std::size_t linkerLinesQuoted = 8;
/// Part of the cache's key: raise it when the way of building changes.
constexpr int recipe = 5;

/// The first group of the match, or nothing.
std::string captured(const QRegularExpression& pattern, const std::string& text) {
  return pattern.match(QString::fromStdString(text)).captured(1).toStdString();
}

/// `cublas` for `cublasSgemm`.
std::string mathLibraryOf(const std::string& function) {
  static const QRegularExpression name(
      "^((?:cu|hip|roc)(?:blasLt|blas|rand|fft|sparse|solver|dnn|tensor|rtc)|nvrtc|nccl)\\w+$");
  return captured(name, function);
}

bool isVendorFunction(const std::string& function) {
  static const QRegularExpression name("^(?:__)?(cu|cuda|hip|nvml|roctx)[A-Z]\\w+$");
  return !captured(name, function).empty() || !mathLibraryOf(function).empty();
}

Path simulatorRuntime(GpuApi api) {
  return libraryFolder() / "simulator" / (api == GpuApi::Cuda ? "libcudart.so.13" : "libamdhip64.so.6");
}

std::vector<Path> runtimeFolders(const DeviceInfo& device, const Toolchain& toolchain) {
  if (device.identity.simulated) return {simulatorRuntime(device.api).parent_path()};
  if (device.api == GpuApi::Cuda && toolchain.cuda)
    return {toolchain.cuda->root / "lib64", toolchain.cuda->includeFolder.parent_path() / "lib"};
  if (device.api == GpuApi::Hip && toolchain.hip && !toolchain.hip->runtime.empty())
    return {toolchain.hip->runtime.parent_path()};
  return {};
}

/// The names that are missing, or else the linker's first lines.
std::string describeLinkerErrors(const std::string& errors) {
  static const QRegularExpression undefined("undefined reference to `(.+)'");
  std::vector<std::string> missing;
  std::vector<std::string_view> lines = split(errors, '\n');
  for (const std::string_view line : lines)
    if (std::string name = captured(undefined, std::string(line));
        !name.empty() && missing.size() < linkerLinesQuoted && std::ranges::count(missing, name) == 0)
      missing.push_back(std::move(name));
  if (!missing.empty()) return fmt::format("none of its files defines {}", fmt::join(missing, ", "));
  lines.resize(std::min(lines.size(), linkerLinesQuoted));
  return fmt::to_string(fmt::join(lines, "\n"));
}

void runLinker(const Path& compiler, const Arguments& arguments, const Path& folder, std::stop_token stop) {
  const ProcessResult result = runProcess(
      {.program = compiler, .arguments = arguments, .workingFolder = folder, .environment = {{"LC_ALL", "C"}}},
      std::move(stop));
  if (result.succeeded()) return;
  if (contains(result.errors, "undefined reference to `main'"))
    throw Error("the program has no main", "To run kernels by themselves, use `crosslane verify`.");
  throw Error("the program does not link: " + describeLinkerErrors(result.errors),
              "Name the program's folder, or add each of its other files with --with.");
}

/// A library with every vendor's function that the program names. It comes after the simulator, so only those that
/// the simulator lacks are ever called; a program that does not call them runs.
void buildStandIns(const std::set<std::string>& symbols, const Path& compiler, const Path& folder,
                   std::stop_token stop) {
  std::string source = "void crosslaneSimulatorLacks(const char*);\n";
  for (const std::string& symbol : symbols) {
    // NVIDIA's device linker would write this one. With one file of device code there is nothing to link.
    if (isVendorFunction(symbol) && symbol.starts_with("__cudaRegisterLinkedBinary"))
      source += fmt::format("void* __cudaRegisterFatBinary(void*);\n"
                            "void {}(void (*then)(void*), void* code) {{ then(__cudaRegisterFatBinary(code)); }}\n",
                            symbol);
    else if (isVendorFunction(symbol))
      source += fmt::format("void {0}(void) {{ crosslaneSimulatorLacks(\"{0}\"); }}\n", symbol);
  }
  writeFile(folder / "stand_ins.c", source);
  runLinker(compiler, {"-shared", "-fPIC", "-nostdlib", "-x", "c", "stand_ins.c", "-o", standInsName}, folder,
            std::move(stop));
}

Arguments vendorLibraries(const std::set<std::string>& symbols, GpuApi api, const Toolchain& toolchain) {
  std::set<std::string> libraries;
  for (const std::string& symbol : symbols) {
    if (const std::string library = mathLibraryOf(symbol); !library.empty())
      libraries.insert("-l" + (library == "hipblasLt" ? "hipblaslt" : library));
    if (isVendorFunction(symbol) && symbol.starts_with("cu") && std::isupper(symbol[2]) != 0)
      libraries.insert("-l:libcuda.so.1");
  }
  if (api == GpuApi::Cuda)
    libraries.insert("-lcudart");
  else
    libraries.insert(toolchain.requireHip().runtime.empty() ? "-lamdhip64" : toolchain.hip->runtime.string());
  return {libraries.begin(), libraries.end()};
}

void link(const Objects& objects, const DeviceInfo& device, const Toolchain& toolchain, const Path& folder,
          const std::stop_token& stop) {
  const TemporaryFolder scratch;
  Arguments arguments{"-o", programName, "-pthread"};
  std::set<std::string> symbols;
  for (const std::string& object : objects.files) {
    arguments.push_back(scratch.path() / fmt::format("{}.o", arguments.size()));
    writeFile(arguments.back(), object);
    symbols.merge(readImports(object).symbols);
  }
  const Path compiler = hostCompiler(device.api, toolchain);
  const auto add = [&](const Arguments& more) { arguments.insert(arguments.end(), more.begin(), more.end()); };
  if (objects.relocatable && device.api == GpuApi::Cuda) {
    Arguments deviceLink{"-dlink", "-arch=" + device.identity.architecture, "-o", "linked.o"};
    for (const std::string& argument : arguments)
      if (argument.ends_with(".o")) deviceLink.push_back(Path(argument).filename());
    runLinker(toolchain.requireCuda().nvcc, deviceLink, scratch.path(), stop);
    add({scratch.path() / "linked.o"});
  } else if (objects.relocatable) {
    add({"--hip-link", "-fgpu-rdc", "-no-hip-rt", "-O3"});
    add(toolchain.requireHip().arguments(device.identity.architecture));
  }
  for (const Path& libraries : runtimeFolders(device, toolchain)) add({"-L" + libraries.string()});
  if (device.identity.simulated) {
    buildStandIns(symbols, compiler, folder, stop);
    add({"-l:" + simulatorRuntime(device.api).filename().string(), "-L.", fmt::format("-l:{}", standInsName)});
  } else {
    add(vendorLibraries(symbols, device.api, toolchain));
  }
  // Pragmas are not heeded, but many programs take their timer from OpenMP.
  if (std::ranges::any_of(symbols, [](const std::string& symbol) { return symbol.starts_with("omp_"); }))
    add({"-l:libgomp.so.1"});
  add({"-ldl", "-Wl,--allow-shlib-undefined"});
  runLinker(compiler, arguments, folder, stop);
}

std::string cacheKey(const std::vector<CompileRequest>& units, const DeviceInfo& device, const Path& compiler) {
  std::vector<std::string> parts{
      fmt::format("program {} {} {}", recipe, device.identity.architecture, device.identity.simulated), compiler};
  for (const CompileRequest& unit : units) {
    parts.insert(parts.end(),
                 {unit.source.path, unit.source.text, fmt::format("{} {}", unit.optimization, unit.fuseMultiplyAdd)});
    std::ranges::move(unit.flags.arguments(), std::back_inserter(parts));
    for (const CompanionFile& companion : unit.companions) parts.insert(parts.end(), {companion.path, companion.text});
  }
  return fmt::to_string(fmt::join(parts, std::string_view("\0", 1)));
}

void copyBuiltFiles(const Path& from, const Path& to) {
  for (const char* name : {programName, standInsName})
    if (fs::exists(from / name)) fs::copy_file(from / name, to / name, fs::copy_options::overwrite_existing);
}

BuiltProgram located(const Path& executable, const DeviceInfo& device, const Toolchain& toolchain, const Path& folder) {
  BuiltProgram program{executable, device, runtimeFolders(device, toolchain)};
  program.libraryFolders.push_back(folder);
  return program;
}

} // namespace

BuiltProgram buildProgram(const std::vector<CompileRequest>& units, const DeviceInfo& device,
                          const Toolchain& toolchain, const Path& folder, std::stop_token stop) {
  const Path compiler = device.api == GpuApi::Cuda ? toolchain.requireCuda().nvcc : toolchain.requireHip().clang;
  fs::create_directories(folder);
  bool built = false;
  const auto build = [&] {
    Objects objects = compileProgram(units, device, toolchain, stop);
    link(objects, device, toolchain, folder, stop);
    built = true;
    objects.inputs.insert(objects.inputs.end(), {compiler, QStandardPaths::findExecutable("g++").toStdString()});
    std::ranges::sort(objects.inputs);
    objects.inputs.erase(std::ranges::unique(objects.inputs).begin(), objects.inputs.end());
    return objects.inputs;
  };
  const std::string headers = device.api == GpuApi::Hip ? toolchain.hip->root : toolchain.cuda->includeFolder;
  const auto entry =
      CacheEntry::obtain(cacheKey(units, device, compiler) + fs::canonical(headers).string(), [&](const Path& cached) {
        std::vector<Path> inputs = build();
        copyBuiltFiles(folder, cached);
        return inputs;
      });
  if (!built && entry) copyBuiltFiles(entry->folder(), folder);
  if (!built && !entry) build();
  return located(folder / programName, device, toolchain, folder);
}

std::optional<Executable> inspectExecutable(const Path& path) {
  if (readStart(path, 4) != "\177ELF") return std::nullopt;
  const std::string bytes = readFile(path);
  const std::set<std::string> libraries = readImports(bytes).libraries;
  const auto needs = [&](std::string_view name) {
    return std::ranges::any_of(libraries, [&](const std::string& library) { return library.starts_with(name); });
  };
  Executable executable{fs::absolute(path)};
  if (needs("libcudart.so") || needs("libcuda.so")) executable.api = GpuApi::Cuda;
  if (!needs("libcudart.so") && contains(bytes, ".nvFatBinSegment"))
    throw Error(fmt::format("{} links the CUDA runtime statically (libcudart_static)", path.string()),
                "Give Crosslane the source, or build with -cudart shared --no-compress -arch=compute_90.");
  if (executable.api == GpuApi::Hip && !needs("libamdhip64.so"))
    throw Error(fmt::format("{} is no GPU program: it links neither libamdhip64 nor libcudart", path.string()),
                "Name a CUDA or HIP source file, its folder, or a built HIP executable.");
  constexpr std::string_view target = "amdgcn-amd-amdhsa--";
  for (std::size_t at = bytes.find(target); at != std::string::npos; at = bytes.find(target, at)) {
    at += target.size();
    executable.architectures.push_back(bytes.substr(at, bytes.find_first_not_of("gfx0123456789abcde", at) - at));
  }
  return executable;
}

BuiltProgram prepareExecutable(const Executable& executable, const DeviceInfo& device, const Toolchain& toolchain,
                               const Path& folder, std::stop_token stop) {
  fs::create_directories(folder);
  BuiltProgram program = located(executable.path, device, toolchain, folder);
  if (!device.identity.simulated) return program;

  const ElfImports imports = readImports(readFile(executable.path));
  buildStandIns(imports.symbols, hostCompiler(device.api, toolchain), folder, std::move(stop));
  for (const std::string& library : imports.libraries)
    if (library.starts_with("lib") && !contains(library, "/") &&
        !mathLibraryOf(library.substr(3, library.find('.') - 3) + "_").empty())
      fs::create_symlink(standInsName, folder / library);
  // The executable may name the real runtime's folder, which only preloading overrides. LD_PRELOAD takes no spaces.
  fs::create_symlink(simulatorRuntime(device.api), folder / "runtime.so");
  program.preloads = {folder / "runtime.so", folder / standInsName};
  return program;
}

} // namespace crosslane
