#pragma once

#include "core/base/amd_metadata.h"
#include "core/sim/amdgcn/architecture.h"
#include "core/sim/kernel.h"

#include <map>
#include <mutex>

namespace crosslane::sim::amdgcn {

[[noreturn]] void throwMalformed(const std::string& detail);

/// A linked code object, placed in device memory and relocated. All its addresses are device addresses.
class CodeObject {
public:
  CodeObject(std::span<const std::byte> elf, const Architecture& architecture, GlobalMemory& memory);
  ~CodeObject();
  CodeObject(const CodeObject&) = delete;
  CodeObject& operator=(const CodeObject&) = delete;

  const Architecture& architecture() const { return architecture_; }
  const std::vector<KernelMetadata>& kernels() const { return metadata_.kernels; }
  std::optional<Allocation> variable(std::string_view symbol) const;

  std::optional<Allocation> functionAt(std::uint64_t address) const;
  /// Those that are not kernels.
  std::vector<Allocation> callableFunctions() const;
  /// What a relocation stored at the address, as in an entry of the global offset table.
  std::optional<std::uint64_t> pointerAt(std::uint64_t address) const;

  /// From the DWARF line tables: the line, then each call site that it was inlined at.
  std::vector<SourcePosition> source(std::uint64_t address) const;

private:
  class Loader;
  class LineTables;
  struct Function {
    std::string symbol;
    Allocation code;
  };

  const Architecture& architecture_;
  GlobalMemory& memory_;
  std::string file_;
  AmdMetadata metadata_;
  Allocation image_;
  std::map<std::string, Allocation, std::less<>> variables_;
  std::map<std::uint64_t, Function> functions_;
  std::map<std::uint64_t, std::uint64_t> pointers_;
  mutable std::mutex lineTablesMutex_;
  /// Read on first use.
  mutable std::unique_ptr<LineTables> lineTables_;
};

} // namespace crosslane::sim::amdgcn
