#pragma once

#include "core/run/job.h"
#include "core/sim/driver/abi.h"

#include <dlfcn.h>
#include <map>
#include <mutex>

namespace crosslane::capture {

using abi::Handle;
using abi::Status;

/// cudaMemcpyDefault and hipMemcpyDefault.
inline constexpr int copyAnyWay = 4;

/// The function that this library stands in front of, or null. The name, without its prefix, is a literal.
inline void* nextFunction(const char* prefix, const char* name) {
  static std::mutex mutex;
  // Programs call the runtime from their destructors.
  static auto& found = *new std::map<const char*, void*>;
  const std::scoped_lock lock(mutex);
  void*& function = found[name];
  if (function == nullptr) function = ::dlsym(RTLD_NEXT, (prefix + std::string(name)).c_str());
  return function;
}

template <class... Arguments> Status callIfThere(void* function, Arguments... arguments) {
  return function != nullptr ? reinterpret_cast<Status (*)(Arguments...)>(function)(arguments...)
                             : Status::NotSupported;
}

template <class... Arguments> Status forward(const char* name, Arguments... arguments) {
  return callIfThere(nextFunction("", name), arguments...);
}

/// CUDA's runtime or HIP's, whose functions differ only in their prefix.
class Runtime {
public:
  explicit Runtime(GpuApi api) : prefix_(api == GpuApi::Cuda ? "cuda" : "hip") {}

  template <class... Arguments> Status call(const char* name, Arguments... arguments) const {
    return callIfThere(nextFunction(prefix_, name), arguments...);
  }

private:
  const char* prefix_;
};

} // namespace crosslane::capture
