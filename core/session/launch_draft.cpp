#include "core/session/launch_draft.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/run/data/npy.h"
#include "core/run/trials/launch_file.h"
#include "core/source/text_file.h"

#include <QRegularExpression>
#include <QScopeGuard>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>
#include <unistd.h>

namespace crosslane {
namespace {

using Draft = nlohmann::ordered_json;
using DraftEntry = LaunchDraft::Entry;
using Fill = LaunchDraft::Fill;

constexpr unsigned defaultElements = 1024;

/// A word that is no number stays a word, for the launch file's reader to refuse by name.
Draft numberOrWord(std::string_view text) {
  Draft value = Draft::parse(text, nullptr, false);
  return value.is_number() || value.is_boolean() ? value : Draft(trim(text));
}

std::string textOf(const Draft& value) {
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string> parts;
  for (const Draft& part : value) parts.push_back(textOf(part));
  return fmt::to_string(fmt::join(parts, ", "));
}

const Layout& elementOf(const Field* field) {
  static const Layout bytes = Layout::of(Scalar::U8);
  return field != nullptr && field->pointee && !field->pointee->fields.empty() ? *field->pointee : bytes;
}

std::string elementName(const Layout& element) {
  const Scalar first = element.fields.front().type;
  if (element.fields.size() == 1) return std::string(scalarName(first));
  const bool isUniform = std::ranges::count(element.fields, first, &Field::type) == std::ssize(element.fields);
  return isUniform ? fmt::format("{}×{}", scalarName(first), element.fields.size()) : "struct";
}

Draft firstValue(const Field& field, const ParameterInfo& parameter) {
  if (field.type == Scalar::Pointer)
    return {{"buffer", {{"fill", parameter.isOnlyWritten ? Fill::Zeros : Fill::Random}, {"count", defaultElements}}}};
  const bool isCount = parameter.own.asBound && !isFloat(field.type) && sizeOf(field.type) > 1;
  return {{std::string(scalarName(field.type)), isCount ? defaultElements : 1U}};
}

Draft firstValue(const ParameterInfo& parameter) {
  const Layout& layout = parameter.layout;
  if (layout.fields.size() == 1 && sizeOf(layout.fields[0].type) == layout.size)
    return firstValue(layout.fields[0], parameter);
  Draft fields = Draft::array();
  std::size_t end = 0;
  for (const Field& field : layout.fields) {
    if (field.offset < end) continue;
    // The reader aligns each field to its size, which may be less than the declaration asks for.
    for (; end + sizeOf(field.type) <= field.offset; ++end) fields.push_back({{"u8", 0U}});
    fields.push_back(firstValue(field, parameter));
    end = field.offset + sizeOf(field.type);
  }
  return {{"struct", fields}};
}

/// A scalar, buffer or pointer among a launch's arguments.
struct Leaf {
  DraftEntry entry;
  const Field* field = nullptr;
};

void gatherLeaves(const Draft& value, const std::string& place, const ParameterInfo& parameter, std::size_t& offset,
                  std::vector<Leaf>& leaves) {
  if (!value.is_object() || value.empty()) return;
  if (value.contains("struct") && value["struct"].is_array()) {
    for (std::size_t i = 0; i < value["struct"].size(); ++i)
      gatherLeaves(value["struct"][i], fmt::format("{}/struct/{}", place, i), parameter, offset, leaves);
    return;
  }
  const std::string key = value.contains("buffer")    ? "buffer"
                          : value.contains("pointer") ? "pointer"
                                                      : value.begin().key();
  const bool isAddress = key == "buffer" || key == "pointer";
  if (!isAddress && !scalarNamed(key)) return;
  const std::size_t size = sizeOf(isAddress ? Scalar::Pointer : *scalarNamed(key));
  offset = (offset + size - 1) / size * size;
  const auto found = std::ranges::find(parameter.layout.fields, offset, &Field::offset);
  const Field* field = found != parameter.layout.fields.end() ? &*found : nullptr;
  DraftEntry entry{key == "buffer" ? DraftEntry::Kind::Buffer
                   : isAddress     ? DraftEntry::Kind::Pointer
                                   : DraftEntry::Kind::Number,
                   parameter.name + (field != nullptr ? field->path
                                     : offset != 0    ? fmt::format("+{}", offset)
                                                      : ""),
                   isAddress ? elementName(elementOf(field)) + '*' : key, place + '/' + key, textOf(value[key])};
  if (key == "buffer" && value[key].contains("fill") && value[key].contains("count")) {
    entry.fill = value[key]["fill"].is_number() ? value[key]["fill"].get<Fill>() : Fill::Zeros;
    entry.text = textOf(value[key]["count"]);
  }
  for (const auto& other : value.items())
    if (other.key() != key)
      entry.note += fmt::format("{}{}: {:.60}", entry.note.empty() ? "" : ", ", other.key(), textOf(other.value()));
  leaves.push_back({std::move(entry), field});
  offset += size;
}

std::vector<Leaf> leavesOf(const Draft& launch, const KernelInfo* kernel) {
  std::vector<Leaf> leaves;
  if (!launch.contains("args") || !launch["args"].is_array()) return leaves;
  for (std::size_t i = 0; i < launch["args"].size(); ++i) {
    const ParameterInfo unknown{fmt::format("argument {}", i + 1)};
    std::size_t offset = 0;
    gatherLeaves(launch["args"][i], fmt::format("/args/{}", i),
                 kernel != nullptr && i < kernel->parameters.size() ? kernel->parameters[i] : unknown, offset, leaves);
  }
  return leaves;
}

/// Random floats lie between -1 and 1, and random integers below 100, so that they can index or count.
NumpyArray makeBuffer(const Leaf& leaf, std::mt19937& random) {
  const Layout& element = elementOf(leaf.field);
  const Draft count = numberOrWord(leaf.entry.text);
  const std::uint64_t most = (maxArrayBytes - 128) / element.size;
  if (!count.is_number_unsigned() || count == 0 || count > most)
    throw Error(fmt::format("{} cannot have '{}' elements", leaf.entry.name, leaf.entry.text),
                fmt::format("Give a count from 1 to {}.", most));
  const Scalar first = element.fields.front().type;
  const bool isUniform = std::ranges::count(element.fields, first, &Field::type) * sizeOf(first) == element.size;
  NumpyArray array{isUniform ? first : Scalar::U8, std::string(count.get<std::size_t>() * element.size, '\0')};
  if (leaf.entry.fill == Fill::Zeros) return array;
  element.forEach(array.bytes.size(), [&](const Field& field, std::size_t index, std::size_t offset) {
    const bool ascends = leaf.entry.fill == Fill::Ascending;
    const std::uint64_t whole = ascends ? index : random() % 100;
    if (isFloat(field.type))
      storeBits(field.type, array.bytes, offset, floatBits(field.type, ascends ? index : random() * 0x1p-31 - 1));
    else if (field.type != Scalar::Pointer)
      storeBits(field.type, array.bytes, offset, field.type == Scalar::Bool ? whole % 2 : whole);
  });
  return array;
}

Path unusedArrayFile(const Path& folder, const std::string& name) {
  const std::string stem =
      QString::fromStdString(name).replace(QRegularExpression(R"(\W+)"), "_").left(60).toStdString();
  Path file = folder / (stem + ".npy");
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(file)); ++number)
    file = folder / fmt::format("{}_{}.npy", stem, number);
  return file;
}

} // namespace

LaunchDraft::LaunchDraft(Path file, Inventory inventory)
    : file_(std::move(file)), inventory_(std::move(inventory)), readText_(textOnDisk()),
      json_(std::make_unique<Draft>(Draft::parse(readText_.value_or(R"({"launches": []})"), nullptr, false))) {
  if (!json_->contains("launches") || !(*json_)["launches"].is_array() ||
      !std::ranges::all_of((*json_)["launches"], &Draft::is_object)) {
    // The reader says best what is wrong, and where.
    readLaunchFile(file_, inventory_);
    throw Error(file_.string() + " has no list of launches", "Mend it in the editor, or remove it.");
  }
  unchanged_ = json_->dump();
}

LaunchDraft::~LaunchDraft() = default;

std::optional<std::string> LaunchDraft::textOnDisk() const {
  return std::filesystem::exists(file_) ? std::optional(readJsonText(file_, maxSourceBytes)) : std::nullopt;
}

std::vector<std::string> LaunchDraft::kernels() const {
  std::vector<std::string> names;
  for (const KernelInfo& kernel : inventory_.kernels) {
    if (isLibraryKernel(kernel.symbol)) continue;
    const std::string name = shortName(kernel.symbol);
    const auto isNamed = [&](const KernelInfo& other) { return namesSymbol(name, other.symbol); };
    names.push_back(std::ranges::count_if(inventory_.kernels, isNamed) == 1 ? name : demangle(kernel.symbol));
  }
  return names;
}

const KernelInfo* LaunchDraft::kernelOf(const Draft& launch) const {
  const std::string name = textOf(launch.value("kernel", Draft("")));
  const auto found = std::ranges::find_if(inventory_.kernels,
                                          [&](const KernelInfo& kernel) { return namesSymbol(name, kernel.symbol); });
  return found != inventory_.kernels.end() ? &*found : nullptr;
}

std::vector<std::string> LaunchDraft::launches() const {
  std::vector<std::string> names;
  for (const Draft& launch : json_->at("launches")) {
    const std::string name = textOf(launch.value("kernel", Draft("")));
    names.push_back(demangle(name) != name ? shortName(name) : name);
  }
  return names;
}

std::vector<DraftEntry> LaunchDraft::entries(std::size_t launch) const {
  const Draft& json = json_->at("launches").at(launch);
  std::vector<Entry> all{
      {Entry::Kind::Sizes, "Grid", "blocks", "/grid", textOf(json.value("grid", Draft(1)))},
      {Entry::Kind::Sizes, "Block", "threads", "/block", textOf(json.value("block", Draft(1)))},
      {Entry::Kind::Number, "Shared memory", "bytes", "/shared_bytes", textOf(json.value("shared_bytes", Draft(0)))}};
  for (Leaf& leaf : leavesOf(json, kernelOf(json))) all.push_back(std::move(leaf.entry));
  return all;
}

void LaunchDraft::add(const std::string& kernel) {
  Draft launch{{"kernel", kernel}};
  const KernelInfo* info = kernelOf(launch);
  if (info == nullptr) throw Error("there is no kernel " + kernel);
  const unsigned threads = std::min(256U, info->maxBlockThreads);
  launch["grid"] = std::max(defaultElements / threads, 1U);
  launch["block"] = info->habits.requiredBlock.empty() ? Draft(threads) : Draft(info->habits.requiredBlock);
  if (info->habits.usesDynamicShared) launch["shared_bytes"] = threads * 8;
  launch["args"] = Draft::array();
  for (const ParameterInfo& parameter : info->parameters) launch["args"].push_back(firstValue(parameter));
  json_->at("launches").push_back(std::move(launch));
}

void LaunchDraft::remove(std::size_t launch) { json_->at("launches").erase(launch); }

void LaunchDraft::set(std::size_t launch, const Entry& entry) {
  Draft& value = json_->at("launches").at(launch)[Draft::json_pointer(entry.place)];
  if (entry.kind == Entry::Kind::Sizes) {
    value = Draft::array();
    for (const QString& size :
         QString::fromStdString(entry.text).split(QRegularExpression(R"([\s,x×]+)"), Qt::SkipEmptyParts))
      value.push_back(numberOrWord(size.toStdString()));
  } else if (entry.kind == Entry::Kind::Number) {
    value = numberOrWord(entry.text);
  } else {
    value = entry.fill == Fill::File ? Draft(entry.text) : Draft{{"fill", entry.fill}, {"count", entry.text}};
  }
}

bool LaunchDraft::save() const {
  if (json_->dump() == unchanged_) return false;
  if (textOnDisk() != readText_)
    throw Error(file_.filename().string() + " has changed on disk since the form was opened",
                "Nothing was saved. Open the form again.");
  const Path arrays = Path(file_).replace_extension(".data");
  const Path candidate = file_.parent_path() / fmt::format(".{}.{}", file_.filename().string(), ::getpid());
  std::vector<Path> unwanted{candidate};
  if (!std::filesystem::exists(arrays)) unwanted.push_back(arrays);
  const auto tidy = qScopeGuard([&] {
    std::error_code ignored;
    for (; !unwanted.empty(); unwanted.pop_back()) std::filesystem::remove(unwanted.back(), ignored);
  });

  Draft json = *json_;
  std::mt19937 random; // NOLINT(bugprone-random-generator-seed): the same form gives the same files.
  for (Draft& launch : json["launches"])
    for (const Leaf& leaf : leavesOf(launch, kernelOf(launch))) {
      if (leaf.entry.fill == Fill::File) continue;
      const Path array = unusedArrayFile(arrays, textOf(launch["kernel"]) + '_' + leaf.entry.name);
      requireInside(array, file_.parent_path());
      writeNumpy(unwanted.emplace_back(array), makeBuffer(leaf, random));
      launch[Draft::json_pointer(leaf.entry.place)] = (arrays.filename() / array.filename()).string();
    }
  const std::string text = json.dump(1) + '\n';
  writeFile(candidate, text);
  try {
    readLaunchFile(candidate, inventory_);
  } catch (const Error& error) {
    std::string cause = error.what();
    replaceAll(cause, candidate.string() + ", ", "in ");
    replaceAll(cause, candidate.string(), file_.string());
    throw Error(cause, "Nothing was saved.");
  }
  saveSource({file_, text});
  unwanted.resize(1);
  return true;
}

} // namespace crosslane
