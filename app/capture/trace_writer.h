#pragma once

#include "core/base/files.h"
#include "core/run/programs/trace_format.h"

namespace crosslane::capture {

/// It lasts as long as the process, which it ends once the trace is too large or the disk is full.
class TraceWriter {
public:
  explicit TraceWriter(const Path& file);

  /// Gives where the payload lies in the trace.
  std::uint64_t write(TraceRecord::Kind kind, std::uint64_t address = 0, std::uint64_t amount = 0,
                      std::string_view payload = {});
  /// So that a crash loses nothing that came before.
  void flush() { send({}); }
  std::string_view written(std::uint64_t place, std::size_t size);

private:
  /// The bytes that are waiting, and then these.
  void send(std::string_view more);

  int file_;
  const char* mapped_;
  std::string waiting_;
  std::uint64_t size_;
  std::uint64_t roomMade_ = 0;
};

} // namespace crosslane::capture
