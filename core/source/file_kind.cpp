#include "core/source/file_kind.h"

#include "core/source/tokens.h"

namespace crosslane {

std::string extensionOf(const Path& path) {
  std::string extension = path.extension();
  for (char& letter : extension)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return extension;
}

FileKind kindOf(const Path& path) {
  const std::string extension = extensionOf(path);
  if (isOneOf(extension, {".cu", ".c", ".cc", ".cpp", ".cxx"})) return FileKind::Cuda;
  if (isOneOf(extension,
              {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".ipp", ".tpp", ".tcc", ".h++", ".cuhpp"}))
    return FileKind::Header;
  if (extension == ".ptx") return FileKind::Ptx;
  return extension == ".hip" ? FileKind::Hip : FileKind::Text;
}

} // namespace crosslane
