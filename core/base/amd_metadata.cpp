#include "core/base/amd_metadata.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <elf.h>

namespace crosslane {
namespace {

constexpr std::uint32_t largestMetadataNumber = 1 << 24;

std::uint32_t metadataNumber(const nlohmann::json& map, const char* key) {
  const std::uint64_t value = map.at(key);
  if (value > largestMetadataNumber) throw Error(std::string(key) + " is too large");
  return static_cast<std::uint32_t>(value);
}

KernelMetadata readKernelMetadata(const nlohmann::json& node) {
  KernelMetadata kernel{.name = node.at(".name"),
                        .descriptorSymbol = node.at(".symbol"),
                        .argumentBytes = metadataNumber(node, ".kernarg_segment_size"),
                        .maxBlockThreads = metadataNumber(node, ".max_flat_workgroup_size"),
                        .vectorRegisters = metadataNumber(node, ".vgpr_count")};
  for (const nlohmann::json& argument : node.value(".args", nlohmann::json::array())) {
    const ParameterPlace parameter{metadataNumber(argument, ".offset"), metadataNumber(argument, ".size")};
    if (parameter.offset + parameter.size > kernel.argumentBytes) throw Error("an argument lies past the last");
    constexpr std::string_view hidden = "hidden_";
    if (const std::string kind = argument.at(".value_kind"); kind.starts_with(hidden))
      kernel.hiddenParameters.emplace(kind.substr(hidden.size()), parameter);
    else
      kernel.parameters.push_back(parameter);
  }
  return kernel;
}

} // namespace

void AmdMetadata::readNotes(std::string_view notes) try {
  constexpr Elf64_Word metadataNote = 32;
  const auto skip = [&](std::size_t size) { notes.remove_prefix(std::min((size + 3) / 4 * 4, notes.size())); };
  for (Elf64_Nhdr header; notes.size() >= sizeof header; skip(header.n_descsz)) {
    std::memcpy(&header, notes.data(), sizeof header);
    skip(sizeof header + header.n_namesz);
    if (header.n_type != metadataNote) continue;
    const auto document = nlohmann::json::from_msgpack(notes.substr(0, header.n_descsz));
    // As in amdgcn-amd-amdhsa--gfx942:xnack-.
    const std::string target = document.at("amdhsa.target");
    processor = target.substr(std::min(target.find("gfx"), target.size()));
    processor = processor.substr(0, processor.find(':'));
    for (const nlohmann::json& kernel : document.at("amdhsa.kernels")) kernels.push_back(readKernelMetadata(kernel));
  }
} catch (const nlohmann::json::exception& error) {
  throw Error(error.what());
}

} // namespace crosslane
