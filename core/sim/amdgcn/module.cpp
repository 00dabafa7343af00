#include "core/sim/amdgcn/module.h"

#include "core/sim/amdgcn/run/dispatch.h"
#include "core/sim/fault.h"

#include <fmt/format.h>

#include <algorithm>

namespace crosslane::sim {
namespace amdgcn {
namespace {

class AmdKernel : public Kernel {
public:
  AmdKernel(const CodeObject& object, const KernelMetadata& metadata)
      : decoded_(object, metadata), traits_{.symbol = metadata.name,
                                            .parameters = metadata.parameters,
                                            .waveSize = decoded_.descriptor.waveSize,
                                            .maxBlockThreads = std::min(metadata.maxBlockThreads, 1024U),
                                            .staticSharedBytes = decoded_.descriptor.sharedBytes,
                                            .maxSharedBytes = object.architecture().sharedBytes,
                                            .instructionCount = decoded_.program.instructions.size(),
                                            .registers = metadata.vectorRegisters,
                                            .privateBytes = decoded_.descriptor.privateBytes} {}

  const Traits& traits() const override { return traits_; }

  std::vector<SourcePosition> source(u32 instruction) const override {
    return decoded_.object.source(decoded_.program.instructions.at(instruction).address);
  }

  std::string instructionText(u32 instruction) const override { return decoded_.text(instruction); }

  std::unique_ptr<Dispatch> dispatch(const Launch& launch, GlobalMemory& memory) const override {
    return makeDispatch(decoded_, launch, memory);
  }

  void completeCounts(std::span<u64> counts) const override {
    const std::vector<u32>& leaders = decoded_.program.leaders;
    for (std::size_t i = 0; i < leaders.size(); ++i) {
      const std::size_t end = i + 1 < leaders.size() ? leaders[i + 1] : counts.size();
      std::ranges::fill(counts.subspan(leaders[i], end - leaders[i]), u64{counts[leaders[i]]});
    }
  }

private:
  DecodedKernel decoded_;
  Traits traits_;
};

class AmdModule : public Module {
public:
  AmdModule(std::span<const std::byte> elf, const Architecture& architecture, GlobalMemory& memory)
      : object_(elf, architecture, memory) {}

  std::vector<std::string> kernelSymbols() const override {
    std::vector<std::string> symbols;
    for (const KernelMetadata& metadata : object_.kernels()) symbols.push_back(metadata.name);
    return symbols;
  }

  const Kernel* kernel(std::string_view symbol) override {
    const auto metadata = std::ranges::find(object_.kernels(), symbol, &KernelMetadata::name);
    if (metadata == object_.kernels().end()) return nullptr;
    return &kernels_.try_emplace(metadata->name, object_, *metadata).first->second;
  }

  std::optional<Allocation> variable(std::string_view symbol) const override { return object_.variable(symbol); }

private:
  CodeObject object_;
  std::map<std::string, AmdKernel> kernels_;
};

} // namespace
} // namespace amdgcn

std::span<const std::string_view> amdArchitectures() {
  static constexpr auto names = [] {
    std::array<std::string_view, std::size(amdgcn::architectures)> all;
    std::ranges::transform(amdgcn::architectures, all.begin(), &amdgcn::Architecture::name);
    return all;
  }();
  return names;
}

std::unique_ptr<Module> loadCodeObject(std::span<const std::byte> elf, std::string_view architecture,
                                       GlobalMemory& memory) {
  const auto* found = std::ranges::find(amdgcn::architectures, architecture, &amdgcn::Architecture::name);
  if (found == std::end(amdgcn::architectures))
    throw Fault(Fault::Kind::BadModule, fmt::format("the simulator does not run {}", architecture),
                fmt::format("Choose one of {}.", fmt::join(amdArchitectures(), ", ")));
  return std::make_unique<amdgcn::AmdModule>(elf, *found, memory);
}

} // namespace crosslane::sim
