#pragma once

#include "core/run/kernels/inventory.h"
#include "core/run/programs/trace.h"

namespace crosslane {

/// An address, and where it leads.
struct Link {
  /// Null for the launch's arguments.
  std::shared_ptr<Allocation> holder;
  std::size_t offset = 0;
  Place target;
  std::string name;
  /// Otherwise it may be a number that only looks like one, so it is never changed.
  bool isDeclared = true;
};

struct Reached {
  /// The variables, then the allocations in the order that they were found.
  std::vector<std::shared_ptr<Allocation>> allocations;
  /// Each comes after the one that led to its holder.
  std::vector<Link> links;
};

/// Follows the pointers from a launch's arguments and the variables, and gives what they lead to its name and layout.
/// Then it follows the other values that lie within an allocation.
Reached followPointers(const TraceReader& trace, const TracedLaunch& launch, const KernelInfo& kernel,
                       const Inventory& inventory);

/// Where each parameter starts in TracedLaunch::arguments, then their whole size.
std::vector<std::size_t> argumentOffsets(const KernelInfo& kernel);

/// The layout of an allocation as it looks from an offset on.
Layout layoutFrom(const Layout& layout, std::size_t offset);

} // namespace crosslane
