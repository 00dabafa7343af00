#include "core/port/merge.h"

#include "core/base/text.h"

#include <array>
#include <functional>
#include <span>

namespace crosslane {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::array<std::string_view, 4> markers{"<<<<<<< hand edit", "||||||| previous port",
                                                  "=======", ">>>>>>> new port"};

std::string_view slice(const Lines& lines, int first, int end) {
  return first == end ? std::string_view() : std::string_view(lines[first].begin(), lines[end - 1].end());
}

/// Joins runs of lines, of which the last line of a file may lack its end.
class LineWriter {
public:
  explicit LineWriter(std::string_view lineEnd) : lineEnd_(lineEnd) {}

  void add(std::string_view lines) {
    if (!lines.empty() && !text_.empty() && !text_.ends_with('\n')) text_ += lineEnd_;
    text_ += lines;
  }

  void addConflict(std::string_view handEdit, std::string_view previousPort, std::string_view newPort) {
    const std::array sides{handEdit, previousPort, newPort, std::string_view()};
    for (std::size_t i = 0; i < markers.size(); ++i) {
      add(std::string(markers[i]).append(lineEnd_));
      add(sides[i]);
    }
  }

  std::string finish() && { return std::move(text_); }

private:
  std::string_view lineEnd_;
  std::string text_;
};

/// Walks one descendant of the base, hunk by hunk.
class Side {
public:
  Side(std::string_view base, std::string_view text) : lines_(splitLines(text)), hunks_(diffLines(base, text)) {}

  /// The lines of the base that the next hunk replaces; null after the last.
  const LineRange* next() const { return taken_ < hunks_.size() ? &hunks_[taken_].before : nullptr; }
  void take() {
    growth_ += hunks_[taken_].after.count - hunks_[taken_].before.count;
    ++taken_;
  }
  /// Where a line of the base stands here, given the hunks taken so far.
  int line(int baseLine) const { return baseLine + growth_; }
  std::string_view text(int first, int end) const { return slice(lines_, first, end); }

private:
  Lines lines_;
  std::vector<LineHunk> hunks_;
  std::size_t taken_ = 0;
  int growth_ = 0;
};

/// Changes to neighbouring lines merge. An insertion next to a change does not: which comes first is a guess, and
/// either side may have inserted what the other did as part of its change.
bool collide(const LineRange& region, const LineRange& hunk) {
  return hunk.first < region.end() || (hunk.first == region.end() && (hunk.count == 0 || region.count == 0));
}

std::string mergeLines(std::string_view base, std::string_view edited, std::string_view ported) {
  const Lines baseLines = splitLines(base);
  Side hand(base, edited);
  Side port(base, ported);
  LineWriter merged(lineEndOf(edited));
  int done = 0;
  while (hand.next() != nullptr || port.next() != nullptr) {
    const bool handIsFirst =
        port.next() == nullptr || (hand.next() != nullptr && hand.next()->first < port.next()->first);
    LineRange region = handIsFirst ? *hand.next() : *port.next();
    const int handStart = hand.line(region.first);
    const int portStart = port.line(region.first);
    merged.add(hand.text(hand.line(done), handStart));

    const auto absorb = [&](Side& side) {
      if (side.next() == nullptr || !collide(region, *side.next())) return false;
      region.count = std::max(region.end(), side.next()->end()) - region.first;
      side.take();
      return true;
    };
    bool handChanged = false;
    bool portChanged = false;
    for (bool grew = true; grew;) {
      const bool handGrew = absorb(hand);
      const bool portGrew = absorb(port);
      handChanged |= handGrew;
      portChanged |= portGrew;
      grew = handGrew || portGrew;
    }
    done = region.end();

    const std::string_view handText = hand.text(handStart, hand.line(done));
    const std::string_view portText = port.text(portStart, port.line(done));
    if (!handChanged)
      merged.add(portText);
    else if (!portChanged || diffLines(handText, portText).empty())
      merged.add(handText);
    else
      merged.addConflict(handText, slice(baseLines, region.first, done), portText);
  }
  merged.add(hand.text(hand.line(done), hand.line(static_cast<int>(baseLines.size()))));
  return std::move(merged).finish();
}

template <class Choose>
std::string withResolved(std::string_view text, std::span<const Conflict> conflicts, const Choose& choose) {
  const Lines lines = splitLines(text);
  LineWriter resolved(lineEndOf(text));
  int done = 0;
  for (const Conflict& conflict : conflicts) {
    resolved.add(slice(lines, done, conflict.lines.first));
    resolved.add(std::invoke(choose, conflict));
    done = conflict.lines.end();
  }
  resolved.add(slice(lines, done, static_cast<int>(lines.size())));
  return std::move(resolved).finish();
}

/// For a port that an editor saved with other line ends.
std::string withLineEnds(std::string_view text, std::string_view from, std::string_view to) {
  if (from == to) return std::string(text);
  std::string converted;
  for (const std::string_view line : splitLines(text))
    line.ends_with(from) ? converted.append(line.substr(0, line.size() - from.size())).append(to)
                         : converted.append(line);
  return converted;
}

} // namespace

std::string mergeHandEdits(std::string_view previousPort, std::string_view edited, std::string_view newPort) {
  if (edited == previousPort) return std::string(newPort);
  if (newPort == previousPort) return std::string(edited);
  const std::string ported = withLineEnds(newPort, lineEndOf(newPort), lineEndOf(edited));
  if (const std::vector<Conflict> open = findConflicts(edited); !open.empty()) {
    // Going back to the base that the open conflicts came from keeps markers from nesting. Where someone has typed
    // into the port's side of one, that does not merge, and the markers stay as hand edits like any other.
    const std::string olderBase = mergeLines(withResolved(edited, open, &Conflict::newPort), previousPort,
                                             withResolved(edited, open, &Conflict::previousPort));
    if (findConflicts(olderBase).empty())
      return mergeLines(olderBase, withResolved(edited, open, &Conflict::handEdit), ported);
  }
  return mergeLines(previousPort, edited, ported);
}

std::vector<Conflict> findConflicts(std::string_view text) {
  if (!contains(text, markers.front())) return {};
  const Lines lines = splitLines(text);
  std::vector<Conflict> conflicts;
  std::vector<int> markerLines;
  for (int i = 0; i < std::ssize(lines); ++i) {
    if (trim(lines[i]) == markers.front()) markerLines.clear();
    if (trim(lines[i]) == markers[markerLines.size()]) markerLines.push_back(i);
    if (markerLines.size() < markers.size()) continue;
    const auto side = [&](int index) {
      return std::string(slice(lines, markerLines[index] + 1, markerLines[index + 1]));
    };
    conflicts.push_back({{markerLines.front(), i + 1 - markerLines.front()}, side(0), side(1), side(2)});
    markerLines.clear();
  }
  return conflicts;
}

std::string resolveConflict(std::string_view text, const Conflict& conflict, std::string_view lines) {
  return withResolved(text, {&conflict, 1}, [&](const Conflict& /*conflict*/) { return lines; });
}

} // namespace crosslane
