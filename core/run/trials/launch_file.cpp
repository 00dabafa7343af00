#include "core/run/trials/launch_file.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/run/data/npy.h"
#include "core/source/source_file.h"
#include "core/source/text_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace crosslane {
namespace {

using Json = nlohmann::json;
using Holder = JobPointer::Holder;

constexpr std::uint64_t maxLaunchDataBytes = std::uint64_t{4} << 30;
constexpr const char* formatCure = "docs/formats.md describes launch files.";

/// A misspelt `expect` must not pass as a launch that expects nothing.
void checkKeys(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw Error(fmt::format("an object is needed, not {}", object.type_name()));
  for (const auto& item : object.items())
    if (std::ranges::count(known, item.key()) == 0)
      throw Error(fmt::format("\"{}\" is not one of {}", item.key(), fmt::join(known, ", ")));
}

const Json& listAt(const Json& object, const char* key) {
  static const Json none = Json::array();
  const Json& list = object.contains(key) ? object[key] : none;
  if (!list.is_array()) throw Error(fmt::format("\"{}\" must be a list", key));
  return list;
}

std::uint64_t scalarBits(Scalar type, const Json& value) {
  if (isFloat(type) && value.is_number()) return floatBits(type, value.get<double>());
  if (isFloat(type) && (value == "inf" || value == "-inf" || value == "nan"))
    return floatBits(type, std::stod(value.get<std::string>()));
  if (type == Scalar::Bool && value.is_boolean()) return value.get<bool>() ? 1 : 0;
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * sizeOf(type) + (isSigned(type) ? 1 : 0));
  if (value.is_number_unsigned()
          ? value.get<std::uint64_t>() <= highest
          : value.is_number_integer() && isSigned(type) && ~value.get<std::uint64_t>() <= highest)
    return value.get<std::uint64_t>();
  throw Error(fmt::format("{} is not a value of {}", value.dump(), scalarName(type)));
}

std::uint64_t numberAt(const Json& object, const char* key) {
  return scalarBits(Scalar::U32, object.value(key, Json(0U)));
}

std::uint64_t addressIn(const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  std::uint64_t address = 0;
  const char* end = text.data() + text.size();
  if (!text.starts_with("0x") || std::from_chars(text.data() + 2, end, address, 16).ptr != end || address == 0)
    throw Error(fmt::format("{:.80} is not an address such as \"0x2d3b40000000\"", value.dump()));
  return address;
}

Dim3 dimensions(const Json& launch, const char* key) {
  const Json given = launch.value(key, Json(1U));
  const Json list = given.is_array() ? given : Json::array({given});
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  if (list.size() > sizes.size()) throw Error(fmt::format("\"{}\" has more than three sizes", key));
  for (std::size_t i = 0; i < list.size(); ++i) sizes.at(i) = scalarBits(Scalar::U32, list[i]);
  return {sizes[0], sizes[1], sizes[2]};
}

std::size_t alignmentOf(const Json& argument) {
  std::size_t alignment = 1;
  if (argument.contains("struct")) {
    for (const Json& field : listAt(argument, "struct")) alignment = std::max(alignment, alignmentOf(field));
    return alignment;
  }
  const std::optional<Scalar> type =
      argument.is_object() && argument.size() == 1 ? scalarNamed(argument.begin().key()) : std::nullopt;
  return sizeOf(type.value_or(Scalar::Pointer));
}

void pad(std::string& bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

/// NumPy has no structs with padding, no bfloat16 and no pointers, so files hold those as integers.
void adoptDeclared(Layout& layout, const Layout* declared) {
  const bool isRaw = layout.fields.size() == 1 && !isFloat(layout.fields.front().type);
  if (isRaw && declared != nullptr && declared->size > 1 && !declared->fields.empty()) layout = *declared;
}

const KernelInfo& findKernel(const Inventory& inventory, const std::string& name) {
  std::vector<const KernelInfo*> matches;
  std::vector<std::string> names;
  for (const KernelInfo& kernel : inventory.kernels) {
    if (kernel.symbol == name) return kernel;
    if (namesSymbol(name, kernel.symbol)) matches.push_back(&kernel);
    names.push_back(demangle(kernel.symbol));
  }
  if (matches.size() == 1) return *matches.front();
  throw Error(fmt::format("the original has {} kernel named \"{}\"", matches.empty() ? "no" : "more than one", name),
              fmt::format("Name one of: {}.", fmt::join(names, "; ")));
}

class LaunchReader {
public:
  /// `place` follows what is being read, for messages. `bytesRead` counts the arrays of all launches.
  LaunchReader(Path folder, const Inventory& inventory, std::string& place, std::uint64_t& bytesRead)
      : folder_(std::move(folder)), inventory_(inventory), place_(place), bytesRead_(bytesRead) {}

  Trial read(const Json& json) {
    checkKeys(json, {"kernel", "grid", "block", "shared_bytes", "args", "buffers", "symbols"});
    const KernelInfo& kernel = findKernel(inventory_, json.value("kernel", ""));
    trial_.launch = {.symbol = kernel.symbol,
                     .grid = dimensions(json, "grid"),
                     .block = dimensions(json, "block"),
                     .sharedBytes = static_cast<std::uint32_t>(numberAt(json, "shared_bytes"))};
    trial_.watchVariables(kernel, inventory_);
    const Json& arguments = listAt(json, "args");
    if (arguments.size() != kernel.parameters.size())
      throw Error(fmt::format("{} takes {} arguments, not {}", shortName(kernel.symbol), kernel.parameters.size(),
                              arguments.size()));

    const std::string launch = place_;
    for (const Json& buffer : listAt(json, "buffers")) readBuffer(buffer, "", nullptr);
    for (const Json& symbol : listAt(json, "symbols")) readSymbol(symbol);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      place_ = fmt::format("{}, argument {}", launch, i + 1);
      readArgument(arguments[i], kernel.parameters[i]);
    }
    place_ = launch;
    for (auto [pointer, target] : pointers_) {
      if (!target.empty()) pointer.target = regionNamed(target);
      if (pointer.offset + sizeOf(Scalar::Pointer) > trial_.launch.holderOf(pointer).size() ||
          pointer.targetOffset > sizeOfRegion(pointer.target))
        throw Error("a pointer lies, or points, outside its buffer");
      trial_.addPointer(pointer);
    }
    placeBuffers();
    return std::move(trial_);
  }

private:
  NumpyArray readArray(const Path& file) const {
    NumpyArray array = readNumpy(folder_ / file);
    bytesRead_ += array.bytes.size();
    if (bytesRead_ > maxLaunchDataBytes)
      throw Error(fmt::format("the file's arrays add up to more than {} GiB", maxLaunchDataBytes >> 30));
    return array;
  }

  std::size_t regionNamed(const std::string& name) const {
    if (named_.contains(name)) return named_.at(name);
    const auto variable = std::ranges::find(trial_.regions.begin() + std::ssize(trial_.launch.buffers),
                                            trial_.regions.end(), name, &Region::name);
    if (variable == trial_.regions.end()) throw Error(fmt::format("no buffer is named \"{}\"", name));
    return variable - trial_.regions.begin();
  }

  std::size_t sizeOfRegion(std::size_t region) const {
    const JobLaunch& launch = trial_.launch;
    if (region < launch.buffers.size()) return launch.buffers[region].size();
    const std::string& symbol = launch.variables[region - launch.buffers.size()].symbol;
    return std::ranges::find(inventory_.variables, symbol, &VariableInfo::symbol)->size;
  }

  void placeBuffers() {
    JobLaunch& launch = trial_.launch;
    launch.needsAddresses = !placed_.empty();
    if (launch.needsAddresses) launch.addresses.resize(launch.buffers.size());
    for (std::uint64_t free = 0; const auto [address, buffer] : placed_) {
      if (address < free) throw Error("two buffers overlap at their addresses");
      launch.addresses[buffer] = address;
      free = address + std::max<std::size_t>(launch.buffers[buffer].size(), 1);
    }
  }

  std::optional<Expectation> readExpectation(const Json& json, std::size_t size) const {
    const bool tolerant = json.contains("rtol") || json.contains("atol");
    if (!json.contains("expect")) {
      if (tolerant) throw Error("\"rtol\" and \"atol\" need an \"expect\"");
      return std::nullopt;
    }
    const Path file = json["expect"].get<std::string>();
    Expectation expectation{.bytes = readArray(file).bytes, .file = file};
    if (expectation.bytes.size() != size)
      throw Error(fmt::format("{} has {} bytes, and its buffer {}", file.string(), expectation.bytes.size(), size));
    if (tolerant) expectation.tolerance = {json.value("rtol", 0.0), json.value("atol", 0.0)};
    return expectation;
  }

  void readPointers(const Json& json, Holder holder, std::size_t index) {
    for (const Json& pointer : listAt(json, "pointers")) {
      checkKeys(pointer, {"at", "pointer", "offset"});
      pointTo(pointer, {holder, index, numberAt(pointer, "at")});
    }
  }

  void pointTo(const Json& json, JobPointer pointer) {
    pointer.targetOffset = numberAt(json, "offset");
    const std::string target = json.value("pointer", "");
    if (target.empty()) throw Error("\"pointer\" needs the name of a buffer");
    pointers_.emplace_back(pointer, target);
  }

  std::size_t readBuffer(const Json& json, std::string name, const Layout* declared) {
    checkKeys(json, {"buffer", "expect", "rtol", "atol", "name", "pointers", "address"});
    NumpyArray array = readArray(json.at("buffer").get<std::string>());
    Region region{json.value("name", name.empty() ? json["buffer"].get<std::string>() : std::move(name)),
                  Layout::of(array.type), readExpectation(json, array.bytes.size())};
    adoptDeclared(region.layout, declared);
    const std::size_t index = trial_.addBuffer(std::move(region), std::move(array.bytes));
    if (json.contains("name") && !named_.emplace(json["name"], index).second)
      throw Error(fmt::format("two buffers are named {}", json["name"].dump()));
    if (json.contains("address")) placed_.emplace(addressIn(json["address"]), index);
    readPointers(json, Holder::Buffer, index);
    return index;
  }

  void readSymbol(const Json& json) {
    checkKeys(json, {"symbol", "buffer", "expect", "rtol", "atol", "pointers"});
    const std::string name = json.value("symbol", "");
    const auto named = [&](const auto& variable) {
      return variable.symbol == name || variableName(variable.symbol) == name;
    };
    std::vector<JobVariable>& variables = trial_.launch.variables;
    const std::size_t index = std::ranges::find_if(variables, named) - variables.begin();
    if (index == variables.size()) throw Error(fmt::format("the kernel can reach no variable named \"{}\"", name));
    const std::size_t size = std::ranges::find_if(inventory_.variables, named)->size;
    if (json.contains("buffer")) {
      variables[index].bytes = readArray(json["buffer"].get<std::string>()).bytes;
      if (variables[index].bytes.size() != size)
        throw Error(fmt::format("{} has {} bytes, not {}", name, size, variables[index].bytes.size()));
    }
    trial_.regions[trial_.launch.buffers.size() + index].expectation = readExpectation(json, size);
    readPointers(json, Holder::Variable, index);
  }

  void readArgument(const Json& json, const ParameterInfo& parameter) {
    std::string bytes;
    append(json, parameter, bytes);
    // A struct's declaration may ask for more alignment than its fields do.
    const std::size_t size = parameter.layout.size;
    if (bytes.size() != size && (!json.contains("struct") || bytes.size() > size || size - bytes.size() >= 16))
      throw Error(fmt::format("{} has {} bytes, not {}", parameter.name, size, bytes.size()));
    bytes.resize(size);
    trial_.launch.arguments.push_back(std::move(bytes));
  }

  void append(const Json& json, const ParameterInfo& parameter, std::string& bytes) {
    pad(bytes, alignmentOf(json));
    const std::size_t offset = bytes.size();
    if (json.contains("struct")) {
      checkKeys(json, {"struct"});
      for (const Json& field : json["struct"]) append(field, parameter, bytes);
      return pad(bytes, alignmentOf(json));
    }
    bytes.resize(offset + alignmentOf(json));
    JobPointer pointer{Holder::Argument, trial_.launch.arguments.size(), offset};
    const auto field = std::ranges::find(parameter.layout.fields, offset, &Field::offset);
    const bool known = field != parameter.layout.fields.end();
    if (json.contains("buffer")) {
      pointer.target = readBuffer(json, parameter.name + (known ? field->path : fmt::format("+{}", offset)),
                                  known ? field->pointee.get() : nullptr);
      pointers_.emplace_back(pointer, "");
    } else if (json.contains("pointer")) {
      checkKeys(json, {"pointer", "offset"});
      pointTo(json, pointer);
      if (const auto target = named_.find(pointers_.back().second);
          known && target != named_.end() && numberAt(json, "offset") == 0)
        adoptDeclared(trial_.regions[target->second].layout, field->pointee.get());
    } else if (const auto type =
                   json.is_object() && json.size() == 1 ? scalarNamed(json.begin().key()) : std::nullopt) {
      storeBits(*type, bytes, offset, scalarBits(*type, json.front()));
    } else {
      throw Error(
          fmt::format("{:.80} is not a scalar such as {{\"i32\": 1}}, a buffer, a pointer or a struct", json.dump()));
    }
  }

  Path folder_;
  const Inventory& inventory_;
  std::string& place_;
  std::uint64_t& bytesRead_;
  Trial trial_;
  std::map<std::string, std::size_t> named_;
  /// The buffers that have an address, by it.
  std::multimap<std::uint64_t, std::size_t> placed_;
  /// Each with the name of its target, or none where it has the target's number.
  std::vector<std::pair<JobPointer, std::string>> pointers_;
};

} // namespace

Path launchFileBeside(const Path& source) {
  for (const char* extension : {".launch.json", ".launch.JSON", ".LAUNCH.JSON"})
    if (Path path = Path(source).replace_extension(extension); std::filesystem::exists(path)) return path;
  return {};
}

std::vector<Trial> readLaunchFile(const Path& path, const Inventory& inventory) {
  const std::string text = readJsonText(path, maxSourceBytes);
  std::string place = path.string();
  try {
    const Json json = Json::parse(text);
    checkKeys(json, {"launches"});
    std::vector<Trial> trials;
    std::uint64_t bytesRead = 0;
    for (const Json& launch : listAt(json, "launches")) {
      place = fmt::format("{}, launch {}", path.string(), trials.size() + 1);
      trials.push_back(LaunchReader(path.parent_path(), inventory, place, bytesRead).read(launch));
      trials.back().description = fmt::format("launch {} of {}", trials.size(), path.filename().string());
    }
    if (trials.empty()) throw Error("it holds no launch", "Add one, or do without the file to have arguments made.");
    return trials;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", place, error.what()), error.cure().empty() ? formatCure : error.cure());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("{}: {}", place, message.substr(message.find("] ") + 2)), formatCure);
  }
}

} // namespace crosslane
