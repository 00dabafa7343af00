// Ports run on the simulated AMD GPUs, and must print what their originals printed on an NVIDIA GPU.
#include "tests/support/command_line.h"
#include "tests/support/paths.h"

#include <gtest/gtest.h>

namespace crosslane::test {
namespace {

std::string outputOn(const Path& program, const std::string& device) {
  const ProcessResult result = runCrosslane({"run", program, "--on", device});
  EXPECT_TRUE(result.succeeded()) << result.errors;
  return result.output;
}

void expectRecordedOutput(const Path& stem, std::initializer_list<const char*> devices) {
  for (const char* device : devices)
    EXPECT_EQ(outputOn(Path(stem) += ".cu", device), readFile(Path(stem) += ".expected")) << device;
}

std::string nameOf(const testing::TestParamInfo<const char*>& info) { return info.param; }

using SharedProgram = testing::TestWithParam<const char*>;

TEST_P(SharedProgram, PrintsItsRecordedOutputOnBothWaveSizes) {
  SKIP_WITHOUT_SHARED_FOLDER();
  expectRecordedOutput(sharedPath("cases/programs") / GetParam(), {"sim:gfx942", "sim:gfx1100"});
}

INSTANTIATE_TEST_SUITE_P(Port, SharedProgram,
                         testing::Values("api_atomics_last_block", "api_device_printf", "api_symbols_pitch_streams",
                                         "api_thrust_cub", "lang_arch_guards", "lang_half_bfloat16",
                                         "lang_launch_macros", "lang_rounding_simd", "lang_vector_operators",
                                         "warp_ballot_compact", "warp_bitonic_macros", "warp_cooperative_groups",
                                         "warp_match_reduce", "warp_shuffle_reduce_scan", "warp_size_mixed",
                                         "warp_syncwarp_2d", "warp_vote_divergent"),
                         nameOf);

using OwnProgram = testing::TestWithParam<const char*>;

TEST_P(OwnProgram, PrintsItsRecordedOutput) {
  expectRecordedOutput(projectPath("tests/port/programs") / GetParam(), {"sim:gfx942"});
}

INSTANTIATE_TEST_SUITE_P(Port, OwnProgram, testing::Values("groups", "intrinsics", "small_floats", "textures"), nameOf);

/// These have no recording, so the reference is the simulator of PTX.
using UnrecordedProgram = testing::TestWithParam<const char*>;

TEST_P(UnrecordedProgram, AgreesWithItsOriginal) {
  const Path program = projectPath("tests/port/programs") / GetParam() += ".cu";
  const std::string original = outputOn(program, "sim:sm_90");
  EXPECT_TRUE(original.starts_with("line "));
  EXPECT_EQ(outputOn(program, "sim:gfx942"), original);
}

INSTANTIATE_TEST_SUITE_P(Port, UnrecordedProgram, testing::Values("matrices", "pairs", "undefined"), nameOf);

TEST(SoftwareWaiting, GivesTheClosedFormsOnBothWaveSizes) {
  for (const char* device : {"sim:gfx942", "sim:gfx1100"})
    EXPECT_EQ(outputOn(projectPath("tests/port/programs/waiting.cu"), device), "wrong: 0 0 0 0 0\n") << device;
}

TEST(KnownValues, HoldForTheOriginalAndItsPort) {
  for (const char* device : {"sim:sm_90", "sim:gfx942"})
    EXPECT_EQ(outputOn(projectPath("tests/port/programs/known_values.cu"), device), "status 0\n") << device;
}

TEST(TextureShapes, FollowTheProgrammingGuide) {
  EXPECT_EQ(outputOn(projectPath("tests/port/programs/shapes.cu"), "sim:gfx942"), "1 4 9 15 19 22 1 5 9 9 2 3 1 0 ");
}

} // namespace
} // namespace crosslane::test
