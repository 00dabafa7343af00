#include "core/run/programs/output.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace crosslane {
namespace {

using Lines = std::vector<std::string_view>;

/// Printed numbers are rounded again, and are often sums of many values.
constexpr double printedTolerance = 1e-3;
/// A printed error is made of rounding, so other rounding may multiply it.
constexpr double errorGrowth = 100;
/// A fraction that varies by less than this from run to run does so by rounding.
constexpr double steadyVariation = 1e-4;

QString asText(std::string_view line) { return QString::fromLatin1(QByteArrayView(line)); }

const QRegularExpression& numberPattern() {
  static const QRegularExpression number(R"(\s*-?(?:0x[[:xdigit:]]+|\d+\.?\d*(?:[eE][-+]?\d+)?))");
  return number;
}

QRegularExpression caseless(const QString& pattern) {
  return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

constexpr const char* timeWords = R"(\b(time|elapsed|took|cycles|speed-?up|bandwidth|throughput)\b|flops)";
constexpr const char* timeUnits = R"(\s*\(?(([mun]?s|m?secs?|\w*seconds|cycles)\b|(?!k?m/)[\w-]+/s(ec)?\b|\w*flops))";

/// A port has other file names and line numbers.
QString withoutPlaces(std::string_view line) {
  static const QRegularExpression file(R"([\w./+-]*\.(cu|hip|cuh|h|hpp|cpp)\b([:(] ?\d+)?)");
  static const QRegularExpression number = caseless(R"(\bline\W{1,3}\d+)");
  QString text = asText(line);
  return text.contains(file) ? text.replace(file, "FILE").replace(number, "LINE") : text;
}

QString skeleton(std::string_view line) { return withoutPlaces(line).replace(numberPattern(), "#"); }

Lines onlyIn(const Lines& lines, const Lines& others) {
  std::multiset<std::string_view> unmatched(others.begin(), others.end());
  Lines own;
  for (const std::string_view line : lines)
    if (unmatched.extract(line).empty()) own.push_back(line);
  return own;
}

/// Of the lines that both have equally often.
bool areInOneOrder(Lines ours, Lines theirs) {
  std::set<std::string_view> uneven;
  for (const Lines& lines : {onlyIn(ours, theirs), onlyIn(theirs, ours)}) uneven.insert(lines.begin(), lines.end());
  for (Lines* lines : {&ours, &theirs})
    std::erase_if(*lines, [&](std::string_view line) { return uneven.contains(line); });
  return ours == theirs;
}

/// The lines of one run that the other does not have, from which each is taken once, in order.
class Counterparts {
public:
  explicit Counterparts(const Lines& lines) {
    for (const std::string_view line : lines) left.emplace(skeleton(line), line);
  }

  /// One that differs only in its numbers.
  std::optional<std::string_view> take(std::string_view line) {
    const QString wanted = skeleton(line);
    const auto match = left.lower_bound(wanted);
    if (match == left.end() || match->first != wanted) return std::nullopt;
    return left.extract(match).mapped();
  }

  std::multimap<QString, std::string_view> left;
};

/// Of a line of the original's, the port's, and the second run's, which differ only in their numbers.
bool numbersAgree(std::string_view original, std::string_view port, std::string_view second, bool rounded) {
  // A time is the first number after its word, but for those in names and counts of runs.
  static const QRegularExpression timeBefore =
      caseless(QString(R"((%1)([^\d,;|]|(?<=[a-z_])\d++|\d++ ?(iter|run|launch|rep|loop|call|times|element))*+$)")
                   .arg(timeWords));
  static const QRegularExpression unitAfter = caseless(QString("^%1").arg(timeUnits));
  static const QRegularExpression errorBefore = caseless(R"((error|diff\w*|residual)\W*$)");
  const QString text = withoutPlaces(original);

  auto ofPort = numberPattern().globalMatch(withoutPlaces(port));
  auto ofSecond = numberPattern().globalMatch(withoutPlaces(second));
  for (const auto& ours : numberPattern().globalMatch(text)) {
    const QString x = ours.captured().trimmed();
    const QString y = ofPort.next().captured().trimmed();
    const QString again = ofSecond.next().captured().trimmed();
    const double size = std::abs(x.toDouble());
    const double variation = std::abs(x.toDouble() - again.toDouble());
    const bool varies = x != again && (!x.contains('.') || variation >= steadyVariation * size ||
                                       std::abs(x.toDouble() - y.toDouble()) <= errorGrowth * variation);
    const QString before = text.left(ours.capturedStart());
    if (x == y || varies || before.contains(timeBefore) || text.mid(ours.capturedEnd()).contains(unitAfter)) continue;
    const double allowed =
        before.contains(errorBefore) ? std::max(errorGrowth * size, printedTolerance) : printedTolerance * size;
    if (!rounded || !(x + y).contains('.') || std::abs(x.toDouble() - y.toDouble()) > allowed) return false;
  }
  return true;
}

std::string describeLines(std::string_view original, std::string_view port) {
  return fmt::format("the original prints \"{:.200}\" and the port \"{:.200}\"", original, port);
}

std::string describeLoneLine(std::string_view side, std::string_view line) {
  return fmt::format("only the {} prints \"{:.200}\"", side, line);
}

} // namespace

OutputComparison compareOutput(std::string_view original, std::string_view port, const OutputAllowances& allowances) {
  if (original == port) return {};
  const Lines ours = split(original, '\n');
  const Lines theirs = split(port, '\n');
  const Lines lost = onlyIn(ours, theirs);
  const Lines gained = onlyIn(theirs, ours);
  if (lost.empty() && gained.empty())
    return {allowances.anyOrder ? "" : "the port prints the original's lines in another order or with other line ends"};

  static const QRegularExpression device = caseless(
      R"(nvidia|\bamd\b|simulator|\b(gfx|sm[_ ])\d|capability|multiprocessor|^\W*device\W*(\d\W|name|count\W*\d\d?\W*$))"
      R"(|\b(shared|global|constant|total|free|device) ?mem|registers|warp ?size|clock ?(rate|freq)|bus ?width)"
      R"(|\bmax\w*\W+(\w+ ){0,3}(threads?|blocks?|grid)\b|mem\w* pitch|texture align|revision|cache size)"
      R"(|device overlap|\b(cuda|hip) ver|multi.processors)");
  static const QRegularExpression outcome = caseless(
      R"(\b(pass(ed)?|fail\w*|errors?|mismatch\w*|wrong|(in)?correct|success\w*|results?|(check)?sum|kernel)\b)");
  const auto withoutDevice = [&](Lines lines) {
    if (allowances.asksAboutDevice)
      std::erase_if(lines, [](std::string_view line) {
        return asText(line).contains(device) && !asText(line).contains(outcome);
      });
    return lines;
  };
  const Lines second = split(allowances.secondRun, '\n');
  const Lines unstableLines = onlyIn(ours, second);
  const std::set<std::string_view> unstable(unstableLines.begin(), unstableLines.end());
  Counterparts ofSecond(onlyIn(second, ours));
  Counterparts ofPort(withoutDevice(gained));
  for (const std::string_view line : withoutDevice(lost)) {
    const std::optional<std::string_view> match = ofPort.take(line);
    if (!match)
      return {ofPort.left.empty() ? describeLoneLine("original", line)
                                  : describeLines(line, ofPort.left.begin()->second)};
    const std::string_view again = unstable.contains(line) ? ofSecond.take(line).value_or(line) : line;
    if (!numbersAgree(line, *match, again, allowances.rounded)) return {describeLines(line, *match)};
  }
  if (!ofPort.left.empty()) return {describeLoneLine("port", ofPort.left.begin()->second)};
  if (!allowances.anyOrder && !areInOneOrder(ours, theirs) && areInOneOrder(ours, second))
    return {"the port prints the original's lines in another order"};
  return {.linesLeftOut = std::max(lost.size(), gained.size())};
}

std::string compareKernelOutput(std::string_view original, std::string_view port) {
  const Lines lost = onlyIn(split(original, '\n'), split(port, '\n'));
  const Lines gained = onlyIn(split(port, '\n'), split(original, '\n'));
  if (lost.empty()) return gained.empty() ? "" : describeLoneLine("port", gained.front());
  return gained.empty() ? describeLoneLine("original", lost.front()) : describeLines(lost.front(), gained.front());
}

} // namespace crosslane
