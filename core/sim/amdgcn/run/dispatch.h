#pragma once

#include "core/sim/amdgcn/decode/disassembler.h"
#include "core/sim/amdgcn/decode/program.h"

namespace crosslane::sim::amdgcn {

class DecodedKernel {
public:
  DecodedKernel(const CodeObject& codeObject, const KernelMetadata& kernel)
      : object(codeObject), metadata(kernel), descriptor(readDescriptor(object, metadata)),
        program(translate(object, metadata, descriptor, longestRun)) {}

  /// The same program with each instruction in a run of its own. Any thread may call it.
  const Program& singleStepping() const {
    std::call_once(translated_, [this] { singleStepping_ = translate(object, metadata, descriptor, 1); });
    return singleStepping_;
  }

  /// Any thread may call it.
  const std::string& text(u32 instruction) const {
    std::call_once(printed_, [this] {
      for (const Allocation& function : program.functions)
        for (PrintedInstruction& printed : disassemble(function, object.architecture(), descriptor.waveSize))
          texts_.push_back(std::move(printed.text));
    });
    return texts_.at(instruction);
  }

  const CodeObject& object;
  const KernelMetadata& metadata;
  const KernelDescriptor descriptor;
  const Program program;

private:
  static constexpr u32 longestRun = 64;

  mutable std::once_flag translated_;
  mutable Program singleStepping_;
  mutable std::once_flag printed_;
  mutable std::vector<std::string> texts_;
};

/// Sets up what HIP's runtime and the hardware set up for a launch.
std::unique_ptr<Dispatch> makeDispatch(const DecodedKernel& kernel, const Launch& launch, GlobalMemory& memory);

} // namespace crosslane::sim::amdgcn
