#pragma once

#include "core/ptx/syntax.h"
#include "core/sim/kernel.h"

namespace crosslane::sim::nvptx {

/// What `.loc` directives say about each instruction.
class SourceLines {
public:
  void startFunction() { current_ = none; }
  void read(const ptx::Directive& loc);
  void addInstruction() { byInstruction_.push_back(current_); }

  /// The instruction's line, then each call site that it was inlined at.
  std::vector<SourcePosition> of(std::uint32_t instruction, const ptx::Module& module) const;

private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// File, line and column.
  using Place = std::array<std::uint32_t, 3>;
  struct Location {
    Place place;
    std::uint32_t inlinedAt = none;
  };

  std::uint32_t add(const Location& location);

  std::vector<Location> locations_;
  std::map<Place, std::uint32_t> latest_;
  std::uint32_t current_ = none;
  std::vector<std::uint32_t> byInstruction_;
};

} // namespace crosslane::sim::nvptx
