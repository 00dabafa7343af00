#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/run/data/npy.h"
#include "core/run/trials/launch_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <numeric>

namespace crosslane {
namespace {

using OrderedJson = nlohmann::ordered_json;
using Holder = JobPointer::Holder;

class LaunchWriter {
public:
  LaunchWriter(const Trial& trial, Path folder) : trial_(trial), launch_(trial.launch), folder_(std::move(folder)) {
    for (std::size_t i = 0; i < trial.regions.size(); ++i) {
      const std::string& name = trial.regions[i].name;
      const bool isUnique = !name.empty() && std::ranges::count(trial.regions, name, &Region::name) == 1;
      names_.push_back(isUnique || i >= launch_.buffers.size() ? name : fmt::format("{}#{}", name, i));
    }
  }

  OrderedJson write() const {
    const auto sizes = [](Dim3 size) { return OrderedJson{size.x, size.y, size.z}; };
    OrderedJson json{{"kernel", demangle(launch_.symbol)},
                     {"grid", sizes(launch_.grid)},
                     {"block", sizes(launch_.block)},
                     {"shared_bytes", launch_.sharedBytes}};
    json["args"] = json["buffers"] = json["symbols"] = OrderedJson::array();
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) json["args"].push_back(argument(i));
    for (std::size_t i = 0; i < launch_.buffers.size(); ++i) {
      json["buffers"].push_back(memory({{"name", names_[i]}}, Holder::Buffer, i, launch_.buffers[i]));
      if (launch_.needsAddresses && launch_.addresses[i] != 0)
        json["buffers"].back()["address"] = fmt::format("{:#x}", launch_.addresses[i]);
    }
    for (std::size_t i = 0; i < launch_.variables.size(); ++i)
      if (const JobVariable& variable = launch_.variables[i]; !variable.bytes.empty())
        json["symbols"].push_back(
            memory({{"symbol", variableName(variable.symbol)}}, Holder::Variable, i, variable.bytes));
    return json;
  }

private:
  OrderedJson target(const JobPointer& pointer) const {
    return {{"pointer", names_[pointer.target]}, {"offset", pointer.targetOffset}};
  }

  /// As its pointers, and the widest unsigned integers between them.
  OrderedJson argument(std::size_t index) const {
    const std::string& bytes = launch_.arguments[index];
    const Scalar word = integerOfSize(std::gcd(bytes.size(), std::size_t{4}), false);
    OrderedJson pieces = OrderedJson::array();
    for (std::size_t offset = 0; offset < bytes.size();) {
      const auto pointer = std::ranges::find_if(launch_.pointers, [&](const JobPointer& one) {
        return one.holder == Holder::Argument && one.index == index && one.offset == offset;
      });
      const bool isPointer = pointer != launch_.pointers.end();
      pieces.push_back(isPointer ? target(*pointer)
                                 : OrderedJson{{std::string(scalarName(word)), loadBits(word, bytes, offset)}});
      offset += sizeOf(isPointer ? Scalar::Pointer : word);
    }
    return pieces.size() == 1 ? pieces.front() : OrderedJson{{"struct", pieces}};
  }

  OrderedJson memory(OrderedJson json, Holder holder, std::size_t index, const std::string& bytes) const {
    const std::size_t region = holder == Holder::Buffer ? index : launch_.buffers.size() + index;
    const Layout& layout = trial_.regions[region].layout;
    const Scalar first = layout.fields.empty() ? Scalar::U8 : layout.fields.front().type;
    const bool isUniform = std::ranges::count(layout.fields, first, &Field::type) * sizeOf(first) == layout.size &&
                           bytes.size() % sizeOf(first) == 0;
    const std::string file = fmt::format("{}.npy", region);
    writeNumpy(folder_ / file, {isUniform ? first : Scalar::U8, bytes});
    json["buffer"] = (folder_.filename() / file).string();
    for (const JobPointer& pointer : launch_.pointers)
      if (pointer.holder == holder && pointer.index == index) {
        json["pointers"].push_back(target(pointer));
        json["pointers"].back()["at"] = pointer.offset;
      }
    return json;
  }

  const Trial& trial_;
  const JobLaunch& launch_;
  Path folder_;
  std::vector<std::string> names_;
};

} // namespace

void writeLaunchFile(const Path& path, const Trial& trial) {
  const Path folder = std::filesystem::absolute(path).replace_extension(".data");
  if (std::filesystem::exists(folder))
    throw Error(folder.string() + " is in the way", "Name another file for the launch.");
  writeFile(path, OrderedJson{{"launches", OrderedJson::array({LaunchWriter(trial, folder).write()})}}.dump(
                      1, ' ', false, OrderedJson::error_handler_t::replace) +
                      '\n');
}

} // namespace crosslane
