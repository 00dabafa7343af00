#include "core/run/job.h"

#include "core/base/error.h"
#include "core/base/json_nesting.h"
#include "core/run/programs/program_job.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <unordered_map>
#include <utility>

namespace crosslane {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuIdentity, model, architecture, simulated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobPointer, holder, index, offset, target, targetOffset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobWatch, region, offset)

namespace abi {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Store, block, thread, instruction)
} // namespace abi

NLOHMANN_JSON_SERIALIZE_ENUM(GpuApi, {{GpuApi::Cuda, "cuda"}, {GpuApi::Hip, "hip"}})
// A name that is not here reads as the first.
NLOHMANN_JSON_SERIALIZE_ENUM(LaunchResult::Status, {{LaunchResult::Status::Failed, "failed"},
                                                    {LaunchResult::Status::Ran, "ran"},
                                                    {LaunchResult::Status::Faulted, "faulted"},
                                                    {LaunchResult::Status::TimedOut, "timed out"},
                                                    {LaunchResult::Status::Refused, "refused"},
                                                    {LaunchResult::Status::Skipped, "skipped"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramEnding, kind, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramJob, api, purpose, arguments, workingFolder, libraryFolders, environment,
                                   parameterSizes, variables, fill, secondsAllowed)

namespace {

using Json = nlohmann::json;

constexpr std::uint64_t maxDocumentBytes = 256 << 20;
constexpr int formatVersion = 3;

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

/// NAME.json, whose `[offset, size]` pairs stand for runs of bytes in NAME.bin.
struct Document {
  Json json;
  std::string data;
  /// The launches of a job have much in common. The keys are views of the caller's strings.
  std::unordered_map<std::string_view, std::size_t> stored;

  Json store(const std::string& bytes) {
    const auto [entry, isNew] = stored.emplace(bytes, data.size());
    if (isNew) data += bytes;
    return {entry->second, bytes.size()};
  }

  std::string load(const Json& place) const {
    const auto offset = place.at(0).get<std::size_t>();
    const auto size = place.at(1).get<std::size_t>();
    if (offset > data.size() || size > data.size() - offset) throw std::out_of_range("its data is cut short");
    return data.substr(offset, size);
  }

  void write(const Path& stem) {
    json["format"] = formatVersion;
    writeFile(stem.string() + ".bin", data);
    writeFile(stem.string() + ".json", dump(json));
  }
};

/// The library casts any number to the integer that is asked for, which is undefined where it does not fit.
void checkFractions(const Json& json) {
  if (json.is_number_float() && (json < 0 || json > INT32_MAX)) throw std::out_of_range("a number is out of range");
  if (json.is_structured())
    for (const Json& part : json) checkFractions(part);
}

template <class Decode> auto readDocument(const Path& stem, const Decode& decode) {
  const std::string name = stem.string() + ".json";
  const std::string text = readFile(name, maxDocumentBytes);
  checkJsonNesting(text, name);
  Document document{.data = readFile(stem.string() + ".bin")};
  try {
    document.json = Json::parse(text);
    checkFractions(document.json);
    if (const int version = document.json.at("format"); version != formatVersion)
      throw std::out_of_range(fmt::format("it has format {}, not {}", version, formatVersion));
    return decode(document);
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot use {}: {}", name, error.what()),
                "Make the job again, and run it with the crosslane-runner of the same version.");
  }
}

Path resultStem(const Path& folder, std::size_t launch) { return folder / fmt::format("result-{}", launch); }

void checkPointer(JobLaunch& launch, const JobPointer& pointer) {
  const std::string& holder = launch.holderOf(pointer);
  if (pointer.offset > holder.size() || holder.size() - pointer.offset < sizeof(std::uint64_t) ||
      pointer.target >= launch.buffers.size() + launch.variables.size())
    throw std::out_of_range("a pointer is out of place");
}

JobLaunch decodeLaunch(const Document& document, const Json& json) {
  JobLaunch launch{.symbol = json.at("symbol"),
                   .grid = json.at("grid"),
                   .block = json.at("block"),
                   .sharedBytes = json.at("shared_bytes"),
                   .pointers = json.at("pointers"),
                   .timeLimit = std::chrono::milliseconds(json.at("time_limit_ms").get<std::uint32_t>()),
                   .fuseMultiplyAdd = json.at("fuse"),
                   .reverseOrder = json.at("reverse"),
                   .timedRuns = json.at("timed_runs"),
                   .countAll = json.at("count_all"),
                   .addresses = json.at("addresses"),
                   .needsAddresses = json.at("needs_addresses")};
  if (json.contains("watch")) launch.watch = json["watch"].get<JobWatch>();
  for (const Json& argument : json.at("arguments")) launch.arguments.push_back(document.load(argument));
  for (const Json& buffer : json.at("buffers")) launch.buffers.push_back(document.load(buffer));
  for (const Json& entry : json.at("variables"))
    launch.variables.push_back({entry.at("symbol"), document.load(entry.at("bytes"))});
  for (const JobPointer& pointer : launch.pointers) checkPointer(launch, pointer);
  if (!launch.addresses.empty() && launch.addresses.size() != launch.buffers.size())
    throw std::out_of_range("a buffer has no address");
  return launch;
}

} // namespace

std::string& JobLaunch::holderOf(const JobPointer& pointer) {
  if (pointer.holder == JobPointer::Holder::Variable) return variables.at(pointer.index).bytes;
  return (pointer.holder == JobPointer::Holder::Buffer ? buffers : arguments).at(pointer.index);
}

void JobLaunch::placePointers(const std::vector<std::uint64_t>& places) {
  for (const JobPointer& pointer : pointers) {
    const std::uint64_t address = places.at(pointer.target) + pointer.targetOffset;
    std::memcpy(&holderOf(pointer)[pointer.offset], &address, sizeof address);
  }
}

void writeJob(const Path& folder, const Job& job) {
  Document document;
  document.json = {{"api", job.api},
                   {"module", document.store(job.module)},
                   {"launches", Json::array()},
                   {"counters", job.hardwareCounters}};
  for (const JobLaunch& launch : job.launches) {
    Json json{{"symbol", launch.symbol},
              {"grid", launch.grid},
              {"block", launch.block},
              {"shared_bytes", launch.sharedBytes},
              {"time_limit_ms", launch.timeLimit.count()},
              {"pointers", launch.pointers},
              {"fuse", launch.fuseMultiplyAdd},
              {"reverse", launch.reverseOrder},
              {"timed_runs", launch.timedRuns},
              {"count_all", launch.countAll},
              {"addresses", launch.addresses},
              {"needs_addresses", launch.needsAddresses}};
    if (launch.watch) json["watch"] = *launch.watch;
    json["arguments"] = json["buffers"] = json["variables"] = Json::array();
    for (const std::string& argument : launch.arguments) json["arguments"].push_back(document.store(argument));
    for (const std::string& buffer : launch.buffers) json["buffers"].push_back(document.store(buffer));
    for (const JobVariable& variable : launch.variables)
      json["variables"].push_back({{"symbol", variable.symbol}, {"bytes", document.store(variable.bytes)}});
    document.json["launches"].push_back(std::move(json));
  }
  document.write(folder / "job");
}

Job readJob(const Path& folder) {
  return readDocument(folder / "job", [](const Document& document) {
    Job job{.api = document.json.at("api"),
            .module = document.load(document.json.at("module")),
            .hardwareCounters = document.json.at("counters")};
    for (const Json& launch : document.json.at("launches")) job.launches.push_back(decodeLaunch(document, launch));
    return job;
  });
}

void writeResult(const Path& folder, std::size_t launch, const LaunchResult& result) {
  Document document;
  const std::string counts = formatCounts(result.instructions);
  Json& json = document.json;
  json = {{"status", result.status},
          {"cause", result.cause},
          {"cure", result.cure},
          {"waited_ms", result.waited.count()},
          {"addresses", result.addresses},
          {"device_ms", result.deviceMilliseconds},
          {"instructions", document.store(counts)},
          {"printed", document.store(result.printed)}};
  if (result.watchedStore) json["store"] = *result.watchedStore;
  json["buffers"] = json["variables"] = Json::array();
  for (const std::string& buffer : result.buffers) json["buffers"].push_back(document.store(buffer));
  for (const VariableResult& variable : result.variables)
    json["variables"].push_back(
        {{"bytes", document.store(variable.bytes)}, {"initial", document.store(variable.initial)}});
  document.write(resultStem(folder, launch));
}

LaunchResult readResult(const Path& folder, std::size_t launch) {
  return readDocument(resultStem(folder, launch), [](const Document& document) {
    const Json& json = document.json;
    LaunchResult result{.status = json.at("status"),
                        .cause = json.at("cause"),
                        .cure = json.at("cure"),
                        .addresses = json.at("addresses"),
                        .deviceMilliseconds = json.at("device_ms"),
                        .waited = std::chrono::milliseconds(json.at("waited_ms").get<std::uint32_t>()),
                        .instructions = parseCounts(document.load(json.at("instructions"))),
                        .printed = document.load(json.at("printed"))};
    if (json.contains("store")) result.watchedStore = json["store"].get<abi::Store>();
    for (const Json& buffer : json.at("buffers")) result.buffers.push_back(document.load(buffer));
    for (const Json& variable : json.at("variables"))
      result.variables.push_back({document.load(variable.at("initial")), document.load(variable.at("bytes"))});
    return result;
  });
}

bool holdsProgramJob(const Path& folder) { return std::filesystem::exists(folder / "program-job.json"); }

void writeProgramJob(const Path& folder, const ProgramJob& job) { Document{.json = job}.write(folder / "program-job"); }

ProgramJob readProgramJob(const Path& folder) {
  return readDocument(folder / "program-job", [](const Document& document) { return document.json.get<ProgramJob>(); });
}

void writeEnding(const Path& folder, const ProgramEnding& ending) { Document{.json = ending}.write(folder / "ending"); }

ProgramEnding readEnding(const Path& folder) {
  return readDocument(folder / "ending", [](const Document& document) { return document.json.get<ProgramEnding>(); });
}

std::string formatCounts(const std::vector<InstructionCounts>& instructions) {
  std::string bytes;
  for (const InstructionCounts& instruction : instructions)
    bytes.append(reinterpret_cast<const char*>(&instruction.counters), sizeof instruction.counters)
        .append(instruction.text + '\0' + instruction.source + '\0');
  return bytes;
}

std::vector<InstructionCounts> parseCounts(std::string_view bytes) {
  const auto take = [&](std::size_t size, std::size_t separator) {
    if (size > bytes.size()) throw Error("the simulator's counts are cut short", "Run the job again.");
    return std::exchange(bytes, bytes.substr(size + separator)).substr(0, size);
  };
  std::vector<InstructionCounts> instructions;
  while (!bytes.empty()) {
    InstructionCounts& instruction = instructions.emplace_back();
    std::memcpy(&instruction.counters, take(sizeof instruction.counters, 0).data(), sizeof instruction.counters);
    instruction.text = take(bytes.find('\0'), 1);
    instruction.source = take(bytes.find('\0'), 1);
  }
  return instructions;
}

std::string formatGpuList(const std::vector<GpuIdentity>& gpus) { return dump(gpus); }

std::vector<GpuIdentity> parseGpuList(std::string_view text) {
  checkJsonNesting(text, "the list of devices");
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw Error(fmt::format("cannot read crosslane-runner's list of devices: {}", error.what()),
                "Build or install Crosslane again.");
  }
}

} // namespace crosslane
