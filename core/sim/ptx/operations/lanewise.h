#pragma once

#include "core/sim/ptx/warp/warp.h"
#include "core/sim/vectorised.h"

#include <crosslane/ptx_base.h>

#include <utility>

namespace crosslane::sim::nvptx {

template <class T> using LaneOf = std::conditional_t<sizeof(T) == 8, Wide, Word>;

template <class T> [[gnu::always_inline]] inline T fromLane(LaneOf<T> lane) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<T>(lane);
  else
    return static_cast<T>(lane);
}

/// A narrow integer is extended as its type says.
template <class T> [[gnu::always_inline]] inline LaneOf<T> toLane(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<LaneOf<T>>(value);
  else
    return static_cast<LaneOf<T>>(value);
}

/// Handlers that call a scalar function for each lane. Its result and arguments are the op's slots; a last argument
/// that is a Mode is the op's immediate.
template <auto function> class Lanewise;

template <class Result, class... Arguments, Result (*function)(Arguments...)> class Lanewise<function> {
public:
  static constexpr std::size_t inputCount = (!std::is_same_v<Arguments, ptx::Mode> + ...);

  /// Small, and quick to compile.
  static void oneByOne(Warp& warp, const Op& op, Lanes lanes) {
    const auto value = valueByLane(warp, op, op.immediate, std::index_sequence_for<Arguments...>());
    LaneOf<Result>* const results = warp.at<LaneOf<Result>>(op.slots[0]);
    forEachLane(lanes, [&](unsigned lane) { results[lane] = value(lane); });
  }

  /// Computes inactive lanes too. The code for modifiers other than `modes` is left out.
  template <std::uint64_t modes> static void allAtOnce(Warp& warp, const Op& op, Lanes lanes) {
    warp.write<LaneOf<Result>>(op.slots[0], lanes,
                               valueByLane(warp, op, op.immediate & modes, std::index_sequence_for<Arguments...>()));
  }

private:
  template <class T> [[gnu::always_inline]] static const void* source(const Warp& warp, const Slot* slot) {
    if constexpr (std::is_same_v<T, ptx::Mode>)
      return nullptr;
    else
      return warp.at(*slot);
  }

  template <class T> [[gnu::always_inline]] static T argument(const void* lanes, unsigned lane, std::uint64_t mode) {
    if constexpr (std::is_same_v<T, ptx::Mode>)
      return static_cast<T>(mode);
    else
      return fromLane<T>(static_cast<const LaneOf<T>*>(lanes)[lane]);
  }

  template <std::size_t... index>
  [[gnu::always_inline]] static auto valueByLane(const Warp& warp, const Op& op, std::uint64_t mode,
                                                 std::index_sequence<index...>) {
    const std::array sources{source<Arguments>(warp, op.slots + 1 + index)...};
    return [=](unsigned lane)
               CROSSLANE_INLINED { return toLane(function(argument<Arguments>(sources[index], lane, mode)...)); };
  }
};

/// The handler for a common operation.
template <auto function, std::uint64_t modes = 0> Handler inVectors() {
  return vectorised<&Lanewise<function>::template allAtOnce<modes>>();
}

} // namespace crosslane::sim::nvptx
