#include "core/program/build.h"
#include "core/run/devices.h"
#include "tests/views/run/run_test.h"
#include "views/run/heat_gutter.h"

namespace crosslane::test {
namespace {

constexpr std::string_view mainOfFolder = R"(#include <cstdio>
#include <cuda_runtime.h>
void addOnGpu(int* value);
int main() {
  int value = 2, *copy;
  cudaMalloc(&copy, 4);
  cudaMemcpy(copy, &value, 4, cudaMemcpyHostToDevice);
  addOnGpu(copy);
  cudaMemcpy(&value, copy, 4, cudaMemcpyDeviceToHost);
  printf("the sum is %d\n", value);
}
)";

constexpr std::string_view kernelOfFolder = R"(__global__ void add(int* value) {
  value[threadIdx.x] += 40;
}
void addOnGpu(int* value) { add<<<1, 1>>>(value); }
)";

TEST_F(Runs, AFolderIsOneProgramWithTheHandEditsOfAllItsFiles) {
  const Path first = folder.write("main.cpp", mainOfFolder);
  const Path kernel = folder.write("gpu/add.cu", kernelOfFolder);
  start(folder.path());
  window().opener().open(kernel);
  settle();
  retype(Side::Port, "+= 40", "+= 41");
  press("Ctrl+S");
  press("Ctrl+W");
  window().opener().open(first);
  press("Ctrl+Return");
  ASSERT_TRUE(finishes());
  ASSERT_THAT(banner(), HasSubstr("only part of a program")) << output();
  keepPictures("program");
  window().banner().findChild<QPushButton*>()->click();
  ASSERT_TRUE(finishes());
  EXPECT_TRUE(prints("the sum is 43")) << "a closed file's port has its edits: " << output();

  press("F5");
  ASSERT_TRUE(finishes());
  EXPECT_EQ(badgeOf(*window().docks().verify), "differ") << output();
  press("Ctrl+Shift+F10");
  ASSERT_TRUE(waitFor([&] { return window().learn().step->isReady() && document().path() == kernel; }));
  EXPECT_TRUE(waitFor([&] { return badgeOf(*window().docks().verify) == "differ"; })) << "each tab has the verdict";

  retype(Side::Port, "+= 41", "+= 4 * 10");
  const LiveVerification& ofFirst = workspace().find(first)->verification();
  EXPECT_TRUE(waitFor([&] { return ofFirst.report().status == LiveStatus::Stale; }));
  window().opener().open(first);
  press("F5");
  ASSERT_TRUE(finishes());
  EXPECT_EQ(workspace().stateOf(first), FileState::Verified) << output();
  EXPECT_EQ(workspace().stateOf(kernel), FileState::Verified) << "its unsaved edit was taken";

  press("Ctrl+Shift+F5");
  ASSERT_TRUE(finishes());
  window().opener().open(kernel);
  EXPECT_TRUE(waitFor([&] { return ui::HeatGutter::of(editor(Side::Source)).countAt(2).has_value(); })) << output();

  press("Ctrl+S");
  restart();
  EXPECT_TRUE(waitFor([&] { return badgeOf(*window().docks().verify) == "agree"; }));
  press("Ctrl+W");
  const Path port = folder.path() / "hip/gpu/add.hip";
  writeFile(port, "// changed elsewhere\n" + readFile(port));
  workspace().checkDiskSoon();
  EXPECT_TRUE(waitFor([&] { return badgeOf(*window().docks().verify) == "stale"; }));
}

TEST_F(Runs, TakeInputAnOptimisationLevelAndABuiltProgram) {
  startOnLaptop("#include <cstdio>\nint main() {\n#ifndef __OPTIMIZE__\n  return getchar() - '0';\n#endif\n}\n");
  folder.write("in.txt", "6");
  session().setChoices({.inputFile = "in.txt", .optimization = 0});
  press("Ctrl+Return");
  ASSERT_TRUE(finishes());
  EXPECT_TRUE(prints("ended with status 6")) << output();

  const Workbench& workbench = workspace().workbench();
  const SourceFile source{folder.path() / "b.hip",
                          "#include <hip/hip_runtime.h>\nint main() { return hipFree(0) + 9; }", Language::Hip};
  actOnFile("Run Executable", buildProgram({{source}}, ChosenDevice(workbench, "sim:gfx942", GpuApi::Hip, {}).info(),
                                           workbench.toolchain(), folder.path() / "built")
                                  .executable);
  ASSERT_TRUE(finishes());
  EXPECT_TRUE(prints("program ended with status 9")) << output();
}

} // namespace
} // namespace crosslane::test
