#include "core/session/measures.h"

#include "core/base/text.h"

#include <QLocale>
#include <fmt/core.h>

#include <array>
#include <cmath>

namespace crosslane {

std::optional<double> intensityOf(const Work& work) {
  const std::uint64_t bytes = work.counters.bytesRead + work.counters.bytesWritten;
  if (work.flops == 0 || bytes == 0) return std::nullopt;
  return static_cast<double>(work.flops) / static_cast<double>(bytes);
}

std::vector<Reading> readingsOf(const KernelProfile& kernel, unsigned lanes) {
  using enum Reading::Unit;
  std::vector<Reading> readings;
  const auto add = [&](const char* key, const char* name, Reading::Unit unit, auto value) {
    readings.push_back({key, name, unit, static_cast<double>(value)});
  };
  if (const std::optional<Timing>& timing = kernel.timing) {
    add("median_ms", "Time, median", Milliseconds, timing->median);
    add("least_ms", "Time, least", Milliseconds, timing->least);
    add("most_ms", "Time, most", Milliseconds, timing->most);
  }
  for (const HardwareCounter& counter : kernel.counters)
    readings.push_back({counter.name, counter.name + (counter.unit.empty() ? "" : ", " + counter.unit),
                        counter.value == std::floor(counter.value) ? Count : Ratio, counter.value});
  const abi::Counters& counts = kernel.total.counters;
  if (counts.executions == 0) return readings;
  add("executions", "Instructions, by whole waves", Count, counts.executions);
  add("active_lanes_percent", "Active lanes", Percent, 100.0 * counts.activeLanes / counts.executions / lanes);
  add("bytes_read", "Bytes read", Count, counts.bytesRead);
  add("bytes_written", "Bytes written", Count, counts.bytesWritten);
  add("sectors", "Sectors touched", Count, counts.sectors);
  add("ideal_sectors", "Sectors, ideal", Count, counts.idealSectors);
  add("bank_conflicts", "Bank conflicts", Count, counts.bankConflicts);
  add("flops", "FLOPs", Count, kernel.total.flops);
  if (const std::optional<double> intensity = intensityOf(kernel.total))
    add("flops_per_byte", "FLOPs per byte", Ratio, *intensity);
  return readings;
}

std::string formatReading(Reading::Unit unit, double value) {
  switch (unit) {
  case Reading::Unit::Count: return QLocale(QLocale::English).toString(value, 'f', 0).toStdString();
  case Reading::Unit::Percent: return fmt::format("{:.1f}%", value);
  case Reading::Unit::Ratio:
    return value < 100 ? fmt::format("{:.3g}", value) : formatReading(Reading::Unit::Count, value);
  case Reading::Unit::Milliseconds: break;
  }
  return value > 0 && value < 1 ? fmt::format("{:.4g} µs", value * 1000) : fmt::format("{:.5g} ms", value);
}

std::string describeChange(double before, double after) {
  if (before == after) return "same";
  if (before == 0) return "from 0";
  const double ratio = after / before;
  if (std::abs(ratio - 1) < 0.0005) return ratio > 1 ? "+<0.1%" : "-<0.1%";
  return ratio >= 2 ? fmt::format("×{:.1f}", ratio) : fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::span<const HeatMeasure> heatMeasures() {
  static constexpr std::array<HeatMeasure, 6> measures{{
      {"Instructions", [](const Work& work, unsigned) { return work.counters.executions; }},
      {"Idle lanes",
       [](const Work& work, unsigned lanes) { return work.counters.executions * lanes - work.counters.activeLanes; }},
      {"Bytes moved", [](const Work& work, unsigned) { return work.counters.bytesRead + work.counters.bytesWritten; }},
      {"Excess sectors",
       [](const Work& work, unsigned) {
         return work.counters.sectors - std::min(work.counters.sectors, work.counters.idealSectors);
       }},
      {"Bank conflicts", [](const Work& work, unsigned) { return work.counters.bankConflicts; }},
      {"FLOPs", [](const Work& work, unsigned) { return work.flops; }},
  }};
  return measures;
}

std::span<const CardPeaks> knownCards() {
  static constexpr std::array<CardPeaks, 8> cards{{
      {"H100 SXM", "H100 80GB HBM3", "sm_90", 67, 3.35},
      {"H200 SXM", "H200", "sm_90", 67, 4.8},
      {"A100 SXM 80 GB", "A100-SXM4-80GB", "sm_80", 19.5, 2.04},
      {"RTX 4090", "RTX 4090", "sm_89", 82.6, 1.01},
      {"MI300X", "MI300X", "gfx942", 163.4, 5.3},
      {"MI355X", "MI355X", "gfx950", 157.3, 8},
      {"MI210", "MI210", "gfx90a", 22.6, 1.6},
      {"RX 7900 XTX", "7900 XTX", "gfx1100", 61.4, 0.96},
  }};
  return cards;
}

const CardPeaks* cardFor(const GpuIdentity& gpu) {
  const CardPeaks* relative = nullptr;
  for (const CardPeaks& card : knownCards()) {
    if (contains(gpu.model, card.model)) return &card;
    if (relative == nullptr && card.architecture == gpu.architecture) relative = &card;
  }
  return relative;
}

} // namespace crosslane
