#pragma once

#include "core/sim/checks/checks.h"
#include "core/sim/driver/buffers.h"
#include "core/sim/driver/code.h"
#include "core/sim/driver/model.h"
#include "core/sim/probe/probe.h"

#include <mutex>

namespace crosslane::sim {

/// The one device of a drop-in library. Launches run at once, but as on a GPU it is the next wait that returns a
/// kernel's fault.
class Gpu {
public:
  Gpu();

  const GpuModel model;
  GlobalMemory memory;
  DeviceServices services{memory};
  /// Null unless checks are on.
  const std::unique_ptr<Checks> checks;
  Buffers buffers;
  Code code{model.architecture, memory};
  Queues queues;

  /// What all launches start from: their time limit, order and stack.
  Launch settings;
  unsigned hostThreads = defaultHostThreads();
  /// What a program may set and read back, to no other effect.
  struct Preferences {
    unsigned deviceFlags = 0;
    int cacheConfiguration = 0;
    std::size_t printfBytes = std::size_t{1} << 20;
  } preferences;

  /// True once a tool has asked for the SimulatorExtension.
  bool embedded = false;
  /// Of the last error.
  Error trouble{""};
  Probe probe;

  /// Runs an entry point's body under the lock, and turns what it throws into the vendor's code.
  Status enter(const std::function<void()>& body);
  void run(const Kernel& kernel, const Launch& launch);
  /// Finishes all work, and then reports.
  void wait();
  /// Prints what kernels printed, and refuses with the fault of any.
  void report();
  void flushOutput();
  /// Refuses once a wait has returned a fault: a GPU is lost from then until it is reset.
  void requireUsable();
  void reset();

private:
  Status handle(const Fault& fault);

  std::recursive_mutex mutex_;
  Status pendingFault_ = Status::Success;
  Status lastingFault_ = Status::Success;
  unsigned callsSinceFault_ = 0;
};

/// The C interface has nowhere to pass a device, so each library holds one. It lasts through the program's exit.
Gpu& gpu();
/// This thread's.
Status& lastError();

/// An entry point that works on a lost device too.
inline Status query(const std::function<void()>& body) { return gpu().enter(body); }
/// Any other entry point.
Status call(const std::function<void()>& body);

inline Queues& queues() { return gpu().queues; }
inline void requireDevice(int ordinal) { require(ordinal == 0, Status::InvalidDevice); }

} // namespace crosslane::sim
