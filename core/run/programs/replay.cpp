#include "core/run/programs/replay.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/run/programs/pointers.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

using Holder = JobPointer::Holder;

/// Padding may hold anything, an old address included.
std::string withoutPadding(const TracedLaunch& launch, const KernelInfo& kernel) {
  std::string bytes(launch.arguments.size(), '\0');
  const std::vector<std::size_t> offsets = argumentOffsets(kernel);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    for (const Field& field : kernel.parameters[i].layout.fields)
      launch.arguments.copy(&bytes[offsets[i] + field.offset], sizeOf(field.type), offsets[i] + field.offset);
  return bytes;
}

std::optional<Trial> makeReplay(const TraceReader& trace, const TracedLaunch& launch, const KernelInfo& kernel,
                                const Inventory& inventory) {
  const Reached reached = followPointers(trace, launch, kernel, inventory);
  const std::string arguments = kernel.isDeclared ? withoutPadding(launch, kernel) : launch.arguments;
  Trial trial{{kernel.symbol, launch.shape.grid, launch.shape.block, launch.shape.sharedBytes}};
  trial.watchVariables(kernel, inventory);
  const std::vector<std::size_t> offsets = argumentOffsets(kernel);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    trial.launch.arguments.push_back(arguments.substr(offsets[i], kernel.parameters[i].layout.size));

  std::map<const Allocation*, JobPointer> homes;
  for (const std::shared_ptr<Allocation>& allocation : reached.allocations) {
    const std::string& bytes = trace.bytesOf(*allocation);
    if (allocation->symbol.empty()) {
      homes[allocation.get()] = {Holder::Buffer, trial.addBuffer({allocation->name, allocation->layout}, bytes)};
      trial.launch.addresses.push_back(allocation->address);
      continue;
    }
    // A variable with addresses of functions in it keeps each side's own.
    const bool hasPointers = std::ranges::count(allocation->layout.fields, Scalar::Pointer, &Field::type) != 0;
    if (hasPointers && std::ranges::count(reached.links, allocation, &Link::holder) == 0) continue;
    for (std::size_t i = 0; i < trial.launch.variables.size(); ++i)
      if (variableName(trial.launch.variables[i].symbol) == variableName(allocation->symbol)) {
        trial.launch.variables[i].bytes = bytes;
        homes[allocation.get()] = {Holder::Variable, i};
      }
  }
  for (const Link& link : reached.links) {
    const auto target = homes.find(link.target.allocation.get());
    const bool isInBuffer = link.target.allocation->symbol.empty();
    if (target == homes.end() || (!link.isDeclared && !isInBuffer)) return std::nullopt;
    trial.launch.needsAddresses |= !link.isDeclared;
    if (!link.isDeclared) continue;
    const std::size_t region = target->second.index + (isInBuffer ? 0 : trial.launch.buffers.size());
    const std::size_t argument = std::ranges::upper_bound(offsets, link.offset) - offsets.begin() - 1;
    if (!link.holder)
      trial.addPointer({Holder::Argument, argument, link.offset - offsets[argument], region, link.target.offset});
    else if (const auto home = homes.find(link.holder.get()); home != homes.end())
      trial.addPointer({home->second.holder, home->second.index, link.offset, region, link.target.offset});
  }
  return trial;
}

} // namespace

const KernelInfo& kernelOf(const TracedLaunch& launch, const Inventory& inventory) {
  for (const KernelInfo& kernel : inventory.kernels)
    if (demangle(kernel.symbol) == launch.symbol) return kernel;
  throw Error("the program's trace is of other kernels", "Run it again.");
}

std::vector<Replay> extractLaunches(const Recording& recording, const Inventory& inventory,
                                    const std::function<bool(std::size_t, const KernelInfo&)>& wanted) {
  std::vector<Replay> replays;
  TraceReader trace = recording.trace();
  for (std::size_t index = 0; const std::optional<TracedLaunch> launch = trace.nextLaunch(); ++index) {
    trace.copies.clear();
    const KernelInfo& kernel = kernelOf(*launch, inventory);
    if (!wanted(index, kernel)) continue;
    replays.push_back({index, &kernel, makeReplay(trace, *launch, kernel, inventory)});
    if (replays.back().trial)
      replays.back().trial->description =
          fmt::format("launch {} of the program, run by itself on the original's inputs", index + 1);
  }
  return replays;
}

} // namespace crosslane
