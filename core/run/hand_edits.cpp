#include "core/run/hand_edits.h"

#include "core/base/text.h"
#include "core/source/file_kind.h"

#include <QRegularExpression>

namespace crosslane {

void HandEdits::Text::add(const Path& path, std::string_view text) {
  const auto [file, isNew] = files.try_emplace(path.filename());
  if (first.empty()) first = file->first;
  // Units share headers.
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(trim(line));
  if (lines == file->second) return;
  for (const std::string& line : lines) ++counts[line];
  if (isNew) file->second = std::move(lines);
}

const std::string& HandEdits::Text::nameOf(const SourceLine& line) const {
  const bool isSource = extensionOf(line.file) == (extensionOf(first) == ".cu" ? ".cu" : ".hip");
  return !files.contains(line.file) && isSource && kindOf(first) != FileKind::Ptx ? first : line.file;
}

std::string_view HandEdits::Text::at(const SourceLine& line) const {
  const auto file = files.find(nameOf(line));
  if (file == files.end() || line.line > std::ssize(file->second)) return {};
  return file->second[line.line - 1];
}

int HandEdits::Text::count(std::string_view line) const {
  const auto found = counts.find(line);
  return found != counts.end() ? found->second : 0;
}

HandEdits::HandEdits(const Sides& sides, const PortOptions& options) {
  for (const SourceFile& file : sides.original.files()) original_.add(file.path, file.text);
  for (const SourceFile& file : sides.port.files()) port_.add(file.path, file.text);
  const BuiltSide& original = sides.original;
  auto unit = original.units().begin();
  for (const Port& ported : automaticPorts(original.units(), options, original.stop())) {
    const std::string name = (unit++)->source.path.filename();
    automatic_.add(ported.hip.path, ported.hip.text);
    for (const CompanionFile& companion : ported.companions) automatic_.add(companion.path, companion.text);
    const std::vector<std::string_view> lines = split(ported.hip.text, '\n');
    for (std::size_t i = 0; i < std::min(lines.size(), ported.originalLines.size()); ++i)
      ported_[{name, ported.originalLines[i]}].emplace_back(trim(lines[i]));
  }
  static const QRegularExpression definition(R"(^(?|#\s*define\s+(\w+)|(?:\w+\s+)*const(?:expr)?\b[^=(]*?(\w+)\s*=))");
  for (const auto& [line, count] : port_.counts)
    if (const auto match = definition.match(QString::fromStdString(line)); match.hasMatch() && isAdded(line))
      writtenNames_.insert(match.captured(1).toStdString());
}

bool HandEdits::isAdded(std::string_view line) const {
  return port_.count(line) > std::max(original_.count(line), automatic_.count(line));
}

bool HandEdits::isWritten(const SourceLine& line) const {
  static const QRegularExpression word(R"(\w+)");
  const std::string_view text = inPort(line);
  for (const auto& match : word.globalMatch(QString::fromUtf8(QByteArrayView(text))))
    if (writtenNames_.contains(match.captured().toStdString())) return true;
  return text.size() > 1 && isAdded(text);
}

bool HandEdits::isDropped(const SourceLine& line) const {
  const std::string_view text = inOriginal(line);
  if (text.size() <= 1 || port_.count(text) >= original_.count(text)) return false;
  const auto isLost = [&](std::string_view ported) {
    return ported.size() > 1 && port_.count(ported) < automatic_.count(ported);
  };
  const auto ported = ported_.find({original_.nameOf(line), line.line});
  return ported != ported_.end() ? std::ranges::any_of(ported->second, isLost) : isLost(text);
}

} // namespace crosslane
