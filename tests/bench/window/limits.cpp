#include "tests/bench/window/limits.h"

#include "app/window/learn_tools.h"
#include "core/base/text.h"
#include "tests/bench/window/clock.h"
#include "tests/bench/window/typing.h"

#include <fmt/core.h>

#include <fstream>
#include <unistd.h>

namespace crosslane::test {
namespace {

void timeLargeGraph(WindowDriver& driver) {
  std::string text = "#include <hip/hip_runtime.h>\n__global__ void k(volatile int* p) {\n";
  for (int line = 0; line < 1000; ++line) text += fmt::format("  if (p[0] == {0}) p[1] = {0};\n", line);
  driver.start(driver.folder.write("graph/k.hip", text + "}\n"), {View::Amdgcn});
  ui::FlowView& graph = driver.window().learn().flow->graph();
  const StallMeter stalls;
  for (const char* name : {"Control Flow", "Resources and Occupancy", "Show or Hide Live Registers"}) {
    driver.window().commands()[name].trigger();
    idle(20);
  }
  WindowDriver::waitFor([&] { return graph.picture() != nullptr; });
  WindowDriver::click(driver.listing(View::Amdgcn), 3000);
  idle(200);
  graph.fit(true);
  idle(200);
  fmt::print("A kernel of {} blocks: analysed, drawn and clicked\n", graph.picture()->analysis.flow.blocks.size());
  stalls.print();
}

void timeLongListing(WindowDriver& driver) {
  std::string text =
      "#include <hip/hip_runtime.h>\n#define TEN(x) x x x x x x x x x x\n__global__ void k(unsigned* out) {\n";
  for (int line = 0; line < 2000; ++line) text += "  asm volatile(TEN(TEN(\"v_add_u32_e32 v1, v2, v3\\n\")));\n";
  driver.start(driver.folder.write("long/k.hip", text + fmt::format("  {}0;\n  *out = seed;\n}}\n", editedCode)),
               {View::Amdgcn});
  ui::ListingView& listing = driver.listing(View::Amdgcn);
  fmt::print("A listing of {} lines: recompiled, scrolled and clicked\n", listing.lines());
  const StallMeter stalls;
  for (int round = 1; round <= 3; ++round) {
    typeDigit(driver, Side::Source, round);
    driver.settle();
    for (int tenth = 1; tenth <= 10; ++tenth) {
      WindowDriver::click(listing, listing.lines() / 10 * tenth);
      idle(20);
      WindowDriver::click(driver.editor(Side::Source), 2000 - 150 * tenth);
      idle(20);
    }
  }
  stalls.print();
}

double residentMebibytes() {
  std::ifstream status("/proc/self/statm");
  double size = 0;
  double resident = 0;
  status >> size >> resident;
  return resident * ::sysconf(_SC_PAGESIZE) / (1 << 20);
}

void watchMemory(WindowDriver& driver) {
  driver.start(driver.folder.write("memory/mix.cu", generatedKernels(25)),
               {View::Ptx, View::Sass, View::Amdgcn, View::Host});
  driver.retype(Side::Port, "unsigned seed = 3", "unsigned seed = 5");
  fmt::print("Resident memory over 1,000 edits of 500 lines, with a hand edit to merge\n ");
  for (int edit = 0; edit <= 1000; ++edit) {
    const std::string code = typeDigit(driver, Side::Source, edit % 7 + 1);
    WindowDriver::waitFor([&] { return contains(driver.editor(Side::Port).bytes(), code); });
    if (edit % 50 == 0) driver.settle();
    if (edit % 200 == 0) fmt::print(" {}: {:.0f} MiB ", edit, residentMebibytes());
  }
  fmt::print("\n");
}

} // namespace

void timeLimits(WindowDriver& driver) {
  timeLongListing(driver);
  timeLargeGraph(driver);
  watchMemory(driver);
}

} // namespace crosslane::test
