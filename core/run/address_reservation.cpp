#include "core/run/address_reservation.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <sys/mman.h>

namespace crosslane {
namespace {

/// The least that NVIDIA's driver maps. AMD's is a part of it.
constexpr std::uint64_t granuleBytes = 2 << 20;

void unmapRange(AddressReservation::Range range) { ::munmap(reinterpret_cast<void*>(range.address), range.size); }

bool mapRange(AddressReservation::Range range) {
  void* const wanted = reinterpret_cast<void*>(range.address);
  void* const got = ::mmap(wanted, range.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (got != wanted && got != MAP_FAILED) ::munmap(got, range.size);
  return got == wanted;
}

} // namespace

AddressReservation::AddressReservation(const Job& job, std::size_t margin) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> wanted;
  for (const JobLaunch& launch : job.launches)
    for (std::size_t i = 0; i < launch.addresses.size(); ++i)
      if (const std::uint64_t address = launch.addresses[i]; address > margin && address >> 63 == 0)
        wanted.emplace_back((address - margin) / granuleBytes,
                            (address + launch.buffers[i].size() + margin) / granuleBytes + 1);
  std::ranges::sort(wanted);
  for (auto next = wanted.begin(); next != wanted.end();) {
    auto [first, end] = *next;
    while (++next != wanted.end() && next->first <= end) end = std::max(end, next->second);
    if (const Range range{first * granuleBytes, (end - first) * granuleBytes}; mapRange(range))
      ranges_.push_back(range);
  }
}

AddressReservation::~AddressReservation() {
  if (!isHandedOver_) std::ranges::for_each(ranges_, unmapRange);
}

void AddressReservation::handOver(const std::function<bool(Range)>& take) {
  isHandedOver_ = true;
  std::erase_if(ranges_, [&](Range range) {
    unmapRange(range);
    return !take(range);
  });
}

bool AddressReservation::serves(const JobLaunch& launch) const {
  for (const std::uint64_t address : launch.addresses) {
    if (address == 0 || std::ranges::any_of(ranges_, [&](Range range) { return address - range.address < range.size; }))
      continue;
    if (!launch.needsAddresses) return false;
    throw Error(fmt::format("the launch needs a buffer at the address {:#x}, which this device cannot give", address),
                "Try again, or use the simulator for both sides.");
  }
  return !launch.addresses.empty();
}

} // namespace crosslane
