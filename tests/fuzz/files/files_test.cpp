#include "core/analysis/analysis.h"
#include "core/base/text.h"
#include "core/listing/resource_reports.h"
#include "core/listing/sass_text.h"
#include "core/listing/saved_text.h"
#include "core/port/port.h"
#include "core/port/project/build_files.h"
#include "core/program/elf_imports.h"
#include "core/project/project.h"
#include "core/run/data/npy.h"
#include "core/run/job.h"
#include "core/run/profile/counters.h"
#include "core/run/programs/program_job.h"
#include "core/run/programs/trace.h"
#include "core/run/trials/launch_file.h"
#include "core/session/baseline.h"
#include "core/sim/amdgcn/module.h"
#include "core/source/compilation_database.h"
#include "core/source/embedded_ptx.h"
#include "core/source/line_diff.h"
#include "core/source/preamble.h"
#include "core/toolchain/compiler_messages.h"
#include "core/workbench/workbench.h"
#include "tests/fuzz/files/damage.h"
#include "tests/support/command_line.h"
#include "tests/support/paths.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>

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
    const ElfFile elf = readElf(bytes);
    attachCubinResources(listing, elf);
    attachSassEncodings(listing, elf, defaultCudaArchitecture);
    readImports(bytes);
  });
}

TEST_F(DamagedFiles, ToolsMessages) {
  fuzz(R"(In file included from /p/a.cu:3:
/p/b.h:4:5: error: unknown type name 'x'
/p/a.cu(12): warning #177-D: variable "y" was declared but never referenced
ptxas a.ptx, line 33; fatal   : Parsing error
ptxas info    : Function properties for k
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 8 registers, used 1 barriers, 16 bytes smem
"ID","Kernel Name","Metric Name","Metric Unit","Metric Value"
"0","k","dram__bytes_read.sum","byte","1,024"
)",
       [](const std::string& text) {
         parseCompilerMessages(text, std::identity(), "/p/a.cu");
         Listing listing = readSavedListing("Function : k\n/*0000*/ EXIT ;\n");
         attachPtxasResources(listing, text);
         parseCounterTable(text);
       });
}

TEST_F(DamagedFiles, CodeObjects) {
  const std::string sound = workbench.deviceCode(View::Amdgcn, requestFor(View::Amdgcn));
  fuzz(sound, inventoryOfCodeObject);
  fuzz(sound, [](const std::string& bytes) {
    sim::GlobalMemory memory;
    const auto module = sim::loadCodeObject(std::as_bytes(std::span(bytes)), defaultHipArchitecture, memory);
    for (const std::string& symbol : module->kernelSymbols()) module->kernel(symbol);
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
  fuzzFile(file, [&] { Project::open(file).settingsFor(folder.path() / "a.cu"); });
}

TEST_F(DamagedFiles, Baselines) {
  const Path file = folder.write("k.baseline.json", R"({"format": "crosslane-baseline", "version": 1,
    "kernels": [{"device": "d", "kernel": "k", "detail": "", "figures": {"flops": 2.5}}]})");
  fuzzFile(file, [&] { readBaseline(file); });
}

TEST_F(DamagedFiles, Traces) {
  using enum TraceRecord::Kind;
  std::string trace;
  const auto add = [&](TraceRecord::Kind kind, std::uint64_t amount, const std::string& payload) {
    const TraceRecord record{kind, 4096, amount, payload.size()};
    trace.append(reinterpret_cast<const char*>(&record), sizeof record).append(payload);
  };
  const std::string launch = std::string(sizeof(TraceShape), '\1') + std::string("_Z1kPi\0argument", 15);
  add(Allocate, 64, "w");
  add(Write, 0, "12345678");
  add(Launch, 0, launch);
  add(Finish, 0, "");
  add(OtherLaunch, 0, launch);
  add(Copy, 4, "1234");
  add(Counts, 0, std::string("k\0", 2) + formatCounts({{}}));
  add(Span, 5, "copy");
  add(Free, 0, "");
  fuzz(trace, [&](const std::string& bytes) {
    // An allocation may rightly have gigabytes, which would take long to fill.
    TraceRecord first;
    if (bytes.copy(reinterpret_cast<char*>(&first), sizeof first) == sizeof first && first.amount > 1 << 20 &&
        first.amount <= maxTraceBytes)
      return;
    const Path file = folder.path() / "trace";
    std::ofstream(file, std::ios::binary) << bytes;
    TraceReader reader(file, '?');
    while (reader.nextLaunch()) reader.finishLaunch();
  });
}

TEST_F(DamagedFiles, CompilationDatabases) {
  const Path source = folder.write("a.cu", "");
  const Path file = folder.write("compile_commands.json", R"([
    {"directory": ".", "file": "a.cu", "command": "nvcc -I inc -DN=1 \"-DS=a b\" -std=c++17 -isystem x -c a.cu"},
    {"directory": ".", "file": "b.cu", "arguments": ["nvcc", "-Iinc", "-D", "N=1", "b.cu"]}])");
  fuzzFile(file, [&] {
    flagsFromDatabase(folder.path(), folder.path());
    flagsFromDatabase(folder.path(), source);
  });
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
  writeProgramJob(folder.path(), {.arguments = {"a"}, .environment = {{"A", "b"}}});
  fuzzFile(folder.path() / "program-job.json", [&] { readProgramJob(folder.path()); });
  writeEnding(folder.path(), {});
  fuzzFile(folder.path() / "ending.json", [&] { readEnding(folder.path()); });
  fuzz(formatGpuList({{"model", "gfx942"}}), parseGpuList);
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

TEST_F(DamagedFiles, SourcesToPort) {
  for (const char* name :
       {"resources/examples/dot_product.cu", "tests/port/programs/groups.cu", "tests/port/programs/undefined.cu",
        "tests/port/programs/waiting.cu", "tests/core/port_ptx/samples/inline_asm.cu", "tests/fuzz/ptx/seed.ptx"}) {
    SourceFile source = loadSource(projectPath(name));
    fuzz(std::string(source.text), [&](const std::string& text) {
      source.text = text;
      port(source, {});
      if (source.language != Language::Ptx) {
        splitPreamble(text);
        return;
      }
      inventoryOfPtx(text);
      joinDumpedPtx('\n' + text);
    });
  }
}

// --gtest_random_seed=N gives other programs.
TEST_F(DamagedFiles, APortOfAPortChangesNothing) {
  const auto portOf = [&](const std::string& text) { return port({example.path, text}, {}).hip.text; };
  // Only whole statements come and go, so that the text stays well formed.
  const auto isStatement = [](std::string_view line) {
    return line.ends_with(");\n") && std::ranges::count(line, '(') == std::ranges::count(line, ')');
  };
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  std::vector<std::string> texts;
  for (const Path& file : std::filesystem::directory_iterator(projectPath("tests/port/programs")))
    if (file.extension() == ".cu") texts.push_back(loadSource(file).text);
  std::ranges::sort(texts);
  for (std::size_t round = 0; round < 8 * texts.size(); ++round) {
    std::string text;
    for (const std::string_view line : splitLines(texts[round % texts.size()]))
      for (auto copies = isStatement(line) ? random() % 3 : 1; copies > 0; --copies) text += line;
    const std::string ported = portOf(text);
    ASSERT_EQ(portOf(ported), ported);
  }
}

} // namespace
} // namespace crosslane::test
