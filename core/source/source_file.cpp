#include "core/source/source_file.h"

#include "core/base/error.h"
#include "core/source/embedded_ptx.h"
#include "core/source/file_kind.h"
#include "core/source/text_file.h"

namespace crosslane {

SourceFile loadSource(const Path& path) {
  if (mayHoldPtx(path)) return {std::filesystem::absolute(path), extractPtx(path), Language::Ptx};
  std::string text = readText(path, maxSourceBytes);
  return {std::filesystem::absolute(path), std::move(text), languageOf(kindOf(path))};
}

void saveSource(const SourceFile& source) {
  if (mayHoldPtx(source.path))
    throw Error(source.path.string() + " is a binary file, which saving would destroy",
                "Save the text as a .ptx file.");
  writeText(source.path, source.text);
}

} // namespace crosslane
