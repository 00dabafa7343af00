// SPDX-License-Identifier: 0BSD
// PTX's shuffles, votes, matches and lane registers. A warp has 32 lanes, also on a 64-lane wave.
#pragma once

#include "ptx_base.h"
#include "warp.h"

#include "ptx_hide_macros.h"

namespace crosslane::ptx {

enum class Shuffle { Up, Down, Butterfly, Index };

/// The lane that a shuffle reads. Where that is outside its segment, a lane reads itself.
struct ShuffleSource {
  u32 lane;
  bool inside;
};

CROSSLANE_PTX ShuffleSource shuffleSource(Shuffle shuffle, u32 lane, u32 distance, u32 bounds) {
  const u32 segment = bounds >> 8 & 31;
  const auto limit = static_cast<s32>((lane & segment) | (bounds & 31 & ~segment));
  distance &= 31;
  const auto source = static_cast<s32>(shuffle == Shuffle::Up          ? lane - distance
                                       : shuffle == Shuffle::Down      ? lane + distance
                                       : shuffle == Shuffle::Butterfly ? lane ^ distance
                                                                       : (lane & segment) | (distance & ~segment));
  const bool inside = shuffle == Shuffle::Up ? source >= limit : source <= limit;
  return {inside ? source : lane, inside};
}

#ifdef __HIP__

__device__ inline u32 laneid() { return crosslane::lane_id(); }
__device__ inline u32 lanemask_eq() { return 1U << laneid(); }
__device__ inline u32 lanemask_lt() { return lanemask_eq() - 1; }
__device__ inline u32 lanemask_le() { return 2 * lanemask_eq() - 1; }
__device__ inline u32 lanemask_gt() { return ~lanemask_le(); }
__device__ inline u32 lanemask_ge() { return ~lanemask_lt(); }
__device__ inline u32 activemask() { return crosslane::activemask(); }

namespace detail {

/// The 32 bits may be given as a float.
template <class T> using Shuffled = std::conditional_t<std::is_same_v<T, f32>, f32, u32>;

template <Shuffle Kind> struct ShuffleFunction {
  template <class T> __device__ Shuffled<T> operator()(T value, u32 distance, u32 bounds, u32 /*mask*/,
                                                       bool& inside) const {
    const ShuffleSource source = shuffleSource(Kind, laneid(), distance, bounds);
    inside = source.inside;
    return crosslane::read_lane<Shuffled<T>>(value, source.lane);
  }
  template <class T> __device__ Shuffled<T> operator()(T value, u32 distance, u32 bounds, u32 mask) const {
    bool inside = false;
    return (*this)(value, distance, bounds, mask, inside);
  }
};

} // namespace detail

inline constexpr detail::ShuffleFunction<Shuffle::Up> shfl_sync_up{};
inline constexpr detail::ShuffleFunction<Shuffle::Down> shfl_sync_down{};
inline constexpr detail::ShuffleFunction<Shuffle::Butterfly> shfl_sync_bfly{};
inline constexpr detail::ShuffleFunction<Shuffle::Index> shfl_sync_idx{};

__device__ inline bool vote_sync_all(bool predicate, u32 mask) { return crosslane::all_sync(mask, predicate); }
__device__ inline bool vote_sync_any(bool predicate, u32 mask) { return crosslane::any_sync(mask, predicate); }
__device__ inline bool vote_sync_uni(bool predicate, u32 mask) { return crosslane::uni_sync(mask, predicate); }
__device__ inline u32 vote_sync_ballot(bool predicate, u32 mask) { return crosslane::ballot_sync(mask, predicate); }

/// PTX leaves the choice open, so long as it is always the same.
__device__ inline u32 elect_sync(u32 mask, bool& isElected) {
  const u32 leader = crosslane::lowest_lane(crosslane::ballot_sync(mask, 1));
  isElected = leader == crosslane::lane_id();
  return leader;
}

template <class T> __device__ inline u32 match_any_sync(Value<T> value, u32 mask) {
  return crosslane::match_any_sync(mask, value);
}
template <class T> __device__ inline u32 match_all_sync(Value<T> value, u32 mask) {
  int same = 0;
  return crosslane::match_all_sync(mask, value, &same);
}
template <class T> __device__ inline u32 match_all_sync(Value<T> value, u32 mask, bool& same) {
  const u32 lanes = match_all_sync<T>(value, mask);
  same = lanes != 0;
  return lanes;
}

template <class T> __device__ inline T redux_sync_add(Value<T> value, u32 mask) {
  return crosslane::reduce_add_sync(mask, value);
}
template <class T> __device__ inline T redux_sync_min(Value<T> value, u32 mask) {
  return crosslane::reduce_min_sync(mask, value);
}
template <class T> __device__ inline T redux_sync_max(Value<T> value, u32 mask) {
  return crosslane::reduce_max_sync(mask, value);
}
template <class T> __device__ inline T redux_sync_and(Value<T> value, u32 mask) {
  return crosslane::reduce_and_sync(mask, value);
}
template <class T> __device__ inline T redux_sync_or(Value<T> value, u32 mask) {
  return crosslane::reduce_or_sync(mask, value);
}
template <class T> __device__ inline T redux_sync_xor(Value<T> value, u32 mask) {
  return crosslane::reduce_xor_sync(mask, value);
}

#endif

} // namespace crosslane::ptx

#include "ptx_restore_macros.h"
