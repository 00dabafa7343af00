#include "tests/core/port_ptx/porting.h"

#include "tests/support/paths.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace crosslane::test {

Port portCuda(std::string text) { return port({"/nowhere/test.cu", std::move(text)}, {}); }

Port portPtxText(std::string_view text) {
  return port(
      {"/nowhere/test.ptx", fmt::format(".version 8.0 .target sm_80 .address_size 64\n{}", text), Language::Ptx}, {},
      {});
}

std::vector<std::string> findingsOf(const Port& port) {
  std::vector<std::string> list;
  list.reserve(port.findings.size());
  for (const Finding& finding : port.findings) list.push_back(fmt::format("{}@{}", finding.id, finding.line));
  return list;
}

Path samplePath(const Path& name) { return projectPath("tests/core/port_ptx/samples" / name); }

void expectAgreement(const Path& original, const std::string& device, std::vector<std::string> options) {
  options.insert(options.begin(), {"verify", original, "--on", device, "--against", "sim:sm_90"});
  const ProcessResult result = runCrosslane(std::move(options));
  EXPECT_EQ(result.exitCode, 0) << original << " on " << device << "\n" << result.output << result.errors;
}

Path writeLaunches(const ScratchFolder& folder, const std::vector<std::string>& kernels, std::size_t wordsPerThread) {
  constexpr std::size_t threads = 64;
  const std::string header =
      fmt::format("{:<117}\n", fmt::format("{{'descr': '<u4', 'fortran_order': False, 'shape': ({},), }}",
                                           threads * wordsPerThread));
  folder.write("zeros.npy",
               std::string("\x93NUMPY\1\0\x76\0", 10) + header + std::string(4 * threads * wordsPerThread, '\0'));
  nlohmann::json launches;
  for (const std::string& kernel : kernels)
    launches.push_back({{"kernel", kernel},
                        {"grid", {1, 1, 1}},
                        {"block", {threads, 1, 1}},
                        {"args", {{{"buffer", "zeros.npy"}}, {{"u32", 2654435761U}}}}});
  return folder.write("launches.json", nlohmann::json{{"launches", launches}}.dump());
}

} // namespace crosslane::test
