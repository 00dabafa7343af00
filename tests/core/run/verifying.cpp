#include "tests/core/run/verifying.h"

#include "core/base/error.h"

namespace crosslane::test {

VerifyRequest requestFor(const ScratchFolder& folder, std::string_view cuda) {
  return {.original = loadSource(folder.write("kernels.cu", cuda)), .on = "sim:gfx942", .against = "sim:sm_90"};
}

void usePortOf(std::string_view cuda, VerifyRequest& request) {
  Port ported = port({request.original.path, std::string(cuda)}, {});
  request.port = std::move(ported.hip);
  request.portCompanions = std::move(ported.companions);
}

VerifyRequest plantedRequest(const ScratchFolder& folder, const std::string& text) {
  VerifyRequest request = requestFor(folder, "#define PLANTED false\n" + text);
  usePortOf("#define PLANTED true\n" + text, request);
  return request;
}

KernelVerdict verdictOn(const VerifyReport& report, std::string_view kernel) {
  const auto found = std::ranges::find(report.kernels, kernel, &KernelVerdict::kernel);
  if (found != report.kernels.end()) return *found;
  ADD_FAILURE() << "the report has no kernel " << kernel;
  return {};
}

std::string errorOf(const std::function<void()>& call) {
  try {
    call();
    return "";
  } catch (const Error& error) {
    return error.what() + ('\n' + error.cure());
  }
}

} // namespace crosslane::test
