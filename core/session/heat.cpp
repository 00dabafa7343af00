#include "core/session/heat.h"

#include "core/analysis/function_code.h"
#include "core/analysis/statement.h"
#include "core/step/ptx_lines.h"

namespace crosslane {
namespace {

std::vector<std::string> opcodesOf(const KernelProfile& kernel, View view) {
  std::vector<std::string> opcodes;
  for (const InstructionWork& instruction : kernel.instructions) {
    const std::vector<AsmStatement> statements = parseStatements(view, instruction.text);
    opcodes.emplace_back(statements.empty() ? "" : statements.front().opcode());
  }
  return opcodes;
}

/// None where the part is not there, or is there twice.
std::optional<std::size_t> onlyPlaceOf(const auto& part, const auto& whole, auto partOpcode, auto wholeOpcode) {
  const auto search = [&](auto from) {
    return std::ranges::search(std::ranges::subrange(from, whole.end()), part, {}, wholeOpcode, partOpcode);
  };
  const auto found = search(whole.begin());
  if (found.empty() || !search(std::next(found.begin())).empty()) return std::nullopt;
  return found.begin() - whole.begin();
}

} // namespace

void creditPtxLines(ProfileReport& report, const SourceFile& ptx) {
  for (KernelProfile& kernel : report.kernels) {
    std::vector<std::string_view> ran;
    ran.reserve(kernel.instructions.size());
    for (const InstructionWork& instruction : kernel.instructions) ran.emplace_back(instruction.text);
    std::map<int, Work> work;
    auto instruction = kernel.instructions.begin();
    for (const int line : linesInPtx(ran, kernel.kernel, ptx.text)) work[line].add((instruction++)->work);
    work.erase(0);
    kernel.lines.clear();
    for (const auto& [line, sum] : work) kernel.lines.push_back({{ptx.path.filename(), line}, sum});
  }
}

std::map<int, Work> workOfLines(const ProfileReport& report, const std::string& fileName) {
  std::map<int, Work> lines;
  for (const KernelProfile& kernel : report.kernels)
    for (const LineWork& line : kernel.lines)
      if (line.line.file == fileName) lines[line.line.line].add(line.work);
  return lines;
}

std::map<int, Work> workOfListing(const ProfileReport& report, const Listing& listing) {
  std::map<int, Work> work;
  if (listing.architecture != report.device.identity.architecture) return work;
  const std::vector<std::vector<int>> lines = linesByFunction(listing);
  for (const KernelProfile& kernel : report.kernels) {
    const auto function = std::ranges::find(listing.functions, kernel.kernel, &ListingFunction::name);
    // Overloads share a name, and so cannot be told apart.
    if (std::ranges::count(listing.functions, kernel.kernel, &ListingFunction::name) != 1) continue;
    const std::vector<std::string> ran = opcodesOf(kernel, listing.view);
    const std::vector<bool> reached = withCallees(listing, {static_cast<int>(function - listing.functions.begin())});
    for (std::size_t index = 0; index < reached.size(); ++index) {
      if (!reached[index]) continue;
      const std::vector<CodeInstruction> code = decodeFunction(listing, lines[index]).instructions;
      if (const auto start = onlyPlaceOf(code, ran, &CodeInstruction::opcode, std::identity()))
        for (std::size_t i = 0; i < code.size(); ++i)
          work[code[i].place.line].add(kernel.instructions[*start + i].work);
    }
  }
  return work;
}

std::map<int, Work> workOfSourceLines(const ProfileReport& report, const Listing& listing,
                                      const std::string& fileName) {
  const std::map<int, Work> ofLines = workOfLines(report, fileName);
  std::vector<int> kernels;
  for (int index = 0; index < std::ssize(listing.functions); ++index)
    if (std::ranges::count(report.kernels, listing.functions[index].name, &KernelProfile::kernel) != 0)
      kernels.push_back(index);
  const std::vector<bool> ran = withCallees(listing, kernels);
  std::map<int, Work> work;
  for (int index = 0; index < std::ssize(listing.lines); ++index) {
    const ListingLine& line = listing.lines[index];
    if (line.kind == ListingLine::Kind::Instruction && line.function >= 0 && ran[line.function] &&
        !line.sourceLines.empty() && ofLines.contains(line.sourceLines.front()))
      work[index] = ofLines.at(line.sourceLines.front());
  }
  return work;
}

} // namespace crosslane
