#include "core/run/programs/verify_program.h"
#include "tests/core/run/verifying.h"

#include <csignal>

namespace crosslane::test {
namespace {

/// Each of 50 launches changes one value in a buffer of as many MiB as its argument says, and so does the host.
const char* const sparseWriter = R"(#include <cstdlib>
__global__ void mark(int* a, int at) { a[at] = at; }
int main(int count, char** words) {
  int* a;
  cudaMalloc(&a, size_t(atoi(words[1])) << 20);
  for (int i = 1; i <= 50; ++i) {
    cudaMemset(a + i * 20000 + 2000, i, 4);
    mark<<<1, 1>>>(a, i * 20000);
  }
  if (count > 2) *(volatile int*)8 = 0;
})";

TEST(Capture, StoresOnlyWhatChangesAndRefusesPastItsLimit) {
  const ScratchFolder folder;
  const Workbench workbench;
  const VerifyRequest request = requestFor(folder, sparseWriter);
  const Sides sides(workbench, request, {});
  const auto recordWith = [&](std::vector<std::string> arguments) {
    return record(sides.original, sides.originalInventory, {.arguments = std::move(arguments)});
  };

  const Recording recording = recordWith({"16"});
  EXPECT_LT(std::filesystem::file_size(recording.folder / traceFileName), 110 * 4096U);
  TraceReader trace = recording.trace();
  for (std::size_t i = 1; i <= 50; ++i) {
    ASSERT_TRUE(trace.nextLaunch());
    const std::string& bytes = trace.bytesOf(*trace.allocationsByNumber.at(0));
    EXPECT_EQ(loadBits(Scalar::U32, bytes, 4 * (i * 20000 + 2000)), i * 0x01010101);
    ASSERT_TRUE(trace.finishLaunch());
    EXPECT_EQ(loadBits(Scalar::U32, bytes, 4 * i * 20000), i * 20000);
  }

  EXPECT_EQ(recordWith({"16", "crash"}).ending, (ProgramEnding{ProgramEnding::Kind::Signalled, SIGSEGV}));
  EXPECT_THAT(errorOf([&] { recordWith({"4097"}).trace().readToEnd(); }), testing::HasSubstr("more than 4 GiB"));
}

/// Each launch writes a large buffer in another way, and the host then copies all of it back.
const char* const variedWriter = R"(#include <vector>
__global__ void write(int* a, int way) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (way == 0) a[4001 + i] = i;
  if (way == 1) a[i * 1021] += 1;
  if (way == 2) atomicAdd(a + i * 900 + 7, 3);
  if (way == 3) ((char*)a)[65500 + i] = i;
  if (way == 4) ((int4*)a)[100000 + i] = {i, 1, 2, 3};
  if (way == 5) for (int k = 0; k < 64; ++k) a[(i * 64 + k) * 7919 % 1048576] ^= k;
}
int main() {
  std::vector<int> host(1 << 20);
  int* a;
  cudaMalloc(&a, 4 << 20);
  for (int way = 0; way < 7; ++way) {
    cudaMemcpy2D(a + 500000 + way, 40000, host.data() + 4001, 40, 40, 9, cudaMemcpyHostToDevice);
    write<<<4, 256>>>(a, way);
    cudaMemcpy(host.data(), a, 4 << 20, cudaMemcpyDeviceToHost);
  }
})";

TEST(Capture, MissesNoKindOfStoreOnEitherInstructionSet) {
  const ScratchFolder folder;
  const Workbench workbench;
  const VerifyRequest request = requestFor(folder, variedWriter);
  const Sides sides(workbench, request, {});
  for (const Recording& recording :
       {record(sides.original, sides.originalInventory, {}), record(sides.port, sides.portInventory, {})}) {
    TraceReader trace = recording.trace();
    std::vector<std::string> afterLaunches;
    while (trace.nextLaunch() && trace.finishLaunch())
      afterLaunches.push_back(trace.bytesOf(*trace.allocationsByNumber.at(0)));
    ASSERT_EQ(afterLaunches.size(), 7U);
    for (std::size_t way = 0; way < afterLaunches.size(); ++way)
      EXPECT_TRUE(afterLaunches[way] == trace.copies.at(way).bytes) << "way " << way;
  }
}

} // namespace
} // namespace crosslane::test
