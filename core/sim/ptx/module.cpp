#include "core/sim/ptx/module.h"

#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/warp/warp.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace crosslane::sim {
namespace nvptx {
namespace {

// The limits of sm_90.
constexpr std::uint32_t mostSharedBytes = 227 << 10;
constexpr std::uint64_t mostParameterBytes = 32764;

Kernel::Traits traitsOf(const ptx::Function& kernel) {
  Kernel::Traits traits{.symbol = kernel.name, .maxSharedBytes = mostSharedBytes, .lockStep = false};
  std::uint64_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    const std::uint64_t offset = alignedUp(end, parameter.alignment);
    end = offset + parameter.bytes();
    if (end > mostParameterBytes)
      throw Error(fmt::format("its parameters take more than {} bytes", mostParameterBytes));
    traits.parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(parameter.bytes())});
  }
  for (const ptx::Directive& directive : kernel.directives) {
    if (directive.name != "maxntid" && directive.name != "reqntid") continue;
    double threads = 1;
    for (const std::string& extent : directive.arguments) threads *= std::stod(extent);
    traits.maxBlockThreads = std::min<double>(traits.maxBlockThreads, threads);
  }
  return traits;
}

/// A copy of some bytes that kernels can address.
class DeviceCopy {
public:
  DeviceCopy(std::span<const std::byte> bytes, GlobalMemory& memory)
      : lines_(bytes.size() / sizeof(Line) + 1), memory_(memory) {
    std::ranges::copy(bytes, hostPointer(address()));
    memory.adopt({address(), std::max<std::size_t>(bytes.size(), 1)});
  }
  ~DeviceCopy() { memory_.release(address()); }
  DeviceCopy(const DeviceCopy&) = delete;
  DeviceCopy& operator=(const DeviceCopy&) = delete;

  std::uint64_t address() const { return reinterpret_cast<std::uintptr_t>(lines_.data()); }

private:
  struct alignas(128) Line {
    std::array<std::byte, 128> bytes;
  };

  std::vector<Line> lines_;
  GlobalMemory& memory_;
};

class PtxDispatch : public Dispatch {
public:
  PtxDispatch(const Code& code, const std::vector<std::string_view>& texts, const Launch& launch, GlobalMemory& memory)
      : context_{code, launch}, texts_(texts) {
    if (std::ranges::any_of(code.constants,
                            [](const auto& entry) { return entry.second.source == Constant::Source::ArgumentAddress; }))
      context_.argumentAddress = arguments_.emplace(launch.arguments, memory).address();
    if (launch.cooperative)
      context_.gridWorkspace = gridWorkspace_.emplace(std::array<std::byte, 16>{}, memory).address();
  }

  std::unique_ptr<Wave> makeWave() const override { return std::make_unique<Warp>(context_, texts_); }

private:
  LaunchContext context_;
  const std::vector<std::string_view>& texts_;
  std::optional<DeviceCopy> arguments_;
  std::optional<DeviceCopy> gridWorkspace_;
};

struct DecodedKernel {
  DecodedKernel(const Program& program, const ptx::Function& kernel, bool isForStepping)
      : linker{.program = program, .draft = {.isForStepping = isForStepping}, .traits = traitsOf(kernel)},
        code(decode(kernel)) {}

  Linker linker;
  Code code;

private:
  Code decode(const ptx::Function& kernel) {
    linker.require(kernel);
    while (linker.draft.functions.size() < linker.functions.size())
      decodeFunction(linker, *linker.functions[linker.draft.functions.size()]);
    Draft draft = std::move(linker.draft);
    draft.staticSharedBytes = linker.traits.staticSharedBytes =
        alignedUp(linker.sharedBytes, linker.dynamicSharedAlignment);
    linker.traits.instructionCount = linker.texts.size();
    linker.traits.privateBytes = draft.functions[0].frameBytes;
    simplify(draft);
    return layOut(draft);
  }
};

class PtxKernel : public Kernel {
public:
  PtxKernel(const Program& program, const ptx::Function& kernel) : fast_(program, kernel, false) {}

  const Traits& traits() const override { return fast_.linker.traits; }
  std::string instructionText(std::uint32_t instruction) const override {
    return std::string(fast_.linker.texts.at(instruction));
  }
  std::vector<SourcePosition> source(std::uint32_t instruction) const override {
    return fast_.linker.sourceLines.of(instruction, fast_.linker.program.syntax());
  }

  void completeCounts(std::span<std::uint64_t> executions) const override {
    for (const BasicBlock& block : fast_.code.blocks)
      for (std::uint32_t i = block.firstInstruction + 1; i < block.endInstruction; ++i)
        executions[i] = executions[i - 1];
  }

  std::unique_ptr<Dispatch> dispatch(const Launch& launch, GlobalMemory& memory) const override {
    if (launch.stepping)
      std::call_once(steppedOnce_, [&] { stepped_.emplace(fast_.linker.program, *fast_.linker.functions[0], true); });
    return std::make_unique<PtxDispatch>((launch.stepping ? *stepped_ : fast_).code, fast_.linker.texts, launch,
                                         memory);
  }

private:
  DecodedKernel fast_;
  mutable std::optional<DecodedKernel> stepped_;
  mutable std::once_flag steppedOnce_;
};

class PtxModule : public Module {
public:
  PtxModule(std::string_view text, GlobalMemory& memory) : program_(text, memory) {}

  std::vector<std::string> kernelSymbols() const override {
    std::vector<std::string> symbols;
    for (const ptx::Function& function : program_.syntax().functions)
      if (function.isKernel && function.isDefined) symbols.push_back(function.name);
    return symbols;
  }

  const Kernel* kernel(std::string_view symbol) override try {
    const ptx::Function* function = program_.function(std::string(symbol));
    if (!function || !function->isKernel || !function->isDefined) return nullptr;
    const std::scoped_lock lock(mutex_);
    return &kernels_.try_emplace(function, program_, *function).first->second;
  } catch (const Error& error) {
    throw Fault(Fault::Kind::BadModule, fmt::format("cannot load the kernel {}: {}", symbol, error.what()),
                error.cure());
  }

  std::optional<Allocation> variable(std::string_view symbol) const override {
    const ptx::Variable* variable = program_.variable(std::string(symbol));
    return variable ? program_.place(*variable) : std::nullopt;
  }

private:
  Program program_;
  std::mutex mutex_;
  std::map<const ptx::Function*, PtxKernel> kernels_;
};

} // namespace
} // namespace nvptx

std::unique_ptr<Module> loadPtx(std::string_view text, GlobalMemory& memory) try {
  return std::make_unique<nvptx::PtxModule>(text, memory);
} catch (const Error& error) {
  throw Fault(Fault::Kind::BadModule, fmt::format("cannot load the PTX: {}", error.what()),
              error.cure().empty() ? "Check that it is whole, and that ptxas accepts it." : error.cure());
}

} // namespace crosslane::sim
