#include "core/base/text.h"
#include "core/run/data/npy.h"
#include "core/toolchain/installation.h"
#include "tests/core/run/verifying.h"
#include "tests/support/paths.h"

#include <nlohmann/json.hpp>

namespace crosslane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const char* const increment = "__global__ void increment(int* a) { a[threadIdx.x] += 1; }\n";

ProcessResult runVerify(const Path& file, std::vector<std::string> options = {}) {
  for (const auto& [option, device] : {std::pair("--on", "sim:gfx942"), std::pair("--against", "sim:sm_90")})
    if (std::ranges::count(options, option) == 0) options.insert(options.end(), {option, device});
  options.insert(options.begin(), {"verify", file});
  return runCrosslane(std::move(options));
}

void expectRefusal(const ProcessResult& result, const std::string& message) {
  EXPECT_EQ(result.exitCode, 2) << message;
  EXPECT_THAT(result.errors, HasSubstr(message));
  EXPECT_EQ(result.output, "");
}

TEST(VerifyCommand, HoldsBothSidesOfIntMulToWhatAGpuRecorded) {
  SKIP_WITHOUT_SHARED_FOLDER();
  for (const char* device : {"sim:gfx942", "sim:gfx1100"}) {
    const ProcessResult result = runVerify(sharedPath("reference/int_mul.cu"), {"--on", device});
    EXPECT_EQ(result.exitCode, 0) << result.output << result.errors;
    EXPECT_THAT(result.output, AllOf(testing::EndsWith("all 13 kernels agree\n"), HasSubstr(device),
                                     HasSubstr("int_mul.launch.json")));
  }
}

TEST(VerifyCommand, NamesTheKernelBufferElementAndBothValues) {
  const ScratchFolder folder;
  const Path source = folder.write("my kernels.cu", increment);
  writeNumpy(folder.path() / "a.npy", {Scalar::I32, std::string("\5\0\0\0\7\0\0\0", 8)});
  folder.write("my kernels.launch.json",
               R"({"launches": [{"kernel": "increment", "block": 2, "args": [{"buffer": "a.npy"}]}]})");
  const Path wrong = folder.write(
      "wrong.hip",
      "#include <hip/hip_runtime.h>\n__global__ void increment(int* a) { a[threadIdx.x] += 1 + threadIdx.x; }\n");
  const ProcessResult result = runVerify(source, {"--port", wrong, "--json"});
  EXPECT_EQ(result.exitCode, 1) << result.errors;
  const auto kernel = nlohmann::json::parse(result.output).at("kernels").at(0);
  EXPECT_EQ(kernel.at("kernel"), "increment");
  EXPECT_EQ(kernel.at("verdict"), "differ");
  EXPECT_THAT(kernel.at("detail").get<std::string>(),
              HasSubstr("a[1] is 8 (0x00000008) in the original and 9 (0x00000009) in the port"));
  EXPECT_EQ(kernel.at("difference").at("element"), 1);
}

TEST(VerifyCommand, DoesNotCallItAgreementWhereNothingWasShown) {
  const ScratchFolder folder;
  VerifyRequest request = requestFor(folder, R"(
    __global__ void idle(const int* a) {}
    __global__ void faults(int* a) { a[threadIdx.x + (1 << 30)] = 1; }
    __global__ void endless(volatile int* a) { for (;;) a[threadIdx.x] = 1; }
    template <class T> __global__ void unused(T* a) { *a = 1; }
    __global__ void prints(int* a) { if (++a[threadIdx.x] == 1) printf("one\n"); })");
  request.timeLimit = std::chrono::milliseconds(500);
  const VerifyReport report = verify(Workbench(), request);
  EXPECT_EQ(report.summary, "of 5 kernels, 4 are not shown, 1 agrees");
  EXPECT_THAT(verdictOn(report, "idle").detail, HasSubstr("changed no value"));
  EXPECT_THAT(verdictOn(report, "faults").detail, HasSubstr("the original faulted"));
  EXPECT_THAT(verdictOn(report, "endless").detail, AllOf(HasSubstr("did not end"), HasSubstr("--timeout")));
  EXPECT_THAT(verdictOn(report, "prints").detail, HasSubstr("lines printed"));
  EXPECT_THAT(verdictOn(report, "unused").detail, HasSubstr("nothing instantiates"));
}

TEST(VerifyCommand, SeesUnreachedEditsInAPortsHeader) {
  const ScratchFolder folder;
  const std::string header = "__device__ void mark(unsigned* a) {\n  if (*a * *a * *a + *a == 0x9e3779b2u)\n"
                             "    atomicAdd(a + 1, 1);\n}\n";
  const std::string kernel = "#include \"mark.h\"\n__global__ void k(unsigned* a) { mark(a); a[2] = 7; }\n";
  folder.write("mark.h", header);
  std::string edited = header;
  replaceAll(edited, "1, 1", "1, 2");
  folder.write("hip/mark.h", edited);
  const ProcessResult result = runVerify(
      folder.write("k.cu", kernel), {"--port", folder.write("hip/k.hip", "#include <hip/hip_runtime.h>\n" + kernel)});
  EXPECT_EQ(result.exitCode, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("no launch reached the hand-written code at mark.h:3"));
}

TEST(VerifyCommand, TakesAProgramOfSeveralFilesAndTheFolderOfItsPort) {
  const ScratchFolder folder;
  folder.write("app/include/steps.h", "void square(int* a);\nvoid shift(int* a);\n");
  folder.write("app/main.cpp", R"(#include "steps.h"
#include <cuda_runtime.h>
int main() {
  int host[2] = {3, 4}, *a;
  cudaMalloc(&a, sizeof host);
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  square(a);
  shift(a);
  cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);
})");
  folder.write("app/square.cu", "__global__ void squares(int* a) { a[threadIdx.x] *= a[threadIdx.x]; }\n"
                                "void square(int* a) { squares<<<1, 2>>>(a); }\n");
  folder.write("app/shift.cu",
               "static __device__ int by = 5;\nstatic __global__ void shifts(int* a) { a[threadIdx.x] += by; }\n"
               "void shift(int* a) { shifts<<<1, 2>>>(a); }\n");
  const Path app = folder.path() / "app";
  const ProcessResult automatic = runVerify(app);
  EXPECT_EQ(automatic.exitCode, 0) << automatic.errors;
  EXPECT_THAT(automatic.output, HasSubstr("2 launches, 1 copy to the host"));
  EXPECT_THAT(runCrosslane({"profile", app, "--on", "sim:gfx942"}).output,
              AllOf(HasSubstr("squares: 1 launch"), HasSubstr("shifts: 1 launch")));

  const Path hip = folder.path() / "hip";
  ASSERT_EQ(runCrosslane({"port", app, "-o", hip}).exitCode, 0);
  std::string edited = readFile(hip / "shift.hip");
  replaceAll(edited, "+= by", "-= by");
  writeFile(hip / "shift.hip", edited);
  const ProcessResult wrong = runVerify(app, {"--port", hip});
  EXPECT_EQ(wrong.exitCode, 1) << wrong.errors;
  EXPECT_THAT(wrong.output,
              AllOf(HasSubstr("a[0] is 14 (0x0000000e) in the original and 4"), HasSubstr("at shift.hip:")));
}

TEST(VerifyCommand, TakesFilesThatShareDeviceCode) {
  const ScratchFolder folder;
  const Path main = folder.write("main.cu", R"(__device__ int twice(int);
void shift(int*);
__global__ void start(int* a) { a[threadIdx.x] = twice(threadIdx.x); }
int main() { int* a; cudaMalloc(&a, 16); start<<<1, 4>>>(a); shift(a); })");
  const Path other = folder.write("other.cu", R"(__device__ int twice(int x) { return 2 * x; }
namespace { __global__ void shifts(int* a) { a[threadIdx.x] += 1; } }
void shift(int* a) { shifts<<<1, 4>>>(a); })");
  const ProcessResult result = runVerify(main, {"--with", other});
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("2 launches, 0 copies"));
}

TEST(VerifyCommand, MakesArgumentsForPtxFromItsInstructions) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const ScratchFolder folder;
  const ProcessResult result = runVerify(folder.write("lost.ptx", readFile(sharedPath("reference/elemWiseFloat.ptx"))));
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_THAT(result.output, AllOf(HasSubstr("all 3 kernels agree"), HasSubstr("made from their signatures")));
}

TEST(VerifyCommand, RefusesBadInputWithACauseAndACure) {
  const ScratchFolder folder;
  const Path source = folder.write("k.cu", increment);
  expectRefusal(runVerify(folder.path() / "missing.cu"), "missing.cu");
  expectRefusal(runVerify(folder.write("binary.cu", std::string("\177ELF\0\0\1", 7))), "binary");
  expectRefusal(runVerify(folder.write("broken.cu", "__global__ void k( {")), "broken.cu:1");
  expectRefusal(runVerify(folder.write("broken.ptx", ".entry k(")), "broken.ptx");
  expectRefusal(runVerify(folder.write("port.hip", increment)), "--port");
  expectRefusal(runVerify(source, {"--against", "sim:gfx942"}), "does not run CUDA");
  expectRefusal(runVerify(source, {"--against", "sim:sm_7"}), "`sm_7` is not an NVIDIA architecture");
  expectRefusal(runVerify(source, {"--on", "sim:gfx1"}), "no architecture 'gfx1'");
  expectRefusal(runVerify(source, {"--on", "gpu"}), "is not a device");
  expectRefusal(runVerify(source, {"--timeout", "0"}), "--timeout");
  expectRefusal(runVerify(source, {"--kernel", "decrement"}), "Choose one of: increment");
  expectRefusal(runVerify(source, {"--launch", folder.write("none.json", R"({"launches": []})")}), "holds no launch");
}

TEST(VerifyCommand, PassesOnWhatTheRealHipRuntimeSaysOfHavingNoDevice) {
  const Toolchain toolchain = discoverToolchain();
  if (!toolchain.hip || toolchain.hip->runtime.empty() || std::filesystem::exists("/dev/kfd"))
    GTEST_SKIP() << "it needs the HIP runtime and no AMD GPU";
  const ScratchFolder folder;
  const ProcessResult result = runVerify(folder.write("k.cu", increment), {"--on", "hip:0"});
  expectRefusal(result, "the HIP runtime finds no AMD GPU (hipGetDeviceCount gave error 100");
  EXPECT_THAT(result.errors, HasSubstr("sim:gfx942"));
}

TEST(VerifyCommand, ImportsTheResultsOfAnExportedJob) {
  const ScratchFolder folder;
  const Path source = folder.write("k.cu", std::string("namespace {\n") + increment +
                                               "}\nvoid start(int* a) { increment<<<1, 1>>>(a); }\n");
  const Path job = folder.path() / "the job";
  ASSERT_EQ(runVerify(source, {"--export-job", job}).exitCode, 0);
  expectRefusal(runVerify(source, {"--export-job", job}), "in the way");
  expectRefusal(runVerify(source, {"--import-job", job}), "holds no results");

  const ProcessResult far =
      runProcess({"/bin/sh", {job / "run.sh", "--library", libraryFolder() / "simulator/libcuda.so.1"}});
  EXPECT_THAT(far.output, AllOf(HasSubstr("The original has run"), HasSubstr("The port was not run")));
  const ProcessResult result = runVerify(source, {"--import-job", job});
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("The original ran on the GPU that ran the exported job"));

  expectRefusal(runVerify(source, {"--import-job", job, "-DOTHER"}), "other sources");
  std::string changed = readFile(source);
  replaceAll(changed, "+= 1", "+= 2");
  expectRefusal(runVerify(folder.write("k.cu", changed), {"--import-job", job}), "other sources");
}

} // namespace
} // namespace crosslane::test
