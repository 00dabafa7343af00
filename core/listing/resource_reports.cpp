#include "core/listing/resource_reports.h"

#include "core/base/text.h"
#include "core/listing/numbers.h"

#include <array>
#include <cstring>
#include <unordered_map>

namespace crosslane {
namespace {

using BySymbol = std::unordered_map<std::string_view, Resources>;

void attach(Listing& listing, const BySymbol& resources) {
  for (ListingFunction& function : listing.functions)
    if (const auto found = resources.find(function.symbol); found != resources.end()) {
      function.resources = found->second;
      function.isKernel = true;
    }
}

/// The number before a unit, as in `512 bytes smem`.
int numberBefore(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  if (end == std::string_view::npos) return 0;
  line = line.substr(0, end);
  return numberAfter(line.substr(line.rfind(' ') + 1), "");
}

/// A cubin's `.nv.info` sections are runs of these.
struct Attribute {
  enum Name : std::uint8_t {
    MaxThreads = 0x05,
    RequiredThreads = 0x10,
    Stack = 0x12,
    Registers = 0x2f,
    Barriers = 0x4c
  };

  Name name;
  int value = 0;
  std::array<std::int32_t, 3> words{};
};

std::vector<Attribute> readAttributes(std::string_view section) {
  constexpr std::size_t headSize = 4;
  constexpr char sizedFormat = 4;
  std::vector<Attribute> attributes;
  while (section.size() >= headSize) {
    Attribute attribute{static_cast<Attribute::Name>(section[1]),
                        static_cast<std::uint8_t>(section[2]) | static_cast<std::uint8_t>(section[3]) << 8};
    const std::string_view body = section.substr(headSize, section[0] == sizedFormat ? attribute.value : 0);
    std::memcpy(attribute.words.data(), body.data(), std::min(body.size(), sizeof attribute.words));
    attributes.push_back(attribute);
    section.remove_prefix(headSize + body.size());
  }
  return attributes;
}

void readKernelSections(const ElfFile& cubin, std::string_view architecture, const std::string& symbol,
                        Resources& resources) {
  // From sm_90 on, the section includes the kilobyte that the driver keeps in each block. CUDA 12.4 does not mark that.
  const int reserved = cubin.sections.contains(".nv.shared.reserved.0") || architecture.starts_with("sm_90") ? 1024 : 0;
  resources.sharedBytes = std::max(0, static_cast<int>(cubin.section(".nv.shared." + symbol).size) - reserved);
  for (const auto& [name, value, words] : readAttributes(cubin.section(".nv.info." + symbol).bytes)) {
    if (name == Attribute::Barriers) resources.barriers = value;
    if (name == Attribute::MaxThreads || name == Attribute::RequiredThreads)
      resources.maxBlockThreads = static_cast<int>(std::clamp(1.0 * words[0] * words[1] * words[2], 1.0, 1024.0));
  }
}

} // namespace

void attachPtxasResources(Listing& listing, std::string_view report) {
  constexpr std::string_view heading = "Function properties for ";
  BySymbol kernels;
  std::string_view symbol;
  Resources resources;
  for (const std::string_view line : split(report, '\n')) {
    if (contains(line, heading)) {
      symbol = trim(line.substr(line.find(heading) + heading.size()));
    } else if (contains(line, " bytes stack frame")) {
      resources = {.stackBytes = numberBefore(line, " bytes stack frame"),
                   .spilledBytes = numberBefore(line, " bytes spill stores")};
    } else if (contains(line, ": Used ")) {
      resources.registers = numberAfter(line, ": Used");
      resources.barriers = numberBefore(line, " barriers");
      resources.sharedBytes = numberBefore(line, " bytes smem");
      resources.stackBytes = std::max(resources.stackBytes, numberBefore(line, " bytes cumulative stack"));
      kernels[symbol] = resources;
    }
  }
  attach(listing, kernels);
}

void attachCubinResources(Listing& listing, const ElfFile& cubin) {
  BySymbol functions;
  for (const auto& [name, value, words] : readAttributes(cubin.section(".nv.info").bytes)) {
    if (words[0] < 0 || words[0] >= std::ssize(cubin.symbols)) continue;
    if (name == Attribute::Registers) functions[cubin.symbols[words[0]].name].registers = words[1];
    if (name == Attribute::Stack) functions[cubin.symbols[words[0]].name].stackBytes = std::max(0, words[1]);
  }
  for (ListingFunction& function : listing.functions) {
    if (!function.isKernel || !functions.contains(function.symbol)) continue;
    if (!function.resources) function.resources = functions[function.symbol];
    readKernelSections(cubin, listing.architecture, function.symbol, *function.resources);
  }
}

void attachAmdResources(Listing& listing, std::string_view text) {
  // Each kernel's keys come in alphabetical order, so some of them before its symbol.
  std::vector<std::pair<std::string_view, Resources>> kernels;
  text.remove_prefix(std::min(text.find("amdhsa.kernels:"), text.size()));
  for (const std::string_view raw : split(text, '\n')) {
    const std::string_view line = trim(raw.substr(std::min(raw.find('.'), raw.size())));
    const std::string_view key = line.substr(0, line.find(':'));
    const int value = numberAfter(line, ":");
    if (key == ".group_segment_fixed_size") kernels.emplace_back().second.sharedBytes = value;
    if (kernels.empty()) continue;
    auto& [symbol, resources] = kernels.back();
    if (key == ".symbol" && line.ends_with(".kd"))
      symbol = trim(line.substr(0, line.size() - 3).substr(key.size() + 1));
    if (key == ".vgpr_count") resources.registers = value;
    if (key == ".sgpr_count") resources.scalarRegisters = value;
    if (key == ".private_segment_fixed_size") resources.stackBytes = value;
    if (key == ".vgpr_spill_count") resources.spilledBytes = 4 * std::min(value, 1 << 20);
    if (key == ".wavefront_size") resources.waveSize = value == 64 ? 64 : 32;
    if (key == ".max_flat_workgroup_size") resources.maxBlockThreads = std::clamp(value, 1, 1024);
    if (key == ".workgroup_processor_mode") resources.usesWorkgroupProcessor = value != 0 || line.ends_with("true");
  }
  attach(listing, BySymbol(kernels.begin(), kernels.end()));
  for (const ListingLine& line : listing.lines)
    if (line.function >= 0 && line.text.starts_with("; Occupancy: ") && listing.functions[line.function].resources)
      listing.functions[line.function].resources->compilerOccupancy = numberAfter(line.text, ":");
}

} // namespace crosslane
