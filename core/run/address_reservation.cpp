#include "core/run/address_reservation.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <sys/mman.h>

namespace crosslane {
namespace {

using Range = AddressReservation::Range;

/// NVIDIA's driver heeds a wish for addresses only in multiples of the first, and maps memory in those of the second.
constexpr std::uint64_t reservedGranule = 32 << 20;
constexpr std::uint64_t mappedGranule = 2 << 20;

void unmapRange(Range range) { ::munmap(reinterpret_cast<void*>(range.address), range.size); }

bool mapRange(Range range) {
  void* const wanted = reinterpret_cast<void*>(range.address);
  void* const got = ::mmap(wanted, range.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (got != wanted && got != MAP_FAILED) ::munmap(got, range.size);
  return got == wanted;
}

std::vector<Range> rangesWanted(const Job& job, std::size_t margin, std::uint64_t granule) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> wanted;
  for (const JobLaunch& launch : job.launches)
    for (std::size_t i = 0; i < launch.addresses.size(); ++i)
      if (const std::uint64_t address = launch.addresses[i]; address > margin && address >> 63 == 0)
        wanted.emplace_back((address - margin) / granule, (address + launch.buffers[i].size() + margin) / granule + 1);
  std::ranges::sort(wanted);
  std::vector<Range> ranges;
  for (auto next = wanted.begin(); next != wanted.end();) {
    auto [first, end] = *next;
    for (; next != wanted.end() && next->first <= end; ++next) end = std::max(end, next->second);
    ranges.push_back({first * granule, (end - first) * granule});
  }
  return ranges;
}

} // namespace

AddressReservation::AddressReservation(const Job& job) : ranges_(rangesWanted(job, 0, mappedGranule)), isOwn_(true) {
  std::erase_if(ranges_, std::not_fn(mapRange));
}

AddressReservation::AddressReservation(const Job& job, std::size_t margin,
                                       const std::function<bool(Range, const std::vector<Range>&)>& take)
    : ranges_(rangesWanted(job, margin, reservedGranule)) {
  const std::vector<Range> allParts = rangesWanted(job, margin, mappedGranule);
  std::erase_if(ranges_, [&](Range range) {
    std::vector<Range> parts;
    std::ranges::copy_if(allParts, std::back_inserter(parts), [&](Range part) { return range.holds(part.address); });
    return !take(range, parts);
  });
}

AddressReservation::~AddressReservation() {
  if (isOwn_) std::ranges::for_each(ranges_, unmapRange);
}

bool AddressReservation::serves(const JobLaunch& launch) const {
  for (const std::uint64_t address : launch.addresses) {
    if (address == 0 || std::ranges::any_of(ranges_, [&](Range range) { return range.holds(address); })) continue;
    if (!launch.needsAddresses) return false;
    throw Error(fmt::format("the launch needs a buffer at the address {:#x}, which this device cannot give", address),
                "Try again, or use the simulator for both sides.");
  }
  return !launch.addresses.empty();
}

} // namespace crosslane
