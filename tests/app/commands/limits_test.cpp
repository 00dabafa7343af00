#include "tests/support/command_line.h"

#include <gmock/gmock.h>

#include <sys/stat.h>

namespace crosslane::test {
namespace {

class Limits : public testing::Test {
protected:
  /// Of the command that reads a file of that name.
  std::string messageFor(const Path& name) const {
    const Path file = scratch.path() / name;
    const Path kernel =
        scratch.write("k.ptx", ".version 8.0 .target sm_80 .address_size 64 .entry k(.param .u64 p) { ret; }");
    if (name == "compile_commands.json")
      return runCrosslane({"port", kernel, "--examine", "-p", scratch.path()}).errors;
    if (name == "crosslane.json" || name == "Makefile")
      return runCrosslane({"port", scratch.path(), "--examine"}).errors;
    if (name.extension() == ".sass") return runCrosslane({"asm", file, "--view", "sass"}).errors;
    if (name.extension() == ".npy")
      scratch.write("k.launch.json", R"({"launches": [{"kernel": "k", "args": [{"buffer": "x.npy"}]}]})");
    if (name.extension() == ".npy" || name.extension() == ".json")
      return runCrosslane({"step", kernel, "--launch", scratch.path() / "k.launch.json"}).errors;
    return runCrosslane({"port", file, "--examine"}).errors;
  }

  void expectRefusal(const Path& name, const std::string& cause) const {
    EXPECT_THAT(messageFor(name), testing::HasSubstr(cause)) << name;
    std::filesystem::remove(scratch.path() / name);
  }

  ScratchFolder scratch;
};

TEST_F(Limits, OfSize) {
  for (const auto& [name, mebibytes] : {std::pair{"a.cu", 32},
                                        {"a.ptx", 32},
                                        {"a.sass", 32},
                                        {"k.launch.json", 32},
                                        {"crosslane.json", 4},
                                        {"Makefile", 4},
                                        {"compile_commands.json", 256},
                                        {"x.npy", 1024}}) {
    std::filesystem::resize_file(scratch.write(name, ""), (std::uint64_t{1} << 20) * mebibytes + 1);
    expectRefusal(name, "limit of " + std::to_string(mebibytes) + " MiB");
  }
}

TEST_F(Limits, OfNesting) {
  for (const char* name : {"k.launch.json", "crosslane.json", "compile_commands.json"}) {
    scratch.write(name, std::string(100'000, '['));
    expectRefusal(name, "more than 40 deep");
  }
  for (const char* name : {"a.cu", "Makefile"}) {
    scratch.write(name, "nvcc " + std::string(100'000, '('));
    expectRefusal(name, "more than 256 deep");
  }
  scratch.write("a.ptx", ".version 8.0 .target sm_80 .entry k() " + std::string(100'000, '{'));
  expectRefusal("a.ptx", "deeper than 200");
}

TEST_F(Limits, AnArraysShapeClaimsNoMemory) {
  const std::string header = "{'descr': '<f8', 'shape': (4294967296, 4294967296, 99999999999999999999999), }";
  scratch.write("x.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header);
  expectRefusal("x.npy", "its size is not the one that its header gives");
}

TEST_F(Limits, AnEncodingThatCrashesLlvmIsNamed) {
  const Path file = scratch.write("a.hip", R"(#include <hip/hip_runtime.h>
    __global__ void k() { asm volatile(".long 0xe0000796, 0xff3213fa"); }
    int main() { k<<<1, 1>>>(); return hipDeviceSynchronize(); })");
  const ProcessResult result = runCrosslane({"run", file, "--on", "sim:gfx942"});
  EXPECT_THAT(result.errors, testing::HasSubstr("0xe0000796"));
  EXPECT_FALSE(result.succeeded());
}

TEST_F(Limits, PipesAndDevicesAreNotRead) {
  for (const char* name : {"a.cu", "a.sass", "crosslane.json", "compile_commands.json", "k.launch.json", "x.npy"}) {
    ASSERT_EQ(::mkfifo((scratch.path() / name).c_str(), 0600), 0);
    expectRefusal(name, "not a regular file");
  }
  std::filesystem::create_symlink("/dev/zero", scratch.path() / "a.cu");
  expectRefusal("a.cu", "not a regular file");
}

} // namespace
} // namespace crosslane::test
