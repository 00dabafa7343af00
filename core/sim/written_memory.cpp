#include "core/sim/written_memory.h"

#include "core/sim/memory.h"

#include <algorithm>

namespace crosslane::sim {
namespace {

constexpr std::uint64_t pieceBytes = 16 << 10;
/// Opening a piece takes about as long as comparing this many bytes.
constexpr std::uint64_t bytesPerOpening = 1 << 10;

Allocation piecesOf(Allocation whole, std::uint64_t first, std::uint64_t last) {
  return {whole.address + first * pieceBytes, std::min(whole.size, (last + 1) * pieceBytes) - first * pieceBytes};
}

} // namespace

bool WrittenMemory::Opened::isWhole() const { return times > size / bytesPerOpening; }

Allocation WrittenMemory::open(Allocation whole, std::uint64_t address, std::uint64_t size) {
  if (!isNoting_ || whole.size == 0) return whole;
  const std::scoped_lock lock(mutex_);
  Opened& opened = opened_[whole.address];
  opened.size = std::max(opened.size, whole.size);
  ++opened.times;
  if (opened.isWhole()) return whole;
  const std::uint64_t first = (address - whole.address) / pieceBytes;
  const std::uint64_t last = (address - whole.address + size - 1) / pieceBytes;
  for (std::uint64_t piece = first; piece <= last; ++piece) opened.pieces.insert(opened.pieces.end(), piece);
  return piecesOf(whole, first, last);
}

void WrittenMemory::take(const std::function<void(Allocation)>& visit) {
  const std::scoped_lock lock(mutex_);
  isNoting_ = true;
  for (const auto& [address, opened] : opened_) {
    if (opened.isWhole()) {
      visit({address, opened.size});
      continue;
    }
    for (auto next = opened.pieces.begin(); next != opened.pieces.end();) {
      const std::uint64_t first = *next;
      std::uint64_t last = first;
      for (++next; next != opened.pieces.end() && *next == last + 1; ++next) ++last;
      visit(piecesOf({address, opened.size}, first, last));
    }
  }
  opened_.clear();
}

} // namespace crosslane::sim
