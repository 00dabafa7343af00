#include "core/analysis/analysis.h"
#include "core/listing/resource_reports.h"
#include "core/listing/saved_text.h"
#include "core/port/port.h"
#include "core/port/project/build_files.h"
#include "core/project/project_file.h"
#include "core/run/data/npy.h"
#include "core/run/job.h"
#include "core/run/trials/launch_file.h"
#include "core/sim/amdgcn/module.h"
#include "core/source/compilation_database.h"
#include "core/workbench/workbench.h"
#include "tests/fuzz/files/damage.h"
#include "tests/support/command_line.h"
#include "tests/support/paths.h"

#include <gtest/gtest.h>

#include <fstream>

namespace crosslane::test {
namespace {

class DamagedFiles : public testing::Test {
protected:
  void fuzzFile(const Path& file, const std::function<void()>& read) {
    fuzz(readFile(file), [&](const std::string& bytes) {
      std::ofstream(file, std::ios::binary) << bytes;
      read();
    });
  }

  CompileRequest requestFor(View view) const {
    if (view != View::Amdgcn) return {.source = example};
    Port ported = port(example, {});
    return {.source = ported.hip, .companions = ported.companions};
  }

  ScratchFolder folder;
  Workbench workbench;
  SourceFile example = loadSource(projectPath("resources/examples/histogram.cu"));
};

TEST_F(DamagedFiles, Listings) {
  for (const View view : {View::Ptx, View::Sass, View::Amdgcn, View::Host}) {
    std::string text;
    for (const ListingLine& line : workbench.listing(view, requestFor(view)).lines) text += line.text + '\n';
    fuzz(text, [](const std::string& damaged) {
      Listing listing = readSavedListing(damaged);
      attachAmdResources(listing, damaged);
      for (const std::vector<int>& lines : linesByFunction(listing)) analyseFunction(listing, lines);
    });
  }
}

TEST_F(DamagedFiles, Cubins) {
  const Listing sound = workbench.listing(View::Sass, requestFor(View::Sass));
  fuzz(workbench.deviceCode(View::Sass, requestFor(View::Sass)), [&](const std::string& bytes) {
    Listing listing = sound;
    attachCubinResources(listing, readElf(bytes));
  });
}

TEST_F(DamagedFiles, CodeObjects) {
  const std::string sound = workbench.deviceCode(View::Amdgcn, requestFor(View::Amdgcn));
  fuzz(sound, inventoryOfCodeObject);
  fuzz(sound, [](const std::string& bytes) {
    sim::GlobalMemory memory;
    // Kernels are not decoded: LLVM's disassembler itself crashes on some encodings that no compiler emits.
    sim::loadCodeObject(std::as_bytes(std::span(bytes)), defaultHipArchitecture, memory)->kernelSymbols();
  });
}

TEST_F(DamagedFiles, NumpyArrays) {
  const Path file = folder.path() / "x.npy";
  writeNumpy(file, {Scalar::F32, std::string(16, 'x')});
  fuzzFile(file, [&] { readNumpy(file); });
}

TEST_F(DamagedFiles, LaunchFiles) {
  const Inventory inventory = inventoryOfPtx(R"(.version 8.0 .target sm_90 .address_size 64 .global .u32 w[16];
    .entry k(.param .u64 a, .param .u64 b, .param .align 8 .b8 c[16], .param .f32 d) { ret; })");
  writeNumpy(folder.path() / "x.npy", {Scalar::U32, std::string(64, 'x')});
  const Path file = folder.write("k.launch.json", R"({"launches": [{"kernel": "k", "grid": 4, "block": [128, 1, 1],
    "shared_bytes": 0, "args": [{"buffer": "x.npy", "name": "x", "expect": "x.npy", "rtol": 1e-5},
    {"buffer": "x.npy", "pointers": [{"at": 8, "pointer": "x"}]},
    {"struct": [{"i16": 500}, {"pointer": "x", "offset": 16}]}, {"f32": 2}],
    "symbols": [{"symbol": "w", "buffer": "x.npy"}]}]})");
  fuzzFile(file, [&] { readLaunchFile(file, inventory); });
}

TEST_F(DamagedFiles, ProjectFiles) {
  const Path file = folder.write(projectFileName, R"({"version": 1, "includeFolders": ["a"], "defines": ["T=16"],
    "standard": "c++20", "launches": {"a.cu": "a.json"}, "generators": [{"output": "b.cu", "command": ["c", "d"]}]})");
  fuzzFile(file, [&] { parseProjectFile(file); });
}

TEST_F(DamagedFiles, CompilationDatabases) {
  const Path source = folder.write("a.cu", "");
  const Path file = folder.write("compile_commands.json", R"([
    {"directory": ".", "file": "a.cu", "command": "nvcc -I inc -DN=1 \"-DS=a b\" -std=c++17 -isystem x -c a.cu"},
    {"directory": ".", "file": "b.cu", "arguments": ["nvcc", "-Iinc", "-D", "N=1", "b.cu"]}])");
  fuzzFile(file, [&] { flagsFromDatabase(folder.path(), source); });
}

TEST_F(DamagedFiles, JobsAndResults) {
  const JobLaunch launch{.symbol = "k",
                         .arguments = {std::string(8, 'a')},
                         .buffers = {"bytes"},
                         .variables = {{"w", "1234"}},
                         .pointers = {{}},
                         .watch = JobWatch{}};
  writeJob(folder.path(), {.module = "module", .launches = {launch}});
  fuzzFile(folder.path() / "job.json", [&] { readJob(folder.path()); });
  const LaunchResult result{.buffers = {"bytes"},
                            .variables = {{"a", "b"}},
                            .addresses = {4096},
                            .deviceMilliseconds = {1},
                            .instructions = {{}, {}}};
  for (const char* name : {"result-0.json", "result-0.bin"}) {
    writeResult(folder.path(), 0, result);
    fuzzFile(folder.path() / name, [&] { readResult(folder.path(), 0); });
  }
}

TEST_F(DamagedFiles, BuildFiles) {
  fuzz(R"(cmake_minimum_required(VERSION 3.20)
project(p LANGUAGES CXX CUDA) # a comment
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_ARCHITECTURES 70 80)
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall")
add_executable(p [[main.cu]])
target_compile_options(p PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
target_link_libraries(p CUDA::cublas)
)",
       [](const std::string& text) { portBuildFile("CMakeLists.txt", text, false); });
  fuzz(R"(NVCC ?= $(CUDA_PATH)/bin/nvcc -ccbin g++
FLAGS := -arch=sm_80 -Xcompiler "-Wall,-O2" \
  --use_fast_math -maxrregcount 32
%.o: %.cu
	$(NVCC) $(FLAGS) -dc $< -o $@ -lcublas
)",
       [](const std::string& text) { portBuildFile("Makefile", text, false); });
}

TEST_F(DamagedFiles, CudaSource) {
  SourceFile source = loadSource(projectPath("resources/examples/dot_product.cu"));
  fuzz(std::string(source.text), [&](const std::string& text) {
    source.text = text;
    port(source, {});
  });
}

} // namespace
} // namespace crosslane::test
