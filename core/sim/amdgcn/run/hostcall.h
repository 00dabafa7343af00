#pragma once

#include "core/sim/amdgcn/run/arguments.h"

namespace crosslane::sim::amdgcn {

/// The host's side of the calls through which AMD's device library does printf, assert and malloc. Each wave has a
/// buffer of its own, with one packet, so it has its own copy of the arguments too.
class Hostcalls {
public:
  Hostcalls(const KernelMetadata& kernel, const KernelArguments& arguments, GlobalMemory& memory);

  /// The address of the arguments for the wave, which is about to start in this block.
  u64 argumentsIn(Block& block);
  /// Answers the packet that the wave has sent, if any. Throws Fault.
  void serve(Block& block);

private:
  using Payload = std::array<u64, 8>;

  /// Laid out as the device library expects.
  struct Shared {
    struct Buffer {
      u64 headers, payloads, doorbell, freeStack, readyStack, indexMask;
    } buffer;
    struct Header {
      u64 next, activeLanes;
      u32 service, control;
    } header;
    struct Signal {
      u64 kind, value, mailbox, rest[5];
    } doorbell;
    u64 mailbox;
    std::array<Payload, 64> payloads;
  };

  void receiveMessage(Block& block, Payload& payload);

  Shared shared_{};
  Adopted adopted_;
  KernelArguments arguments_;
  /// Those that have begun and not ended, by number.
  std::map<u64, std::vector<u64>> messages_;
  u64 lastMessage_ = 0;
};

} // namespace crosslane::sim::amdgcn
