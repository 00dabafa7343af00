#pragma once

#include "core/source/source_file.h"

namespace crosslane {

/// What a file holds, told by its name. C and C++ count as CUDA.
enum class FileKind { Cuda, Ptx, Header, Hip, Text };

/// In lower case, since Windows keeps `KERNEL.CU` as it was typed.
std::string extensionOf(const Path& path);
FileKind kindOf(const Path& path);
inline bool isHeaderPath(const Path& path) { return kindOf(path) == FileKind::Header; }

inline Language languageOf(FileKind kind) {
  return kind == FileKind::Hip ? Language::Hip : kind == FileKind::Ptx ? Language::Ptx : Language::Cuda;
}

} // namespace crosslane
