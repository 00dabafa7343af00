#include "app/capture/mirror.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace crosslane::capture {
namespace {

using Kind = TraceRecord::Kind;

/// Memory is read in pieces that stay in the processor's cache, and recorded in pages. Those are small, since a
/// launch that writes a column of a matrix touches one in every row.
constexpr std::size_t pieceBytes = 512 << 10;
constexpr std::size_t pageBytes = 512;

std::uint64_t firstWordOf(std::string_view bytes) {
  std::uint64_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
  return word;
}

/// Whether any 32 bits, as the upper half of an address, lie in the range. The compiler makes vector code of it.
#if defined(__x86_64__)
[[gnu::target_clones("avx2", "default")]]
#endif
bool hasUpperHalfIn(std::string_view bytes, std::uint32_t lowest, std::uint32_t highest) {
  std::uint32_t outside = ~0U;
  for (std::size_t i = 0; i < bytes.size() / sizeof lowest; ++i) {
    std::uint32_t half = 0;
    std::memcpy(&half, bytes.data() + i * sizeof half, sizeof half);
    outside &= (half - lowest) | (highest - half);
  }
  return outside >> 31 == 0;
}

} // namespace

Mirror::Mirror(const Runtime& runtime, const abi::SimulatorProbe* probe, TraceWriter& trace, char fill)
    : runtime_(runtime), probe_(probe), trace_(trace), filledPage_(pageBytes, fill) {}

void Mirror::Region::markStale(std::size_t start, std::size_t end) {
  if (stale.size() > pages.size() || end - start == size)
    stale = {{0, size}};
  else
    stale.emplace_back(start / pageBytes * pageBytes, std::min(size, (end + pageBytes - 1) / pageBytes * pageBytes));
}

void Mirror::add(std::uint64_t address, std::size_t size, Memory memory, const std::string& symbol) {
  trace_.write(Kind::Allocate, address, size, symbol);
  // From the first call on, the simulator notes what is written.
  if (probe_ != nullptr && regions_.empty()) probe_->takeWritten([](void*, std::uint64_t, std::uint64_t) {}, nullptr);
  Region& region =
      regions_[address] = {size, memory, std::vector(size / pageBytes + 1, Page{0, firstWordOf(filledPage_)})};
  for (std::uint64_t upper = address >> 32; upper <= (address + size) >> 32; ++upper)
    isInUse_.set(upper % isInUse_.size());
  if (symbol.empty()) return;
  variables_.insert(address);
  region.markStale(0, size);
}

void Mirror::remove(std::uint64_t address) {
  variables_.erase(address);
  if (regions_.erase(address) != 0) trace_.write(Kind::Free, address);
}

void Mirror::clear() {
  while (!regions_.empty()) remove(regions_.begin()->first);
}

std::uint64_t Mirror::startOf(std::uint64_t address) const {
  auto below = regions_.upper_bound(address);
  if (below == regions_.begin()) return 0;
  --below;
  return address - below->first <= below->second.size ? below->first : 0;
}

void Mirror::noteWritten(std::uint64_t address, std::uint64_t size) {
  auto next = regions_.upper_bound(address);
  if (next != regions_.begin()) --next;
  for (; next != regions_.end() && next->first < address + size; ++next)
    if (auto& [start, region] = *next; address < start + region.size)
      region.markStale(std::max(address, start) - start, std::min(address + size - start, region.size));
}

void Mirror::findAddresses(std::string_view bytes, std::set<std::uint64_t>& starts) const {
  if (regions_.empty() || !hasUpperHalfIn(bytes, regions_.begin()->first >> 32,
                                          (regions_.rbegin()->first + regions_.rbegin()->second.size) >> 32))
    return;
  for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= bytes.size(); offset += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    if (isInUse_[(word >> 32) % isInUse_.size()]) starts.insert(startOf(word));
  }
}

std::string_view Mirror::known(const Page& page, std::size_t offset, std::size_t size) {
  return page.place != 0 ? trace_.written(page.place + offset, size) : std::string_view(filledPage_).substr(0, size);
}

bool Mirror::has(std::uint64_t address, std::string_view bytes) {
  const auto found = regions_.find(startOf(address));
  if (found == regions_.end() || bytes.size() > found->second.size - (address - found->first)) return false;
  for (std::size_t offset = address - found->first; !bytes.empty();) {
    const std::string_view part = bytes.substr(0, pageBytes - offset % pageBytes);
    if (part != known(found->second.pages[offset / pageBytes], offset % pageBytes, part.size())) return false;
    offset += part.size();
    bytes.remove_prefix(part.size());
  }
  return true;
}

void Mirror::updatePiece(std::uint64_t address, Region& region, std::size_t start, std::string_view piece) {
  const auto pageAt = [&](std::size_t offset) -> Page& { return region.pages[(start + offset) / pageBytes]; };
  const auto hasChanged = [&](std::size_t offset) {
    const std::string_view now = piece.substr(offset, pageBytes);
    return (now.size() == pageBytes && firstWordOf(now) != pageAt(offset).firstWord) ||
           now != known(pageAt(offset), 0, now.size());
  };
  for (std::size_t first = 0, end = 0; first < piece.size(); first = end += pageBytes) {
    while (end < piece.size() && hasChanged(end)) end += pageBytes;
    const std::string_view changed = piece.substr(first, end - first);
    if (changed.empty()) continue;
    const std::uint64_t place = trace_.write(Kind::Write, address + start + first, 0, changed);
    for (std::size_t offset = 0; offset < changed.size(); offset += pageBytes) {
      const std::string_view page = changed.substr(offset, pageBytes);
      pageAt(first + offset) = {place + offset, firstWordOf(page)};
      findAddresses(page, region.leadsTo);
    }
  }
}

void Mirror::update(std::uint64_t address, Region& region) {
  std::string fetched;
  for (const auto& [first, end] : std::exchange(region.stale, {}))
    for (std::size_t start = first; start < end; start += pieceBytes) {
      // The simulator's memory is read in place.
      std::string_view piece(reinterpret_cast<const char*>(address + start), std::min(pieceBytes, end - start));
      if (probe_ == nullptr) {
        fetched.resize(piece.size());
        if (runtime_.call("Memcpy", fetched.data(), piece.data(), piece.size(), copyAnyWay) != Status::Success) return;
        piece = fetched;
      }
      updatePiece(address, region, start, piece);
    }
}

void Mirror::refresh(std::string_view arguments, Moment moment) {
  if (probe_ != nullptr)
    probe_->takeWritten([](void* mirror, std::uint64_t address,
                           std::uint64_t size) { static_cast<Mirror*>(mirror)->noteWritten(address, size); },
                        this);
  std::set<std::uint64_t> pending = variables_;
  findAddresses(arguments, pending);
  for (std::set<std::uint64_t> done; !pending.empty();) {
    const auto entry = regions_.find(pending.extract(pending.begin()).value());
    if (entry == regions_.end() || !done.insert(entry->first).second) continue;
    Region& region = entry->second;
    if (probe_ == nullptr || (region.memory == Memory::SharedWithHost && moment == Moment::BeforeLaunch))
      region.markStale(0, region.size);
    update(entry->first, region);
    pending.insert(region.leadsTo.begin(), region.leadsTo.end());
  }
}

} // namespace crosslane::capture
