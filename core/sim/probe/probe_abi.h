#pragma once

#include "core/base/dim3.h"

#include <cstddef>
#include <initializer_list>

// What the simulator's libraries tell of the last launch, through `const SimulatorProbe* crosslaneSimulatorProbe2()`.
// Asking for it changes nothing for the program.
namespace crosslane::abi {

/// All but `executions` stay 0 unless counting is on.
struct Counters {
  /// By a whole wave.
  std::uint64_t executions = 0;
  std::uint64_t activeLanes = 0;
  /// Of global memory.
  std::uint64_t bytesRead = 0;
  std::uint64_t bytesWritten = 0;
  /// The 32-byte sectors of global memory that were touched, and the fewest that could hold as many bytes.
  std::uint64_t sectors = 0;
  std::uint64_t idealSectors = 0;
  /// Extra passes through shared memory's 32 banks of 4 bytes.
  std::uint64_t bankConflicts = 0;

  void add(const Counters& other) {
    for (const auto member :
         {&Counters::executions, &Counters::activeLanes, &Counters::bytesRead, &Counters::bytesWritten,
          &Counters::sectors, &Counters::idealSectors, &Counters::bankConflicts})
      this->*member += other.*member;
  }
};

struct Store {
  Dim3 block;
  Dim3 thread;
  std::uint32_t instruction = 0;
};

struct SimulatorProbe {
  /// Both hold for all later launches, and slow them. An address of 0 watches nothing.
  void (*setCounting)(bool counting);
  void (*watch)(std::uint64_t address);

  /// One for each instruction.
  const Counters* (*counters)(std::size_t* count);
  /// The last store to the watched byte; null for none.
  const Store* (*lastStore)();
  const char* (*text)(std::uint32_t instruction);
  /// A line `FILE:LINE` for the instruction, then for each call site that it was inlined at.
  const char* (*source)(std::uint32_t instruction);

  /// Visits all that kernels, copies and fills may have written since the last call. The first call gives nothing.
  void (*takeWritten)(void (*visit)(void* context, std::uint64_t address, std::uint64_t size), void* context);
};

inline constexpr const char* simulatorProbeName = "crosslaneSimulatorProbe2";

} // namespace crosslane::abi
