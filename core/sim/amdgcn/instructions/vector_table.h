#pragma once

#include "core/sim/amdgcn/instructions/vector_form.h"
#include "core/sim/amdgcn/run/lane_loop.h"
#include "core/sim/vectorised.h"

namespace crosslane::sim::amdgcn {

/// Defines vector ALU instructions by what they do in one lane. A `bool` parameter is the lane's bit of a mask, and a
/// flag goes to one. A name that ends in `+clamp` defines what the modifier `clamp` makes of an integer instruction,
/// and one that ends in `+null` is a quicker form for when the flags are discarded.
class VectorTable {
public:
  /// `{}` in a name stands for `type`.
  explicit VectorTable(InstructionSet& set, std::string_view type = {}) : set_(set), type_(type) {}

  /// Compiled for each width of the host's vectors.
  template <class Definition> void add(std::string_view names, Definition /*definition*/) {
    define(names, describe<true>(&Definition::operator()));
  }

  /// Compiled once.
  template <class Definition> void addRare(std::string_view names, Definition /*definition*/) {
    define(names, describe<false>(&Definition::operator()));
  }

  template <bool common, class Definition> void addAs(std::string_view names, Definition /*definition*/) {
    define(names, describe<common>(&Definition::operator()));
  }

  /// The same operation as `original`, with its first two sources exchanged.
  void addReversed(std::string_view names, std::string_view original);

private:
  template <bool common, class Definition, class Result, class... Sources>
  static Operation describe(Result (Definition::*)(Sources...) const) {
    using Loop = LaneLoop<Definition, Result, std::index_sequence_for<Sources...>, Sources...>;
    Operation operation{nullptr, ResultParts<Result>::type, ResultParts<Result>::hasFlag, {valueType<Sources>...}};
    if constexpr (common)
      operation.handler = vectorised<&Loop::run>();
    else
      operation.handler = &Loop::run;
    return operation;
  }

  std::string typed(std::string_view names) const;
  void define(std::string_view names, const Operation& operation);

  InstructionSet& set_;
  std::string_view type_;
};

} // namespace crosslane::sim::amdgcn
