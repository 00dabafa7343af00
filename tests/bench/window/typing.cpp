#include "tests/bench/window/typing.h"

#include "core/base/text.h"
#include "core/toolchain/build_folder.h"
#include "tests/bench/window/clock.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <fmt/core.h>

namespace crosslane::test {
namespace {

constexpr int rounds = 5;

double timeCommand(const std::string& command, const Path& folder, const Toolchain& tools) {
  const std::string path = fmt::format("{}:{}:{}:{}", tools.requireCuda().nvcc.parent_path().string(),
                                       tools.requireCuda().requireNvdisasm().parent_path().string(),
                                       tools.requireHip().clang.parent_path().string(), std::getenv("PATH"));
  std::vector<double> times;
  for (int round = 0; round < 3; ++round) {
    const double start = now();
    const ProcessResult result = runProcess(
        {.program = "/bin/sh", .arguments = {"-c", command}, .workingFolder = folder, .environment = {{"PATH", path}}});
    if (!result.succeeded()) throw Error(command + " failed: " + result.errors);
    times.push_back(now() - start);
  }
  return median(times);
}

/// clang names a few symbols by a hash of its command line, which holds a temporary folder.
QString withoutUnitId(std::string_view line) {
  static const QRegularExpression id("_[0-9a-f]{12,16}\\b");
  return ui::toQt(line).remove(id);
}

/// A pane must show the instructions of a compile that takes none of the window's short cuts.
void checkAgainstPlainCompile(const WindowDriver& driver, View view) {
  const OpenDocument& document = driver.document();
  CompileRequest request = document.requestFor(document.listing(view)->side());
  request.architecture = document.options(view).architecture;
  const ListingRows plain(std::make_shared<Listing>(driver.workspace().workbench().listing(view, request)), {});
  const ui::ListingView& pane = driver.listing(view);
  bool isSame = plain.size() == pane.lines();
  for (int row = 1; isSame && row <= plain.size(); ++row)
    isSame = plain[row].kind != ListingLine::Kind::Instruction ||
             withoutUnitId(plain[row].text) == withoutUnitId(pane.lineBytes(row));
  if (!isSame) fmt::print("  THE {} PANE DIFFERS from a plain compile\n", viewName(view));
}

struct PaneTimes {
  std::vector<double> port;
  /// Until the edited kernel shows, and until the listing is that of the whole file.
  std::map<View, std::vector<double>> first;
  std::map<View, std::vector<double>> whole;
};

void timeOneEdit(const WindowDriver& driver, int round, PaneTimes& times) {
  idle(600);
  const double start = now();
  const std::string code = typeDigit(driver, Side::Source, round + 1);
  const auto noteOnce = [&](std::vector<double>& list, bool hasHappened) {
    if (hasHappened && std::ssize(list) == round) list.push_back(now() - start);
    return std::ssize(list) > round;
  };
  const bool hasFinished = WindowDriver::waitFor([&] {
    bool isDone =
        noteOnce(times.port, std::ssize(times.port) == round && contains(driver.editor(Side::Port).bytes(), code));
    for (const View view : allViews) {
      const LiveListing& live = *driver.document().listing(view);
      const bool isShown =
          driver.listing(view).rows().shows(live.result().value.get(), {}) && !driver.listing(view).isLoading();
      const bool isWhole = isShown && live.result().status == LiveStatus::Current;
      noteOnce(times.first[view], isWhole || (isShown && live.isPreview()));
      isDone &= noteOnce(times.whole[view], isWhole);
    }
    return isDone;
  });
  if (!hasFinished) throw Error("the panes did not catch up with an edit", "Run `crosslane doctor`.");
}

} // namespace

std::string generatedKernels(int count) {
  std::string text = "#include <cuda_runtime.h>\n";
  for (int k = 0; k < count; ++k)
    text += fmt::format(R"(
__global__ void mix{0}(int n, const unsigned* in, unsigned* out) {{
  __shared__ unsigned partial[32];
  {1};
  unsigned sum = {2}u;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {{
    unsigned value = in[i] * seed;
    value ^= value >> {3};
    sum += value;
  }}
  for (int step = warpSize / 2; step > 0; step /= 2) {{
    sum += __shfl_down_sync(0xffffffff, sum, step);
  }}
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {{
    atomicAdd(out, partial[0] + partial[1]);
  }}
}}
)",
                        k, k == count / 2 ? std::string(editedCode) + "0" : "unsigned seed = 3",
                        QRandomGenerator::global()->generate(), k % 31 + 1);
  return text;
}

std::string typeDigit(const WindowDriver& driver, Side side, int digit) {
  ui::SourceEditor& editor = driver.editor(side);
  const std::size_t at = editor.bytes().find(editedCode) + editedCode.size();
  editor.setFocus();
  editor.select({at, at + 1});
  WindowDriver::type(QString::number(digit));
  return std::string(editedCode) + std::to_string(digit);
}

void timeEdits(WindowDriver& driver, const Path& file, const std::string& hipify) {
  const double start = now();
  driver.start(file, {View::Ptx, View::Sass, View::Amdgcn, View::Host});
  fmt::print("{}: {} lines, with all four listings {:.0f} ms after the start; the median of {} edits\n",
             file.filename().string(), driver.editor(Side::Source).lines() - 1, now() - start, rounds);
  PaneTimes times;
  const StallMeter stalls;
  for (int round = 0; round < rounds; ++round) timeOneEdit(driver, round, times);
  stalls.print();

  driver.document().savePort();
  const Toolchain& tools = driver.workspace().workbench().toolchain();
  fmt::print("  {:16} {:7.1f} ms", "hip", median(times.port));
  if (!hipify.empty()) {
    const double peer = timeCommand(hipify + displayCommand("", {file}), file.parent_path(), tools);
    fmt::print("   hipify {:.0f} ms, {:.1f}x", peer, peer / median(times.port));
  }
  fmt::print("\n");
  double stock = 0;
  double allFirst = 0;
  double allWhole = 0;
  for (const View view : allViews) {
    const LiveListing& live = *driver.document().listing(view);
    const Path folder = live.side() == Side::Port ? driver.document().port()->path().parent_path() : file.parent_path();
    const double own = timeCommand(live.result().value->command, folder, tools);
    fmt::print("  {:16} {:7.0f} ms   edited kernel {:5.0f} ms   stock command {:5.0f} ms\n", viewName(view),
               median(times.whole[view]), median(times.first[view]), own);
    checkAgainstPlainCompile(driver, view);
    stock += own;
    allFirst = std::max(allFirst, median(times.first[view]));
    allWhole = std::max(allWhole, median(times.whole[view]));
  }
  fmt::print("  {:16} {:7.0f} ms   edited kernel {:5.0f} ms   stock in a row {:4.0f} ms, {:.1f}x and {:.1f}x\n",
             "all four", allWhole, allFirst, stock, stock / allWhole, stock / allFirst);
}

} // namespace crosslane::test
