#include "core/source/clang_unit.h"

#include "core/base/error.h"

namespace crosslane {
namespace {

std::vector<std::string> languageArguments(Language language, const Toolchain& toolchain,
                                           const std::string& architecture) {
  if (language == Language::Hip) {
    std::vector<std::string> arguments = toolchain.requireHip().arguments(architecture);
    arguments.insert(arguments.end(), {"-x", "hip"});
    return arguments;
  }
  const CudaToolkit& cuda = toolchain.requireCuda();
  return {"-x",
          "cuda",
          "--cuda-path=" + cuda.root.string(),
          "--offload-arch=" + architecture,
          "-isystem",
          (cuda.includeFolder / "cccl").string()};
}

} // namespace

std::vector<std::string> clangArguments(Language language, const CompileFlags& flags, const Toolchain& toolchain,
                                        const std::string& architecture) {
  std::vector<std::string> arguments = languageArguments(language, toolchain, architecture);
  arguments.insert(arguments.end(), {"--offload-device-only", "-nogpulib", "-w", "-ferror-limit=0", "-resource-dir",
                                     toolchain.clangResourceFolder.string()});
  for (std::string& flag : flags.arguments()) arguments.push_back(std::move(flag));
  return arguments;
}

ClangUnit::ClangUnit(const SourceFile& source, const CompileFlags& flags, const Toolchain& toolchain,
                     const std::string& architecture)
    : index_(clang_createIndex(0, 0), clang_disposeIndex), unit_(nullptr, clang_disposeTranslationUnit) {
  const std::vector<std::string> arguments = clangArguments(source.language, flags, toolchain, architecture);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  CXUnsavedFile contents{source.path.c_str(), source.text.data(), source.text.size()};
  CXTranslationUnit unit = nullptr;
  if (clang_parseTranslationUnit2(index_.get(), source.path.c_str(), pointers.data(), static_cast<int>(pointers.size()),
                                  &contents, 1, CXTranslationUnit_KeepGoing, &unit) != CXError_Success)
    throw Error("libclang cannot read " + source.path.string() + " for " + architecture,
                "Check the architecture and the compile flags.");
  unit_.reset(unit);
}

CXCursor ClangUnit::root() const { return clang_getTranslationUnitCursor(unit_.get()); }

std::string takeString(CXString text) {
  const char* characters = clang_getCString(text);
  std::string result = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return result;
}

void visitChildren(CXCursor parent, std::function<CXChildVisitResult(CXCursor)> visit) {
  clang_visitChildren(
      parent, [](CXCursor child, CXCursor, CXClientData data) { return (*static_cast<decltype(visit)*>(data))(child); },
      &visit);
}

} // namespace crosslane
