#pragma once

#include "core/sim/amdgcn/run/step.h"
#include "core/sim/chunk.h"

// Turns a function of one lane's values into a step. It works on a group of 32 lanes at a time, so that one handler
// serves both wave sizes, and an idle half of a 64-lane wave costs nothing. Compilers keep the arrays in registers.
namespace crosslane::sim::amdgcn {

inline constexpr unsigned groupLanes = 32;

/// A value for each lane of a group. In registers, a 64-bit value's words lie in two rows.
template <class T> class Group {
public:
  Group() = default;

  /// A source, for the group that starts at lane `first`.
  [[gnu::always_inline]] Group(const WaveState& wave, const Place& place, unsigned first) {
    if (place.isScalar) {
      const u64* const scalar = wave.scalars + place.offset;
      const Chunk low = spread(scalar[0]), high = wide ? spread(scalar[1]) : Chunk{};
      setChunk(0, low, high);
      setChunk(chunkLanes, low, high);
    } else {
      const u32* const row = wave.row(place) + first;
      const u32* const highRow = wide ? row + wave.laneCount : row;
      setChunk(0, loadChunk(row), loadChunk(highRow));
      setChunk(chunkLanes, loadChunk(row + chunkLanes), loadChunk(highRow + chunkLanes));
    }
  }

  [[gnu::always_inline]] T operator[](unsigned lane) const { return fromBits<T>(lanes_[lane]); }
  /// A 16-bit value gets zeros above it.
  [[gnu::always_inline]] void set(unsigned lane, T value) { lanes_[lane] = toBits(value); }

  [[gnu::always_inline]] void write(const WaveState& wave, const Place& place, unsigned first, u32 active) const {
    u32* const row = wave.row(place) + first;
    if (active == ~0U) [[likely]]
      return writeRows(row, wave.laneCount, ~0U);
    writeRows(row, wave.laneCount, active);
  }

  /// The low words of the chunk that starts at the lane.
  [[gnu::always_inline]] Chunk low(unsigned lane) const {
    if constexpr (wide) return lowWords(loadChunk(lanes_ + lane), loadChunk(lanes_ + lane + 8));
    return loadChunk(lanes_ + lane);
  }

private:
  static constexpr bool wide = sizeof(T) == 8;

  [[gnu::always_inline]] void setChunk(unsigned lane, Chunk lowRow, Chunk highRow) {
    storeChunk(lanes_ + lane, wide ? firstPairs(lowRow, highRow) : lowRow);
    if constexpr (wide) storeChunk(lanes_ + lane + 8, lastPairs(lowRow, highRow));
  }

  [[gnu::always_inline]] void writeRows(u32* row, std::size_t laneCount, u32 active) const {
    storeLanes(row, low(0), active);
    storeLanes(row + chunkLanes, low(chunkLanes), active >> chunkLanes);
    if constexpr (wide) {
      storeLanes(row + laneCount, highWords(loadChunk(lanes_), loadChunk(lanes_ + 8)), active);
      storeLanes(row + laneCount + chunkLanes, highWords(loadChunk(lanes_ + 16), loadChunk(lanes_ + 24)),
                 active >> chunkLanes);
    }
  }

  std::conditional_t<wide, u64, u32> lanes_[groupLanes];
};

template <> class Group<Words> {
public:
  Group() = default;
  [[gnu::always_inline]] Group(const WaveState& wave, const Place& place, unsigned first)
      : low_(wave, place, first), high_(wave, wave.nextWord(place), first) {}

  [[gnu::always_inline]] Words operator[](unsigned lane) const { return {low_[lane], high_[lane]}; }

  [[gnu::always_inline]] void set(unsigned lane, Words value) {
    low_.set(lane, value.low);
    high_.set(lane, value.high);
  }

  [[gnu::always_inline]] void write(const WaveState& wave, const Place& place, unsigned first, u32 active) const {
    const Place second{place.offset + wave.laneCount};
    low_.write(wave, place, first, active);
    high_.write(wave, second, first, active);
  }

private:
  Group<u32> low_, high_;
};

template <> class Group<bool> {
public:
  [[gnu::always_inline]] Group(const WaveState& wave, const Place& place, unsigned first)
      : bits_(wave.scalars[std::size_t{place.offset} + first / groupLanes]) {}

  [[gnu::always_inline]] bool operator[](unsigned lane) const { return hasBit(bits_, lane); }

private:
  u32 bits_;
};

/// Returns the group's flags.
template <class Definition, class Result, class... Sources>
[[gnu::always_inline]] inline u32 computeGroup(const WaveState& wave, const Step& step, unsigned first, u32 active,
                                               const Group<Sources>&... sources) {
  using Parts = ResultParts<Result>;
  Group<typename Parts::Value> values;
  Group<u32> flags;
#pragma omp simd
  for (unsigned lane = 0; lane < groupLanes; ++lane) {
    const Result result = Definition{}(sources[lane]...);
    if constexpr (Parts::hasValue) values.set(lane, Parts::value(result));
    if constexpr (Parts::hasFlag) flags.set(lane, Parts::flag(result) ? ~0U : 0);
  }
  u32 bits = 0;
  if constexpr (Parts::hasFlag)
    bits = lanesWhere(flags.low(0) != 0) | lanesWhere(flags.low(chunkLanes) != 0) << chunkLanes;
  if constexpr (Parts::hasValue) values.write(wave, step.target, first, active);
  return bits & active;
}

template <class Definition, class Result, class Indices, class... Sources> struct LaneLoop;

template <class Definition, class Result, std::size_t... index, class... Sources>
struct LaneLoop<Definition, Result, std::index_sequence<index...>, Sources...> {
  [[gnu::always_inline]] static u32 group(const WaveState& wave, const Step& step, unsigned first) {
    const u32 active = wave.scalar(Exec + first / groupLanes);
    if (active == 0) [[unlikely]]
      return 0;
    return computeGroup<Definition, Result, Sources...>(wave, step, first, active,
                                                        Group<Sources>(wave, step.sources[index], first)...);
  }

  [[gnu::always_inline]] static const Step* run(WaveState& wave, const Step& step) {
    const u32 lowFlags = group(wave, step, 0);
    if (wave.laneCount > groupLanes) {
      const u32 highFlags = group(wave, step, groupLanes);
      if constexpr (ResultParts<Result>::hasFlag) wave.scalars[std::size_t{step.flags.offset} + 1] = highFlags;
    }
    // Only now, since the flags may go to a source or to EXEC.
    if constexpr (ResultParts<Result>::hasFlag) wave.scalars[step.flags.offset] = lowFlags;
    return runNext(wave, step);
  }
};

} // namespace crosslane::sim::amdgcn
