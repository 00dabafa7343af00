#include "core/sim/ptx/operations/row_access.h"

#include "core/sim/ptx/operations/lanewise.h"

#include <algorithm>
#include <cstring>

namespace crosslane::sim::nvptx {
namespace {

using ptx::Space;

constexpr unsigned rowLength = laneCount / 2;
template <class T> using Row [[gnu::vector_size(rowLength * sizeof(T))]] = T;

template <class To, class From> [[gnu::always_inline]] inline void copyRow(void* to, const void* from) {
  Row<From> given;
  std::memcpy(&given, from, sizeof given);
  const auto converted = __builtin_convertvector(given, Row<To>);
  std::memcpy(to, &converted, sizeof converted);
}

/// `keys` are addresses or indices, which go up by `step` along a row. Returns false, having done nothing, for any
/// other pattern, or one that is not known to be within bounds.
template <Space space, bool isStore, class Stored, class Key, class AddressOf>
[[gnu::always_inline]] inline bool moveRows(Warp& warp, const Op& op, const Key* keys, Key step, AddressOf addressOf) {
  const bool isBroadcast = !isStore && keys[1] == keys[0];
  const Key moves = isBroadcast ? 0 : ~Key{0};
  Key irregular = 0;
  for (Key i = 0; i < rowLength; ++i)
    irregular |=
        (keys[i] ^ (keys[0] + (i * step & moves))) | (keys[rowLength + i] ^ (keys[rowLength] + (i * step & moves)));

  Block& block = warp.block();
  const Allocation bounds =
      space == Space::Shared ? Allocation{0, block.shared.size()} : block.lastBounds(op.instruction, isStore);
  const std::array<Wide, 2> rows{addressOf(keys[0]), addressOf(keys[rowLength])};
  const Wide end = std::max(rows[0] - bounds.address, rows[1] - bounds.address),
             size = sizeof(Stored) * (isBroadcast ? 1 : rowLength);
  if (irregular != 0 || block.observer || (rows[0] | rows[1]) % sizeof(Stored) != 0 || size > bounds.size ||
      end > bounds.size - size)
    return false;

  using Lane = LaneOf<Stored>;
  Lane* values = warp.at<Lane>(op.slots[0]);
  std::byte* const shared = block.shared.data();
  if (space == Space::Global && isStore) block.wroteGlobal = true;
  if (space == Space::Global) block.prefetch(op.instruction, rows[0], laneCount * sizeof(Stored));
  for (const Wide row : rows) {
    std::byte* const memory = space == Space::Shared ? shared + row : hostPointer(row);
    if (isStore) {
      copyRow<Stored, Lane>(memory, values);
    } else if (isBroadcast) {
      Stored value;
      std::memcpy(&value, memory, sizeof value);
      std::fill_n(values, rowLength, value);
    } else {
      copyRow<Lane, Stored>(values, memory);
    }
    values += rowLength;
  }
  return true;
}

/// Slots: the value, the address.
template <Space space, bool isStore, class Stored> void byAddress(Warp& warp, const Op& op, Lanes lanes) {
  using Address = std::conditional_t<space == Space::Global, Wide, Word>;
  const auto addressOf = [&](Address base) -> Address { return base + op.immediate; };
  if (lanes != allLanes || !moveRows<space, isStore, Stored>(warp, op, warp.at<Address>(op.slots[1]),
                                                             Address{sizeof(Stored)}, addressOf)) [[unlikely]]
    op.fallback(warp, op, lanes);
}

/// Slots: the value, the index, the array.
template <bool isStore, class Stored, class Index> void byIndex(Warp& warp, const Op& op, Lanes lanes) {
  const Word* const indices = warp.at(op.slots[1]);
  const auto element = [array = *warp.at<Wide>(op.slots[2])](Word index) {
    return array + static_cast<Index>(index) * Wide{sizeof(Stored)};
  };
  // An index near the top of its range would wrap round along the row.
  const auto addressOf = [&](Word index) {
    return static_cast<Index>(index) > static_cast<Index>(index + rowLength) ? 0 : element(index) + op.immediate;
  };
  if (lanes == allLanes && moveRows<Space::Global, isStore, Stored>(warp, op, indices, Word{1}, addressOf)) [[likely]]
    return;
  const std::array slots{op.slots[0], warp.code().scratchAddress};
  warp.write<Wide>(slots[1], allLanes, [&](unsigned lane) { return element(indices[lane]); });
  Op plain = op;
  plain.slots = slots.data();
  op.fallback(warp, plain, lanes);
}

template <bool isStore, class Stored> Handler byAddressIn(Space space) {
  return space == Space::Shared ? vectorised<&byAddress<Space::Shared, isStore, Stored>>()
                                : vectorised<&byAddress<Space::Global, isStore, Stored>>();
}

template <bool isStore> Handler byAddressOf(Space space, unsigned bytes) {
  if (bytes < 4) return bytes == 1 ? byAddressIn<isStore, ptx::u8>(space) : byAddressIn<isStore, ptx::u16>(space);
  return bytes == 4 ? byAddressIn<isStore, Word>(space) : byAddressIn<isStore, Wide>(space);
}

template <bool isStore, class Index> Handler byIndexOf(bool isWide) {
  return isWide ? vectorised<&byIndex<isStore, Wide, Index>>() : vectorised<&byIndex<isStore, Word, Index>>();
}

} // namespace

Handler rowAccess(bool isStore, Space space, ptx::Type type) {
  if (space == Space::Local || (!isStore && type.kind == ptx::Type::Kind::Signed && type.bits < 32)) return nullptr;
  return isStore ? byAddressOf<true>(space, type.bytes()) : byAddressOf<false>(space, type.bytes());
}

Handler indexedAccess(bool isStore, bool isWide, bool indexIsSigned) {
  if (indexIsSigned) return isStore ? byIndexOf<true, ptx::s32>(isWide) : byIndexOf<false, ptx::s32>(isWide);
  return isStore ? byIndexOf<true, Word>(isWide) : byIndexOf<false, Word>(isWide);
}

} // namespace crosslane::sim::nvptx
