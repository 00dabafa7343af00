#include "core/sim/checks/journal.h"

#include <algorithm>

namespace crosslane::sim {
namespace {

const Journal::Piece& pieceAfter(const Journal::Pieces& outcome, const Journal::Pieces::value_type& start) {
  const auto found = outcome.find(start.first);
  return found != outcome.end() ? found->second : start.second;
}

} // namespace

Journal::Piece Journal::read(std::uint64_t address, std::uint64_t size) const {
  Piece piece{{hostPointer(address), hostPointer(address + size)}};
  if (const InitialisedMemory::Marks marks = initialised_.marksOf(address); marks.written != nullptr)
    piece.marks.assign(marks.at(address), marks.at(address + size));
  return piece;
}

Allocation Journal::keep(std::uint64_t address) {
  const Allocation whole = memory_.require(address, 1);
  const std::uint64_t aligned = address / pieceBytes * pieceBytes, first = std::max(aligned, whole.address);
  const Allocation piece{first, std::min(aligned + pieceBytes, whole.address + whole.size) - first};
  const std::scoped_lock lock(mutex_);
  if (!start_.contains(first)) start_.emplace(first, read(first, piece.size));
  return piece;
}

Journal::Pieces Journal::outcome() const {
  Pieces pieces;
  for (const auto& [address, piece] : start_)
    if (lasts(address)) pieces.emplace(address, read(address, piece.bytes.size()));
  return pieces;
}

void Journal::restore(const Pieces& outcome) const {
  for (const auto& start : start_) {
    if (!lasts(start.first)) continue;
    const Piece& piece = pieceAfter(outcome, start);
    std::ranges::copy(piece.bytes, hostPointer(start.first));
    if (!piece.marks.empty()) std::ranges::copy(piece.marks, initialised_.marksOf(start.first).at(start.first));
  }
}

bool Journal::matches(const Pieces& outcome, const std::function<bool(std::byte)>& isExcused) const {
  return std::ranges::all_of(start_, [&](const auto& start) {
    if (!lasts(start.first)) return true;
    const Piece &expected = pieceAfter(outcome, start), found = read(start.first, expected.bytes.size());
    for (std::size_t i = 0; i < found.bytes.size(); ++i)
      if (found.bytes[i] != expected.bytes[i] && (found.marks.empty() || found.marks[i] != 0) &&
          !isExcused(found.bytes[i]))
        return false;
    return found.marks == expected.marks;
  });
}

} // namespace crosslane::sim
