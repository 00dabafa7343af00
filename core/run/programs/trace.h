#pragma once

#include "core/base/files.h"
#include "core/run/data/layout.h"
#include "core/run/instruction_counts.h"
#include "core/run/programs/timed_span.h"
#include "core/run/programs/trace_format.h"

#include <fstream>
#include <map>
#include <optional>
#include <set>

namespace crosslane {

/// An allocation or a variable of a recorded program, as it stands at the reader's place in the trace.
struct Allocation {
  /// Counts them in the order that the program made them.
  std::size_t number = 0;
  std::uint64_t address = 0;
  std::size_t size = 0;
  /// Of a variable.
  std::string symbol;
  /// Empty until it is needed.
  std::string bytes;
  /// Grows whenever the bytes change.
  std::uint64_t version = 0;
  /// Of the words that lay within some allocation when they were written.
  std::set<std::size_t> addressOffsets;

  /// From the pointers that have led into it: the first one's name, and the type that starts at each offset.
  std::string name;
  std::map<std::size_t, const Layout*> types;
  Layout layout = Layout::of(Scalar::U8);
};

struct Place {
  /// Null for an address in no allocation.
  std::shared_ptr<Allocation> allocation;
  std::size_t offset = 0;
};

struct TracedLaunch {
  TraceShape shape;
  /// Demangled.
  std::string symbol;
  /// Each starts at a paddedArgument().
  std::string arguments;
};

struct TracedCopy {
  Place source;
  std::string bytes;
};

/// Goes through a trace launch by launch, and holds the memory of one moment. Throws Error for a damaged trace.
class TraceReader {
public:
  TraceReader(const Path& file, char fill);

  /// Up to the start of the next captured launch; none at the end of the trace.
  std::optional<TracedLaunch> nextLaunch();
  /// Up to the end of that launch. False where it faulted or never ended.
  bool finishLaunch();
  void readToEnd();

  Place resolve(std::uint64_t address) const;
  const std::string& bytesOf(Allocation& allocation) const;

  /// What has been read so far. A caller may take the copies away.
  std::vector<TracedCopy> copies;
  std::map<std::size_t, std::shared_ptr<Allocation>> allocationsByNumber;
  /// By variableName().
  std::map<std::string, std::shared_ptr<Allocation>> variables;
  /// By demangled symbol, or none for a graph.
  std::map<std::string, std::size_t> otherLaunches;
  std::map<std::string, std::vector<InstructionCounts>> counts;
  std::vector<TimedSpan> spans;

private:
  /// Applies records up to one of that kind.
  bool advanceTo(TraceRecord::Kind kind);
  void apply();
  void applyWrite();
  void applyCopy();
  TracedLaunch launchInRecord() const;

  std::ifstream file_;
  char fill_;
  TraceRecord record_;
  std::string payload_;
  std::map<std::uint64_t, std::shared_ptr<Allocation>> allocations_;
  std::size_t allocationsMade_ = 0;
};

} // namespace crosslane
