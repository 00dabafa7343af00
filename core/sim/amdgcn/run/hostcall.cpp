#include "core/sim/amdgcn/run/hostcall.h"

#include "core/sim/services.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

enum Service : u32 { Printf = 2, DeviceMemory = 3 };

/// The state of the device library's allocator, which starts as zeros.
constexpr u64 heapStateBytes = 128 << 10;
/// The allocator finds a slab by rounding down a pointer into it.
constexpr u64 slabBytes = 2 << 20;

/// A whole printf: flags, the format, then the arguments, with strings in place and padded to 8 bytes.
class PrintfMessage : public PrintfArguments {
public:
  explicit PrintfMessage(std::span<const u64> words) : words_(words) {}

  u64 number(unsigned /*size*/) override {
    const u64 value = words_.empty() ? 0 : words_.front();
    skip(1);
    return value;
  }

  std::string string() override {
    const std::string_view bytes(reinterpret_cast<const char*>(words_.data()), words_.size_bytes());
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    skip(text.size() / sizeof(u64) + 1);
    return std::string(text);
  }

private:
  void skip(std::size_t count) { words_ = words_.subspan(std::min(count, words_.size())); }

  std::span<const u64> words_;
};

/// Returns the length of the text.
u64 print(DeviceServices& services, PrintfMessage message) {
  const bool toStandardError = (message.number(8) & 1) != 0;
  const std::string format = message.string();
  if (toStandardError && format.starts_with("%s:%u: %s: Device-side assertion")) {
    const std::string file = message.string();
    const auto line = static_cast<unsigned>(message.number(4));
    message.string();
    throw assertionFault(message.string(), file, line);
  }
  const std::string text = formatPrintf(format, message);
  services.print(text);
  return text.size();
}

/// Frees the address if there is one, and otherwise allocates.
u64 manageMemory(GlobalMemory& memory, u64 address, u64 size) {
  if (address != 0) {
    if (const std::optional<Allocation> found = memory.find(address)) memory.release(found->address);
    return 0;
  }
  try {
    if (size != slabBytes) return memory.allocate(size);
    return (memory.allocate(2 * slabBytes) + slabBytes - 1) / slabBytes * slabBytes;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

u64 addressOf(const void* object) { return reinterpret_cast<u64>(object); }

} // namespace

Hostcalls::Hostcalls(const KernelMetadata& kernel, const KernelArguments& arguments, GlobalMemory& memory)
    : adopted_(memory, &shared_, sizeof shared_), arguments_(kernel, arguments.bytes(), memory) {
  // A packet is named by a tag and an index. With no bits for the index, any name but 0 means the only packet.
  shared_.buffer = {.headers = addressOf(&shared_.header),
                    .payloads = addressOf(&shared_.payloads),
                    .doorbell = addressOf(&shared_.doorbell),
                    .freeStack = 1};
  // With a mailbox, ringing the doorbell sends an interrupt.
  shared_.doorbell.mailbox = addressOf(&shared_.mailbox);
  arguments_.set("hostcall_buffer", adopted_.address());
}

u64 Hostcalls::argumentsIn(Block& block) {
  if (arguments_.has("heap_v1")) arguments_.set("heap_v1", block.services->workspace(heapStateBytes));
  return arguments_.address();
}

void Hostcalls::serve(Block& block) {
  if (std::exchange(shared_.buffer.readyStack, 0) == 0) return;
  const u32 service = shared_.header.service;
  if (service != Printf && service != DeviceMemory)
    throw Fault(Fault::Kind::Unsupported, fmt::format("the simulator does not implement hostcall service {}", service));
  forEachLane(shared_.header.activeLanes, [&](unsigned lane) {
    Payload& payload = shared_.payloads[lane];
    try {
      if (service == Printf)
        receiveMessage(block, payload);
      else
        payload[0] = manageMemory(*block.memory, payload[0], payload[1]);
    } catch (const Fault& fault) {
      throw fault.inLane(lane);
    }
  });
  // The wave waits for this.
  shared_.header.control = 0;
}

void Hostcalls::receiveMessage(Block& block, Payload& payload) {
  // The first word has two flags, a count of words in bits 5 to 7, and the message's number above them.
  constexpr u64 begins = 1, ends = 2;
  const u64 descriptor = payload[0];
  const u64 number = (descriptor & begins) != 0 ? ++lastMessage_ : descriptor >> 8;
  std::vector<u64>& words = messages_[number];
  words.insert(words.end(), payload.begin() + 1, payload.begin() + 1 + ((descriptor >> 5) & 7));
  payload[0] = number << 8;
  if ((descriptor & ends) == 0) return;
  payload[0] = print(*block.services, PrintfMessage(words));
  messages_.erase(number);
}

} // namespace crosslane::sim::amdgcn
