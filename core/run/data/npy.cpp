#include "core/run/data/npy.h"

#include "core/base/error.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>

namespace crosslane {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longestHeader = 64 << 10;

Error unreadable(const Path& path, std::string_view why) {
  return Error(fmt::format("cannot use {}: {}", path.string(), why),
               "Save an array of integers or floats with numpy.save.");
}

/// Stops counting once the array is too large for any file.
std::uint64_t countElements(const QString& shape) {
  std::uint64_t count = 1;
  for (const QString& length : shape.split(QRegularExpression(R"(\D+)"), Qt::SkipEmptyParts)) {
    const std::uint64_t value = length.size() > 10 ? maxArrayBytes + 1 : length.toULongLong();
    count = std::min(count * value, maxArrayBytes + 1);
  }
  return count;
}

} // namespace

NumpyArray readNumpy(const Path& path) {
  std::string file = readFile(path, maxArrayBytes);
  if (!file.starts_with(magic) || file.size() < 12) throw unreadable(path, "it is not a NumPy file");
  const Scalar lengthType = file[magic.size()] == 1 ? Scalar::U16 : Scalar::U32;
  const std::size_t headerStart = 8 + sizeOf(lengthType);
  const std::size_t dataStart = headerStart + loadBits(lengthType, file, 8);
  if (dataStart > file.size()) throw unreadable(path, "it is cut short");
  if (dataStart > longestHeader) throw unreadable(path, "its header is longer than 64 KiB");

  const QString header = QString::fromLatin1(&file[headerStart], static_cast<qsizetype>(dataStart - headerStart));
  const auto description = QRegularExpression(R"('descr':\s*'([<>|=])([buifc])(\d\d?)')").match(header);
  const auto shape = QRegularExpression(R"('shape':\s*\(([\d\s,L]*)\))").match(header);
  if (!description.hasMatch() || !shape.hasMatch()) throw unreadable(path, "its elements are not plain numbers");
  const std::string kind = description.captured(2).toStdString();
  const std::size_t itemSize = description.captured(3).toUInt();
  const std::optional<Scalar> type = scalarNamed(
      kind == "c" ? fmt::format("f{}", itemSize * 4) : fmt::format("{}{}", kind == "b" ? "u" : kind, itemSize * 8));
  if (!type) throw unreadable(path, fmt::format("no GPU has the type {}{}", kind, itemSize));
  if (file.size() - dataStart != countElements(shape.captured(1)) * itemSize)
    throw unreadable(path, "its size is not the one that its header gives");

  file.erase(0, dataStart);
  if (description.captured(1) == ">")
    for (auto element = file.begin(); element != file.end(); element += sizeOf(*type))
      std::reverse(element, element + sizeOf(*type));
  return {*type, std::move(file)};
}

void writeNumpy(const Path& path, const NumpyArray& array) {
  const std::size_t size = sizeOf(array.type);
  const char letter = scalarName(array.type).front();
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                   letter == 'f' || letter == 'i' ? letter : 'u', size, array.bytes.size() / size);
  // The data starts at a multiple of 64.
  header.resize(117, ' ');
  writeFile(path, fmt::format("{}\x01{:c}{:c}{:c}{}\n", magic, 0, 118, 0, header) + array.bytes);
}

} // namespace crosslane
