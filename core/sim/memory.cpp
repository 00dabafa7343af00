#include "core/sim/memory.h"

#include "core/sim/fault.h"

#include <fmt/core.h>

#include <mutex>
#include <new>
#include <sys/mman.h>

namespace crosslane::sim {
namespace {

constexpr std::uint64_t gap = allocationGap;
constexpr std::uint64_t hugePage = std::uint64_t{2} << 20;
constexpr std::size_t freedLimit = 1024;

void* reserve(std::uint64_t address, std::uint64_t size, int flags = 0) {
  return ::mmap(hostPointer(address), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

void unmap(Allocation allocation) { ::munmap(hostPointer(allocation.address), allocation.size + gap); }

} // namespace

GlobalMemory::~GlobalMemory() {
  for (const auto& [address, entry] : entries_)
    if (entry.owned) unmap({address, entry.size});
  for (const Allocation& allocation : freed_) unmap(allocation);
}

std::uint64_t GlobalMemory::allocate(std::uint64_t size, std::uint64_t wish) {
  if (size + gap < size) throw std::bad_alloc();
  void* start = reserve(wish, size + gap);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uint64_t>(start);
  if (::mprotect(start, size, PROT_READ | PROT_WRITE) != 0) {
    unmap({address, size});
    throw std::bad_alloc();
  }
  if (size >= 2 * hugePage) ::madvise(start, size, MADV_HUGEPAGE);
  const std::unique_lock lock(mutex_);
  entries_.emplace(address, Entry{size});
  return address;
}

bool GlobalMemory::adopt(Allocation hostMemory) {
  const std::unique_lock lock(mutex_);
  const std::optional<Allocation> last = below(hostMemory.address + hostMemory.size - 1);
  if (last && last->address + last->size > hostMemory.address) return false;
  return entries_.emplace(hostMemory.address, Entry{hostMemory.size, false}).second;
}

bool GlobalMemory::release(std::uint64_t address) {
  const std::unique_lock lock(mutex_);
  const auto node = entries_.extract(address);
  if (!node || !node.mapped().owned) return !node.empty();
  reserve(address, node.mapped().size + gap, MAP_FIXED);
  freed_.push_back({address, node.mapped().size});
  if (freed_.size() > freedLimit) {
    unmap(freed_.front());
    freed_.pop_front();
  }
  return true;
}

std::optional<Allocation> GlobalMemory::below(std::uint64_t address) const {
  const auto after = entries_.upper_bound(address);
  if (after == entries_.begin()) return std::nullopt;
  return Allocation{std::prev(after)->first, std::prev(after)->second.size};
}

std::optional<Allocation> GlobalMemory::find(std::uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const std::optional<Allocation> nearest = below(address);
  return nearest && nearest->holds(address, 1) ? nearest : std::nullopt;
}

Allocation GlobalMemory::require(std::uint64_t address, std::uint64_t size) const {
  const std::shared_lock lock(mutex_);
  if (const std::optional<Allocation> nearest = below(address); nearest && nearest->holds(address, size))
    return *nearest;
  for (const Allocation& freed : freed_)
    if (freed.holds(address, 1))
      throw Fault(Fault::Kind::OutOfBounds,
                  fmt::format("access of {} bytes to freed memory, at offset {} of what was an allocation of {} bytes",
                              size, address - freed.address, freed.size),
                  "Free the buffer only after its last use.");

  std::string place = "outside every allocation";
  const auto above = entries_.upper_bound(address);
  if (const std::optional<Allocation> nearest = below(address);
      nearest && address - nearest->address < nearest->size + gap / 2)
    place = fmt::format("at offset {} of an allocation of {} bytes", address - nearest->address, nearest->size);
  else if (above != entries_.end() && above->first - address < gap / 2)
    place = fmt::format("{} bytes before an allocation of {} bytes", above->first - address, above->second.size);
  throw Fault(Fault::Kind::OutOfBounds,
              fmt::format("out-of-bounds access of {} bytes at {:#x}, {}", size, address, place),
              "Check the kernel's indexing against the sizes of its buffers.");
}

} // namespace crosslane::sim
