#include "core/run/programs/pointers.h"

#include "core/base/error.h"
#include "core/run/kernels/pairing.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {
namespace {

/// An allocation that is carved into arrays of several types gets a field for each value, up to this size.
constexpr std::size_t maxCarvedBytes = 4 << 20;

bool sameFields(const Layout& a, const Layout& b) {
  return a.size == b.size && std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
           return x.offset == y.offset && x.type == y.type && !x.pointee == !y.pointee;
         });
}

Layout combine(const Allocation& allocation) {
  const auto& [start, first] = *allocation.types.begin();
  if (allocation.types.size() == 1 || allocation.size > maxCarvedBytes)
    return layoutFrom(*first, first->size - start % first->size);
  Layout whole{.size = allocation.size};
  for (std::size_t offset = 0; offset < start; ++offset)
    whole.fields.push_back({offset, Scalar::U8, fmt::format("+{}", offset)});
  for (auto part = allocation.types.begin(); part != allocation.types.end(); ++part) {
    const std::size_t end = std::next(part) == allocation.types.end() ? allocation.size : std::next(part)->first;
    part->second->forEach(end - part->first, [&](const Field& field, std::size_t, std::size_t offset) {
      whole.fields.push_back(
          {part->first + offset, field.type, fmt::format("+{}", part->first + offset), field.pointee});
    });
  }
  return whole;
}

void giveType(Allocation& allocation, std::size_t offset, const Layout& layout, const std::string& name) {
  const bool tellsType = offset != allocation.size && layout.size != 0;
  if ((offset == 0 && tellsType) || allocation.name.empty())
    allocation.name = allocation.symbol.empty() ? name : variableName(allocation.symbol);
  if (!tellsType) return;
  // A pointer into the middle of an array tells nothing new.
  if (const auto above = allocation.types.upper_bound(offset); above != allocation.types.begin()) {
    const auto& [start, known] = *std::prev(above);
    if ((offset - start) % layout.size == 0 && sameFields(*known, layout)) return;
  }
  allocation.types[offset] = &layout;
  allocation.layout = combine(allocation);
}

/// Null for padding, which may hold anything, an old address included.
const Field* fieldAt(const Layout& layout, std::size_t offset) {
  offset %= layout.size;
  const auto after = std::ranges::upper_bound(layout.fields, offset, {}, &Field::offset);
  if (after == layout.fields.begin()) return nullptr;
  const Field& field = *std::prev(after);
  return offset < field.offset + sizeOf(field.type) ? &field : nullptr;
}

bool mayHideAddress(const Layout& layout, std::size_t offset) {
  for (std::size_t byte = offset; byte < offset + sizeOf(Scalar::Pointer); ++byte)
    if (const Field* field = fieldAt(layout, byte); field == nullptr || field->type == Scalar::Pointer) return false;
  return true;
}

class Follower {
public:
  Follower(const TraceReader& trace, const TracedLaunch& launch, const KernelInfo& kernel)
      : trace_(trace), launch_(launch), kernel_(kernel), offsets_(argumentOffsets(kernel)) {}

  Reached run(const Inventory& inventory) {
    for (const VariableInfo& variable : inventory.variables)
      if (const auto found = trace_.variables.find(variableName(variable.symbol)); found != trace_.variables.end())
        reach({found->second}, &variable.layout, found->first);
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) followDeclared(kernel_.parameters[i], offsets_[i]);
    followDeclaredInMemory();
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) followHidden(kernel_.parameters[i], offsets_[i]);
    // The list grows as it is gone through.
    for (std::size_t next = 0; next < reached_.allocations.size();) {
      followDeclaredInMemory();
      const std::shared_ptr<Allocation> holder = reached_.allocations[next++];
      for (const std::size_t offset : holder->addressOffsets)
        if (mayHideAddress(holder->layout, offset))
          follow({holder, offset, {}, fmt::format("{:.60}+{}", holder->name, offset), false}, holder->bytes, nullptr);
    }
    return std::move(reached_);
  }

private:
  void reach(const Place& place, const Layout* layout, const std::string& name) {
    static const Layout unknown;
    giveType(*place.allocation, place.offset, layout != nullptr ? *layout : unknown, name);
    if (seen_.insert(place.allocation->number).second) reached_.allocations.push_back(place.allocation);
  }

  void follow(Link link, std::string_view bytes, const Layout* pointee) {
    link.target = trace_.resolve(loadBits(Scalar::Pointer, bytes, link.offset));
    if (!link.target.allocation) return;
    // What the instructions tell of a type never replaces what a declaration does.
    reach(link.target, link.isDeclared || link.target.allocation->types.empty() ? pointee : nullptr, link.name);
    reached_.links.push_back(std::move(link));
  }

  void followDeclared(const ParameterInfo& parameter, std::size_t start) {
    for (const Field& field : parameter.layout.fields)
      if (field.type == Scalar::Pointer)
        follow({.offset = start + field.offset, .name = parameter.name + field.path}, launch_.arguments,
               field.pointee.get());
  }

  void followHidden(const ParameterInfo& parameter, std::size_t start) {
    for (std::size_t offset = 0; offset + sizeOf(Scalar::Pointer) <= parameter.layout.size;
         offset += sizeOf(Scalar::Pointer)) {
      const Field* declared = fieldAt(parameter.layout, offset);
      if (!mayHideAddress(parameter.layout, offset) && (kernel_.isDeclared || declared != nullptr)) continue;
      const auto used = std::ranges::find(parameter.usage.fields, offset, &Field::offset);
      follow({nullptr, start + offset, {}, parameter.name + (declared != nullptr ? declared->path : ""), false},
             launch_.arguments, used != parameter.usage.fields.end() ? used->pointee.get() : nullptr);
    }
  }

  void followDeclaredInMemory() {
    while (searched_ < reached_.allocations.size()) {
      const std::shared_ptr<Allocation> holder = reached_.allocations[searched_++];
      if (std::ranges::count(holder->layout.fields, Scalar::Pointer, &Field::type) == 0) continue;
      // Its name and its layout may change on the way.
      const std::string name = holder->name;
      Layout(holder->layout).forEach(holder->size, [&](const Field& field, std::size_t element, std::size_t offset) {
        if (field.type == Scalar::Pointer)
          follow({.holder = holder, .offset = offset, .name = fmt::format("{:.60}[{}]{}", name, element, field.path)},
                 trace_.bytesOf(*holder), field.pointee.get());
      });
    }
  }

  const TraceReader& trace_;
  const TracedLaunch& launch_;
  const KernelInfo& kernel_;
  std::vector<std::size_t> offsets_;
  Reached reached_;
  std::set<std::size_t> seen_;
  /// How many of the allocations have had their declared pointers followed.
  std::size_t searched_ = 0;
};

} // namespace

std::vector<std::size_t> argumentOffsets(const KernelInfo& kernel) {
  std::vector<std::size_t> offsets{0};
  for (const ParameterInfo& parameter : kernel.parameters)
    offsets.push_back(paddedArgument(offsets.back() + parameter.layout.size));
  return offsets;
}

Layout layoutFrom(const Layout& layout, std::size_t offset) {
  Layout turned = layout;
  for (Field& field : turned.fields) field.offset = (field.offset + layout.size - offset % layout.size) % layout.size;
  std::ranges::sort(turned.fields, {}, &Field::offset);
  return turned;
}

Reached followPointers(const TraceReader& trace, const TracedLaunch& launch, const KernelInfo& kernel,
                       const Inventory& inventory) {
  if (argumentOffsets(kernel).back() != launch.arguments.size())
    throw Error("the program's trace is of other kernels", "Run it again.");
  return Follower(trace, launch, kernel).run(inventory);
}

} // namespace crosslane
