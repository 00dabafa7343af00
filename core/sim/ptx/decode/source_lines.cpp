#include "core/sim/ptx/decode/source_lines.h"

#include <algorithm>
#include <charconv>

namespace crosslane::sim::nvptx {

std::uint32_t SourceLines::add(const Location& location) {
  locations_.push_back(location);
  return latest_[location.place] = locations_.size() - 1;
}

void SourceLines::read(const ptx::Directive& loc) {
  const std::vector<std::string>& words = loc.arguments;
  const auto placeAt = [&](std::size_t first) {
    Place place{};
    for (std::size_t i = first; i < std::min(words.size(), first + place.size()); ++i)
      std::from_chars(words[i].data(), words[i].data() + words[i].size(), place[i - first]);
    return place;
  };
  Location location{placeAt(0)};
  if (const auto clause = std::ranges::find(words, "inlined_at"); clause != words.end()) {
    // It names only the nearest call site. The latest directive for that place names the next.
    const Place site = placeAt(clause + 1 - words.begin());
    location.inlinedAt = latest_.contains(site) ? latest_[site] : add({site});
  }
  // Line 0 marks code that the compiler made up, which is best credited to what came before it.
  if (location.place[1] != 0) current_ = add(location);
}

std::vector<SourcePosition> SourceLines::of(std::uint32_t instruction, const ptx::Module& module) const {
  std::vector<SourcePosition> positions;
  for (std::uint32_t at = instruction < byInstruction_.size() ? byInstruction_[instruction] : none; at != none;
       at = locations_[at].inlinedAt)
    if (const auto file = module.files.find(locations_[at].place[0]); file != module.files.end())
      positions.push_back({file->second, locations_[at].place[1]});
  return positions;
}

} // namespace crosslane::sim::nvptx
