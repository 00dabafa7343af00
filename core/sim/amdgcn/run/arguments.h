#pragma once

#include "core/sim/amdgcn/decode/program.h"

#include <algorithm>
#include <cstring>

namespace crosslane::sim::amdgcn {

/// Lets kernels use the owner's bytes for as long as it lives.
class Adopted {
public:
  Adopted(GlobalMemory& memory, void* bytes, std::size_t size)
      : memory_(memory), address_(reinterpret_cast<u64>(bytes)) {
    memory_.adopt({address_, size});
  }
  ~Adopted() { memory_.release(address_); }
  Adopted(const Adopted&) = delete;
  Adopted& operator=(const Adopted&) = delete;

  u64 address() const { return address_; }

private:
  GlobalMemory& memory_;
  u64 address_;
};

/// The bytes that a kernel's argument pointer leads to: its own arguments, then the hidden ones.
class KernelArguments {
public:
  KernelArguments(const KernelMetadata& kernel, std::span<const std::byte> given, GlobalMemory& memory)
      : kernel_(kernel), bytes_(kernel.argumentBytes + padding), adopted_(memory, bytes_.data(), bytes_.size()) {
    std::copy_n(given.begin(), std::min<std::size_t>(given.size(), kernel.argumentBytes), bytes_.begin());
  }

  u64 address() const { return adopted_.address(); }
  std::span<const std::byte> bytes() const { return bytes_; }
  bool has(std::string_view hidden) const { return kernel_.hiddenParameters.contains(hidden); }

  /// Does nothing where the kernel has no such argument.
  void set(std::string_view hidden, u64 value) {
    if (const auto found = kernel_.hiddenParameters.find(hidden); found != kernel_.hiddenParameters.end())
      std::memcpy(&bytes_[found->second.offset], &value, std::min<std::size_t>(found->second.size, sizeof value));
  }

private:
  /// Compilers load arguments in wide pieces, which may reach past the last.
  static constexpr std::size_t padding = 64;

  const KernelMetadata& kernel_;
  std::vector<std::byte> bytes_;
  Adopted adopted_;
};

} // namespace crosslane::sim::amdgcn
