#include "core/analysis/comparison.h"

#include "core/base/text.h"
#include "core/source/line_diff.h"

#include <QString>
#include <fmt/core.h>

#include <set>

namespace crosslane {
namespace {

using RowKind = ComparisonRow::Kind;

struct Item {
  std::string text;
  /// What is compared.
  std::string key;
};

/// A source line on the left, and for one that only the right has, its line there.
using Place = std::pair<int, int>;
using Groups = std::map<Place, std::vector<Item>>;

bool hasSourceLines(const Listing& listing) {
  return std::ranges::any_of(listing.lines, [](const ListingLine& line) { return !line.sourceLines.empty(); });
}

/// An edited line goes with the one that it replaced.
Place placeOnLeft(int line, const std::vector<LineHunk>& edits) {
  const auto next = std::ranges::lower_bound(edits, line, {}, [](const LineHunk& edit) { return edit.after.first; });
  if (next == edits.begin()) return {line, 0};
  const auto& [before, after] = *std::prev(next);
  if (line > after.end()) return {line - after.end() + before.end(), 0};
  return line - after.first <= before.count ? Place(before.first + line - after.first, 0) : Place(before.end(), line);
}

std::string fullKey(std::string_view text) {
  std::string key;
  const char* copied = text.data();
  for (const std::string_view word : wordsOf(text))
    if (startsWithOneOf(word, {".L", "$L"})) key.append(std::exchange(copied, word.end()), word.begin());
  key.append(copied, text.end());
  std::erase(key, ' ');
  return key;
}

/// By the function's name.
std::vector<std::pair<std::string, Groups>> gather(const Listing& listing, const ComparisonOptions& options,
                                                   const std::vector<LineHunk>& edits) {
  const std::vector<std::vector<int>> lines = linesByFunction(listing);
  std::vector<std::pair<std::string, Groups>> functions;
  for (const int function : visibleFunctions(listing, options.kernel)) {
    Groups& groups = functions.emplace_back(listing.functions[function].name, Groups()).second;
    int lastLine = -1;
    for (const CodeInstruction& instruction : decodeFunction(listing, lines[function]).instructions) {
      if (std::exchange(lastLine, instruction.place.line) == instruction.place.line) continue;
      const ListingLine& line = listing.lines[instruction.place.line];
      const std::string_view text = withoutAddress(line.text);
      const Place place =
          options.bySourceLine && !line.sourceLines.empty() ? placeOnLeft(line.sourceLines[0], edits) : Place();
      groups[place].push_back({std::string(text), options.inFull ? fullKey(text) : instruction.mnemonic});
    }
  }
  return functions;
}

void addDifferences(const std::vector<Item>& left, const std::vector<Item>& right, int sourceLine,
                    std::vector<ComparisonRow>& rows) {
  const auto keys = [](const std::vector<Item>& items) {
    std::string text;
    for (const Item& item : items) text.append(item.key) += '\n';
    return text;
  };
  std::vector<LineHunk> hunks = diffLines(keys(left), keys(right));
  hunks.push_back({{static_cast<int>(left.size())}, {static_cast<int>(right.size())}});
  int l = 0;
  int r = 0;
  for (const auto& [before, after] : hunks) {
    while (l < before.first) rows.push_back({RowKind::Same, left[l++].text, right[r++].text, sourceLine});
    while (l < before.end() && r < after.end())
      rows.push_back({RowKind::Changed, left[l++].text, right[r++].text, sourceLine});
    while (l < before.end()) rows.push_back({RowKind::Removed, left[l++].text, {}, sourceLine});
    while (r < after.end()) rows.push_back({RowKind::Added, {}, right[r++].text, sourceLine});
  }
}

std::string quoteLine(const std::vector<std::string_view>& source, int line) {
  if (line < 1 || line > std::ssize(source)) return "from no line";
  return fmt::format("{}: {}", line, trim(source[line - 1]));
}

bool holdsAny(const std::string& opcode, const std::vector<std::string>& words) {
  return words.empty() || std::ranges::any_of(words, [&](const std::string& word) {
           return QString::fromStdString(opcode).contains(QString::fromStdString(word), Qt::CaseInsensitive);
         });
}

} // namespace

std::vector<ComparisonRow> compareListings(const NamedListing& left, const NamedListing& right,
                                           const ComparisonOptions& given) {
  ComparisonOptions options = given;
  options.bySourceLine &= hasSourceLines(left.listing) && hasSourceLines(right.listing);
  const std::vector<LineHunk> edits = diffLines(left.source.text, right.source.text);
  auto leftFunctions = gather(left.listing, options, {});
  auto rightFunctions = gather(right.listing, options, edits);
  // Two excerpts, or two versions of one kernel, need not have the same name.
  const bool areSingle = leftFunctions.size() == 1 && rightFunctions.size() == 1;
  std::multimap<std::string, Groups> unpaired;
  for (auto& [name, groups] : rightFunctions) unpaired.emplace(name, std::move(groups));

  const std::vector<std::string_view> leftSource = splitLines(left.source.text);
  const std::vector<std::string_view> rightSource = splitLines(right.source.text);
  std::map<Place, int> rightLines;
  for (int line = 1; line <= std::ssize(rightSource); ++line) rightLines.emplace(placeOnLeft(line, edits), line);
  std::vector<ComparisonRow> rows;
  const auto addFunction = [&](std::string leftName, Groups leftGroups, std::string rightName, Groups rightGroups) {
    rows.push_back({RowKind::Function, std::move(leftName), std::move(rightName)});
    for (const auto& [place, items] : rightGroups) leftGroups.try_emplace(place);
    for (const auto& [place, items] : leftGroups) {
      const bool isOnRight = place == Place() || rightLines.contains(place);
      if (options.bySourceLine)
        rows.push_back({RowKind::SourceLine, place.second == 0 ? quoteLine(leftSource, place.first) : "",
                        isOnRight ? quoteLine(rightSource, rightLines[place]) : "", place.first});
      addDifferences(items, rightGroups[place], place.first, rows);
    }
  };
  for (auto& [name, groups] : leftFunctions) {
    auto partner = unpaired.extract(areSingle ? rightFunctions[0].first : name);
    addFunction(name, std::move(groups), partner ? partner.key() : "",
                partner ? std::move(partner.mapped()) : Groups());
  }
  for (auto& [name, groups] : unpaired) addFunction("", {}, name, std::move(groups));
  return rows;
}

std::optional<int> OpcodeMatrix::Row::total(std::size_t listing, const std::vector<std::string>& words) const {
  if (!counts[listing]) return std::nullopt;
  int sum = 0;
  for (const auto& [opcode, number] : *counts[listing]) sum += holdsAny(opcode, words) ? number : 0;
  return sum;
}

std::vector<std::string> OpcodeMatrix::Row::opcodes(const std::vector<std::string>& words) const {
  std::set<std::string> all;
  for (const auto& byOpcode : counts)
    for (const auto& [opcode, number] : byOpcode.value_or(std::map<std::string, int>()))
      if (holdsAny(opcode, words)) all.insert(opcode);
  return {all.begin(), all.end()};
}

int OpcodeMatrix::Row::count(std::size_t listing, const std::string& opcode) const {
  return counts[listing] && counts[listing]->contains(opcode) ? counts[listing]->at(opcode) : 0;
}

OpcodeMatrix countOpcodes(std::span<const NamedListing> listings, const std::string& kernel) {
  OpcodeMatrix matrix;
  std::map<std::string, OpcodeMatrix::Row> rows;
  for (std::size_t column = 0; column < listings.size(); ++column) {
    const Listing& listing = listings[column].listing;
    matrix.listings.push_back(listings[column].name);
    std::vector<std::map<std::string, int>> own;
    for (const std::vector<int>& lines : linesByFunction(listing))
      own.push_back(countInstructions(listing.view, decodeFunction(listing, lines)).byOpcode);
    for (const int function : visibleFunctions(listing, kernel)) {
      if (!listing.functions[function].isKernel) continue;
      OpcodeMatrix::Row& row = rows[listing.functions[function].name];
      row.kernel = listing.functions[function].name;
      row.counts.resize(listings.size());
      std::map<std::string, int>& counts = row.counts[column] ? *row.counts[column] : row.counts[column].emplace();
      const std::vector<bool> reached = withCallees(listing, {function});
      for (std::size_t callee = 0; callee < reached.size(); ++callee)
        if (reached[callee])
          for (const auto& [opcode, number] : own[callee]) counts[opcode] += number;
    }
  }
  for (auto& [name, row] : rows) matrix.rows.push_back(std::move(row));
  return matrix;
}

} // namespace crosslane
