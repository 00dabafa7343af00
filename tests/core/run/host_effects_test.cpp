// Faults of a port's host code that leave every launch as it was.
#include "core/run/report_formats.h"
#include "core/toolchain/installation.h"
#include "tests/core/run/verifying.h"

#include <QProcess>

#include <csignal>

namespace crosslane::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// By the argument that chooses it: the verdict, and part of what the report says.
using Faults = std::map<int, std::pair<Verdict, std::string>>;

void expectVerdicts(VerifyRequest request, const Faults& faults) {
  const Workbench workbench;
  request.programArguments.insert(request.programArguments.begin(), "");
  for (const auto& [fault, expected] : faults) {
    request.programArguments.front() = std::to_string(fault);
    const VerifyReport report = verify(workbench, request);
    EXPECT_EQ(verdictName(report.verdict), verdictName(expected.first)) << "fault " << fault;
    EXPECT_THAT(formatAsText(report), HasSubstr(expected.second)) << "fault " << fault;
  }
}

const char* const writer = R"(#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sys/stat.h>
#include <unistd.h>
#define FAULT(n) (PLANTED && fault == (n))
__global__ void twice(int* a, int seed) { *a = 2 * seed; }
int main(int, char** words) {
  const int fault = atoi(words[1]);
  int *a, given = 0, result = 0, back = 0;
  if (chdir(words[2]) != 0 || scanf("%d", &given) != 1 || mkdir("new", 0700) != 0) return 1;
  srand(time(nullptr) + clock() + std::random_device()());
  cudaMalloc(&a, 4);
  twice<<<1, 1>>>(a, rand() % 100000);
  cudaMemcpy(&result, a, 4, cudaMemcpyDeviceToHost);
  std::ofstream("new/staged") << given + FAULT(1) << '\n';
  rename("new/staged", FAULT(2) ? "new/other.txt" : "new/result.txt");
  if (FILE* log = fopen("log", FAULT(3) ? "wb" : "ab")) putc(0, log), putc(FAULT(4), log), fclose(log);
  if (!FAULT(5)) remove("old");
  std::ifstream("new/result.txt") >> back;
  fprintf(stderr, "%s\n", FAULT(6) ? "failed" : "passed");
  return fault == 0 && (back != 41 || access("old", F_OK) == 0);
})";

TEST(ProgramFiles, AreComparedAndTheUsersAreLeftAlone) {
  const ScratchFolder folder;
  VerifyRequest request = plantedRequest(folder, writer);
  request.programArguments = {folder.path()};
  request.inputFile = folder.write("input", "41");
  const Path log = folder.write("log", "x");
  const Path old = folder.write("old", "y");
  expectVerdicts(request, {{0, {Verdict::Agree, "status 0; 1 launch, 1 copy to the host, 2 files"}},
                           {1, {Verdict::Differ, R"(new/result.txt, the original prints "41" and the port "42")"}},
                           {2, {Verdict::Differ, "only the original writes the file"}},
                           {3, {Verdict::Differ, "byte 0 is 0x78 in the original and 0x00 in the port"}},
                           {4, {Verdict::Differ, "byte 2 is 0x00 in the original and 0x01 in the port"}},
                           {5, {Verdict::Differ, "only the original removes the file"}},
                           {6, {Verdict::Differ, "on standard error"}}});
  EXPECT_EQ(readFile(log) + readFile(old), "xy");
  EXPECT_FALSE(fs::exists(folder.path() / "new"));
}

/// Fault 8 drops a wait that nothing needs. With 9 the original, too, lacks one.
const char* const pipeline = R"(#include <cstdio>
#include <cstdlib>
#define FAULT(n) (PLANTED && fault == (n))
__global__ void add(const int* in, int* out) { *out = *in + 1; }
int main(int, char** words) {
  const int fault = atoi(words[1]);
  int *pinned, *managed, *a, *b, *c, unprinted;
  cudaStream_t first, second;
  cudaEvent_t made, copied;
  cudaMallocHost(&pinned, 8);
  cudaMallocManaged(&managed, 4);
  for (int** buffer : {&a, &b, &c}) cudaMalloc(buffer, 4);
  cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, FAULT(1) ? cudaStreamNonBlocking : 0);
  for (cudaEvent_t* event : {&made, &copied}) cudaEventCreate(event);
  pinned[0] = pinned[1] = 5;
  cudaMemcpyAsync(a, pinned, 4, cudaMemcpyHostToDevice, first);
  cudaEventRecord(copied, first);
  if (FAULT(2)) cudaEventQuery(copied); else cudaEventSynchronize(copied);
  pinned[0] = 50;
  add<<<1, 1, 0, first>>>(a, b);
  cudaEventRecord(made, first);
  if (!FAULT(3)) cudaStreamWaitEvent(second, FAULT(4) ? copied : made, 0);
  add<<<1, 1, 0, second>>>(b, c);
  cudaMemcpyAsync(pinned + 1, c, 4, cudaMemcpyDeviceToHost, FAULT(5) ? first : second);
  if (!FAULT(8)) cudaStreamSynchronize(first);
  if (!FAULT(6) && fault != 9) cudaStreamSynchronize(second);
  printf("%d\n", pinned[1]);
  add<<<1, 1, 0, second>>>(c, a);
  cudaStreamDestroy(second);
  cudaMemcpy(&unprinted, a, 4, cudaMemcpyDeviceToHost);
  add<<<1, 1>>>(b, managed);
  if (!FAULT(7)) cudaDeviceSynchronize();
  return *managed != 7;
})";

TEST(StreamOrder, ShowsEachWaitThatThePortLacks) {
  const ScratchFolder folder;
  const auto lacks = [](const char* words) { return std::pair(Verdict::Differ, words); };
  expectVerdicts(plantedRequest(folder, pipeline),
                 {{1, lacks("stream 2 held back until something waits for it, copy 2 to the host")},
                  {2, lacks(R"(prints "7" and the port "52")")},
                  {3, lacks("its stream 1 held back")},
                  {4, lacks("its stream 1 held back")},
                  {5, lacks("its stream 2 held back")},
                  {6, lacks(R"(prints "7" and the port "5")")},
                  {7, lacks("default stream held back until something waits for it, the port exits with status 1")},
                  {8, {Verdict::Agree, "the programs agree\n"}},
                  {9, {Verdict::Agree, "depend on when the work of their streams is done"}}});
}

const char* const printer = R"(#include <cstdio>
#include <cstdlib>
__global__ void set(int* a, bool prints) { *a = 1; if (prints) printf("set\n"); }
int main(int, char** words) {
  const int fault = atoi(words[1]);
  int* a;
  cudaMalloc(&a, 4);
  set<<<1, 1>>>(a, fault == 1);
  if (!PLANTED) cudaDeviceSynchronize();
  if (fault == 2) puts(PLANTED ? "b\na" : "a\nb");
})";

TEST(KernelsThatPrint, NeedAWaitAndExcuseNoOrderWhereTheyAreSilent) {
  const ScratchFolder folder;
  expectVerdicts(plantedRequest(folder, printer),
                 {{1, {Verdict::Differ, R"(waits for it, only the original prints "set")"}},
                  {2, {Verdict::Differ, "in another order"}}});
}

const char* const hiddenAddresses = R"(#include <cstdint>
#include <cstdlib>
#define FAULT(n) (PLANTED && fault == (n))
__device__ int table[2] = {3, 4};
__global__ void walk(uintptr_t list, uintptr_t out, const int* step, int fault) {
  ((float*)out)[1] = 0.5f * (**(int**)list + *step + FAULT(1));
}
int main(int, char** words) {
  const int fault = atoi(words[1]), value = 10 + FAULT(2);
  int *list, *item, *out, *step;
  for (int** buffer : {&list, &item, &out}) cudaMalloc(buffer, 8);
  cudaGetSymbolAddress((void**)&step, table);
  cudaMemcpy(list, &item, 8, cudaMemcpyHostToDevice);
  cudaMemcpy(item, &value, 4, cudaMemcpyHostToDevice);
  walk<<<1, 1>>>((uintptr_t)list, (uintptr_t)out, step + 1, fault);
})";

TEST(Replay, PutsAllocationsBackAtTheirAddresses) {
  const ScratchFolder folder;
  VerifyRequest request = plantedRequest(folder, hiddenAddresses);
  expectVerdicts(
      request, {{0, {Verdict::Agree, "1 launch"}}, {2, {Verdict::Differ, "before launch 1 (walk), list+0[0] is 10"}}});

  const Workbench workbench;
  request.programArguments = {"1"};
  request.savedLaunch = folder.path() / "saved.json";
  const KernelVerdict found = verdictOn(verify(workbench, request), "walk");
  EXPECT_THAT(found.detail, HasSubstr("out[1] is 7 (0x40e00000) in the original and 7.5"));
  EXPECT_THAT(found.difference.value().portStore, HasSubstr("_store_"));

  request.launchFile = std::exchange(request.savedLaunch, {});
  EXPECT_THAT(verdictOn(verify(workbench, request), "walk").detail, HasSubstr("out[1] is 7 "));
  std::string text = readFile(request.launchFile);
  writeFile(request.launchFile, text.insert(text.find("\"0x") + 3, "7f00"));
  const KernelVerdict refused = verdictOn(verify(workbench, request), "walk");
  EXPECT_EQ(refused.verdict, Verdict::NotShown);
  EXPECT_THAT(refused.detail, HasSubstr("which this device cannot give"));
}

TEST(TemporaryFolders, DoNotOutlastASignal) {
  const ScratchFolder folder;
  const Path source = folder.write("k.cu", "__global__ void k(int* a) { *a = 1; }");
  for (const int signal : {SIGINT, SIGTERM}) {
    const ScratchFolder temporary;
    QProcess process;
    process.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
    process.start("env", {("TMPDIR=" + temporary.path().string()).c_str(), programPath("crosslane").c_str(), "verify",
                          source.c_str()});
    process.setReadChannel(QProcess::StandardError);
    ASSERT_TRUE(process.waitForReadyRead(-1));
    EXPECT_FALSE(fs::is_empty(temporary.path()));
    ::kill(static_cast<pid_t>(process.processId()), signal);
    process.waitForFinished(-1);
    EXPECT_EQ(process.exitStatus(), QProcess::CrashExit);
    EXPECT_TRUE(fs::is_empty(temporary.path()));
  }
}

} // namespace
} // namespace crosslane::test
