#include "core/run/programs/output.h"
#include "core/run/report_formats.h"
#include "core/run/report_page.h"
#include "tests/core/run/verifying.h"

#include <QXmlStreamReader>

#include <utility>

namespace crosslane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Where PLANTED is true, its argument chooses a fault, so that one build of the port serves for all of them.
const char* const program = R"(#include <cstdio>
#include <cstdlib>
#define FAULT(n) (PLANTED && fault == (n))
__constant__ int bias[2];
struct Table { const float* values; char tag; int n; };
__global__ void scale(Table t, float* out, int fault) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < t.n) out[i] = t.values[i] * (FAULT(1) && i == 70 ? 3 : 2) + bias[1];
}
__global__ void count(const float* in, int* total, int* first) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] > 50) atomicAdd(total, 1);
  atomicCAS(first, 0, blockIdx.x * blockDim.x + threadIdx.x + 1);
}
int main(int, char** words) {
  const int fault = atoi(words[1]), n = 128, taps[2] = {1, 2};
  float host[n], *in, *out;
  int *total, *first, counted = 0;
  for (int i = 0; i < n; ++i) host[i] = FAULT(2) && i == 9 ? 0 : i;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, FAULT(3) ? 64 : sizeof host);
  cudaMalloc(&total, 4);
  cudaMalloc(&first, 4);
  cudaMemcpy(in, host, FAULT(4) ? n : sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(bias, taps, FAULT(5) ? 4 : 8);
  if (!FAULT(6)) cudaMemset(total, 0, 4);
  cudaMemset(first, 0, 4);
  scale<<<FAULT(7) ? 1 : 2, 64>>>({in, 'x', FAULT(8) ? n - 1 : n}, out, fault);
  if (!FAULT(9)) count<<<2, 64>>>(FAULT(10) ? in : out, total, first);
  cudaMemcpy(host, FAULT(11) ? in : out, FAULT(12) ? n : sizeof host, cudaMemcpyDeviceToHost);
  cudaMemcpy(&counted, total, 4, cudaMemcpyDeviceToHost);
  printf("%d above, last %g\n", counted + FAULT(13), host[n - 1]);
  if (FAULT(14)) abort();
  return FAULT(15);
}
)";

VerifyRequest programRequest(const ScratchFolder& folder, int fault) {
  VerifyRequest request = requestFor(folder, std::string("#define PLANTED false\n") + program);
  request.programArguments = {std::to_string(fault)};
  if (fault != 0) usePortOf(std::string("#define PLANTED true\n") + program, request);
  return request;
}

TEST(WholeProgram, AgreesWithItsPortAndSaysWhatWasLeftOut) {
  const ScratchFolder folder;
  const VerifyReport report = verify(Workbench(), programRequest(folder, 0));
  EXPECT_EQ(verdictName(report.verdict), "agree") << formatAsText(report);
  EXPECT_THAT(verdictOn(report, "main").detail,
              HasSubstr("2 launches, 2 copies to the host and 1 line of output agree"));
  EXPECT_GT(verdictOn(report, "scale").port.coverage.value().executed, 0U);
}

TEST(WholeProgram, FindsTheStoreThatFirstDiffersAndSavesItsLaunch) {
  const ScratchFolder folder;
  const Workbench workbench;
  VerifyRequest request = programRequest(folder, 1);
  request.savedLaunch = folder.path() / "saved.json";
  const KernelVerdict found = verdictOn(verify(workbench, request), "scale");
  EXPECT_THAT(found.detail, AllOf(HasSubstr("out[70] is 142 (0x430e0000) in the original and 212"),
                                  HasSubstr("launch 1 of the program")));
  ASSERT_TRUE(found.difference);
  EXPECT_THAT(found.difference->originalStore,
              HasSubstr("thread (6, 0, 0) of block (1, 0, 0) at kernels.cu:9: st.global"));
  EXPECT_THAT(found.difference->portStore,
              AllOf(HasSubstr("thread (6, 0, 0) of block (1, 0, 0) at kernels.hip:"), HasSubstr("global_store")));

  request.launchFile = std::exchange(request.savedLaunch, {});
  request.kernel = "scale";
  EXPECT_THAT(verdictOn(verify(workbench, request), "scale").detail, HasSubstr("out[70] is 142"));
}

TEST(WholeProgram, CatchesFaultsInHostCode) {
  const std::map<int, std::string> expected{{2, "before launch 1 (scale), t.values[9]"},
                                            {3, "out-of-bounds"},
                                            {4, "t.values[32]"},
                                            {5, "bias[1] is 2"},
                                            {6, "total[0] is 0"},
                                            {7, "grid 1x1x1"},
                                            {8, "t.n = 128"},
                                            {9, "launch 2 is count in the original and missing in the port"},
                                            {10, "before launch 2 (count)"},
                                            {11, "to the host, and the port does not"},
                                            {12, "to the host, and the port 128"},
                                            {13, "the original prints \"103 above"},
                                            {14, "crashed"},
                                            {15, "exits with status 0 and the port with 1"}};
  const ScratchFolder folder;
  const Workbench workbench;
  VerifyRequest request = programRequest(folder, 2);
  for (const auto& [fault, words] : expected) {
    request.programArguments = {std::to_string(fault)};
    const VerifyReport report = verify(workbench, request);
    EXPECT_EQ(verdictName(report.verdict), "differ") << "fault " << fault << ": " << formatAsText(report);
    EXPECT_THAT(formatAsText(report), HasSubstr(words)) << "fault " << fault;
  }
}

VerifyReport verifyPlanted(const std::string& text) {
  const ScratchFolder folder;
  return verify(Workbench(), plantedRequest(folder, text));
}

TEST(WholeProgram, FindsAMissingBarrierThatOneOrderOfWavesHides) {
  const VerifyReport report = verifyPlanted(R"(__global__ void spread(int* a) {
  __shared__ int first;
  if (threadIdx.x == 0) *(volatile int*)&first = 7;
  if (!PLANTED) __syncthreads();
  a[threadIdx.x] = *(volatile int*)&first;
}
int main() { int* a; cudaMalloc(&a, 1024); spread<<<1, 256>>>(a); })");
  EXPECT_EQ(verdictName(report.verdict), "differ");
  EXPECT_THAT(verdictOn(report, "spread").detail, HasSubstr("reverse order"));
}

TEST(WholeProgram, ComparesEditedKernelsThatItDoesNotLaunch) {
  const VerifyReport report = verifyPlanted(R"(__global__ void used(int* a) { *a = 1; }
__global__ void spare(int* a) { *a = 1 + PLANTED; }
int main(int count, char**) { int* a; cudaMalloc(&a, 4); (count > 1 ? spare : used)<<<1, 1>>>(a); })");
  EXPECT_EQ(verdictName(report.verdict), "differ");
  EXPECT_THAT(verdictOn(report, "spare").detail, HasSubstr("did not launch it"));
}

TEST(WholeProgram, DoesNotExcuseAnotherGridWhereNoResultIsCopiedBack) {
  const VerifyReport report = verifyPlanted(R"(__global__ void fill(int* a) { a[blockIdx.x] = 1; }
int main() { int *a, count; cudaGetDeviceCount(&count); cudaMallocManaged(&a, 8); fill<<<2 - PLANTED, 1>>>(a); })");
  EXPECT_EQ(verdictName(report.verdict), "not shown");
  EXPECT_THAT(verdictOn(report, "main").detail, HasSubstr("a[1] is 1"));
}

TEST(ProgramOutput, MayDifferOnlyInTimesTheDeviceAndRounding) {
  const auto differs = [](const char* original, const char* port, OutputAllowances allowances) {
    allowances.secondRun = original;
    return !compareOutput(original, port, allowances).difference.empty();
  };
  EXPECT_FALSE(differs("sum 5\ntook 1.5 ms\n", "sum 5\ntook 20.25 ms\n", {}));
  EXPECT_FALSE(differs("Time (ms): 1.5, 20 GB/s\n", "Time (ms): 3, 10.5 GB/s\n", {}));
  EXPECT_TRUE(differs("sum 5 took 1.5 ms\n", "sum 6 took 2.5 ms\n", {}));
  EXPECT_TRUE(differs("time 1.5 ms, sum 5\n", "time 2.5 ms, sum 6\n", {}));
  EXPECT_FALSE(differs("/a/b.cu:12: done\n", "/c/b.hip:14: done\n", {}));
  EXPECT_TRUE(differs("b.cu:12: passed\n", "b.hip:14: failed\n", {}));
  EXPECT_TRUE(differs("done\n", "error at b.hip:14\ndone\n", {}));
  EXPECT_FALSE(differs("max error 0.00001\n", "max error 0.00004\n", {.rounded = true}));
  EXPECT_TRUE(differs("max error 0.00001\n", "max error 55.0\n", {.rounded = true}));
  EXPECT_TRUE(differs("Device sum 7\n", "Device sum 8\n", {.asksAboutDevice = true}));
  EXPECT_TRUE(differs("sum 5\n", "sum 6\n", {.rounded = true}));
  EXPECT_TRUE(differs("sum 5.00001\n", "sum 5.00002\n", {}));
  EXPECT_FALSE(differs("sum 5.00001\n", "sum 5.00002\n", {.rounded = true}));
  EXPECT_TRUE(differs("sum 5.0\n", "sum 5.1\n", {.rounded = true}));
  EXPECT_TRUE(differs("PASS\n", "PASS\nFAIL\n", {}));
  EXPECT_TRUE(differs("a\nb\n", "b\na\n", {}));
  EXPECT_FALSE(differs("a\nb\n", "b\na\n", {.anyOrder = true}));
  EXPECT_FALSE(differs("on NVIDIA H100\n", "on AMD MI300X\n", {.asksAboutDevice = true}));
  EXPECT_FALSE(
      differs("Shared memory per block - 48 KB\n", "Shared memory per block - 64 KB\n", {.asksAboutDevice = true}));
  EXPECT_FALSE(differs("done\n", "MapSMtoCores for SM 9.4 is undefined.\ndone\n", {.asksAboutDevice = true}));
  EXPECT_TRUE(differs("Shared memory: PASSED\n", "Shared memory: FAILED\n", {.asksAboutDevice = true}));
  EXPECT_TRUE(differs("a\nb\ntook 1 ms\n", "b\na\ntook 2 ms\n", {}));
  EXPECT_TRUE(differs("time: 0.5 ms  sum = 1240\n", "time: 0.7 ms  sum = 1241\n", {}));
  EXPECT_TRUE(differs("wind 3 m/s\n", "wind 4 m/s\n", {}));
  EXPECT_FALSE(differs("time of kernel2 in 10 runs: 0.5\n", "time of kernel2 in 10 runs: 7.5\n", {}));
  EXPECT_NE(compareOutput("16,0.53,1240\n", "16,0.9,1241\n", {"16,0.61,1240\n"}).difference, "");
  EXPECT_EQ(compareOutput("16,0.53,1240\n", "16,0.9,1240\n", {"16,0.61,1240\n"}).difference, "");
  EXPECT_NE(compareOutput("2299.591\n", "0.000\n", {"2299.592\n"}).difference, "");
  EXPECT_TRUE(differs("GPU result 7\n", "GPU result 8\n", {.asksAboutDevice = true}));
}

TEST(Reports, KeepUsersTextAsText) {
  const VerifyReport report{Verdict::Differ,
                            "differs",
                            "",
                            {{"k<a&b>", Verdict::Differ, "\"</td><script>\x01"}, {"idle", Verdict::NotShown}}};
  const std::string page = formatAsHtml({{"a.cu", "int a;\n// <img>\n"}, {"a.hip", "int b;\n// <img>\n"}, {}, report});
  EXPECT_THAT(page, AllOf(HasSubstr("k&lt;a&amp;b&gt;"), HasSubstr("+ int b;"), HasSubstr("&lt;img&gt;"),
                          testing::Not(HasSubstr("<script"))));

  QXmlStreamReader xml(QByteArray::fromStdString(formatAsJUnit(report, "a.cu")));
  std::vector<std::string> seen;
  while (!xml.atEnd())
    if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() != u"system-out")
      seen.push_back((xml.name().toString() + ' ' + xml.attributes().value("name").toString()).toStdString());
  EXPECT_FALSE(xml.hasError());
  EXPECT_THAT(seen, testing::ElementsAre("testsuite a.cu", "testcase k<a&b>", "failure ", "testcase idle", "error "));
}

} // namespace
} // namespace crosslane::test
