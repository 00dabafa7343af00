#pragma once

#include "core/base/alignment.h"
#include "core/sim/kernel.h"
#include "core/sim/ptx/decode/source_lines.h"
#include "core/sim/ptx/layout/draft.h"
#include "core/sim/ptx/program.h"

namespace crosslane::sim::nvptx {

/// What the functions of one kernel share while they are decoded.
struct Linker {
  /// Its number, from 1, once it is due to be decoded.
  std::uint32_t require(const ptx::Function& function);
  /// Gives it a place in the block's shared memory on first use.
  Constant sharedAddress(const ptx::Variable& variable);
  /// For what is too large to be an op's immediate: keeps it as long as the kernel, and returns what stands for it.
  template <class T> std::uint64_t keep(T value) {
    return reinterpret_cast<std::uintptr_t>(keptValues.emplace_back(std::make_shared<T>(std::move(value))).get());
  }

  const Program& program;
  Draft draft;
  Kernel::Traits traits;
  /// The kernel comes first.
  std::vector<const ptx::Function*> functions;
  std::unordered_map<const ptx::Function*, std::uint32_t> functionNumbers;
  std::unordered_map<const ptx::Variable*, std::uint64_t> sharedOffsets;
  std::uint64_t sharedBytes = 0;
  std::uint64_t dynamicSharedAlignment = 16;
  /// By instruction.
  std::vector<std::string_view> texts;
  SourceLines sourceLines;
  std::vector<std::shared_ptr<const void>> keptValues;
};

/// What Linker::keep was given.
template <class T> const T& kept(std::uint64_t immediate) { return *reinterpret_cast<const T*>(immediate); }

} // namespace crosslane::sim::nvptx
