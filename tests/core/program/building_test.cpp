#include "core/program/build.h"
#include "core/program/sources.h"
#include "tests/core/program/outcome.h"

#include <csignal>

namespace crosslane::test {
namespace {

TEST(Building, PassesArgumentsAndStatusAndNoticesAChangedHeader) {
  const ScratchFolder folder;
  const std::string awkward = "a \"b\" $(c) 'd'/";
  folder.write(awkward + "status.h", "#define STATUS 7\n");
  const Path file = folder.write(awkward + "echo $x.cu", "\xEF\xBB\xBF#include <cstdio>\r\n#include <cstdlib>\r\n"
                                                         "#include \"status.h\"\r\n"
                                                         "int main(int argc, char** argv) {\r\n"
                                                         "  if (argc == 1) abort();\r\n"
                                                         "  for (int i = 1; i < argc; ++i) puts(argv[i]);\r\n"
                                                         "  return STATUS;\r\n}\r\n");
  const ProcessResult first = runOn("sim:sm_90", file, {"--", "--on", "-std=x", "", "$HOME"});
  EXPECT_EQ(first.output, "--on\n-std=x\n\n$HOME\n") << first.errors;
  EXPECT_EQ(first.exitCode, 7);
  expectStop(runOn("sim:sm_90", file), 128 + SIGABRT, "host code stopped");
  folder.write(awkward + "status.h", "#define STATUS 8\n");
  EXPECT_EQ(runOn("sim:sm_90", file, {"--", "x"}).exitCode, 8);
}

TEST(Building, AnOriginalMayUseWhatNewerCudaRemoved) {
  const ScratchFolder folder;
  folder.write("device.h", "#include <cuda_runtime.h>\nstruct Device { cudaDeviceProp all; int lanes; };\n");
  folder.write("lanes.cpp", "#include \"device.h\"\nint lanesOf(const Device& device) { return device.lanes; }\n");
  const Path file = folder.write("old.cu", R"(#include "device.h"
    #include <cstdio>
    int lanesOf(const Device&);
    __global__ void sum(unsigned* out) {
      int total = threadIdx.x;
      for (int by = 16; by > 0; by /= 2) total += __shfl_down(total, by);
      const unsigned low = __ballot(threadIdx.x < 4);
      if (threadIdx.x == 0) out[0] = total, out[1] = low;
    }
    int main() {
      Device device{{}, 32};
      cudaGetDeviceProperties(&device.all, 0);
      int rate = 0;
      cudaDeviceGetAttribute(&rate, cudaDevAttrClockRate, 0);
      unsigned* out;
      cudaMallocManaged(&out, 8);
      cudaMemPrefetchAsync(out, 8, 0);
      sum<<<1, lanesOf(device)>>>(out);
      cudaThreadSynchronize();
      printf("%u %u %d %d line %d\n", out[0], out[1], device.all.clockRate == rate, cudaGetLastError(), __LINE__);
    })");
  expectOutput(runOn("sim:sm_90", folder.path()), "496 15 1 0 line 20\n");
  const ProcessResult listing = runCrosslane({"asm", file, "--view", "ptx"});
  EXPECT_THAT(listing.output, testing::HasSubstr("shfl.sync.down")) << listing.errors;
}

TEST(Building, LinksAFoldersDeviceHostAndCFiles) {
  const ScratchFolder folder;
  folder.write("include/parts.h", "extern __device__ int base;\n__device__ int twice(int);\n");
  folder.write("device/parts.cu", "#include \"parts.h\"\n__device__ int base = 20;\n"
                                  "__device__ int twice(int x) { return 2 * x; }\n");
  folder.write("kernel.cu", "__global__ void kernel(int* out) { *out = twice(base); }\n");
  folder.write("show.cpp", "#include <cstdio>\n#include <omp.h>\nvoid show(int x) { std::printf(\"%d\\n\", x); }\n");
  folder.write("plain.c", "#include <omp.h>\nint plain(void) { int new = 2; return new; }\n");
  folder.write("other_tool.cu", "int main() { return 1; }\n");
  folder.write("main.cu", R"(#include "parts.h"
    #include "kernel.cu"
    void show(int);
    extern "C" int plain();
    int main() {
      int* out;
      cudaMallocManaged(&out, 4);
      kernel<<<1, 1>>>(out);
      cudaDeviceSynchronize();
      show(*out + plain());
    })");
  expectOutput(runOn("sim:sm_90", folder.path()), "42\n");
  expectOutput(runOn("sim:gfx1100", folder.path()), "42\n");
}

TEST(Building, RunsAHipExecutableThatIsAlreadyBuilt) {
  const ScratchFolder folder;
  const Path source = folder.write("hello.cu", R"(#include <hip/hip_runtime.h>
    __global__ void kernel() { printf("%d lanes\n", warpSize + 0); }
    int main() { kernel<<<1, 1>>>(); return hipDeviceSynchronize(); })");
  const Toolchain toolchain = discoverToolchain();
  if (toolchain.requireHip().runtime.empty()) GTEST_SKIP() << "there is no HIP runtime to link with";
  // For a real GPU, so that it asks for the real runtime's versions of symbols.
  const DeviceInfo gpu{"hip:0", GpuApi::Hip, {"", "gfx1100", false}};
  const Path executable = buildProgram(loadProgram(source, {}), gpu, toolchain, folder.path() / "built").executable;

  const ProcessResult result = runOn("sim:gfx1100", executable);
  expectOutput(result, "32 lanes\n");
  EXPECT_EQ(result.errors, "");
  expectStop(runOn("sim:gfx942", executable), 2, "holds code for gfx1100, and none for gfx942");
  expectStop(runOn("sim:gfx942", folder.write("cut", readFile(executable).substr(0, 5000))), 2, "cut short");
  expectStop(runOn("sim:sm_90", source), 2, "sim:sm_90 does not run HIP");
}

TEST(Building, TellsHipInACudaFileFromCuda) {
  const ScratchFolder folder;
  const auto languageOf = [&](std::string_view text) {
    return loadProgram(folder.write("x.cu", text), {}).front().source.language;
  };
  EXPECT_EQ(languageOf("#include \"cuda_compat.h\"\nint main() { hipFree(0); } // was cudaFree"), Language::Hip);
  EXPECT_EQ(languageOf("#include <hip/hip_runtime.h>\nconst char* s = \"cudaFree cudaMalloc\";"), Language::Hip);
  EXPECT_EQ(languageOf("int ownershipCount; // hipFree"), Language::Cuda);
  EXPECT_EQ(languageOf("#ifdef __CUDACC__\n#define hipFree cudaFree\n#endif\nint main() { hipFree(0); }"),
            Language::Cuda);
}

TEST(Building, SaysWhatIsWrongWithItsInput) {
  const ScratchFolder folder;
  expectStop(runOn("sim:sm_90", folder.path()), 2, "holds no source file");
  expectStop(runOn("sim:sm_90", folder.path() / "absent.cu"), 2, "absent.cu");
  expectStop(runOn("sim:sm_90", "/bin/sh"), 2, "is no GPU program");
  expectStop(runOn("sim:sm_90", folder.write("a.cu", "\nint main() { return nothing; }")), 2, "a.cu:2");
  expectStop(runOn("sim:gfx1", folder.path() / "a.cu"), 2, "no architecture 'gfx1'");
  expectStop(runOn("sim:sm_90", folder.write("b.cpp", "int f();\nint main() { return f(); }")), 2,
             "none of its files defines f()");
  expectStop(runOn("sim:sm_90", folder.path()), 2, "a.cu and b.cpp both define main");
  expectStop(runOn("sim:sm_90", folder.write("c.cpp", "void f() {}")), 2, "has no main");
}

} // namespace
} // namespace crosslane::test
