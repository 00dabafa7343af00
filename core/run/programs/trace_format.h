#pragma once

#include "core/base/dim3.h"

#include <cstdint>

// What the capture library writes while a program runs: records, each a TraceRecord and then its payload. Memory is
// written as changes, so what stays the same is stored once. No Qt: the library compiles this too.
namespace crosslane {

struct TraceRecord {
  enum class Kind : std::uint64_t {
    /// At `address`, of `amount` bytes, full of the job's fill byte. A variable's symbol is the payload.
    Allocate,
    Free,
    /// The payload is now at `address`.
    Write,
    /// The payload is a TraceShape, the kernel's symbol, a zero byte and the arguments.
    Launch,
    /// The last launch has ended and its writes are recorded. `amount` is its error code.
    Finish,
    /// A kernel that the job does not list, or a graph. The payload is as for Launch, with no arguments.
    OtherLaunch,
    /// `amount` bytes were copied to the host from `address`: the payload, or with none what the trace has there.
    Copy,
    /// The payload is a symbol, a zero byte and its formatCounts(), summed over all its launches.
    Counts,
    /// The payload's operation started at `address` and took `amount`, in nanoseconds by the device's clock.
    Span,
    /// The trace has reached its limit, and the program was stopped.
    Overflow,
  };

  Kind kind = Kind::Allocate;
  std::uint64_t address = 0;
  std::uint64_t amount = 0;
  std::uint64_t payloadBytes = 0;
};

struct TraceShape {
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0;

  bool operator==(const TraceShape&) const = default;
};

/// Each argument in a trace starts at a multiple of 8.
constexpr std::uint64_t paddedArgument(std::uint64_t size) { return (size + 7) / 8 * 8; }

inline constexpr std::uint64_t maxTraceBytes = std::uint64_t{4} << 30;

/// Names the job folder for the capture library.
inline constexpr const char* captureFolderVariable = "CROSSLANE_CAPTURE";
/// Names the folder that the program starts in.
inline constexpr const char* startingFolderVariable = "CROSSLANE_CAPTURE_START";

// The files of a program's job.
inline constexpr const char* programFileName = "program";
inline constexpr const char* captureLibraryName = "libcrosslane_capture.so";
inline constexpr const char* traceFileName = "trace";
inline constexpr const char* inputFileName = "input";
inline constexpr const char* outputFileName = "output";
inline constexpr const char* errorsFileName = "errors";
inline constexpr const char* reportsFileName = "reports";
inline constexpr const char* journalFileName = "journal";
/// Hold the files that the program wrote, and an empty one for each that it removed.
inline constexpr const char* writtenFolderName = "written";
inline constexpr const char* removedFolderName = "removed";
/// In each of the two, these stand for the folder that it starts in and for the root.
inline constexpr const char* nearFilesName = "here";
inline constexpr const char* farFilesName = "root";

} // namespace crosslane
