#include "tests/core/program/outcome.h"

#include <fmt/core.h>

namespace crosslane::test {
namespace {

using testing::HasSubstr;

class Checks : public testing::TestWithParam<const char*> {
protected:
  static ProcessResult run(const std::string& kernel, std::vector<std::string> options) {
    options.insert(options.end(), {"--", kernel});
    return runOn(GetParam(), samplePath("defects.cu"), options);
  }

  /// The line that carries the kernel's name as a comment.
  static std::string placeOf(const std::string& kernel) {
    const std::string source = readFile(samplePath("defects.cu"));
    const std::string_view before = std::string_view(source).substr(0, source.find("// " + kernel + "\n"));
    return fmt::format("{}:{}", samplePath("defects.cu").string(), std::ranges::count(before, '\n') + 1);
  }

  static void expectReport(const std::string& kernel, const std::vector<std::string>& options, const std::string& cause,
                           const std::string& who = "block (0, 0, 0), thread (") {
    const ProcessResult result = run(kernel, options);
    expectStop(result, 1, fmt::format("crosslane: {}: {}", placeOf(kernel), cause));
    EXPECT_THAT(result.errors, HasSubstr(fmt::format("in kernel {}, {}", kernel, who)));
  }
};

TEST_P(Checks, FaultsNameTheUsersLineTheBlockAndTheThread) {
  expectReport("readPastEnd", {}, "out-of-bounds access of 4 bytes", "block (1, 0, 0), thread (127, 0, 0)");
  expectReport("sharedPastEnd", {}, "out-of-bounds access", "block (0, 0, 0), thread (77, 0, 0)");
  expectReport("libraryAtomic", {}, "out-of-bounds access", "block (0, 0, 0), thread (64, 0, 0)");
  expectReport("useFreed", {}, "access of 4 bytes to freed memory");
  expectReport("failAssertion", {}, "assertion `data[threadIdx.x] != 70`", "block (0, 0, 0), thread (70, 0, 0)");

  const ProcessResult spin = run("spin", {"--timeout", "0.2"});
  expectStop(spin, 1, "(threads 64 to 127): running at " + placeOf("spin"));
  EXPECT_THAT(spin.errors, HasSubstr("(threads 0 to 63): waiting at"));
}

TEST_P(Checks, CheckFindsEachDefectAndSparesCorrectKernels) {
  for (const char* kernel : {"readBeforeWrite", "writeAfterRead", "twoWriters", "lostUpdate"})
    expectReport(kernel, {"--check"}, "race on shared memory");
  expectReport("unwrittenShared", {"--check"}, "read of 4 bytes of uninitialised shared memory",
               "block (0, 0, 0), thread (100, 0, 0)");
  for (const char* kernel : {"lastUnwritten", "sumPadding"})
    expectReport(kernel, {"--check"}, "read of 4 bytes of uninitialised shared memory");
  expectReport("unwrittenGlobal", {"--check"}, "read of 4 bytes of uninitialised global memory");
  for (const char* kernel : {"skipBarrier", "waveSkipsBarrier"})
    expectReport(kernel, {"--check"}, "barrier in divergent code");
  expectReport("inactiveLane", {"--check"}, "a shuffle reads lane 16", "block (0, 0, 0), thread (8, 0, 0)");

  expectOutput(run("twoWriters", {}), "0\n");
  for (const char* kernel : {"leaveEarly", "sameValue", "treeAndWarp", "waitForLaterBlock", "dropUndefined",
                             "readArrivedCopy", "copyPadding"})
    expectOutput(run(kernel, {"--check"}), "0\n");
}

TEST_P(Checks, CheckFindsAReadOfACopyThatNobodyWaitedFor) {
  // A port copies at once.
  if (GetParam() != std::string_view("sim:sm_90")) return expectOutput(run("readCopyInFlight", {"--check"}), "0\n");
  expectReport("readCopyInFlight", {"--check"},
               "race on shared memory: offset 512 is read here, before anyone has waited");
}

INSTANTIATE_TEST_SUITE_P(BothInstructionSets, Checks, testing::Values("sim:sm_90", "sim:gfx942"));

} // namespace
} // namespace crosslane::test
