#pragma once

#include <cstddef>
#include <cstdint>

// The binary interface of libcuda and libamdhip64, as far as Crosslane calls or implements it. It is declared here so
// that the runner and the simulator build with neither vendor's headers; a test holds it to both.
namespace crosslane::abi {

/// CUresult and hipError_t, which number alike where both have a code.
enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  HipInvalidConfiguration = 9,
  InvalidPitch = 12,
  InvalidSymbol = 13,
  InvalidCopyDirection = 21,
  CudaStubLibrary = 34,
  InvalidDeviceFunction = 98,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  NoBinaryForGpu = 209,
  UnsupportedLimit = 215,
  PeerAccessUnsupported = 217,
  CudaInvalidPtx = 218,
  FileNotFound = 301,
  InvalidHandle = 400,
  IllegalState = 401,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeOut = 702,
  Assertion = 710,
  AlreadyRegistered = 712,
  NotRegistered = 713,
  CudaMisalignedAddress = 716,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotSupported = 801,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
  CaptureUnjoined = 904,
  GraphUpdateFailure = 910,
  Unknown = 999,
};

using Handle = void*;
using DevicePointer = std::uint64_t;

inline constexpr int cudaComputeCapabilityMajor = 75;
inline constexpr int cudaComputeCapabilityMinor = 76;
inline constexpr int cudaMaxDynamicSharedBytes = 8;

/// hipDeviceProp_tR0600.
struct alignas(8) HipDeviceProperties {
  char name[256];
  char unused[904];
  char architecture[256];
  char alsoUnused[56];
};

/// CUmemAllocationProp and hipMemAllocationProp, for a device's own memory.
struct PhysicalMemory {
  int pinned = 1;
  int handleTypes = 0;
  int onDevice = 1;
  int device = 0;
  std::uint64_t unused[2]{};
};

/// CUmemAccessDesc and hipMemAccessDesc.
struct MemoryAccess {
  int onDevice = 1;
  int device = 0;
  int readAndWrite = 3;
};

/// What the simulator's libraries add, through `const SimulatorExtension* crosslaneSimulator1()`. Whoever asks for
/// it hears of faults through error codes alone, and they do not outlast the wait that returns them.
struct SimulatorExtension {
  void (*setTimeLimit)(std::uint32_t milliseconds);
  /// Of the last error.
  const char* (*cause)();
  const char* (*cure)();
  /// For all later launches. From then on one host thread runs the blocks, so that a launch can be repeated.
  void (*setOrder)(bool fuseMultiplyAdd, bool reverseOrder);
};

// The environment variables that set the simulator's libraries up.
inline constexpr const char* simulatedArchitectureVariable = "CROSSLANE_SIM_ARCH";
/// 1 turns on the checks of `--check`.
inline constexpr const char* simulatorCheckVariable = "CROSSLANE_SIM_CHECK";
/// 1 sets Launch::reverseOrder.
inline constexpr const char* simulatorReverseVariable = "CROSSLANE_SIM_REVERSE";
/// 1 clears Launch::fuseMultiplyAdd.
inline constexpr const char* simulatorUnfusedVariable = "CROSSLANE_SIM_UNFUSED";
/// The seconds that one launch may take.
inline constexpr const char* simulatorTimeLimitVariable = "CROSSLANE_SIM_TIMEOUT";
/// The number of a stream whose work is held back until something waits for it. The default streams are 0, and the
/// others count from 1 to `numberedStreams` as they are made, and then from 1 again.
inline constexpr const char* simulatorHeldStreamVariable = "CROSSLANE_SIM_HOLD";
inline constexpr unsigned numberedStreams = 8;
/// A file that gets a line `stream NUMBER` when a stream is first used, and `copy BYTES HASH` for each copy to the
/// host.
inline constexpr const char* simulatorJournalVariable = "CROSSLANE_SIM_JOURNAL";
/// A file to which each report adds a line: one of the two words below, a space and the report's first line.
inline constexpr const char* simulatorReportsVariable = "CROSSLANE_SIM_REPORTS";
inline constexpr const char* defectReport = "defect";
inline constexpr const char* unsupportedReport = "unsupported";

} // namespace crosslane::abi
