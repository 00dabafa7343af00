#include "core/sim/services.h"
#include "core/base/alignment.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>

namespace crosslane::sim {
namespace {

/// Far above a GPU's own buffer, yet a kernel that prints for ever does not fill the host's memory.
constexpr std::size_t outputLimit = std::size_t{256} << 20;
constexpr int widthLimit = 1 << 20;

template <class Value> std::string formatOne(const std::string& specification, Value value) {
  const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(std::clamp(length, 0, widthLimit), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

/// `modifiers` is what stood between the percent sign and the conversion.
std::string convert(std::string_view modifiers, char conversion, PrintfArguments& arguments) {
  std::string specification = "%";
  std::string length;
  for (const char c : modifiers) {
    if (c == '*') {
      const int value = std::clamp(static_cast<int>(arguments.number(4)), -widthLimit, widthLimit);
      if (value < 0 && specification.ends_with('.'))
        specification.pop_back();
      else
        specification += std::to_string(value);
    } else {
      (std::strchr("hlzjtL", c) != nullptr ? length : specification) += c;
    }
  }
  if (conversion == 's') return formatOne(specification + 's', arguments.string().c_str());
  if (conversion == 'p') return formatOne(specification + 'p', hostPointer(arguments.number(8)));
  if (conversion == 'c') return formatOne(specification + 'c', static_cast<int>(arguments.number(4)));
  if (std::strchr("aAeEfFgG", conversion) != nullptr)
    return formatOne(specification + conversion, std::bit_cast<double>(arguments.number(8)));
  if (std::strchr("diouxX", conversion) == nullptr) return fmt::format("%{}{}", modifiers, conversion);
  if (length.empty() || length == "h" || length == "hh")
    return formatOne(specification + length + conversion, static_cast<int>(arguments.number(4)));
  return formatOne(specification + "ll" + conversion, static_cast<long long>(arguments.number(8)));
}

} // namespace

std::string formatPrintf(std::string_view format, PrintfArguments& arguments) {
  std::string text;
  while (true) {
    const std::size_t percent = format.find('%');
    const std::size_t end =
        percent == std::string_view::npos ? percent : format.find_first_not_of("-+ #0123456789.*hlzjtL", percent + 1);
    if (end == std::string_view::npos) return text.append(format);
    text += format.substr(0, percent);
    text += format[end] == '%' ? "%" : convert(format.substr(percent + 1, end - percent - 1), format[end], arguments);
    format.remove_prefix(end + 1);
  }
}

std::string readDeviceString(const GlobalMemory& memory, std::uint64_t address) {
  if (address == 0) return "(null)";
  const Allocation allocation = memory.require(address, 1);
  const auto* text = reinterpret_cast<const char*>(hostPointer(address));
  return {text, ::strnlen(text, allocation.address + allocation.size - address)};
}

Fault assertionFault(std::string_view expression, std::string_view file, unsigned line) {
  return {Fault::Kind::Assertion, fmt::format("assertion `{}` failed at {}:{}", expression, file, line)};
}

void DeviceServices::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (output_.size() + text.size() > outputLimit)
    throw Fault(Fault::Kind::Unsupported, fmt::format("kernels printed more than {} MiB", outputLimit >> 20),
                "Print less, or synchronise between launches.");
  output_ += text;
}

std::string DeviceServices::takeOutput() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(output_, {});
}

std::uint64_t DeviceServices::allocate(std::uint64_t size) {
  constexpr std::uint64_t alignment = 16;
  const std::scoped_lock lock(mutex_);
  if (size == 0 || size > heapSize_) return 0;
  if (!std::exchange(heapMade_, true)) free_.emplace(memory_.allocate(heapSize_), heapSize_);
  size = alignedUp(size, alignment);
  const auto fit = std::ranges::find_if(free_, [&](const auto& range) { return range.second >= size; });
  if (fit == free_.end()) return 0;
  const auto [address, available] = *fit;
  free_.erase(fit);
  if (available > size) free_.emplace(address + size, available - size);
  used_.emplace(address, size);
  return address;
}

void DeviceServices::release(std::uint64_t address) {
  if (address == 0) return;
  const std::scoped_lock lock(mutex_);
  auto node = used_.extract(address);
  if (!node)
    throw Fault(Fault::Kind::OutOfBounds,
                fmt::format("free of {:#x}, which is freed already or not from malloc", address),
                "Free each pointer from a kernel's malloc once.");
  const auto joinWithNext = [&](auto range) {
    const auto next = std::next(range);
    if (next == free_.end() || range->first + range->second != next->first) return;
    range->second += next->second;
    free_.erase(next);
  };
  const auto range = free_.insert(std::move(node)).position;
  joinWithNext(range);
  if (range != free_.begin()) joinWithNext(std::prev(range));
}

std::uint64_t DeviceServices::workspace(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  if (workspace_ == 0) workspace_ = memory_.allocate(size);
  return workspace_;
}

bool DeviceServices::setHeapSize(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  if (!heapMade_) heapSize_ = size;
  return !heapMade_;
}

} // namespace crosslane::sim
