#include "core/run/programs/stream_order.h"

#include "core/base/text.h"
#include "core/run/programs/products.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

/// A program that watches memory for a kernel's answer never gets it from a stream that is held back.
constexpr std::uint32_t heldSlowdown = 10;
constexpr std::uint32_t leastHeldSeconds = 20;

/// The rest of each of the journal's lines that start with the word.
std::vector<std::string> journalEntries(const Recording& recording, std::string_view word) {
  const std::string journal = readFile(recording.folder / journalFileName);
  std::vector<std::string> entries;
  for (const std::string_view line : split(journal, '\n'))
    if (line.starts_with(word)) entries.emplace_back(line.substr(word.size()));
  return entries;
}

/// How a run differs from the one in which all work was done at once. The texts are empty where it does not.
struct Changes {
  std::string stream;
  Recording run;
  std::string ending;
  std::string products;
  /// The numbers of the copies to the host that brought other values, by their entries in the journal.
  std::map<std::string, std::size_t> copies;

  bool isNone() const { return ending.empty() && products.empty() && copies.empty(); }
};

/// One side's runs.
class HeldRuns {
public:
  HeldRuns(const BuiltSide& side, const Inventory& inventory, RecordOptions options, bool kernelsPrint)
      : side_(side), inventory_(inventory), options_(std::move(options)), allowances_{.anyOrder = kernelsPrint} {
    const auto began = std::chrono::steady_clock::now();
    plain_ = record(side_, inventory_, options_);
    const auto took = std::chrono::ceil<std::chrono::seconds>(std::chrono::steady_clock::now() - began);
    options_.secondsAllowed = leastHeldSeconds + heldSlowdown * took.count();
  }

  const Recording& plain() const { return plain_; }

  std::vector<Changes> holdEachStream() const {
    std::set<unsigned> streams;
    for (const std::string& number : journalEntries(plain_, "stream ")) streams.insert(std::stoul(number));
    std::vector<Changes> all;
    for (const unsigned stream : streams)
      if (Changes changes = runHolding(stream); !changes.isNone()) all.push_back(std::move(changes));
    return all;
  }

  Changes runHolding(std::optional<unsigned> stream) const {
    RecordOptions options = options_;
    options.heldStream = stream;
    Changes changes{stream == 0U ? "its default stream" : fmt::format("its stream {}", stream.value_or(0)),
                    record(side_, inventory_, options)};
    const Recording& run = changes.run;
    if (!run.trouble.empty())
      changes.ending = "the port " + run.trouble;
    else if (run.ending != plain_.ending)
      changes.ending = fmt::format("the port exits with status {}", run.ending.code);
    changes.products = compareProducts(plain_, run, plain_, allowances_).difference;
    const std::vector<std::string> usual = journalEntries(plain_, "copy ");
    std::multiset<std::string> left(usual.begin(), usual.end());
    for (std::size_t number = 1; const std::string& copy : journalEntries(run, "copy ")) {
      if (left.extract(copy).empty()) changes.copies.emplace(copy, number);
      ++number;
    }
    return changes;
  }

  /// A change that none of the others has; empty for none.
  std::string findOwn(const Changes& changes, const std::vector<Changes>& others) const {
    const auto isOwn = [&](const auto& isShared) { return std::ranges::none_of(others, isShared); };
    if (!changes.products.empty() && isOwn([&](const Changes& other) {
          return !other.products.empty() &&
                 compareProducts(other.run, changes.run, plain_, allowances_).difference.empty();
        }))
      return changes.run.trouble.empty() ? changes.products : changes.ending;
    if (!changes.ending.empty() && isOwn([](const Changes& other) { return !other.ending.empty(); }))
      return changes.ending;
    for (const auto& [entry, number] : changes.copies)
      if (isOwn([&](const Changes& other) { return other.copies.contains(entry); }))
        return fmt::format("copy {} to the host, of {} bytes, brings other values", number,
                           entry.substr(0, entry.find(' ')));
    return "";
  }

private:
  const BuiltSide& side_;
  const Inventory& inventory_;
  RecordOptions options_;
  OutputAllowances allowances_;
  Recording plain_;
};

} // namespace

OrderFinding checkStreamOrder(const Sides& sides, RecordOptions options, bool kernelsPrint) {
  options.purpose = ProgramJob::Purpose::Order;
  options.simulated = true;
  const HeldRuns port(sides.port, sides.portInventory, options, kernelsPrint);
  if (!port.plain().trouble.empty())
    return {.detail =
                "the order of its streams was not checked, since on the simulator the port " + port.plain().trouble};
  const std::vector<Changes> ofPort = port.holdEachStream();
  if (ofPort.empty()) return {};

  const HeldRuns original(sides.original, sides.originalInventory, options, kernelsPrint);
  std::vector<Changes> excuses = original.holdEachStream();
  // Results may vary for other reasons, such as the clock.
  if (Changes again = port.runHolding(std::nullopt); !again.isNone()) excuses.push_back(std::move(again));
  for (const Changes& changes : ofPort) {
    const std::string own = port.findOwn(changes, excuses);
    if (own.empty()) continue;
    const std::string found =
        fmt::format("with the work of {} held back until something waits for it, {}.", changes.stream, own);
    if (excuses.empty() && original.plain().trouble.empty() && !changes.run.isInconclusive)
      return {Verdict::Differ, "the port lacks a wait that the original has: " + found};
    return {Verdict::NotShown, "the port may lack a wait: " + found +
                                   (excuses.empty() ? "" : " The original's results vary too, in other ways.")};
  }
  return {.detail = "some results of both sides depend on when the work of their streams is done"};
}

} // namespace crosslane
