#include "core/base/error.h"
#include "tests/port/rules/porting.h"
#include "tests/support/paths.h"

namespace crosslane::test {
namespace {

TEST(Port, ChangesOnlyWhatItMust) {
  EXPECT_EQ(hipOf("// cudaFree\r\n#include <cuda_runtime.h>\r\nvoid f() {  cudaFree(\"cudaFree\"); __syncwarp(); }"),
            "// cudaFree\r\n#include <hip/hip_runtime.h>\r\n#include \"crosslane/warp.h\"\r\n"
            "void f() {  hipFree(\"cudaFree\"); crosslane::syncwarp(); }");
}

TEST(Port, GivesEachChangeItsPlacesAndReason) {
  const std::string cuda = "int a;\ncudaError_t b;\n";
  const Port result = portOf(cuda);
  ASSERT_EQ(result.changes.size(), 2);
  EXPECT_EQ(result.changes[1].before.of(cuda), "cudaError_t");
  EXPECT_EQ(result.changes[1].after.of(result.hip.text), "hipError_t");
  EXPECT_THAT(result.changes[1].reason, Not(IsEmpty()));
  EXPECT_THAT(result.originalLines, ElementsAre(0, 1, 2));
  EXPECT_THAT(result.companions, IsEmpty());
}

TEST(Port, TakesEveryPrefixOfAProgram) {
  const std::string text = readFile(projectPath("tests/port/programs/groups.cu"));
  for (std::size_t size = 0; size < text.size(); size += 7) {
    EXPECT_THAT(hipOf(text.substr(0, size)), HasSubstr("<hip/hip_runtime.h>"));
    EXPECT_THAT(hipOf(text.substr(size)), HasSubstr("<hip/hip_runtime.h>"));
  }
}

TEST(Port, RefusesBadInput) {
  EXPECT_THROW(portOf(std::string(300, '(')), Error);
  EXPECT_THROW(portOf("", {.cudaArchitecture = "gfx942"}), Error);
}

TEST(Names, LeavesTheUsersVariablesInTheirScopes) {
  EXPECT_THAT(hipOf("int f(int warpSize) { return warpSize; } int g() { return warpSize + s.warpSize; }"),
              HasSubstr("{ return warpSize; } int g() { return crosslane::warpSize + s.warpSize; }"));
  EXPECT_THAT(hipOf("void f() { cudaError_t cudaError = g(); h(cudaError); }"),
              HasSubstr("hipError_t cudaError = g(); h(cudaError);"));
}

TEST(Names, NeverLeaveHipsWarpSizeBehindAMacroThatMayBeAbsent) {
  EXPECT_THAT(hipOf("#ifdef OLD\n#define warpSize 32\n#endif\nint n = warpSize + p.warpSize;"),
              HasSubstr("#define crosslane_warpSize 32\n#endif\nint n = crosslane_warpSize + p.warpSize;"));
}

TEST(Names, FollowsPastedTokens) {
  EXPECT_THAT(hipOf("#define GEMM(T) cublas##T##gemm\n#define OWN(x) cuda##x\nint a = GEMM(S), OWN(Mine);"),
              HasSubstr("hipblas##T##gemm\n#define OWN(x) cuda##x"));
  EXPECT_THAT(findingsOf("#define C(x) cuda##x\nvoid f() { C(Free)(p); C(FreeHost)(p); }"),
              ElementsAre("pasted-name!"));
}

TEST(Names, BlocksWhatHipLacksOnlyWhereItIsCompiled) {
  EXPECT_THAT(findingsOf("#include <npp.h>\n"), ElementsAre("no-counterpart!"));
  const Port skipped = portOf("#if __CUDA_ARCH__ > 0 && __CUDA_ARCH__ < 700\n#include <npp.h>\n#endif\n");
  EXPECT_THAT(skipped.findings, IsEmpty());
  EXPECT_THAT(skipped.hip.text, HasSubstr("700\n#error \"ROCm has no counterpart of `npp.h`"));
  EXPECT_THAT(findingsOf("#ifdef NPP\n#include <npp.h>\n#endif\n"), IsEmpty());
  EXPECT_THAT(findingsOf("#ifdef NPP\n#include <npp.h>\n#endif\n", {.flags = {.defines = {"NPP"}}}),
              ElementsAre("no-counterpart!"));
  EXPECT_THAT(hipOf("#define W() __barrier_sync(1)\n"), HasSubstr("W() _Pragma(\"GCC error"));
}

TEST(Guards, TakeTheBranchOfTheChosenArchitecture) {
  const Port result =
      portOf("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 800\n#endif\n", {.cudaArchitecture = "sm_75"});
  EXPECT_THAT(result.hip.text, HasSubstr("defined(__HIP_DEVICE_COMPILE__) && CROSSLANE_CUDA_ARCH > 800"));
  ASSERT_EQ(result.companions.size(), 1);
  EXPECT_THAT(result.companions[0].text, HasSubstr("#define CROSSLANE_CUDA_ARCH 750"));
  EXPECT_THAT(findingsOf("#if defined(__CUDACC__) || defined(__HIPCC__)\n#endif\n"), IsEmpty());
  EXPECT_THAT(findingsOf("#if defined(__HIPCC__) || __CUDA_ARCH__ < 700\n#endif\n"),
              ElementsAre("existing-hip-branch"));
  EXPECT_THAT(findingsOf("#ifdef __HIP_PLATFORM_AMD__\n#endif\n"), ElementsAre("existing-hip-branch"));
}

TEST(Includes, GoInsideTheGuardAndSupplyWhatNvccDid) {
  EXPECT_THAT(hipOf("#ifndef A\n#define A\nvoid f() { memset(p, 0, 1); }\n#endif\n"),
              HasSubstr("#define A\n#include <hip/hip_runtime.h>\n#include <string.h>\nvoid"));
  EXPECT_THAT(hipOf("#include <cstring>\nvoid f() { memset(p, 0, 1); }"), Not(HasSubstr("string.h")));
  EXPECT_THAT(hipOf("void f() { thrust::sequence(a, b); }"), HasSubstr("#include <thrust/sequence.h>"));
  EXPECT_THAT(findingsOf("#include \"mine.cuh\"\n#include \"stdio.h\"\n"), ElementsAre("header-not-found"));
}

TEST(Includes, AreNotRepeatedWhereSeveralBecomeOne) {
  EXPECT_EQ(hipOf("#include <cuda.h>\n#include <cuda_runtime.h>\nint a;"), "#include <hip/hip_runtime.h>\nint a;");
  EXPECT_THAT(hipOf("#if A\n#include <cuda.h>\n#else\n#include <cuda_runtime.h>\n#endif\n"),
              HasSubstr("#else\n#include <hip/hip_runtime.h>\n"));
}

TEST(Includes, AreAskedForByTheirNewNamesUnlessRocmLacksThem) {
  EXPECT_THAT(hipOf("#if __has_include(<cub/cub.cuh>) && __has_include(<npp.h>)\n#endif\n"),
              HasSubstr("__has_include(<hipcub/hipcub.hpp>) && __has_include(<npp.h>)"));
}

TEST(FloatCasts, LeaveIntegersAndHostCodeAsTheyAre) {
  const std::string text = "struct P { float x; }; void host(float f) { size_t n = f; } __device__ uchar pack(float);"
                           "__global__ void k(float* in, uchar* out, P p) { size_t i = (size_t)blockIdx.x * 4;"
                           "uchar* q = (uchar*)in; out[i] = in[i] > 0; out[i] = pack(p.x); out[(int)p.x] = q[1]; }";
  EXPECT_THAT(hipOf(text), HasSubstr(text));
  EXPECT_THAT(hipOf("struct S { char* out; }; template <class T> __global__ void k(T* out) { out[0] = 0.5f; }"),
              Not(HasSubstr("crosslane")));
}

TEST(Includes, AreKeptFromShortDefines) {
  EXPECT_EQ(hipOf("int a[B];", {.flags = {.defines = {"B=1", "NDEBUG"}}}),
            "#pragma push_macro(\"B\")\n#undef B\n#include <hip/hip_runtime.h>\n#pragma pop_macro(\"B\")\nint a[B];");
}

TEST(Vectors, StayHipsUntilTheProgramCouldTell) {
  EXPECT_THAT(hipOf("float4 v = {1, 2, 3, 4};"), Not(HasSubstr("plain")));
  EXPECT_THAT(hipOf("float4 v = {1};"), HasSubstr("plain_float4 v"));
  EXPECT_THAT(hipOf("using V = float2; V operator*(V, float); int2 i; auto w = __half22float2(h);"),
              HasSubstr("plain_float2; V operator*(V, float); int2 i; auto w = crosslane::plain(__half22float2(h));"));
}

TEST(Vectors, AreConvertedAtLibraryCalls) {
  const std::string calls = "void f() { cublasCreate(&h); cublasCscal(h, n, &a, x, 1); }";
  EXPECT_THAT(hipOf(calls), Not(HasSubstr("plain")));
  EXPECT_THAT(hipOf("cuComplex operator*(cuComplex, cuComplex);" + calls),
              HasSubstr("{ hipblasCreate(&h); crosslane::taking_plain(hipblasCscal)(h, n"));
}

TEST(Launches, KeepTheirBoundsAndBrackets) {
  EXPECT_THAT(hipOf("void __launch_bounds__(N, 4) k();"), HasSubstr("(N, crosslane::waves_per_simd(N, 4))"));
  EXPECT_THAT(hipOf("void f() { k << <1, 2 >> > (a); }"), HasSubstr("k <<<1, 2 >>> (a)"));
  EXPECT_THAT(findingsOf("__global__ void k() { k<<<1, 1>>>(); }"), ElementsAre("device-side-launch!"));
}

TEST(Libraries, KeepWarpsOf32) {
  EXPECT_THAT(hipOf("#include <cub/cub.cuh>\nA<cub::WarpScan<B<int>>> a; cub::WarpReduce<int, 8> b;"),
              HasSubstr("A<hipcub::WarpScan<B<int>, 32>> a; hipcub::WarpReduce<int, 8> b;"));
  EXPECT_THAT(hipOf("#include <cub/cub.cuh>\nauto a = cub::BLOCK_LOAD_WARP_TRANSPOSE;"),
              HasSubstr("::BLOCK_LOAD_TRANSPOSE;"));
  EXPECT_THAT(findingsOf("#include <cub/cub.cuh>\nvoid f() { cub::LoadDirectWarpStriped(t, p, v); }"),
              ElementsAre("library-wave-size!"));
}

TEST(Names, AreNotHiddenByAStandInOfAnotherBranch) {
  EXPECT_THAT(hipOf("#ifdef CPU\nconst int warpSize = 1;\nint a = warpSize;\n#endif\nint b = warpSize;"),
              HasSubstr("int a = warpSize;\n#endif\nint b = crosslane::warpSize;"));
}

TEST(Names, SuitTheirPlace) {
  EXPECT_THAT(hipOf("struct cudaGraphicsResource* a; cudaGraphicsResource* b; CUstream_st* c;"),
              HasSubstr("struct _hipGraphicsResource* a; hipGraphicsResource* b; ihipStream_t* c;"));
  const Port cases = portOf("void f() { switch (e) { case CUFFT_LICENSE_ERROR: return; } }");
  EXPECT_THAT(cases.hip.text, HasSubstr("{ /* case CUFFT_LICENSE_ERROR: */ return; }"));
  EXPECT_THAT(cases.findings, IsEmpty());
  EXPECT_THAT(findingsOf("void f() { cudaStreamSetAttribute(s, id, &v); }"), ElementsAre("ignored-hint"));
}

TEST(Dialect, SeparatesOverloadsThatHipWouldJoin) {
  EXPECT_THAT(hipOf("void check(cudaError_t) {}\nstatic void check(CUresult) {}\nvoid only(CUresult) {}"),
              HasSubstr("\ntemplate <class = void> static void check(hipError_t) {}\nvoid only(hipError_t)"));
}

TEST(Dialect, CountsDevicePointersInBytes) {
  EXPECT_THAT(hipOf("void f(CUdeviceptr p) { g(p + 4); } void h(int* p) { g(p + 4); }"),
              HasSubstr("g(static_cast<char*>(p) + 4); } void h(int* p) { g(p + 4); }"));
}

TEST(Dialect, ReportsRandomNumbersDrawnInOneCall) {
  EXPECT_THAT(findingsOf("void f() { p = make_int2(rand() % 3, abs(rand())); }"), ElementsAre("argument-order"));
  EXPECT_THAT(findingsOf("void f() { g(rand() + rand(), 1); int a[] = {rand(), rand()}; }"), IsEmpty());
}

TEST(UndefinedBehaviour, IsLeftWhereBothMakesAgree) {
  for (const std::string body :
       {"m = (1 << BITS) - 1; m = v << n; m = (v << n) | (v >> (32 - n));", "i = (int)x; s = (size_t)p + (long)p[0].i;",
        "int u; if (n) u = 1; else u = 2; f(u);", "int u; if (n) { u = 1; f(u); }", "int u; u = 0; if (n) u = 1; f(u);",
        "__shared__ int u; if (n) u = 1; f(u);"})
    EXPECT_THAT(hipOf("__global__ void k(float x, int n) { " + body + " }"), HasSubstr(body));
  EXPECT_THAT(hipOf("int host(float x, int n) { return (long)x + (1 << n) - 1; }"), Not(HasSubstr("crosslane")));
}

TEST(UndefinedBehaviour, OfAMissingReturnIsReported) {
  EXPECT_THAT(findingsOf("__device__ int put(int* p) { *p = 1; } void k() { put(p); }"), ElementsAre("missing-return"));
  EXPECT_THAT(findingsOf("int a() { return 1; } int b() { RETURN(1); } int main() { a(); b(); }"), IsEmpty());
}

TEST(UndefinedBehaviour, TakesNvidiasMeaning) {
  EXPECT_THAT(hipOf("__device__ int f(float x, int n) { int u; if (n) u = (uint8_t)x; g(~0u >> n + 1); return u; }"),
              HasSubstr("int u{}; if (n) u = crosslane::truncated<uint8_t>(x); g(~0u >> crosslane::clamped(n + 1));"));
}

TEST(HostMemory, WithAtomicsIsReported) {
  EXPECT_THAT(findingsOf("void f() { cudaHostGetDevicePointer(&d, h, 0); } void k() { atomicAdd(d, 1); }"),
              ElementsAre("atomics-on-host-memory"));
}

TEST(Strings, AreReportedAndPortedOnRequest) {
  const std::string generator = R"cu(void f() { puts("__global__ void k() {\n__shfl_xor(v, 1); }"); })cu";
  EXPECT_THAT(findingsOf(generator), ElementsAre("cuda-in-string"));
  EXPECT_THAT(hipOf(generator), HasSubstr("\\n__shfl_xor("));
  EXPECT_THAT(hipOf(generator, {.portStrings = true}), HasSubstr("\\ncrosslane::shfl_xor("));
  EXPECT_THAT(findingsOf(R"cu(void f() { puts("no __global__ function may call __shfl()"); })cu"), IsEmpty());
}

TEST(NativeWarps, WidenFullMasksAndListTheRest) {
  const std::string cuda = "__global__ void k() { v = __shfl_sync(0xffffffff, v, threadIdx.x % 32); }";
  EXPECT_THAT(hipOf(cuda, {.nativeWarps = true}), HasSubstr("shfl_sync(crosslane::allLanes, v"));
  EXPECT_THAT(hipOf(cuda, {.nativeWarps = true}), HasSubstr("#define CROSSLANE_NATIVE_WARPS\n"));
  EXPECT_THAT(findingsOf(cuda, {.nativeWarps = true}), ElementsAre("assumes-32-lanes"));
}

std::vector<std::string> findingsInKernel(const std::string& body, const std::string& before = {}) {
  return findingsOf(before +
                    "\n__global__ void k(int* p, int n) {\nint lane = threadIdx.x % 32, warp = threadIdx.x >> 5;\n" +
                    body + "\n}");
}

TEST(Waves, BarriersInBothArmsBlockTheBuild) {
  for (const char* body : {"if (warp == 0) { f(); __syncthreads(); } else { __syncthreads(); g(); }",
                           "if (warp) { __syncthreads(); return; } __syncthreads();",
                           "switch (warp) { case 0: __syncthreads(); break; default: __syncthreads(); }",
                           "if (warp) bar.arrive(); else bar.arrive_and_wait();",
                           "if (threadIdx.y) stage(); else stage();", "if (role() == 1) stage(); else SYNC;",
                           "bool first = false; if (warp == 0) first = true; if (first) stage(); else stage();",
                           "auto b = cg::this_thread_block(); if (lane) b.sync(); else cg::sync(b);"})
    EXPECT_THAT(findingsInKernel(body, "#define SYNC __syncthreads()\n__device__ void stage() { SYNC; }\n"
                                       "__device__ int role() { return threadIdx.x / 32; }"),
                ElementsAre("divergent-barrier!"))
        << body;
  EXPECT_THAT(
      findingsInKernel("f(warp);", "__device__ void f(int w) { if (w) __syncthreads(); else __syncthreads(); }"),
      ElementsAre("divergent-barrier!"));
  EXPECT_THAT(findingsInKernel("if (warp) __syncthreads(); __syncthreads();"), ElementsAre("divergent-barrier"));
}

TEST(Waves, ShufflesThatMeetAcrossArmsBlockTheBuild) {
  for (const char* body : {"if (lane < 16) a = __shfl_sync(~0u, x, 20); else a = __shfl_sync(~0u, y, 0);",
                           "a = lane & 1 ? __shfl_xor_sync(~0u, x, 1) : __shfl_xor_sync(~0u, y, 1);",
                           "if (p[lane]) { p[0] = 1; __syncwarp(); } else { __syncwarp(); a = p[0]; }"})
    EXPECT_THAT(findingsInKernel(body), ElementsAre("divergent-warp-operation!")) << body;
}

TEST(Waves, WaitingWithinAWaveBlocksTheBuild) {
  for (const char* body :
       {"while (atomicCAS(p, 0, 1) != 0); p[1]++; atomicExch(p, 0);", "if (lane == 0) { while (atomicExch(p, 1)) {} }",
        "bool done = false; while (!done) if (atomicCAS(p, 0, 1) == 0) { *p = 0; done = true; }",
        "__shared__ volatile int ready; if (warp == 1) while (ready == 0) {}"})
    EXPECT_THAT(findingsInKernel(body), ElementsAre("spin-wait!")) << body;
  EXPECT_THAT(findingsInKernel("while (!lock(p));", "__device__ bool lock(int* p) { return !atomicCAS(p, 0, 1); }"),
              ElementsAre("spin-wait!"));
  EXPECT_THAT(findingsInKernel("while (*(volatile int*)p < n);"), ElementsAre("spin-wait"));
}

TEST(Waves, SafeCodeGetsNoFinding) {
  for (const char* body :
       {"if (n > 1) __syncthreads(); else __syncthreads();",
        "if (lane >= n) return; __syncthreads(); f(); __syncthreads();",
        "for (int i = lane; i < n; ++i) f(); for (int i = 0; i < n; ++i) __syncthreads(); __syncthreads();",
        "__shared__ int last; if (lane == 0) last = atomicInc(p, n); if (last) __syncthreads(); __syncthreads();",
        "if (warp) a = __shfl_sync(~0u, x, 0); else a = __shfl_sync(~0u, y, 0);",
        "if (threadIdx.x < 32) __syncwarp(); else __syncwarp();",
        "if (lane < 16) __syncwarp(0xffff); else __syncwarp(0xffff0000);",
        "int old = *p, was; do { was = old; old = atomicCAS(p, was, was + 1); } while (was != old);",
        "if (threadIdx.x == 0) { while (atomicCAS(p, 0, 1)); }",
        "while (true) { if (atomicCAS(p + n, 0, 1) == 0) break; n++; }"})
    EXPECT_THAT(findingsInKernel(body), IsEmpty()) << body;
}

TEST(Findings, CanBeAcceptedByTheirAutomaticFix) {
  const std::string cuda = "__global__ void k(int* p) { while (atomicExch(p, 1)); }";
  const Port blocked = portOf(cuda);
  ASSERT_EQ(blocked.findings.size(), 1);
  EXPECT_THAT(blocked.hip.text, HasSubstr("#error"));
  const Port accepted = portOf(applyEdits(cuda, {0, cuda.size()}, blocked.findings[0].automaticFix.value().edits));
  EXPECT_THAT(accepted.findings, IsEmpty());
  EXPECT_THAT(accepted.hip.text, Not(HasSubstr("#error")));
}

} // namespace
} // namespace crosslane::test
