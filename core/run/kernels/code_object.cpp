#include "core/base/amd_metadata.h"
#include "core/base/error.h"
#include "core/listing/elf_file.h"
#include "core/run/kernels/inventory.h"

#include <fmt/core.h>

namespace crosslane {

Inventory inventoryOfCodeObject(std::string_view elf) {
  const ElfFile file = readElf(elf);
  Inventory inventory{.essence = std::string(file.section(".text").bytes)};
  AmdMetadata metadata;
  try {
    metadata.readNotes(file.section(".note").bytes);
  } catch (const Error& error) {
    throw Error(fmt::format("the code object's metadata is damaged: {}", error.what()), "Build it again.");
  }
  for (const KernelMetadata& given : metadata.kernels) {
    KernelInfo& kernel =
        inventory.kernels.emplace_back(KernelInfo{.symbol = given.name, .maxBlockThreads = given.maxBlockThreads});
    for (const ParameterPlace& place : given.parameters) kernel.parameters.push_back({.layout = {.size = place.size}});
  }
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (symbol.isData && symbol.size != 0 && !symbol.name.ends_with(".kd"))
      inventory.variables.push_back({.symbol = symbol.name, .size = symbol.size});
  return inventory;
}

} // namespace crosslane
