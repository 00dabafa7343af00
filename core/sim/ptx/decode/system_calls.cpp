#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/warp/warp.h"
#include "core/sim/services.h"

#include <cstring>

namespace crosslane::sim::nvptx {
namespace {

/// One thread's call.
class Caller {
public:
  Caller(Warp& warp, const Op& op, unsigned lane)
      : warp_(warp), lane_(lane), frame_(privateWindow + warp.at(op.slots[0])[lane] + op.immediate) {}

  DeviceServices& services() const { return *warp_.block().services; }

  /// At a generic address.
  Wide read(Wide address, unsigned size) const {
    Wide value = 0;
    std::memcpy(&value, bytes(address, size), size);
    return value;
  }

  std::string string(Wide address) const {
    if (address < sharedWindow) return readDeviceString(*warp_.block().memory, address);
    std::string text;
    while (const char next = static_cast<char>(read(address++, 1))) text += next;
    return text;
  }

  /// A result, if there is one, is item 0.
  Wide item(unsigned index, unsigned size = 8) const { return read(frame_ + index * frameItemAlignment, size); }
  void setResult(Wide value) const { std::memcpy(bytes(frame_, sizeof value), &value, sizeof value); }

private:
  std::byte* bytes(Wide address, unsigned size) const {
    const Block& block = warp_.block();
    if (address >= privateWindow) return warp_.privateMemory().at(lane_, address - privateWindow, size);
    if (Allocation{sharedWindow, block.shared.size()}.holds(address, size))
      return &block.shared[address - sharedWindow];
    block.memory->require(address, size);
    return hostPointer(address);
  }

  Warp& warp_;
  unsigned lane_;
  Wide frame_;
};

/// As in a struct: each is aligned to its size.
class PackedArguments : public PrintfArguments {
public:
  PackedArguments(const Caller& caller, Wide address) : caller_(caller), next_(address) {}

  std::uint64_t number(unsigned size) override {
    ++count_;
    next_ = alignedUp(next_, size) + size;
    return caller_.read(next_ - size, size);
  }
  std::string string() override { return caller_.string(number(8)); }
  unsigned count() const { return count_; }

private:
  const Caller& caller_;
  Wide next_;
  unsigned count_ = 0;
};

void print(const Caller& caller) {
  PackedArguments arguments(caller, caller.item(2));
  caller.services().print(formatPrintf(caller.string(caller.item(1)), arguments));
  caller.setResult(arguments.count());
}

void allocate(const Caller& caller) { caller.setResult(caller.services().allocate(caller.item(1))); }
void release(const Caller& caller) { caller.services().release(caller.item(0)); }
void failAssertion(const Caller& caller) {
  throw assertionFault(caller.string(caller.item(0)), caller.string(caller.item(1)), caller.item(2, 4));
}

template <void (*function)(const Caller&)> void inEachLane(Warp& warp, const Op& op, Lanes lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    try {
      function(Caller(warp, op, lane));
    } catch (const Fault& fault) {
      throw fault.inLane(lane);
    }
  });
}

} // namespace

Handler systemCall(std::string_view name) {
  if (name == "vprintf") return inEachLane<print>;
  if (name == "malloc") return inEachLane<allocate>;
  if (name == "free") return inEachLane<release>;
  return name == "__assertfail" ? inEachLane<failAssertion> : nullptr;
}

} // namespace crosslane::sim::nvptx
