#include "core/run/trials/trial.h"

#include "core/base/error.h"

#include <algorithm>

namespace crosslane {
namespace {

constexpr std::size_t smallVariableBytes = 1 << 20;

void neutralise(const Trial& trial, const LaunchResult& result, Snapshot& snapshot) {
  std::map<std::uint64_t, std::size_t> buffers;
  for (std::size_t i = 0; i < result.buffers.size(); ++i) buffers[result.addresses[i]] = i;
  for (const JobPointer& pointer : trial.launch.pointers) buffers[result.addresses[pointer.target]] = pointer.target;
  buffers.erase(0);
  for (std::size_t i = 0; i < snapshot.size(); ++i)
    neutraliseAddresses(trial.regions[i].layout, snapshot[i],
                        [&](std::uint64_t address) -> std::optional<std::uint64_t> {
                          const auto above = buffers.upper_bound(address);
                          if (above == buffers.begin()) return std::nullopt;
                          const auto [start, buffer] = *std::prev(above);
                          if (address - start > snapshot[buffer].size()) return std::nullopt;
                          return neutralAddress(buffer, address - start);
                        });
}

void checkShape(const Trial& trial, const LaunchResult& result) {
  const auto size = [](const std::string& bytes) { return bytes.size(); };
  if (!std::ranges::equal(trial.launch.buffers, result.buffers, {}, size, size) ||
      result.addresses.size() != result.buffers.size() + result.variables.size() ||
      result.variables.size() != trial.launch.variables.size())
    throw Error("a result does not belong to its launch", "Run the job again.");
}

} // namespace

void neutraliseAddresses(const Layout& layout, std::string& bytes,
                         const std::function<std::optional<std::uint64_t>(std::uint64_t)>& translate) {
  // Memory of no known type may hold them too.
  if (layout.size == 1) return neutraliseAddresses(Layout::of(Scalar::U64), bytes, translate);
  const auto holdsAddresses = [](const Field& field) { return sizeOf(field.type) == 8 && !isFloat(field.type); };
  if (std::ranges::none_of(layout.fields, holdsAddresses)) return;
  layout.forEach(bytes.size(), [&](const Field& field, std::size_t, std::size_t offset) {
    if (!holdsAddresses(field)) return;
    const std::uint64_t value = loadBits(field.type, bytes, offset);
    storeBits(field.type, bytes, offset,
              translate(value).value_or(field.type == Scalar::Pointer && value != 0 ? addressElsewhere : value));
  });
}

std::size_t Trial::addBuffer(Region region, std::string bytes) {
  regions.insert(regions.begin() + std::ssize(launch.buffers), std::move(region));
  launch.buffers.push_back(std::move(bytes));
  return launch.buffers.size() - 1;
}

void Trial::addPointer(const JobPointer& pointer) {
  launch.pointers.push_back(pointer);
  storeBits(Scalar::Pointer, launch.holderOf(pointer), pointer.offset,
            neutralAddress(pointer.target, pointer.targetOffset));
}

void Trial::reverse() {
  launch.reverseOrder = true;
  description += ", waves in reverse order";
}

void Trial::watchVariables(const KernelInfo& kernel, const Inventory& inventory) {
  for (const VariableInfo& variable : inventory.variables) {
    if (variable.size > smallVariableBytes && !kernel.habits.variables.contains(variable.symbol)) continue;
    launch.variables.push_back({variable.symbol});
    regions.push_back(
        {.name = variableName(variable.symbol), .layout = variable.layout, .onlyIfChanged = !variable.isDeclared});
  }
}

Snapshot snapshotBefore(const Trial& trial, const LaunchResult& result) {
  checkShape(trial, result);
  JobLaunch placed = trial.launch;
  placed.placePointers(result.addresses);
  Snapshot snapshot = std::move(placed.buffers);
  for (std::size_t i = 0; i < result.variables.size(); ++i) {
    const std::string& initial = result.variables[i].initial;
    snapshot.push_back(placed.variables[i].bytes.empty() || initial.empty() ? initial : placed.variables[i].bytes);
  }
  neutralise(trial, result, snapshot);
  return snapshot;
}

Snapshot snapshotAfter(const Trial& trial, const LaunchResult& result) {
  checkShape(trial, result);
  Snapshot snapshot = result.buffers;
  for (const VariableResult& variable : result.variables) snapshot.push_back(variable.bytes);
  neutralise(trial, result, snapshot);
  return snapshot;
}

} // namespace crosslane
