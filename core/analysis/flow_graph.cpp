#include "core/analysis/flow_graph.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/toolchain/process.h"

#include <QStandardPaths>
#include <fmt/format.h>

#include <sstream>

namespace crosslane {
namespace {

constexpr double pointsPerInch = 72;

std::string quoted(std::string text) {
  replaceAll(text, "\\", "\\\\");
  replaceAll(text, "\"", "\\\"");
  replaceAll(text, "&", "&amp;");
  replaceAll(text, "\n", "\\l");
  return '"' + text + '"';
}

/// A back edge is given to dot turned round, so that a loop's head stays above its body.
std::string layoutInput(const ControlFlow& flow, const std::vector<FlowLayout::Point>& sizes) {
  // Past some hundred blocks, dot's search for the neatest picture takes minutes.
  const bool isLarge = flow.blocks.size() > 300;
  std::string text =
      fmt::format("digraph {{ ranksep=0.45; nodesep=0.4; {} node [shape=box, fixedsize=true, label=\"\"]; "
                  "edge [dir=none];\n",
                  isLarge ? "nslimit=0.2; nslimit1=0.2; mclimit=0.05; splines=polyline;" : "");
  for (std::size_t block = 0; block < flow.blocks.size(); ++block)
    text += fmt::format("{} [width={:.3f}, height={:.3f}];\n", block, sizes[block].x / pointsPerInch,
                        sizes[block].y / pointsPerInch);
  for (int block = 0; block < std::ssize(flow.blocks); ++block)
    for (const FlowEdge& edge : flow.blocks[block].successors)
      text +=
          fmt::format("{} -> {} [weight={}, style={}];\n", edge.isBack ? edge.to : block, edge.isBack ? block : edge.to,
                      edge.to == block + 1 ? 4 : 1, edge.isBack ? "dashed" : "solid");
  return text + "}\n";
}

FlowLayout readLayout(const ControlFlow& flow, const std::string& plain) {
  FlowLayout layout{.centres = std::vector<FlowLayout::Point>(flow.blocks.size())};
  std::istringstream input(plain);
  input.imbue(std::locale::classic());
  const auto readPoint = [&] {
    FlowLayout::Point point;
    input >> point.x >> point.y;
    return FlowLayout::Point{point.x * pointsPerInch, -point.y * pointsPerInch};
  };
  for (std::string word; input >> word; std::getline(input, word)) {
    int from = 0;
    int to = 0;
    std::size_t count = 0;
    if (word == "node" && input >> from) layout.centres.at(from) = readPoint();
    if (word != "edge" || !(input >> from >> to >> count)) continue;
    std::vector<FlowLayout::Point> curve(count);
    std::ranges::generate(curve, readPoint);
    if (input >> word && word == "dashed") {
      std::swap(from, to);
      std::ranges::reverse(curve);
    }
    for (const FlowEdge& edge : flow.blocks.at(from).successors)
      if (edge.to == to) layout.edges.push_back({edge, curve});
  }
  return layout;
}

} // namespace

std::vector<std::string> blockText(const Listing& listing, const FunctionAnalysis& analysis, int block) {
  constexpr std::size_t keptAtEachEnd = 6;
  constexpr std::size_t widest = 56;
  const BasicBlock& range = analysis.flow.blocks[block];
  std::vector<std::string> lines;
  for (int i = range.first; i < range.end; ++i) {
    const int line = analysis.code.instructions[i].place.line;
    if (i > range.first && line == analysis.code.instructions[i - 1].place.line) continue;
    const std::string_view text = withoutAddress(listing.lines[line].text);
    lines.push_back(text.size() > widest ? std::string(text.substr(0, widest - 3)) + "..." : std::string(text));
  }
  if (const std::size_t count = lines.size(); count > 2 * keptAtEachEnd + 2) {
    lines.erase(lines.begin() + keptAtEachEnd + 1, lines.end() - keptAtEachEnd);
    lines[keptAtEachEnd] = fmt::format("... {} more ...", count - 2 * keptAtEachEnd);
  }
  const std::string& label = analysis.code.instructions[range.first].label;
  std::string heading = !label.empty() ? label : block == 0 ? "entry" : fmt::format("block {}", block);
  if (range.loop >= 0)
    heading += fmt::format(" ({} depth {})", analysis.flow.loops[range.loop].head == block ? "loop head," : "in loop,",
                           analysis.flow.loopDepth(block));
  lines.insert(lines.begin(), std::move(heading));
  return lines;
}

std::string formatFlowGraph(const Listing& listing, const FunctionAnalysis& analysis, std::string_view name) {
  constexpr std::array colours{"black", "darkgreen", "firebrick", "gray"};
  std::string text = fmt::format("digraph {} {{\n  node [shape=box, fontname=monospace];\n", quoted(std::string(name)));
  for (int block = 0; block < std::ssize(analysis.flow.blocks); ++block) {
    text += fmt::format("  {} [label={}];\n", block,
                        quoted(fmt::format("{}\n", fmt::join(blockText(listing, analysis, block), "\n"))));
    for (const FlowEdge& edge : analysis.flow.blocks[block].successors)
      text += fmt::format("  {} -> {} [color={}{}];\n", block, edge.to, colours.at(static_cast<std::size_t>(edge.kind)),
                          edge.isBack ? ", style=dashed" : "");
  }
  return text + "}\n";
}

FlowLayout layOutFlow(const ControlFlow& flow, const std::vector<FlowLayout::Point>& sizes, std::stop_token stop) {
  const Path dot = QStandardPaths::findExecutable("dot").toStdString();
  if (dot.empty()) throw Error("Graphviz, which lays out the graph, was not found", "Install the package graphviz.");
  const TemporaryFolder folder;
  writeFile(folder.path() / "flow.dot", layoutInput(flow, sizes));
  const ProcessResult result = runProcess(
      {.program = dot, .arguments = {"-Tplain", folder.path() / "flow.dot"}, .timeLimit = std::chrono::minutes(1)},
      std::move(stop));
  if (!result.succeeded())
    throw Error(fmt::format("Graphviz could not lay out {} blocks", flow.blocks.size()), "Choose a smaller function.");
  return readLayout(flow, result.output);
}

} // namespace crosslane
