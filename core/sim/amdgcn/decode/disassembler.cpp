#include "core/sim/amdgcn/decode/disassembler.h"

#include "core/base/crash_guard.h"
#include "core/base/text.h"
#include "core/sim/fault.h"

#include <fmt/core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

#include <cstring>
#include <memory>
#include <mutex>

namespace crosslane::sim::amdgcn {

std::vector<PrintedInstruction> disassemble(Allocation code, const Architecture& architecture, unsigned waveSize) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
  });
  const std::string features = architecture.rdna ? fmt::format("+real-true16,+wavefrontsize{}", waveSize) : "";
  const std::unique_ptr<void, void (*)(void*)> disassembler(
      LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", std::string(architecture.name).c_str(), features.c_str(),
                                  nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  if (!disassembler)
    throw Fault(Fault::Kind::Unsupported, "this LLVM cannot disassemble AMDGCN", "Use one with the AMDGPU target.");

  const CrashGuard guard;
  std::vector<PrintedInstruction> instructions;
  const std::uint64_t end = code.address + code.size;
  for (std::uint64_t address = code.address; address + 4 <= end; address += instructions.back().bytes.size) {
    char text[512];
    std::uint32_t word = 0;
    std::memcpy(&word, hostPointer(address), sizeof word);
    std::size_t size = 0;
    const bool hasSurvived = guard.survives([&] {
      size = LLVMDisasmInstruction(disassembler.get(), reinterpret_cast<std::uint8_t*>(address), end - address, address,
                                   text, sizeof text);
    });
    if (!hasSurvived)
      throw Fault(Fault::Kind::Unsupported,
                  fmt::format("the code holds {:#010x}, which starts no valid {} instruction, and on which LLVM's "
                              "disassembler crashes",
                              word, architecture.name),
                  "Build the program again, or correct its inline assembly.");
    instructions.push_back(size != 0 ? PrintedInstruction{{address, size}, std::string(trim(text))}
                                     : PrintedInstruction{{address, sizeof word}, fmt::format(".long {:#x}", word)});
  }
  return instructions;
}

} // namespace crosslane::sim::amdgcn
