#pragma once

#include "core/base/error.h"
#include "core/run/address_reservation.h"
#include "core/sim/driver/abi.h"

#include <optional>

namespace crosslane {

/// A call into the driver failed.
class DriverError : public Error {
public:
  DriverError(abi::Status status, const std::string& cause, std::string cure)
      : Error(cause, std::move(cure)), status_(status) {}

  abi::Status status() const { return status_; }

private:
  abi::Status status_;
};

/// libcuda or libamdhip64, real or simulated, opened at run time. It stays open for as long as the process lives.
class Driver {
public:
  using Memory = AddressReservation::Range;

  /// An empty path is the system's library. Throws an Error that says what to do where it finds no device.
  Driver(GpuApi api, const Path& library);

  /// Both are null for a real GPU.
  const abi::SimulatorExtension* simulator() const { return simulator_; }
  const abi::SimulatorProbe* probe() const { return probe_; }
  /// Of the library that was opened.
  Path file() const;
  std::vector<GpuIdentity> devices() const;
  GpuIdentity identify(int ordinal) const;
  void select(int device) const;

  abi::Handle loadModule(const std::string& image) const;
  abi::Handle function(abi::Handle module, const std::string& symbol) const;
  std::optional<Memory> variable(abi::Handle module, const std::string& symbol) const;

  Memory allocate(std::size_t size) const;
  void release(Memory memory) const;
  /// Takes those addresses, and puts a real GPU's memory at their parts for as long as the process lives. False where
  /// it cannot.
  bool mapAt(Memory memory, const std::vector<Memory>& parts, int device) const;
  /// Lets the simulator's kernels use this process's memory, or no longer.
  void share(Memory memory) const;
  void unshare(Memory memory) const;
  void upload(Memory memory, const std::string& bytes) const;
  std::string download(Memory memory) const;

  void launch(abi::Handle function, const JobLaunch& launch, std::vector<void*> arguments) const;
  /// Returns before the device has done it.
  void fill(Memory memory) const;
  void synchronize() const;
  abi::Handle createEvent() const;
  void record(abi::Handle event) const;
  double millisecondsBetween(abi::Handle start, abi::Handle end) const;

private:
  /// An entry point as each vendor names it.
  struct Entry {
    const char* cuda = nullptr;
    const char* hip = nullptr;
  };

  const char* nameOf(Entry entry) const { return api_ == GpuApi::Cuda ? entry.cuda : entry.hip; }
  void* find(const char* name) const;
  /// The arguments' types are those of the entry point's parameters.
  template <class... Arguments> abi::Status attempt(Entry entry, Arguments... arguments) const;
  template <class... Arguments> void call(Entry entry, Arguments... arguments) const;
  DriverError failure(abi::Status status, const char* function) const;
  int cudaDevice(int ordinal) const;

  GpuApi api_;
  void* library_ = nullptr;
  const abi::SimulatorExtension* simulator_ = nullptr;
  const abi::SimulatorProbe* probe_ = nullptr;
  int deviceCount_ = 0;
};

} // namespace crosslane
