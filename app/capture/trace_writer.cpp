#include "app/capture/trace_writer.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace crosslane::capture {
namespace {

/// More is not worth copying to save a system call.
constexpr std::size_t mostWaitingBytes = 32 << 10;
constexpr std::uint64_t mostRoomAhead = 16 << 20;

[[noreturn]] void stopForTrace() {
  std::fputs("crosslane: cannot write the trace; check the free space\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

} // namespace

TraceWriter::TraceWriter(const Path& file)
    : file_(::open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)),
      mapped_(static_cast<const char*>(::mmap(nullptr, maxTraceBytes, PROT_READ, MAP_SHARED, file_, 0))),
      size_(::lseek(file_, 0, SEEK_END)) {
  if (mapped_ == MAP_FAILED) stopForTrace();
}

void TraceWriter::send(std::string_view more) {
  // A file system that has been given room ahead need not find it block by block, which saves a quarter of the time.
  if (size_ > roomMade_) {
    const std::uint64_t end = size_ + std::min(size_, mostRoomAhead);
    ::fallocate(file_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(roomMade_), static_cast<off_t>(end - roomMade_));
    roomMade_ = end;
  }
  for (std::string_view first = waiting_; first.size() + more.size() != 0;) {
    const iovec parts[]{{const_cast<char*>(first.data()), first.size()}, {const_cast<char*>(more.data()), more.size()}};
    const ssize_t sent = ::writev(file_, parts, std::size(parts));
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) stopForTrace();
    const std::size_t ofFirst = std::min<std::size_t>(sent, first.size());
    first.remove_prefix(ofFirst);
    more.remove_prefix(sent - ofFirst);
  }
  waiting_.clear();
}

std::uint64_t TraceWriter::write(TraceRecord::Kind kind, std::uint64_t address, std::uint64_t amount,
                                 std::string_view payload) {
  size_ += sizeof(TraceRecord) + payload.size();
  const bool overflows = size_ > maxTraceBytes || (kind == TraceRecord::Kind::Allocate && amount > maxTraceBytes);
  const TraceRecord record =
      overflows ? TraceRecord{TraceRecord::Kind::Overflow} : TraceRecord{kind, address, amount, payload.size()};
  waiting_.append(reinterpret_cast<const char*>(&record), sizeof record);
  if (overflows) {
    flush();
    std::_Exit(EXIT_FAILURE);
  }
  if (waiting_.size() + payload.size() > mostWaitingBytes)
    send(payload);
  else
    waiting_ += payload;
  return size_ - payload.size();
}

std::string_view TraceWriter::written(std::uint64_t place, std::size_t size) {
  if (place + size > size_ - waiting_.size()) flush();
  return {mapped_ + place, size};
}

} // namespace crosslane::capture
