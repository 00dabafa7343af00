#pragma once

#include "core/source/compile_flags.h"
#include "core/source/source_file.h"
#include "core/toolchain/toolchain.h"

#include <clang-c/Index.h>

#include <functional>
#include <memory>

namespace crosslane {

/// A source file as libclang reads it for the device. Code with errors still gives what could be read.
class ClangUnit {
public:
  /// `architecture` is one of the file's own language, such as sm_90 or gfx942. Throws Error where that language's
  /// headers are missing.
  ClangUnit(const SourceFile& source, const CompileFlags& flags, const Toolchain& toolchain,
            const std::string& architecture);

  /// Cursors live as long as the unit.
  CXCursor root() const;

private:
  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_;
};

/// With these libclang reads a file as the device's compiler does. Throws Error as ClangUnit does.
std::vector<std::string> clangArguments(Language language, const CompileFlags& flags, const Toolchain& toolchain,
                                        const std::string& architecture);

/// Copies a string of libclang's, and frees it.
std::string takeString(CXString text);

void visitChildren(CXCursor parent, std::function<CXChildVisitResult(CXCursor)> visit);

} // namespace crosslane
