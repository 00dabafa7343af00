#include "core/program/removed_names.h"

#include "core/program/sources.h"
#include "core/source/resource.h"

#include <QRegularExpression>

namespace crosslane {

bool missesRemovedName(const CompileError& error) {
  static const QRegularExpression removed(
      R"(cudaThread(Synchronize|Exit|[GS]et)|cudaDeviceProp\W+ has no member|__shfl(_up|_down|_xor)?" is undefined|)"
      R"('vote' without|cudaMemLocation|cudaGraphEdgeData)");
  return std::ranges::any_of(error.diagnostics(), [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Diagnostic::Severity::Error &&
           removed.match(QString::fromStdString(diagnostic.message)).hasMatch();
  });
}

CompileRequest withRemovedNames(CompileRequest request) {
  if (request.source.language != Language::Cuda || isPlainC(request.source)) return request;
  request.companions.push_back({"crosslane_removed_names.cuh", readResource("compilers/removed_names.cuh")});
  request.source.text.insert(0, "#warning names that this CUDA no longer has were supplied by Crosslane\n"
                                "#include \"crosslane_removed_names.cuh\"\n#line 1\n");
  return request;
}

std::vector<CompileRequest> withRemovedNames(std::vector<CompileRequest> units) {
  for (CompileRequest& unit : units) unit = withRemovedNames(std::move(unit));
  return units;
}

} // namespace crosslane
