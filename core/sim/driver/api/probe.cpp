#include "core/sim/driver/gpu.h"

#include <fmt/core.h>

namespace crosslane::sim {
namespace {

const abi::Counters* counters(std::size_t* count) {
  *count = gpu().probe.counters.size();
  return gpu().probe.counters.data();
}

const char* text(std::uint32_t instruction) {
  thread_local std::string kept;
  kept = gpu().probe.kernel->instructionText(instruction);
  return kept.c_str();
}

const char* source(std::uint32_t instruction) {
  thread_local std::string lines;
  lines.clear();
  for (const SourcePosition& position : gpu().probe.kernel->source(instruction))
    lines += fmt::format("{}:{}\n", position.file, position.line);
  return lines.c_str();
}

void takeWritten(void (*visit)(void*, std::uint64_t, std::uint64_t), void* context) {
  query([&] { gpu().memory.written.take([&](Allocation run) { visit(context, run.address, run.size); }); });
}

constexpr abi::SimulatorProbe probe{
    .setCounting = [](bool counting) { gpu().probe.counting = counting; },
    .watch = [](std::uint64_t address) { gpu().probe.watched = address; },
    .counters = counters,
    .lastStore = []() -> const abi::Store* { return gpu().probe.lastStore ? &*gpu().probe.lastStore : nullptr; },
    .text = text,
    .source = source,
    .takeWritten = takeWritten};

} // namespace

extern "C" const abi::SimulatorProbe* crosslaneSimulatorProbe2() { return &probe; }

} // namespace crosslane::sim
