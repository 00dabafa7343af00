#include "core/run/compare/evidence.h"

#include <random>

namespace crosslane {
namespace {

constexpr int nudgedRuns = 4;

/// Run 0 moves every float away from zero, which moves even a long sum. The others move them at random.
JobLaunch nudged(const Trial& trial, int run) {
  JobLaunch launch = trial.launch;
  std::mt19937_64 random(run);
  for (std::size_t i = 0; i < trial.regions.size(); ++i) {
    std::string& bytes =
        i < launch.buffers.size() ? launch.buffers[i] : launch.variables[i - launch.buffers.size()].bytes;
    trial.regions[i].layout.forEach(bytes.size(), [&](const Field& field, std::size_t, std::size_t offset) {
      if (!isFloat(field.type)) return;
      const std::uint64_t bits = loadBits(field.type, bytes, offset);
      const std::uint64_t moved =
          run == 0 || random() % 2 == 0 ? bits + nudgeUlps(field.type) : bits - nudgeUlps(field.type);
      if (std::isnormal(toDouble(field.type, bits)) && std::isnormal(toDouble(field.type, moved)))
        storeBits(field.type, bytes, offset, moved);
    });
  }
  return launch;
}

bool holdsFloats(const Region& region) {
  return std::ranges::any_of(region.layout.fields, [](const Field& field) { return isFloat(field.type); });
}

Snapshot snapshotIfRan(const Trial& trial, const LaunchResult& result) {
  return result.status == LaunchResult::Status::Ran ? snapshotAfter(trial, result) : Snapshot();
}

} // namespace

Sensitivity Evidence::sensitivityOf(std::size_t region) const {
  const auto part = [&](const Snapshot& snapshot) { return snapshot.empty() ? std::string_view() : snapshot[region]; };
  Sensitivity sensitivity{part(plain), part(reversed)};
  for (const Snapshot& snapshot : nudged) sensitivity.nudged.push_back(part(snapshot));
  return sensitivity;
}

std::vector<Evidence> gatherEvidence(const std::vector<const Trial*>& trials, BuiltSide& original, BuiltSide& port,
                                     const Pairing& pairing) {
  std::vector<Evidence> evidence(trials.size());
  std::vector<JobLaunch> simulated;
  std::vector<JobLaunch> unfused;
  std::vector<JobLaunch> unfusedForPort;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = *trials[i];
    simulated.insert(simulated.end(), 2, trial.launch);
    simulated.back().reverseOrder = !trial.launch.reverseOrder;
    if (!trial.launch.fuseMultiplyAdd) continue;
    evidence[i].nudged.resize(std::ranges::any_of(trial.regions, holdsFloats) ? nudgedRuns : 0);
    for (int run = 0; run < std::ssize(evidence[i].nudged); ++run) simulated.push_back(nudged(trial, run));
    unfused.emplace_back(trial.launch).fuseMultiplyAdd = false;
    unfusedForPort.push_back(pairing.forPort(unfused.back()));
  }

  const std::vector<LaunchResult> simulations = original.simulate(std::move(simulated));
  if (!unfused.empty()) compileUnfused(original, port);
  const std::vector<LaunchResult> ofOriginal = original.run(std::move(unfused));
  const std::vector<LaunchResult> ofPort = port.run(std::move(unfusedForPort));
  auto next = simulations.begin();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = *trials[i];
    evidence[i].plain = snapshotIfRan(trial, *next++);
    evidence[i].reversed = snapshotIfRan(trial, *next++);
    for (Snapshot& snapshot : evidence[i].nudged) snapshot = snapshotIfRan(trial, *next++);
    if (ofOriginal.empty()) continue;
    evidence[i].unfusedOriginal = snapshotIfRan(trial, ofOriginal[i]);
    evidence[i].unfusedPort = snapshotIfRan(trial, ofPort[i]);
  }
  return evidence;
}

} // namespace crosslane
