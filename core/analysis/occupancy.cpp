#include "core/analysis/occupancy.h"

#include "core/analysis/statement.h"
#include "core/base/alignment.h"
#include "core/listing/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace crosslane {
namespace {

constexpr int unlimited = 1 << 20;
constexpr int simds = 4;
constexpr int kilobyte = 1024;

/// What the waves of one SM, CU or WGP share.
struct Unit {
  std::string_view name;
  int simdCount = simds;
  int maxWaves = 0;
  int maxBlocks = unlimited;
  /// For each lane of a SIMD, and how many are handed out at a time.
  int registers = 0;
  int registerStep = 8;
  /// For each SIMD.
  int scalarRegisters = unlimited;
  int sharedBytes = 0;
  int sharedStep = 0;
  int maxBlockSharedBytes = 0;
  /// That the driver takes in each block.
  int reservedSharedBytes = 0;
  int barriers = unlimited;
};

std::optional<Unit> nvidiaUnit(int generation) {
  struct Row {
    int generation, maxWaves, maxBlocks, sharedKilobytes, barriers;
  };
  // Before sm_90 barriers set no limit.
  static constexpr std::array<Row, 23> rows{
      {{35, 64, 16, 48},       {37, 64, 16, 112},      {50, 64, 32, 64},       {52, 64, 32, 96},
       {53, 64, 32, 64},       {60, 64, 32, 64},       {61, 64, 32, 96},       {62, 64, 32, 64},
       {70, 64, 32, 96},       {72, 64, 32, 96},       {75, 32, 16, 64},       {80, 64, 32, 164},
       {86, 48, 16, 100},      {87, 48, 16, 164},      {88, 48, 16, 100},      {89, 48, 24, 100},
       {90, 64, 32, 228, 64},  {100, 64, 32, 228, 64}, {101, 48, 24, 228, 24}, {103, 64, 32, 228, 64},
       {110, 48, 24, 228, 24}, {120, 48, 24, 100, 24}, {121, 48, 24, 100, 24}}};
  const auto* row = std::ranges::find(rows, generation, &Row::generation);
  if (row == rows.end()) return std::nullopt;
  const int simdCount = generation == 60 ? 2 : simds;
  const int reserved = generation >= 80 ? kilobyte : 0;
  return Unit{.name = "SM",
              .simdCount = simdCount,
              .maxWaves = row->maxWaves,
              .maxBlocks = row->maxBlocks,
              .registers = (generation == 37 ? 128 : 64) * kilobyte / 32 / simdCount,
              .sharedBytes = row->sharedKilobytes * kilobyte,
              .sharedStep = generation >= 80 ? 128 : 256,
              .maxBlockSharedBytes = generation >= 70 ? row->sharedKilobytes * kilobyte - reserved : 48 * kilobyte,
              .reservedSharedBytes = reserved,
              .barriers = row->barriers == 0 ? unlimited : row->barriers};
}

std::optional<Unit> amdUnit(std::string_view architecture, const Resources& resources) {
  Unit unit{.name = "CU",
            .sharedBytes = 64 * kilobyte,
            .sharedStep = 512,
            .maxBlockSharedBytes = 64 * kilobyte,
            .barriers = 16};
  if (architecture.starts_with("gfx9")) {
    const bool hasOneRegisterFile = isOneOf(architecture, {"gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"});
    unit.maxWaves = simds * (hasOneRegisterFile ? 8 : 10);
    unit.registers = hasOneRegisterFile ? 512 : 256;
    unit.registerStep = hasOneRegisterFile ? 8 : 4;
    unit.scalarRegisters = 800;
    if (architecture == "gfx950") {
      unit.sharedBytes = unit.maxBlockSharedBytes = 160 * kilobyte;
      unit.sharedStep = 1280;
    }
    return unit;
  }
  if (!startsWithOneOf(architecture, {"gfx101", "gfx103", "gfx110", "gfx115", "gfx120"})) return std::nullopt;
  const bool isFirstRdna = architecture.starts_with("gfx101");
  const bool hasLargeFile = isOneOf(architecture, {"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"});
  const int units = resources.usesWorkgroupProcessor ? 2 : 1;
  const int passes = resources.waveSize / 32;
  if (units == 2) unit.name = "WGP";
  unit.simdCount = 2 * units;
  unit.maxWaves = unit.simdCount * (isFirstRdna ? 20 : 16);
  unit.registers = (hasLargeFile ? 1536 : 1024) / passes;
  unit.registerStep = (hasLargeFile ? 24 : isFirstRdna ? 8 : 16) / passes;
  unit.sharedBytes *= units;
  unit.barriers *= units;
  return unit;
}

int roundUp(int value, int step) { return static_cast<int>(alignedUp(value, step)); }

/// The blocks that each limiter allows, in the order of the enumeration.
using Limits = std::array<int, 6>;

Limits findLimits(const Unit& unit, const Resources& needs, int blockWaves) {
  const auto blocksOf = [&](int wavesPerSimd) { return wavesPerSimd * unit.simdCount / blockWaves; };
  const int shared = roundUp(needs.sharedBytes + unit.reservedSharedBytes, unit.sharedStep);
  // An AMD block of several waves takes a barrier, whether or not it uses it.
  const int barriers = unit.name == "SM" ? needs.barriers : int{blockWaves > 1};
  const int registers = roundUp(std::max(needs.registers, 1), unit.registerStep);
  // A block must fit any Pascal, also where sm_60's two larger SIMDs would hold it.
  const bool fits = unit.name != "SM" || registers * 32 * roundUp(blockWaves, simds) <= 64 * kilobyte;
  return {unit.maxWaves / blockWaves,
          unit.maxBlocks,
          fits ? blocksOf(unit.registers / registers) : 0,
          blocksOf(unit.scalarRegisters / std::max(needs.scalarRegisters, 1)),
          needs.sharedBytes > unit.maxBlockSharedBytes ? 0
          : shared == 0                                ? unlimited
                                                       : unit.sharedBytes / shared,
          barriers == 0 ? unlimited : unit.barriers / barriers};
}

std::optional<Occupancy::NextStep> findNextStep(const Unit& unit, const Resources& needs, int blockWaves, int blocks) {
  Resources reduced = needs;
  const auto shed = [&](int Resources::* resource, Limiter limiter) {
    // The limit falls as the need rises, so halving finds the most that allows another block.
    int fitting = 0;
    for (int tooMuch = needs.*resource + 1; tooMuch - fitting > 1;) {
      reduced.*resource = (fitting + tooMuch) / 2;
      (findLimits(unit, reduced, blockWaves)[static_cast<int>(limiter)] > blocks ? fitting : tooMuch) =
          reduced.*resource;
    }
    reduced.*resource = fitting;
    return needs.*resource - fitting;
  };
  Occupancy::NextStep step{.registers = shed(&Resources::registers, Limiter::Registers),
                           .scalarRegisters = shed(&Resources::scalarRegisters, Limiter::ScalarRegisters),
                           .sharedBytes = shed(&Resources::sharedBytes, Limiter::SharedMemory)};
  const int reached = std::ranges::min(findLimits(unit, reduced, blockWaves));
  step.waves = reached * blockWaves;
  return reached > blocks ? std::optional(step) : std::nullopt;
}

} // namespace

std::string_view limiterName(Limiter limiter) {
  constexpr std::array names{"wave slots", "block slots", "registers", "scalar registers", "shared memory", "barriers"};
  return names.at(static_cast<std::size_t>(limiter));
}

std::optional<Occupancy> findOccupancy(std::string_view architecture, const Resources& resources, BlockShape shape) {
  const std::optional<Unit> unit =
      architecture.starts_with("sm_") ? nvidiaUnit(numberAfter(architecture, "sm_")) : amdUnit(architecture, resources);
  if (!unit) return std::nullopt;
  Resources needs = resources;
  needs.registers = std::clamp(needs.registers, 0, unlimited);
  needs.scalarRegisters = std::clamp(needs.scalarRegisters, 0, unlimited);
  needs.sharedBytes = std::clamp(needs.sharedBytes, 0, 1 << 28) + std::clamp(shape.dynamicSharedBytes, 0, 1 << 28);
  Occupancy occupancy{.unit = unit->name,
                      .blockThreads = std::clamp(shape.threads, 1, resources.maxBlockThreads),
                      .maxWaves = unit->maxWaves};
  const int blockWaves = roundUp(occupancy.blockThreads, needs.waveSize) / needs.waveSize;
  const Limits limits = findLimits(*unit, needs, blockWaves);
  occupancy.blocks = std::ranges::min(limits);
  occupancy.waves = occupancy.blocks * blockWaves;
  for (std::size_t i = 0; i < limits.size(); ++i)
    if (limits[i] == occupancy.blocks) occupancy.limiters.push_back(static_cast<Limiter>(i));
  occupancy.next = findNextStep(*unit, needs, blockWaves, occupancy.blocks);
  return occupancy;
}

std::string adviseOn(const Occupancy& occupancy) {
  if (occupancy.waves == occupancy.maxWaves) return "Every wave slot is in use.";
  std::vector<std::string_view> limiters(occupancy.limiters.size());
  std::ranges::transform(occupancy.limiters, limiters.begin(), limiterName);
  const std::string cause = fmt::format("{} {}.", occupancy.blocks == 0 ? "No block fits, for lack of" : "Limited by",
                                        fmt::join(limiters, " and "));
  if (!occupancy.next) return cause + " Try another block size.";
  std::vector<std::string> amounts;
  const auto add = [&](int amount, std::string_view noun, std::string_view rest = {}) {
    if (amount > 0) amounts.push_back(fmt::format("{} {}{}{}", amount, noun, amount == 1 ? "" : "s", rest));
  };
  add(occupancy.next->registers, "register");
  add(occupancy.next->scalarRegisters, "scalar register");
  add(occupancy.next->sharedBytes, "byte", " of shared memory");
  return fmt::format("{} Shed {} to reach {} waves.", cause, fmt::join(amounts, " and "), occupancy.next->waves);
}

} // namespace crosslane
