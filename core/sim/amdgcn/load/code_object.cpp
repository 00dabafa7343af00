#include "core/sim/amdgcn/load/code_object.h"

#include "core/sim/fault.h"

#include <fmt/core.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ELF.h>

#include <cstring>

namespace crosslane::sim::amdgcn {
namespace {

namespace elf = llvm::ELF;
using ElfFile = llvm::object::ELF64LEFile;

constexpr std::uint64_t largestImage = std::uint64_t{16} << 30;

template <class Value> Value orMalformed(llvm::Expected<Value> value) {
  if (!value) throwMalformed(llvm::toString(value.takeError()));
  return std::move(*value);
}

} // namespace

void throwMalformed(const std::string& detail) {
  throw Fault(Fault::Kind::BadModule, "the AMD code object is malformed: " + detail, "Build it again.");
}

class CodeObject::Loader {
public:
  explicit Loader(CodeObject& object) : object_(object), file_(orMalformed(ElfFile::create(object.file_))) {}

  void load() {
    checkHeader();
    readMetadata();
    placeSegments();
    for (const auto& section : orMalformed(file_.sections())) {
      if (section.sh_type == elf::SHT_SYMTAB || section.sh_type == elf::SHT_DYNSYM) readSymbols(section);
      if (section.sh_type == elf::SHT_RELA && (section.sh_flags & elf::SHF_ALLOC) != 0) relocate(section);
    }
  }

private:
  void checkHeader() const {
    const auto& header = file_.getHeader();
    if (!header.checkMagic() || header.getFileClass() != elf::ELFCLASS64 || header.e_machine != elf::EM_AMDGPU)
      throw Fault(Fault::Kind::BadModule, "the module is not an AMD code object");
    if (header.e_type != elf::ET_DYN)
      throw Fault(Fault::Kind::BadModule, "the AMD code object is not linked", "Link it, or build without -fgpu-rdc.");
    if (header.e_ident[elf::EI_ABIVERSION] < elf::ELFABIVERSION_AMDGPU_HSA_V4)
      throw Fault(Fault::Kind::BadModule, "the AMD code object is older than version 4", "Build it again.");
  }

  void readMetadata() {
    for (const auto& segment : orMalformed(file_.program_headers())) {
      if (segment.p_type != elf::PT_NOTE) continue;
      const llvm::ArrayRef<std::uint8_t> notes = orMalformed(file_.getSegmentContents(segment));
      try {
        object_.metadata_.readNotes({reinterpret_cast<const char*>(notes.data()), notes.size()});
      } catch (const Error& error) {
        throwMalformed(error.what());
      }
    }
    const std::string& processor = object_.metadata_.processor;
    if (processor.empty()) throwMalformed("it has no metadata");
    if (const std::string_view wanted = object_.architecture_.name; processor != wanted)
      throw Fault(Fault::Kind::BadModule, fmt::format("the code object was built for {}, not {}", processor, wanted),
                  fmt::format("Build it with --offload-arch={}.", wanted));
  }

  void placeSegments() {
    auto segments = llvm::make_filter_range(orMalformed(file_.program_headers()),
                                            [](const auto& segment) { return segment.p_type == elf::PT_LOAD; });
    std::uint64_t size = 1;
    for (const auto& segment : segments) {
      if (!Allocation{0, largestImage}.holds(segment.p_vaddr, segment.p_memsz) || segment.p_filesz > segment.p_memsz)
        throwMalformed("a segment is too large");
      size = std::max<std::uint64_t>(size, segment.p_vaddr + segment.p_memsz);
    }
    object_.image_ = {object_.memory_.allocate(size), size};
    for (const auto& segment : segments)
      llvm::copy(orMalformed(file_.getSegmentContents(segment)),
                 reinterpret_cast<std::uint8_t*>(placed(segment.p_vaddr, segment.p_memsz).address));
  }

  Allocation placed(std::uint64_t offset, std::uint64_t size) const {
    const Allocation bytes{object_.image_.address + offset, size};
    if (!object_.image_.holds(bytes.address, size)) throwMalformed("a symbol or relocation lies outside it");
    return bytes;
  }

  void readSymbols(const ElfFile::Elf_Shdr& table) {
    const llvm::StringRef names = orMalformed(file_.getStringTableForSymtab(table));
    for (const auto& symbol : orMalformed(file_.symbols(&table))) {
      const bool function = symbol.getType() == elf::STT_FUNC;
      if (symbol.isUndefined() || symbol.isAbsolute() || (!function && symbol.getType() != elf::STT_OBJECT)) continue;
      const std::string name = orMalformed(symbol.getName(names)).str();
      const Allocation bytes = placed(symbol.st_value, symbol.st_size);
      if (function)
        object_.functions_.emplace(bytes.address, Function{name, bytes});
      else
        object_.variables_.emplace(name, bytes);
    }
  }

  void relocate(const ElfFile::Elf_Shdr& section) {
    const auto* table = orMalformed(file_.getSection(section.sh_link));
    for (const auto& relocation : orMalformed(file_.relas(section))) {
      std::uint64_t value = object_.image_.address + relocation.r_addend;
      const std::uint32_t type = relocation.getType(false);
      if (type == elf::R_AMDGPU_ABS64) {
        const auto* symbol = orMalformed(file_.getRelocationSymbol(relocation, table));
        if (symbol == nullptr) throwMalformed("a relocation names no symbol");
        if (symbol->isUndefined())
          throw Fault(
              Fault::Kind::BadModule,
              fmt::format("the code object uses {}, which it does not define",
                          orMalformed(symbol->getName(orMalformed(file_.getStringTableForSymtab(*table)))).str()),
              "Define it in the same file, or link the files with -fgpu-rdc.");
        value += symbol->st_value;
      } else if (type != elf::R_AMDGPU_RELATIVE64) {
        throwMalformed(fmt::format("relocation type {} is unknown", type));
      }
      const std::uint64_t address = placed(relocation.r_offset, sizeof value).address;
      std::memcpy(hostPointer(address), &value, sizeof value);
      object_.pointers_[address] = value;
    }
  }

  CodeObject& object_;
  ElfFile file_;
};

class CodeObject::LineTables {
public:
  explicit LineTables(llvm::StringRef elf)
      : file(orMalformed(llvm::object::ObjectFile::createELFObjectFile({elf, ""}))),
        dwarf(llvm::DWARFContext::create(*file, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
                                         llvm::consumeError, llvm::consumeError)) {}

  std::unique_ptr<llvm::object::ObjectFile> file;
  std::unique_ptr<llvm::DWARFContext> dwarf;
};

CodeObject::CodeObject(std::span<const std::byte> elf, const Architecture& architecture, GlobalMemory& memory)
    : architecture_(architecture), memory_(memory), file_(reinterpret_cast<const char*>(elf.data()), elf.size()) {
  try {
    Loader(*this).load();
  } catch (...) {
    memory_.release(image_.address);
    throw;
  }
}

CodeObject::~CodeObject() { memory_.release(image_.address); }

std::optional<Allocation> CodeObject::variable(std::string_view symbol) const {
  const auto found = variables_.find(symbol);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Allocation> CodeObject::functionAt(std::uint64_t address) const {
  const auto found = functions_.find(address);
  return found == functions_.end() ? std::nullopt : std::optional(found->second.code);
}

std::vector<Allocation> CodeObject::callableFunctions() const {
  std::vector<Allocation> callable;
  for (const auto& [address, function] : functions_)
    if (!variables_.contains(function.symbol + ".kd")) callable.push_back(function.code);
  return callable;
}

std::optional<std::uint64_t> CodeObject::pointerAt(std::uint64_t address) const {
  const auto found = pointers_.find(address);
  return found == pointers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<SourcePosition> CodeObject::source(std::uint64_t address) const {
  const std::scoped_lock lock(lineTablesMutex_);
  if (!lineTables_) lineTables_ = std::make_unique<LineTables>(file_);
  const llvm::DIInliningInfo frames = lineTables_->dwarf->getInliningInfoForAddress(
      {address - image_.address}, {llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath});
  std::vector<SourcePosition> positions;
  for (std::uint32_t i = 0; i < frames.getNumberOfFrames(); ++i)
    if (const llvm::DILineInfo& frame = frames.getFrame(i); frame.Line != 0)
      positions.push_back({frame.FileName, frame.Line});
  return positions;
}

} // namespace crosslane::sim::amdgcn
