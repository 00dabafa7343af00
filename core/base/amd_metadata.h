#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace crosslane {

/// Where a parameter lies among a kernel's arguments.
struct ParameterPlace {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// What an AMD code object's metadata says of a kernel.
struct KernelMetadata {
  std::string name;
  std::string descriptorSymbol;
  std::vector<ParameterPlace> parameters;
  /// By kind, without the prefix `hidden_`.
  std::map<std::string, ParameterPlace, std::less<>> hiddenParameters;
  std::uint32_t argumentBytes = 0;
  std::uint32_t maxBlockThreads = 0;
  std::uint32_t vectorRegisters = 0;
};

struct AmdMetadata {
  /// Such as `gfx942`, without features. Empty where no note gives it.
  std::string processor;
  std::vector<KernelMetadata> kernels;

  /// Adds what ELF notes say. Linked device code has one for each file. Throws Error.
  void readNotes(std::string_view notes);
};

} // namespace crosslane
