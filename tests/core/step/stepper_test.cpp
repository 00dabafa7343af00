#include "core/base/error.h"
#include "core/base/text.h"
#include "tests/core/step/recording.h"

#include <nlohmann/json.hpp>

namespace crosslane::test {
namespace {

int lineOf(const Stepper& stepper) {
  return stepper.trace().instructions[stepper.next()->instruction].sourceLines.at(0);
}

/// Of the registers that the last step changed.
std::vector<std::string> changedValues(const Stepper& stepper, unsigned lane, ValueType type) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < stepper.trace().registers.size(); ++i)
    if (stepper.hasChanged(i, lane)) values.push_back(stepper.laneValue(i, lane, type));
  return values;
}

TEST(Stepper, TakesAProgramsOwnLaunch) {
  const TemporaryFolder folder;
  const SourceFile program{folder.path() / "p.cu", R"(#include <cstdlib>
__global__ void idle(int* a) { *a = 1; }
__global__ void used(int* a, int n) { a[threadIdx.x] = n; }
int main(int, char** words) {
  int* a;
  cudaMalloc(&a, 400);
  used<<<1, atoi(words[1])>>>(a, 5);
})"};
  const StepSession session = prepareStepping(
      Workbench(), {.original = program, .on = "sim:gfx942", .against = "sim:sm_90", .programArguments = {"7"}});
  EXPECT_EQ(session.kernel, "used");
  for (const Stepper& stepper : record(session)) EXPECT_EQ(firstAccess(stepper, false, false).lanes, 0x7fU);
}

TEST(Stepper, ShowsEachLanesValuesForwardsAndBack) {
  const StepSession session = sessionOf(lessonFile("1_indexing"));
  for (Stepper& stepper : record(session, {.block = 1})) {
    const TracedAccess& load = firstAccess(stepper, false, true);
    EXPECT_EQ(session.describeAddress(stepper.trace(), load.addresses[5]), "in + 276");
    stepper.goTo(load.step);
    EXPECT_EQ(stepper.nextAccess(), &load);
    const std::vector<std::string> before = changedValues(stepper, 5, ValueType::Hex);
    stepper.stepInstruction(forward);
    EXPECT_THAT(changedValues(stepper, 5, ValueType::Float), ElementsAre("69"));
    stepper.stepInstruction(back);
    EXPECT_EQ(changedValues(stepper, 5, ValueType::Hex), before);

    stepper.run(forward);
    EXPECT_EQ(stepper.next(), nullptr);
    stepper.goTo(load.step);
    const int line = lineOf(stepper);
    stepper.goTo(0);
    stepper.lineBreakpoints = {line};
    stepper.run(forward);
    EXPECT_EQ(lineOf(stepper), line);
    stepper.stepLine(forward);
    EXPECT_NE(lineOf(stepper), line);
    stepper.lineBreakpoints.clear();
    stepper.instructionBreakpoints = {stepper.trace().steps[load.step].instruction};
    stepper.goTo(stepper.trace().steps.size());
    stepper.run(back);
    EXPECT_EQ(stepper.position(), load.step);
  }
  EXPECT_THROW(recordWave(session.builds[0], {.block = 4}), Error);
}

TEST(Stepper, AFaultOrAnEndlessLoopOnlyCutsTheRecordingShort) {
  const ScratchFolder folder;
  const Path file = folder.write("k.cu", "__global__ void wild(int* p) { p[threadIdx.x] = 1; }\n"
                                         "__global__ void endless(int n) { while (n == 0) asm volatile(\"\"); }\n");
  folder.write("k.launch.json", R"({"launches": [{"kernel": "wild", "grid": 1, "block": 1, "args": [{"u64": 64}]},
                                                  {"kernel": "endless", "grid": 1, "block": 1, "args": [{"i32": 0}]}]})");
  for (const Stepper& stepper : record(sessionOf(file, "wild"))) {
    EXPECT_THAT(stepper.trace().cutShort, HasSubstr("0x40"));
    EXPECT_THAT(stepper.trace().instructions[stepper.trace().steps.back().instruction].text, HasSubstr("global"));
  }
  for (const Stepper& stepper : record(sessionOf(file, "endless")))
    EXPECT_EQ(stepper.trace().steps.size(), Trace::maxSteps);
}

TEST(Stepper, FormatsValuesInEachType) {
  EXPECT_EQ(formatRegisterValue("\xfe\xff\xff\xff", ValueType::Signed), "-2");
  EXPECT_EQ(formatRegisterValue("\xfe\xff", ValueType::Unsigned), "65534");
  EXPECT_EQ(formatRegisterValue({"\x00\x3c\x00\xc0", 4}, ValueType::Half), "1, -2");
  EXPECT_EQ(formatRegisterValue({"\0\0\0\0\0\0\xf8\x3f", 8}, ValueType::Double), "1.5");
}

TEST(StepCommand, OpensADifferenceAtItsStore) {
  const ScratchFolder folder;
  std::string port = "#include <hip/hip_runtime.h>\n" + readFile(lessonFile("1_indexing"));
  replaceAll(port, "2 * in[i]", "2 * in[i] + (i == 173)");
  for (const auto& [side, lane] : {std::pair("original", 13), std::pair("port", 45)}) {
    const ProcessResult result =
        runCrosslane({"step", lessonFile("1_indexing"), "--port", folder.write("p.hip", port), "--difference", "--side",
                      side, "--on", "sim:gfx942", "--against", "sim:sm_90", "--json"});
    ASSERT_TRUE(result.succeeded()) << result.errors;
    const auto json = nlohmann::json::parse(result.output);
    EXPECT_EQ(json["block"], 2);
    EXPECT_THAT(json["steps"][0]["access"].get<std::string>(), HasSubstr("Writes"));
    EXPECT_EQ(json["steps"][0]["addresses"][lane], "out + 692");
  }
}

} // namespace
} // namespace crosslane::test
