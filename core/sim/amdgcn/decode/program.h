#pragma once

#include "core/sim/amdgcn/load/code_object.h"
#include "core/sim/amdgcn/run/step.h"

#include <unordered_map>

namespace crosslane::sim::amdgcn {

/// The first two words of the stack's buffer descriptor: base 0, swizzled.
inline constexpr u64 stackBuffer = u64{1} << 63;

/// The 64 bytes that tell the hardware how to start a kernel.
struct KernelDescriptor {
  u64 entry = 0;
  u32 sharedBytes = 0;
  u32 privateBytes = 0;
  /// It recurses or calls through pointers, so privateBytes is only a lower bound.
  bool dynamicStack = false;
  u32 waveSize = 64;
  /// The low byte of the MODE register: rounding and denormals.
  u32 floatMode = 0;
  bool ieeeMode = true;
  /// KERNEL_CODE_PROPERTY_ENABLE_SGPR_*: which values the first scalar registers start with.
  u32 userScalars = 0;
  /// The registers of the block's x, y and z, or Discard.
  std::array<u32, 3> blockIndexScalars{};
  /// The register of the wave's offset into the stacks of all, or Discard.
  u32 stackOffsetScalar = Discard;
  /// Of the packed thread index in v0: the fields that the kernel asks for.
  u32 threadIndexMask = 0;
};

KernelDescriptor readDescriptor(const CodeObject& object, const KernelMetadata& kernel);

/// How many of the v, a and s registers a program uses.
struct RegisterCounts {
  u32 vectors = 0;
  u32 accumulators = 0;
  u32 scalars = 0;
};

/// A kernel and all that it may call, ready to run.
struct Program {
  /// Straight runs, each after a step that is its head and has the run's number of instructions as its `detail`.
  std::vector<Step> steps;
  std::vector<Allocation> functions;
  std::vector<Allocation> instructions;
  /// The instructions that start a straight run of code. Only they are counted while waves run.
  std::vector<u32> leaders;
  /// The head of each run, by address.
  std::unordered_map<u64, u32> stepAt;
  /// The scalar file from FirstConstant on.
  std::vector<u32> constants;
  RegisterCounts registers;
  /// The temporaries, then the v registers, then the a registers.
  u32 vectorRows = 0;
  /// Why an instruction cannot run; its step holds the index.
  std::vector<std::string> refusals;
};

Program translate(const CodeObject& object, const KernelMetadata& kernel, const KernelDescriptor& descriptor,
                  u32 longestRun);

} // namespace crosslane::sim::amdgcn
