#pragma once

#include "core/sim/block.h"
#include "core/sim/chunk.h"

#include <atomic>
#include <cstring>
#include <type_traits>
#include <utility>

// Checked memory access, a whole wave at a time:
//
//   const GlobalAccess<32> access(block, {Access::Kind::Load, pc, active, 8, 8}, [&](unsigned lane) { return ...; });
//   access.load<std::uint32_t>(first);
//   access.load<std::uint32_t>(second, 4);
//
// It is all inline, so that it is compiled for the vectors of the handler that uses it.
namespace crosslane::sim {

/// Checks lane by lane and tells the observer. Throws a Fault that names the lane.
void checkEachLane(Block& block, Space space, const Access& access, const std::uint64_t* addresses);

/// One address for the whole wave, as in a scalar load: the checked bytes. The access names one lane.
const std::byte* checkScalar(Block& block, const Access& access, std::uint64_t address);

/// Writes lane after lane, and tells the observer which lanes changed shared memory.
void storeObserved(Block& block, LaneMask lanes, const std::uint32_t* addresses, unsigned offset, const void* values,
                   unsigned size);

/// Lanes are taken in groups of 16, since a wave often covers several rows of a tile. A group whose addresses are
/// consecutive or all the same needs one check and one move.
template <Space space, unsigned laneCount> class WaveAccess {
public:
  /// A host address, or an offset into shared memory.
  using Address = std::conditional_t<space == Space::Global, std::uint64_t, std::uint32_t>;

  /// `addressOf(lane)` is called for inactive lanes too, and may give anything for them. Throws Fault.
  template <class AddressOf>
  [[gnu::always_inline]] WaveAccess(Block& block, const Access& access, AddressOf addressOf)
      : block_(block), base_(space == Space::Shared ? reinterpret_cast<std::uintptr_t>(block.shared.data()) : 0),
        lanes_(access.lanes), size_(access.size) {
    for (unsigned lane = 0; lane < laneCount; ++lane) addresses_[lane] = addressOf(lane);
    if constexpr (space == Space::Global) noteProgress(access);
    const Allocation bounds = space == Space::Shared
                                  ? Allocation{0, block.shared.size()}
                                  : block.lastBounds(access.instruction, access.kind != Access::Kind::Load);
    bool checked = block.observer == nullptr;
    forEachGroup([&](unsigned group) __attribute__((always_inline)) { checked &= classify(group, bounds, access); });
    if (checked) [[likely]]
      return;
    std::uint64_t wide[laneCount];
    for (unsigned lane = 0; lane < laneCount; ++lane) wide[lane] = addresses_[lane];
    checkEachLane(block, space, Access(access), wide);
    shapes_.fill(Shape::Scattered);
  }

  /// Of an active lane.
  std::byte* pointer(unsigned lane) const { return hostPointer(base_ + addresses_[lane]); }

  /// Each active lane reads a Stored, `offset` bytes past its address, and converts it to a Register.
  template <class Stored, class Register>
  [[gnu::always_inline]] void load(Register* values, unsigned offset = 0) const {
    const auto read = [&](Address address) {
      Stored value;
      std::memcpy(&value, hostPointer(base_ + address) + offset, sizeof value);
      return static_cast<Register>(value); // NOLINT(bugprone-signed-char-misuse): signed loads extend the sign
    };
    forEachGroup([&](unsigned group) __attribute__((always_inline)) {
      const unsigned first = group * groupSize;
      Group<Register> loaded;
      if (isRunOf<Stored>(group)) {
        Group<Stored> run;
        std::memcpy(&run, hostPointer(base_ + starts_[group]), sizeof run);
        loaded = __builtin_convertvector(run, Group<Register>);
      } else if (shapes_[group] == Shape::Same) {
        loaded = Group<Register>{} + read(starts_[group]);
      } else if (activeIn(group) == wholeGroup) {
        for (unsigned i = 0; i < groupSize; ++i) loaded[i] = read(addresses_[first + i]);
      } else {
        return forEachLane(LaneMask{activeIn(group)} << first,
                           [&](unsigned lane) { values[lane] = read(addresses_[lane]); });
      }
      merge<Register>(values + first, loaded, activeIn(group));
    });
  }

  /// Where lanes write to one address, the highest wins.
  template <class Stored, class Register>
  [[gnu::always_inline]] void store(const Register* values, unsigned offset = 0) const {
    if (space == Space::Shared && block_.observer != nullptr) [[unlikely]] {
      std::uint32_t addresses[laneCount];
      Stored narrowed[laneCount];
      for (unsigned lane = 0; lane < laneCount; ++lane) addresses[lane] = addresses_[lane];
      for (unsigned lane = 0; lane < laneCount; ++lane) narrowed[lane] = static_cast<Stored>(values[lane]);
      return storeObserved(block_, lanes_, addresses, offset, narrowed, sizeof(Stored));
    }
    forEachGroup([&](unsigned group) __attribute__((always_inline)) {
      const unsigned first = group * groupSize;
      // Merging writes back what inactive lanes point to, which in global memory may be another host thread's.
      if (isRunOf<Stored>(group) && (space == Space::Shared || activeIn(group) == wholeGroup)) {
        Group<Register> run;
        std::memcpy(&run, values + first, sizeof run);
        return merge<Stored>(hostPointer(base_ + starts_[group]), __builtin_convertvector(run, Group<Stored>),
                             activeIn(group));
      }
      forEachLane(LaneMask{activeIn(group)} << first, [&](unsigned lane) {
        const auto value = static_cast<Stored>(values[lane]);
        std::memcpy(pointer(lane) + offset, &value, sizeof value);
      });
    });
  }

  /// Atomically, lane after lane: the Word in memory becomes `next(old, lane)`, and `done(old, lane)` is called.
  /// `next` may be called more than once. The access must have asked for the Word's alignment.
  template <class Word, class Next, class Done> [[gnu::always_inline]] void update(Next next, Done done) const {
    forEachLane(lanes_, [&](unsigned lane) {
      const std::atomic_ref word(*reinterpret_cast<Word*>(pointer(lane)));
      Word old = word.load(std::memory_order_relaxed);
      if (space == Space::Global && block_.parallel)
        while (!word.compare_exchange_weak(old, static_cast<Word>(next(old, lane)))) continue;
      else
        word.store(static_cast<Word>(next(old, lane)), std::memory_order_relaxed);
      if (space == Space::Global && word.load(std::memory_order_relaxed) != old) block_.wroteGlobal = true;
      done(old, lane);
    });
  }

private:
  static constexpr unsigned groupSize = 16;
  static constexpr unsigned groupCount = laneCount / groupSize;
  static constexpr std::uint32_t wholeGroup = firstLanes(groupSize);

  template <class Value> struct Vector {
    using Type [[gnu::vector_size(groupSize * sizeof(Value))]] = Value;
  };
  template <class Value> using Group = typename Vector<Value>::Type;

  enum class Shape : std::uint8_t { Scattered, Consecutive, Same };

  template <class Visit> [[gnu::always_inline]] static void forEachGroup(Visit visit) {
    [&]<unsigned... group>(std::integer_sequence<unsigned, group...>)
        __attribute__((always_inline)) { (visit(group), ...); }(std::make_integer_sequence<unsigned, groupCount>());
  }

  std::uint32_t activeIn(unsigned group) const { return (lanes_ >> (group * groupSize)) & wholeGroup; }

  template <class Stored> bool isRunOf(unsigned group) const {
    return shapes_[group] == Shape::Consecutive && size_ == sizeof(Stored);
  }

  /// All ones in the active lanes.
  template <class Value> [[gnu::always_inline]] static void spread(Group<Value>& mask, std::uint32_t active) {
    constexpr Group<std::uint32_t> bits{1,      1 << 1, 1 << 2,  1 << 3,  1 << 4,  1 << 5,  1 << 6,  1 << 7,
                                        1 << 8, 1 << 9, 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15};
    mask = __builtin_convertvector((bits & active) != 0, Group<Value>);
  }

  template <class Value>
  [[gnu::always_inline]] static void merge(void* target, const Group<Value>& values, std::uint32_t active) {
    Group<Value> merged = values;
    if (active != wholeGroup) {
      Group<Value> mask;
      spread<Value>(mask, active);
      std::memcpy(&merged, target, sizeof merged);
      merged = (values & mask) | (merged & ~mask);
    }
    std::memcpy(target, &merged, sizeof merged);
  }

  [[gnu::always_inline]] static bool isZero(const Group<Address>& values) {
#if defined(__clang__)
    return __builtin_reduce_or(values) == 0;
#else
    Address any = 0;
    for (unsigned i = 0; i < groupSize; ++i) any |= values[i];
    return any == 0;
#endif
  }

  /// Finds the group's shape. False where it is not certain that its accesses are aligned and within the bounds.
  [[gnu::always_inline]] bool classify(unsigned group, Allocation bounds, const Access& access) {
    const std::uint32_t active = activeIn(group);
    shapes_[group] = Shape::Scattered;
    starts_[group] = 0;
    if (active == 0) return true;
    Group<Address> addresses;
    std::memcpy(&addresses, addresses_ + group * groupSize, sizeof addresses);
    Group<Address> mask = ~Group<Address>{};
    Address lead = addresses[0];
    Address start = lead;
    if (active != wholeGroup) {
      spread<Address>(mask, active);
      lead = addresses_[group * groupSize + std::countr_zero(active)];
      start = lead - std::countr_zero(active) * size_;
    }

    const Address misaligned = access.alignment - 1;
    const Group<Address> steps = __builtin_convertvector(laneNumbers * size_, Group<Address>);
    if (isZero((addresses ^ (steps + start)) & mask) && bounds.holds(start, groupSize * size_)) {
      shapes_[group] = Shape::Consecutive;
      starts_[group] = start;
      return ((start | size_) & misaligned) == 0;
    }
    if (isZero((addresses ^ lead) & mask)) {
      shapes_[group] = Shape::Same;
      starts_[group] = lead;
      return bounds.holds(lead, size_) && (lead & misaligned) == 0;
    }
    // An offset outside 0..last makes itself or its distance to `last` negative.
    constexpr Address sign = ~(~Address{0} >> 1);
    const Group<Address> offsets = addresses - static_cast<Address>(bounds.address);
    const auto last = static_cast<Address>(bounds.size - size_);
    return bounds.size >= size_ && isZero((((offsets | (last - offsets)) & sign) | (addresses & misaligned)) & mask);
  }

  /// What tells the machine a waiting block from a working one.
  [[gnu::always_inline]] void noteProgress(const Access& access) const {
    if (access.kind == Access::Kind::Store) {
      block_.wroteGlobal = true;
    } else if (access.ordered || access.kind == Access::Kind::Atomic) {
      const Address polled = addresses_[std::countr_zero(lanes_)];
      block_.repeatedPolls += std::exchange(block_.lastPolled[block_.runningWave], polled) == polled;
    }
  }

  alignas(64) Address addresses_[laneCount];
  Block& block_;
  std::uintptr_t base_;
  LaneMask lanes_;
  std::uint32_t size_;
  std::array<Shape, groupCount> shapes_;
  /// The address of the first lane, active or not, of each group that has a shape.
  std::array<Address, groupCount> starts_;
};

template <unsigned laneCount> using GlobalAccess = WaveAccess<Space::Global, laneCount>;
template <unsigned laneCount> using SharedAccess = WaveAccess<Space::Shared, laneCount>;

} // namespace crosslane::sim
