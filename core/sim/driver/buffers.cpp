#include "core/sim/driver/buffers.h"

#include "core/sim/driver/model.h"
#include "core/sim/driver/reports.h"

#include <fmt/core.h>

#include <cstring>

namespace crosslane::sim {
namespace {

bool isEmpty(Extent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

std::uint64_t rowAddress(Rows rows, std::size_t y, std::size_t z) {
  return addressOf(rows.start) + y * rows.pitch + z * rows.slicePitch;
}

template <class Visit> void forEachRow(Extent extent, Visit visit) {
  for (std::size_t z = 0; z < extent.depth; ++z)
    for (std::size_t y = 0; y < extent.height; ++y) visit(y, z);
}

void addCopyToJournal(Rows rows, Extent extent) {
  std::size_t hash = 0;
  forEachRow(extent, [&](std::size_t y, std::size_t z) {
    const auto* row = reinterpret_cast<const char*>(hostPointer(rowAddress(rows, y, z)));
    hash = hash * 31 + std::hash<std::string_view>()({row, extent.width});
  });
  addToJournal(fmt::format("copy {} {}", extent.width * extent.height * extent.depth, hash));
}

/// As both vendors document it: pageable memory is copied before the call returns, and nobody waits for what stays on
/// the device.
Operation::Blocks blocksFor(MemoryType target, MemoryType source) {
  if (target == MemoryType::Unregistered || source == MemoryType::Unregistered ||
      (target == MemoryType::Host && source == MemoryType::Host))
    return Operation::Blocks::Always;
  return target == MemoryType::Device && source == MemoryType::Device ? Operation::Blocks::Never
                                                                      : Operation::Blocks::UnlessAsync;
}

} // namespace

void* Buffers::allocate(std::size_t size, MemoryType type, unsigned flags) {
  if (size == 0) return nullptr;
  const bool onDevice = type == MemoryType::Device;
  require(!onDevice || size <= totalMemory() - deviceBytes_, Status::OutOfMemory);
  constexpr std::uint64_t addressesInTurn = std::uint64_t{8} << 40;
  const std::uint64_t address = memory_.allocate(size, firstAddress_ != 0 ? firstAddress_ + addressesUsed_ : 0);
  addressesUsed_ = (addressesUsed_ + (size / allocationGap + 2) * allocationGap) % addressesInTurn;
  buffers_[address] = {type, size, flags};
  if (onDevice) deviceBytes_ += size;
  // The host writes the other types unseen.
  if (onDevice && initialised_ != nullptr) initialised_->track({address, size});
  return hostPointer(address);
}

void Buffers::adopt(void* pointer, std::size_t size, unsigned flags) {
  require(pointer != nullptr && size != 0);
  require(memory_.adopt({addressOf(pointer), size}), Status::AlreadyRegistered);
  buffers_[addressOf(pointer)] = {MemoryType::Host, size, flags, true};
}

void Buffers::release(const void* pointer, bool (*accepts)(const Buffer&), Status otherwise) {
  if (pointer == nullptr) return;
  const auto found = buffers_.find(addressOf(pointer));
  require(found != buffers_.end() && accepts(found->second), otherwise);
  if (found->second.type == MemoryType::Device) deviceBytes_ -= found->second.size;
  if (initialised_ != nullptr) initialised_->forget(found->first);
  memory_.release(found->first);
  buffers_.erase(found);
}

void Buffers::releaseAll() {
  while (!buffers_.empty()) release(hostPointer(buffers_.begin()->first), [](const Buffer&) { return true; });
}

Buffers::Buffer Buffers::describe(const void* pointer) const {
  const std::optional<Allocation> allocation = memory_.find(addressOf(pointer));
  if (!allocation) return {};
  const auto found = buffers_.find(allocation->address);
  return found != buffers_.end() ? found->second : Buffer{MemoryType::Device, allocation->size};
}

bool Buffers::isKnown(Rows rows, Extent extent) const {
  require(rows.start != nullptr);
  const std::optional<Allocation> allocation = memory_.find(addressOf(rows.start));
  if (!allocation) return false;
  const auto fits = [&](std::size_t steps, std::size_t stride) {
    return steps == 0 || stride <= allocation->size / steps;
  };
  require(fits(extent.height - 1, rows.pitch) && fits(extent.depth - 1, rows.slicePitch) &&
          allocation->holds(rowAddress(rows, extent.height - 1, extent.depth - 1), extent.width));
  return true;
}

void Buffers::noteWritten(Rows rows, Extent extent) {
  const std::uint64_t start = addressOf(rows.start);
  memory_.written.open(memory_.find(start).value_or(Allocation{}), start,
                       rowAddress(rows, extent.height - 1, extent.depth - 1) + extent.width - start);
}

Operation Buffers::copy(Rows target, Rows source, Extent extent, CopyKind kind) {
  require(kind >= CopyKind::HostToHost && kind <= CopyKind::Default, Status::InvalidCopyDirection);
  if (isEmpty(extent)) return {Operation::Kind::Copy};
  require(extent.width <= target.pitch && extent.width <= source.pitch, Status::InvalidPitch);
  const bool toDevice = isKnown(target, extent);
  const bool fromDevice = isKnown(source, extent);
  if (kind != CopyKind::HostToHost && kind != CopyKind::Default) {
    // HIP goes by the pointers, whatever the direction says.
    const bool asSaid = (toDevice || kind == CopyKind::DeviceToHost) && (fromDevice || kind == CopyKind::HostToDevice);
    require(vendor.isCuda ? asSaid : toDevice || fromDevice);
  }
  const MemoryType targetType = describe(target.start).type;
  return {Operation::Kind::Copy,
          [=, this] {
            // A graph may outlive its buffers.
            require(isKnown(target, extent) == toDevice && isKnown(source, extent) == fromDevice);
            forEachRow(extent, [&](std::size_t y, std::size_t z) {
              const std::uint64_t to = rowAddress(target, y, z);
              const std::uint64_t from = rowAddress(source, y, z);
              std::memmove(hostPointer(to), hostPointer(from), extent.width);
              if (initialised_ != nullptr) initialised_->copy(to, from, extent.width);
            });
            noteWritten(target, extent);
            if (fromDevice && targetType != MemoryType::Device && keepsJournal()) addCopyToJournal(target, extent);
          },
          blocksFor(targetType, describe(source.start).type)};
}

Operation Buffers::fill(Rows target, Extent extent, std::uint32_t value, unsigned valueSize) {
  if (isEmpty(extent)) return {Operation::Kind::Fill};
  require(valueSize == 1 || valueSize == 2 || valueSize == 4);
  require((extent.height == 1 || extent.width <= target.pitch) && isKnown(target, extent));
  return {Operation::Kind::Fill,
          [=, this] {
            require(isKnown(target, extent));
            forEachRow(extent, [&](std::size_t y, std::size_t z) {
              const std::uint64_t row = rowAddress(target, y, z);
              if (valueSize == 1)
                std::memset(hostPointer(row), static_cast<int>(value), extent.width);
              else
                for (std::size_t x = 0; x < extent.width; x += valueSize)
                  std::memcpy(hostPointer(row + x), &value, valueSize);
              if (initialised_ != nullptr) initialised_->set(row, extent.width);
            });
            noteWritten(target, extent);
          },
          blocksFor(describe(target.start).type, MemoryType::Device)};
}

} // namespace crosslane::sim
