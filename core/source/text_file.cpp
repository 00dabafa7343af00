#include "core/source/text_file.h"

#include "core/base/json_nesting.h"

#include <QStringConverter>

#include <fstream>

namespace crosslane {
namespace {

std::optional<QStringConverter::Encoding> markedEncoding(const Path& path) {
  return QStringConverter::encodingForData(readStart(path, 4));
}

} // namespace

std::string readStart(const Path& path, std::size_t count) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {};
  std::string start(count, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

std::string readText(const Path& path, std::uint64_t limit) {
  std::string text = readFile(path, limit);
  if (const auto encoding = QStringConverter::encodingForData(text); encoding == QStringConverter::Utf8)
    text.erase(0, utf8Mark.size());
  else if (encoding)
    text = QString(QStringDecoder(*encoding)(text)).toStdString();
  if (text.find('\0') != std::string::npos)
    throw Error(path.string() + " is a binary file, or UTF-16 without a byte-order mark",
                "Name a text file, or save this one as UTF-8.");
  // Tools differ on whether these end a comment.
  if (text.find('\n') == std::string::npos && text.find('\r') < text.size() - 1)
    throw Error(path.string() + ": its lines end in carriage returns alone", "Save it with LF or CRLF line endings.");
  return text;
}

std::string readJsonText(const Path& path, std::uint64_t limit) {
  std::string text = readText(path, limit);
  checkJsonNesting(text, path);
  return text;
}

void writeText(const Path& path, const std::string& text) {
  const auto encoding = markedEncoding(path);
  if (!encoding) return writeFile(path, text);
  if (encoding == QStringConverter::Utf8) return writeFile(path, std::string(utf8Mark) + text);
  QStringEncoder encoder(*encoding, QStringConverter::Flag::WriteBom);
  writeFile(path, QByteArray(encoder(QString::fromStdString(text))).toStdString());
}

TextMark markOf(const Path& path) {
  const auto encoding = markedEncoding(path);
  return !encoding ? TextMark::None : encoding == QStringConverter::Utf8 ? TextMark::Utf8 : TextMark::Wide;
}

} // namespace crosslane
