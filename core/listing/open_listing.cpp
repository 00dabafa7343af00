#include "core/listing/open_listing.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/listing/resource_reports.h"
#include "core/listing/saved_text.h"
#include "core/source/file_kind.h"
#include "core/source/text_file.h"
#include "core/toolchain/build_folder.h"

#include <fmt/core.h>

#include <array>

namespace crosslane {
namespace {

constexpr std::string_view bundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::uint64_t maxBinaryBytes = std::uint64_t{256} << 20;

bool isBinary(const Path& path) {
  const std::string start = readStart(path, bundleMagic.size());
  return start.starts_with(ElfFile::magic) || start == bundleMagic;
}

/// A listing of one binary, made with stock tools from a private copy.
class Disassembly {
public:
  Disassembly(Path path, std::string_view bytes, std::stop_token stop)
      : path_(std::move(path)), stop_(std::move(stop)) {
    writeFile(copy(), bytes);
  }

  /// Each toolkit's disassembler reads only the architectures of its time.
  Listing ofCubin(const ElfFile& cubin, const Toolchain& toolchain) {
    std::vector<Path> tools{toolchain.requireCuda().requireNvdisasm()};
    for (const CudaToolkit& further : toolchain.furtherCuda)
      if (!further.nvdisasm.empty()) tools.push_back(further.nvdisasm);
    for (const Path& tool : tools) {
      const std::optional<std::string> text = run(tool, {"-c", "-hex"});
      if (!text) continue;
      Listing listing = read(*text);
      attachCubinResources(listing, cubin);
      return listing;
    }
    throw failure("If it is for Kepler, Maxwell, Pascal or Volta, run `crosslane setup --legacy`.");
  }

  Listing ofCodeObject(const Toolchain& toolchain) {
    const Path tools = toolchain.requireHip().clang.parent_path();
    const std::optional<std::string> notes = run(tools / "llvm-readelf", {"--notes"});
    const std::optional<std::string> text = run(tools / "llvm-objdump", {"-d", "--symbolize-operands"});
    if (!notes || !text) throw failure("Build it again.");
    Listing listing = read(text->substr(std::min(text->find("Disassembly of"), text->size())));
    for (ListingFunction& function : listing.functions) function.isKernel = false;
    attachAmdResources(listing, *notes);
    if (const std::size_t at = notes->rfind("--gfx"); at != std::string::npos)
      listing.architecture = notes->substr(at + 2, notes->find_first_of(":'\n", at) - at - 2);
    return listing;
  }

private:
  Path copy() const { return folder_.path() / "binary"; }

  std::optional<std::string> run(const Path& tool, std::vector<std::string> arguments) {
    arguments.push_back(path_);
    command_ = displayCommand(tool, arguments);
    arguments.back() = copy();
    ProcessResult result = runProcess({.program = tool, .arguments = std::move(arguments)}, stop_);
    if (result.succeeded()) return std::move(result.output);
    if (complaint_.empty())
      complaint_ = result.ending == ProcessResult::Ending::Crashed
                       ? tool.filename().string() + " crashed on it, as it does on some invalid instructions"
                       : trim(result.errors);
    return std::nullopt;
  }

  Listing read(std::string_view text) const {
    Listing listing = readSavedListing(text);
    listing.command = command_;
    return listing;
  }

  Error failure(std::string cure) {
    replaceAll(complaint_, copy().native(), path_.filename().native());
    return Error(fmt::format("cannot disassemble {}: {}", path_.string(), complaint_), std::move(cure));
  }

  Path path_;
  std::stop_token stop_;
  TemporaryFolder folder_;
  std::string command_;
  std::string complaint_;
};

} // namespace

bool isListingFile(const Path& path) {
  constexpr std::array extensions{".sass", ".s", ".asm", ".amdgcn", ".isa", ".lst", ".dis"};
  return std::ranges::count(extensions, extensionOf(path)) != 0 || isBinary(path);
}

Listing openListing(const Path& path, const Toolchain& toolchain, std::stop_token stop) {
  if (!isBinary(path)) return readSavedListing(loadSource(path).text);
  std::string bytes = readFile(path, maxBinaryBytes);
  // A bundle's first object is that of its first GPU.
  bytes.erase(0, bytes.find(ElfFile::magic));
  const ElfFile elf = readElf(bytes);
  Disassembly disassembly(path, bytes, std::move(stop));
  if (elf.isCubin) return disassembly.ofCubin(elf, toolchain);
  if (elf.isAmdCodeObject) return disassembly.ofCodeObject(toolchain);
  throw Error(path.string() + " is a host binary, not a cubin or an AMD code object",
              "Extract its GPU code with `cuobjdump -xelf all` or `llvm-objdump --offloading`, and open that.");
}

} // namespace crosslane
