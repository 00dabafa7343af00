#include "core/base/text.h"
#include "core/run/data/npy.h"
#include "tests/support/command_line.h"

#include <QStringEncoder>
#include <gmock/gmock.h>

namespace crosslane::test {
namespace {

using testing::HasSubstr;

std::string withCrLf(std::string text) {
  replaceAll(text, "\n", "\r\n");
  return text;
}

/// As Visual Studio saves "Unicode".
std::string asUtf16(const std::string& text) {
  QStringEncoder encoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
  return QByteArray(encoder(QString::fromStdString(withCrLf(text)))).toStdString();
}

/// Every command runs in German, with awkward names for its folders.
class OrdinaryFiles : public testing::Test {
protected:
  OrdinaryFiles() { std::filesystem::create_directories(top / "tmp"); }

  Path write(const Path& name, std::string_view text) const { return scratch.write(top / name, text); }

  std::string outputOf(std::vector<std::string> arguments, const char* locale = "de_DE.UTF-8") const {
    const ProcessResult result = runCrosslane(
        std::move(arguments),
        {{"LC_ALL", locale}, {"TMPDIR", top / "tmp"}, {"HOME", top / "home"}, {"XDG_CACHE_HOME", top / "cache"}});
    EXPECT_TRUE(result.succeeded()) << result.output << result.errors;
    return result.output;
  }

  ScratchFolder scratch;
  const Path top = scratch.path() / "J\xC3\xB6rg's \"GPU\" code, $5: neu";
};

TEST_F(OrdinaryFiles, AProgramFromWindowsRunsAndItsHeadersCanChange) {
  write("crosslane.json", asUtf16(R"({"version": 1, "includeFolders": ["inc"]})"));
  write("inc/once.h", "#pragma once\r\n// caf\xE9\r\nstruct Pair {\tfloat* p; int n; };");
  const auto setFactor = [&](const std::string& factor) {
    write("inc/FACTOR.CUH",
          asUtf16("#include \"once.h\"\n__device__ inline float factor() { return " + factor + "; }"));
  };
  setFactor("1.25f");
  const Path source = write("src/MAIN.CU", asUtf16(R"(#include <cstdio>
#include <once.h>
#include "FACTOR.CUH"
__global__ void scale(Pair a) { a.p[threadIdx.x] = factor() * warp\
Size + 0.5f; }
int main() {
  float* p;
  cudaMallocManaged(&p, 128);
  scale<<<1, 32>>>(Pair{p, 1});
  cudaDeviceSynchronize();
  printf("%g\n", p[3]);
})"));
  EXPECT_EQ(outputOf({"run", top / "src", "--on", "sim:sm_90"}), "40.5\n");
  setFactor("2.25f");
  EXPECT_EQ(outputOf({"run", top / "src", "--on", "sim:sm_90"}, "C"), "72.5\n");
  EXPECT_THAT(outputOf({"verify", source, "--on", "sim:gfx942", "--against", "sim:sm_90"}), HasSubstr("agree"));
  EXPECT_THAT(outputOf({"asm", source, "--view", "sass"}), HasSubstr("STG"));
  EXPECT_THAT(outputOf({"step", source, "--against", "sim:sm_90"}), HasSubstr("a.p + 4"));
}

TEST_F(OrdinaryFiles, PtxAndItsLaunchFileFromWindowsGiveTheCleanResult) {
  const std::string ptx = R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry half(.param .u64 p) {
	.reg .b64 %a;
	.reg .f32 %f;
	ld.param.u64 %a, [p];
	ld.global.f32 %f, [%a];
	mul.f32 %f, %f, 0.5;
	st.global.f32 [%a], %f;
	ret;
})";
  outputOf({"port", scratch.write("k.ptx", ptx + '\n'), "-o", scratch.path() / "clean"});
  const std::string clean = readFile(scratch.path() / "clean/k.hip");
  int number = 0;
  for (const std::string& saved : {withCrLf(ptx), "\xEF\xBB\xBF" + ptx, asUtf16(ptx), ptx + " // caf\xE9"}) {
    const Path folder = top / std::to_string(++number);
    outputOf({"port", write("k.ptx", saved), "-o", folder});
    EXPECT_THAT(readFile(folder / "k.hip"), testing::EndsWith(clean)) << number;
  }

  const Path file = write("K.PTX", asUtf16(ptx));
  writeNumpy(top / "three.npy", {Scalar::F32, std::string("\0\0\x40\x40", 4)});
  writeNumpy(top / "h\xC3\xA4lfte.npy", {Scalar::F32, std::string("\0\0\xC0\x3F", 4)});
  write("K.LAUNCH.JSON", asUtf16("{\"launches\": [{\"kernel\": \"half\",\n"
                                 "\"args\": [{\"buffer\": \"three.npy\", \"expect\": \"h\xC3\xA4lfte.npy\"}]}]}"));
  EXPECT_THAT(outputOf({"verify", file, "--on", "sim:gfx942", "--against", "sim:sm_90", "--json"}), HasSubstr("agree"));
  EXPECT_THAT(outputOf({"profile", file, "--on", "sim:sm_90"}), HasSubstr("K.LAUNCH.JSON"));
}

TEST_F(OrdinaryFiles, BuildFilesKeepTheBytesThatDoNotChange) {
  write("p/RULES.MK", "# caf\xE9\r\nA = 1\nCC = nvcc\r\nS = K.CU\n\tlast");
  write("p/CMakeLists.txt", asUtf16("project(a CUDA)\nadd_library(a K.CU)"));
  write("p/compile_commands.json", asUtf16(R"([{"directory": ".", "file": "K.CU", "command": "nvcc @flags.rsp"}])"));
  write("p/flags.rsp", asUtf16("-Ifar\n"));
  write("p/far/a.h", "");
  write("p/b/a.h", "");
  write("p/K.CU", "#include <a.h>\n__global__ void k() {}\n");
  outputOf({"port", top / "p", "-o", top / "out"});
  EXPECT_EQ(readFile(top / "out/RULES.MK"), "# caf\xE9\r\nA = 1\nCC = hipcc\r\nS = K.hip\n\tlast");
  EXPECT_EQ(readFile(top / "out/CMakeLists.txt"), "\xEF\xBB\xBFproject(a HIP CXX)\r\nfind_package(hip REQUIRED)\r\n"
                                                  "link_libraries(hip::host)\r\nadd_library(a K.hip)");
  EXPECT_THAT(readFile(top / "out/K.hip"), HasSubstr("\"far/a.h\""));
}

TEST_F(OrdinaryFiles, GeneratorsTakeAccentsInAnyLocale) {
  write("crosslane.json", "\xEF\xBB\xBF{\"version\": 1,\r\n\"generators\": [{\"output\": \"\xC3\xA4.cu\", \"command\": "
                          "[\"echo\", \"\xC3\x9F\"]}]}");
  outputOf({"generate", top}, "C");
  EXPECT_EQ(readFile(top / "\xC3\xA4.cu"), "\xC3\x9F\n");
}

TEST_F(OrdinaryFiles, ALinkIsPortedInPlaceWhereItLeads) {
  const Path source = write("real/a.cu", "void f() { cudaFree(0); }\n");
  std::filesystem::create_symlink(source, top / "link.cu");
  outputOf({"port", top / "link.cu", "--inplace"});
  EXPECT_THAT(readFile(source), HasSubstr("hipFree"));
  EXPECT_THAT(readFile(top / "real/a.cu.prehip"), HasSubstr("cudaFree"));
}

TEST_F(OrdinaryFiles, WhatIsAmbiguousIsNamed) {
  for (const Path& path :
       {write("a.cu", "// a\rb\r"), write("a.ptx", "// a\rb\r"), write("p/Makefile", "# a\rb\r").parent_path()})
    EXPECT_THAT(runCrosslane({"port", path, "--examine"}).errors, HasSubstr("carriage returns alone"));
  EXPECT_THAT(runCrosslane({"port", write("a.cu", asUtf16("int a;").substr(2)), "--examine"}).errors,
              HasSubstr("UTF-16 without a byte-order mark"));
}

} // namespace
} // namespace crosslane::test
