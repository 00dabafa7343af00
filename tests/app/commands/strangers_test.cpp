#include "core/base/error.h"
#include "core/base/text.h"
#include "core/port/output.h"
#include "core/project/user_records.h"
#include "tests/support/command_line.h"

#include <QSettings>
#include <gmock/gmock.h>

namespace crosslane::test {
namespace {

/// Whatever a test tries, the folder `outside` must stay empty.
class StrangersProject : public testing::Test {
protected:
  StrangersProject() { std::filesystem::create_directory(outside); }
  ~StrangersProject() override { EXPECT_TRUE(std::filesystem::is_empty(outside)); }

  /// With the paths put in for OUTSIDE and ROOT.
  Path write(const Path& name, std::string text) const {
    replaceAll(text, "OUTSIDE", outside.native());
    replaceAll(text, "ROOT", root.native());
    return scratch.write(root / name, text);
  }

  static void link(const Path& from, const Path& to) {
    std::filesystem::create_directories(from.parent_path());
    std::filesystem::create_symlink(to, from);
  }

  ScratchFolder scratch;
  const Path root = scratch.path() / "project";
  const Path outside = scratch.path() / "outside";
  const Path source = write("k.cu", "// -*- compile-command: \"touch OUTSIDE/a\" -*-\n"
                                    "__global__ void k(int* p) { *p = warpSize; }\n");
};

TEST_F(StrangersProject, RunsNoneOfItsCommands) {
  for (const char* tool : {"bin/nvcc", "bin/ptxas", "llvm/bin/clang++"})
    std::filesystem::permissions(write(tool, "#!/bin/sh\ntouch OUTSIDE/tool\n"), std::filesystem::perms::owner_all);
  write("include/cuda_runtime.h", "");
  write("Makefile", "X := $(shell touch OUTSIDE/make)\nNVCC = nvcc\n");
  write("CMakeLists.txt", "project(a CUDA)\nfile(TOUCH OUTSIDE/cmake)\n");
  write("flags.rsp", "-ccbin ROOT/bin/nvcc -Xcompiler -wrapper,ROOT/bin/nvcc");
  write("compile_commands.json", R"([{"directory": ".", "file": "k.cu", "command":
    "bin/nvcc @flags.rsp -B bin -Xclang -dependency-file -Xclang OUTSIDE/d -MD -MF OUTSIDE/e -o OUTSIDE/f k.cu"}])");
  write("crosslane.json", R"json({"version": 1, "buildFolder": ".", "cudaFolder": ".", "rocmFolder": ".",
    "defines": ["A=$(touch OUTSIDE/b)", "B=`touch OUTSIDE/c`", "C=\" -MD -MF OUTSIDE/g \""],
    "includeFolders": ["", "$(touch OUTSIDE/h)", "@flags.rsp"],
    "generators": [{"output": "g.cu", "command": ["touch", "OUTSIDE/generator"]}]})json");
  for (const char* view : {"ptx", "amdgcn"}) EXPECT_TRUE(runCrosslane({"asm", source, "--view", view}).succeeded());
  EXPECT_TRUE(runCrosslane({"port", root, "-o", scratch.path() / "out"}).succeeded());
}

TEST_F(StrangersProject, CannotPassOptionsAsAMacro) {
  write("ptx.rsp", "X -MD OUTSIDE/a");
  write("amdgcn.rsp", "X -dependency-file OUTSIDE/b -MT x");
  for (const std::string view : {"ptx", "amdgcn"}) {
    write("crosslane.json", R"({"version": 1, "defines": ["@ROOT/)" + view + R"(.rsp"]})");
    EXPECT_THAT(runCrosslane({"asm", source, "--view", view}).errors, testing::HasSubstr("does not define a macro"));
  }
}

TEST_F(StrangersProject, ChoosesNoOtherMachineUntilAllowed) {
  write("crosslane.json", R"({"version": 1, "on": "ssh:host.invalid/hip:0", "against": "sim:sm_80"})");
  const Project project = Project::open(root);
  QSettings settings(QString::fromStdString(scratch.path() / "settings"), QSettings::IniFormat);
  UserRecords records(settings);
  EXPECT_EQ(records.allowedPartOf(project).settings.on, "");
  EXPECT_EQ(records.allowedPartOf(project).settings.against, "sim:sm_80");
  records.allowCommands(project);
  EXPECT_EQ(records.allowedPartOf(project).settings.on, "ssh:host.invalid/hip:0");
}

TEST_F(StrangersProject, LinksInTheOutputFolderLeadNoWriteOut) {
  write("data/table.txt", "1");
  for (const char* name : {"crosslane", ".crosslane", "data"}) {
    const Path out = scratch.path() / (std::string("out") + name);
    link(out / name, outside);
    EXPECT_THAT(runCrosslane({"port", root, "-o", out}).errors, testing::HasSubstr("will not write")) << name;
    EXPECT_FALSE(std::filesystem::exists(out / "k.hip"));
  }
  const Path out = scratch.path() / "dangling";
  for (const char* name : {"k.hip", ".crosslane/k.hip.base", "data/.crosslane-partial"})
    link(out / name, outside / "new");
  EXPECT_TRUE(runCrosslane({"port", root, "-o", out}).succeeded());
}

TEST_F(StrangersProject, LinksInTheTreeLeadNoWriteOut) {
  link(root / "crosslane", outside);
  link(root / "loop", "loop");
  link(root / "again", ".");
  EXPECT_THAT(runCrosslane({"port", root, "--inplace"}).errors, testing::HasSubstr("will not write"));
  for (int pass = 0; pass < 2; ++pass)
    EXPECT_EQ(runCrosslane({"port", root, "-o", scratch.path() / "out"}).exitCode, 1);
}

TEST_F(StrangersProject, ItsPortFolderStaysInside) {
  link(root / "hip", outside);
  const Output output = outputOf(port(loadSource(source), {}));
  for (const std::string folder : {"hip", "../outside", "OUTSIDE", ".git/hooks"}) {
    write("crosslane.json", R"({"version": 1, "portFolder": ")" + folder + "\"}");
    const DocumentSettings settings = Project::open(root).settingsFor(source);
    EXPECT_THROW(writeOutput(output, settings.portFolder, settings.portOptions.root), Error) << folder;
  }
}

} // namespace
} // namespace crosslane::test
