#include "app/runner/launch_buffers.h"

namespace crosslane {
namespace {

constexpr char marginByte = '\xa7';

} // namespace

LaunchBuffers::~LaunchBuffers() {
  for (const Driver::Memory& memory : allocated_) driver_.release(memory);
  for (const Driver::Memory& memory : shared_) driver_.unshare(memory);
}

void LaunchBuffers::add(std::size_t size, std::uint64_t address) {
  if (address == 0)
    address = allocated_.emplace_back(driver_.allocate(size + 2 * margin())).address + margin();
  else if (driver_.simulator() != nullptr)
    driver_.share(shared_.emplace_back(Driver::Memory{address, size}));
  buffers_.push_back({address, size});
}

std::array<Driver::Memory, 2> LaunchBuffers::marginsOf(Driver::Memory buffer) const {
  const std::uint64_t end = buffer.address + buffer.size;
  std::size_t before = margin();
  std::size_t after = margin();
  if (margin() == 0) return {};
  for (const Driver::Memory& other : buffers_) {
    if (other.address < buffer.address) before = std::min(before, buffer.address - (other.address + other.size));
    if (other.address > buffer.address) after = std::min(after, other.address - end);
  }
  return {{{buffer.address - before, before}, {end, after}}};
}

void LaunchBuffers::fillMargins() const {
  for (const Driver::Memory& buffer : buffers_)
    for (const Driver::Memory& side : marginsOf(buffer)) driver_.upload(side, std::string(side.size, marginByte));
}

std::optional<std::size_t> LaunchBuffers::findOverrun() const {
  for (std::size_t i = 0; i < buffers_.size(); ++i)
    for (const Driver::Memory& side : marginsOf(buffers_[i]))
      if (driver_.download(side) != std::string(side.size, marginByte)) return i;
  return std::nullopt;
}

} // namespace crosslane
