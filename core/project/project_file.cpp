#include "core/project/project_file.h"

#include "core/base/error.h"
#include "core/source/text_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace crosslane {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

static void to_json(OrderedJson& json, const Generator& generator) {
  json = {{"output", generator.output}, {"command", generator.command}};
}

static void from_json(const Json& json, Generator& generator) {
  json.at("output").get_to(generator.output);
  json.at("command").get_to(generator.command);
  if (generator.command.empty()) throw Error("a generator has an empty command");
}

static void to_json(OrderedJson& json, const Dismissal& dismissal) {
  json = {{"file", dismissal.file}, {"id", dismissal.id}, {"code", dismissal.code}, {"reason", dismissal.reason}};
}

static void from_json(const Json& json, Dismissal& dismissal) {
  json.at("file").get_to(dismissal.file);
  json.at("id").get_to(dismissal.id);
  json.at("code").get_to(dismissal.code);
  json.at("reason").get_to(dismissal.reason);
}

namespace {

constexpr int formatVersion = 1;
constexpr std::uint64_t largestFile = 4 << 20;

void forEachKey(auto& settings, auto& launches, const auto& visit) {
  visit("portFolder", settings.portFolder);
  visit("buildFolder", settings.buildFolder);
  visit("includeFolders", settings.includeFolders);
  visit("defines", settings.defines);
  visit("standard", settings.standard);
  visit("cudaArchitecture", settings.cudaArchitecture);
  visit("hipArchitecture", settings.hipArchitecture);
  visit("cudaFolder", settings.cudaFolder);
  visit("rocmFolder", settings.rocmFolder);
  visit("on", settings.on);
  visit("against", settings.against);
  visit("portStrings", settings.portStrings);
  visit("nativeWarps", settings.nativeWarps);
  visit("launches", launches);
  visit("generators", settings.generators);
  visit("dismissed", settings.dismissals);
}

ProjectSettings settingsFrom(Json json) {
  if (!json.is_object() || !json.contains("version")) throw Error("it has no \"version\"");
  if (json["version"] != formatVersion)
    throw Error(
        fmt::format("it has version {}, and this Crosslane reads version {}", json["version"].dump(), formatVersion));
  json.erase("version");
  ProjectSettings settings;
  std::map<std::string, std::string> launches;
  forEachKey(settings, launches, [&](const char* key, auto& value) {
    try {
      if (json.contains(key)) json[key].get_to(value);
    } catch (const Json::exception& error) {
      throw Error(fmt::format("\"{}\" is wrong: {}", key, error.what()));
    }
    json.erase(key);
  });
  if (!json.empty()) throw Error(fmt::format("\"{}\" is not a setting", json.begin().key()));
  settings.launches.insert(launches.begin(), launches.end());
  return settings;
}

} // namespace

ProjectSettings parseProjectFile(const Path& file) {
  const std::string text = readJsonText(file, largestFile);
  try {
    return settingsFrom(Json::parse(text));
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot read the project file {}: {}", file.string(), error.what()),
                "Correct it, or delete it to go back to the defaults.");
  }
}

void writeProjectFile(const Path& file, const ProjectSettings& settings) {
  OrderedJson json{{"version", formatVersion}};
  const std::map<std::string, std::string> launches(settings.launches.begin(), settings.launches.end());
  forEachKey(settings, launches, [&]<class T>(const char* key, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      if (value) json[key] = true;
    } else if (!value.empty()) {
      json[key] = value;
    }
  });
  writeText(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

} // namespace crosslane
