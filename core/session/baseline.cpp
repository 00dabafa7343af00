#include "core/session/baseline.h"

#include "core/base/error.h"
#include "core/run/devices.h"
#include "core/source/text_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace crosslane {
namespace {

constexpr const char* baselineFormat = "crosslane-baseline";
constexpr int baselineVersion = 1;

} // namespace

std::size_t occurrenceOf(const ProfileReport& report, std::size_t index) {
  return std::ranges::count(std::span(report.kernels).first(index), report.kernels[index].kernel,
                            &KernelProfile::kernel);
}

void Baseline::add(const ProfileReport& report) {
  const std::string device = describeDevice(report.device);
  std::erase_if(kernels, [&](const Kernel& kernel) {
    return kernel.device == device && std::ranges::count(report.kernels, kernel.name, &KernelProfile::kernel) != 0;
  });
  for (const KernelProfile& kernel : report.kernels) {
    Kernel& added = kernels.emplace_back(Kernel{device, kernel.kernel, kernel.detail});
    for (const Reading& reading : readingsOf(kernel, report.lanes)) added.figures[reading.key] = reading.value;
  }
}

const Baseline::Kernel* Baseline::find(const ProfileReport& report, std::size_t index) const {
  const std::string device = describeDevice(report.device);
  std::size_t earlier = occurrenceOf(report, index);
  for (const Kernel& kernel : kernels)
    if (kernel.device == device && kernel.name == report.kernels[index].kernel && earlier-- == 0) return &kernel;
  return nullptr;
}

Path baselineFileFor(const Path& source) { return Path(source).replace_extension(".baseline.json"); }

Baseline readBaseline(const Path& file) {
  const auto notOne = [&] {
    return Error(file.string() + " is not a baseline", "Name a file that Crosslane saved as one, or a new file.");
  };
  try {
    const auto json = nlohmann::json::parse(readJsonText(file, maxSourceBytes));
    if (json.at("format") != baselineFormat) throw notOne();
    if (const nlohmann::json& version = json.at("version"); version != baselineVersion)
      throw Error(fmt::format("{} is a baseline of version {}, and this Crosslane reads version {}", file.string(),
                              version.dump(), baselineVersion),
                  "Update Crosslane, or save a new baseline under another name.");
    Baseline baseline{file};
    for (const nlohmann::json& kernel : json.at("kernels"))
      baseline.kernels.push_back({kernel.at("device"), kernel.at("kernel"), kernel.at("detail"), kernel.at("figures")});
    return baseline;
  } catch (const nlohmann::json::exception&) {
    throw notOne();
  }
}

Baseline saveBaseline(const Path& file, const std::vector<const ProfileReport*>& reports) {
  using Json = nlohmann::ordered_json;
  Baseline baseline = std::filesystem::exists(file) ? readBaseline(file) : Baseline{file};
  for (const ProfileReport* report : reports) baseline.add(*report);
  Json json{{"format", baselineFormat}, {"version", baselineVersion}, {"kernels", Json::array()}};
  for (const Baseline::Kernel& kernel : baseline.kernels)
    json["kernels"].push_back(
        {{"device", kernel.device}, {"kernel", kernel.name}, {"detail", kernel.detail}, {"figures", kernel.figures}});
  writeFile(file, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
  return baseline;
}

std::string compareWithBaseline(const ProfileReport& report, const Baseline& baseline) {
  constexpr const char* row = "  {:<30} {:>16} {:>16} {:>8}\n";
  std::string text;
  for (std::size_t i = 0; i < report.kernels.size(); ++i) {
    const KernelProfile& kernel = report.kernels[i];
    const Baseline::Kernel* before = baseline.find(report, i);
    if (before == nullptr) {
      text += fmt::format("\n{}: the baseline has none on {}\n", kernel.kernel, describeDevice(report.device));
      continue;
    }
    text += fmt::format("\n{}{}\n", kernel.kernel,
                        before->detail == kernel.detail ? "" : ", whose baseline is of " + before->detail);
    text += fmt::format(row, "", "baseline", "now", "change");
    for (const Reading& reading : readingsOf(kernel, report.lanes))
      if (const auto figure = before->figures.find(reading.key); figure != before->figures.end())
        text += fmt::format(row, reading.name, formatReading(reading.unit, figure->second),
                            formatReading(reading.unit, reading.value), describeChange(figure->second, reading.value));
  }
  return text;
}

} // namespace crosslane
