#include "tests/support/command_line.h"

#include <QStandardPaths>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <future>

namespace crosslane::test {
namespace {

namespace fs = std::filesystem;

/// A program whose exit status adds up a header's number, a flag's and its compiler's.
class CachedProgram : public testing::Test {
protected:
  CachedProgram() { installCompiler(10); }

  void installCompiler(int version) const {
    const std::string script =
        fmt::format("#!/bin/sh\necho >> '{}'\nexec '{}' -DVERSION={} \"$@\"\n", log.string(), compiler, version);
    fs::permissions(scratch.write("bin/g++", script), fs::perms::owner_all);
  }

  int run(const std::string& flag = "-DFLAG=1") const {
    return runCrosslane({"run", source, "--on", "sim:gfx942", flag},
                        {{"XDG_CACHE_HOME", cache}, {"PATH", (scratch.path() / "bin:").string() + std::getenv("PATH")}})
        .exitCode;
  }

  ScratchFolder scratch;
  const std::string compiler = QStandardPaths::findExecutable("g++").toStdString();
  const Path cache = scratch.path() / "cache";
  const Path log = scratch.path() / "compiles";
  const Path header = scratch.write("caf\xC3\xA9/number.h", "#define NUMBER 100\n");
  const Path source = scratch.write("caf\xC3\xA9/main.c",
                                    "#include \"number.h\"\nint main(void) { return NUMBER + VERSION + FLAG; }\n");
};

TEST_F(CachedProgram, IsBuiltAgainOnlyForAnotherHeaderFlagOrCompiler) {
  EXPECT_EQ(run(), 111);
  fs::remove(log);
  EXPECT_EQ(run(), 111);
  EXPECT_FALSE(fs::exists(log));
  EXPECT_EQ(run("-DFLAG=2"), 112);
  installCompiler(20);
  EXPECT_EQ(run(), 121);
  writeFile(header, "#define NUMBER 200\n");
  EXPECT_EQ(run(), 221);
}

TEST_F(CachedProgram, SurvivesTwoProcessesAndDamage) {
  std::future<int> other = std::async(std::launch::async, [this] { return run(); });
  EXPECT_EQ(run(), 111);
  EXPECT_EQ(other.get(), 111);
  for (const char* name : {"program", "stamps"}) {
    int damaged = 0;
    for (const Path& entry : fs::directory_iterator(cache / "crosslane/built")) {
      writeFile(entry / name, std::string(fs::file_size(entry / name), 'x'));
      ++damaged;
    }
    EXPECT_EQ(damaged, 1);
    EXPECT_EQ(run(), 111) << name;
  }
}

} // namespace
} // namespace crosslane::test
