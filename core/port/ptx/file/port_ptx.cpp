#include "core/port/ptx/file/port_ptx.h"

#include "core/base/text.h"
#include "core/port/port_program.h"
#include "core/port/ptx/file/function.h"
#include "core/port/ptx/file/globals.h"
#include "core/port/ptx/instructions/instructions.h"
#include "core/port/support_headers.h"
#include "core/source/ptx_source.h"
#include "core/source/tokens.h"

#include <fmt/core.h>

#include <map>

namespace crosslane {
namespace lift {
namespace {

/// Collects the port's lines and findings.
class Writer {
public:
  explicit Writer(const SourceFile& source) : source_(source), originals_(split(source.text, '\n')) {}

  /// A remark that blocks the build gets an `#error` before the code of its line.
  void add(const std::vector<Line>& lines, const std::vector<Remark>& remarks = {}) {
    std::multimap<unsigned, Line> errors;
    for (const Remark& remark : remarks) {
      const std::string_view original = remark.line == 0 ? "" : originals_[remark.line - 1];
      const auto column = static_cast<int>(original.empty() ? 0 : original.find_first_not_of(" \t"));
      port_.findings.push_back({remark.id, remark.severity, source_.path, std::max<int>(remark.line, 1), column + 1,
                                remark.cause, remark.fix});
      if (remark.severity == Finding::Severity::BlocksBuild)
        errors.emplace(remark.line, Line{0, "#error " + stringLiteral(fmt::format("{} [{}]", remark.cause, remark.id)),
                                         remark.line});
    }
    std::multimap<const Line*, Line> placed;
    std::map<unsigned, const Line*> byOrigin;
    for (const Line& line : lines) byOrigin.emplace(line.origin, &line);
    for (auto& [origin, error] : errors) {
      const auto next = byOrigin.lower_bound(origin);
      placed.emplace(next != byOrigin.end() ? next->second : lines.empty() ? nullptr : &lines.back(), std::move(error));
    }
    const auto addErrorsBefore = [&](const Line* line) {
      for (auto [error, end] = placed.equal_range(line); error != end; ++error) addLine(error->second);
    };
    addErrorsBefore(nullptr);
    for (const Line& line : lines) {
      addErrorsBefore(&line);
      addLine(line);
    }
  }

  void endParagraph() {
    if (!port_.hip.text.ends_with("\n\n")) addLine({});
  }

  Port finish(const std::set<std::string>& headers) && {
    port_.hip.path = Path(source_.path).replace_extension(".hip");
    port_.hip.language = Language::Hip;
    port_.companions = supportHeaders(headers);
    port_.sources = {source_.path};
    sortFindings(port_.findings);
    return std::move(port_);
  }

private:
  void addLine(const Line& line) {
    port_.hip.text.append(2 * std::size_t{line.depth}, ' ').append(line.text) += '\n';
    port_.originalLines.push_back(static_cast<int>(line.origin));
  }

  const SourceFile& source_;
  std::vector<std::string_view> originals_;
  Port port_;
};

bool mentions(const std::vector<LiftedFunction>& functions, std::string_view word) {
  return std::ranges::any_of(functions, [&](const LiftedFunction& function) {
    return std::ranges::any_of(function.lines, [&](const Line& line) { return contains(line.text, word); });
  });
}

/// Returns the support headers that it includes.
std::set<std::string> addPrologue(Writer& writer, const std::vector<LiftedFunction>& functions,
                                  const ModuleScope& scope) {
  const bool mayAlias = mentions(functions, "any_") || std::ranges::any_of(scope.globals, &Global::mayAlias);
  std::set<std::string> headers;
  for (const LiftedFunction& function : functions) headers.insert(function.headers.begin(), function.headers.end());
  const bool callsHelpers = mentions(functions, "ptx::");
  if (!callsHelpers) headers.erase(std::string(glueHeader));
  if (callsHelpers) headers.emplace(aliasHeader);
  if (mayAlias) headers.emplace(glueHeader);

  writer.add({{0, "#include <hip/hip_runtime.h>"}});
  for (const std::string& header : headers) writer.add({{0, fmt::format("#include \"{}\"", header)}});
  writer.endParagraph();
  if (mayAlias) writer.add({{0, "using namespace crosslane::ptx::aliasing;"}, {}});
  return headers;
}

} // namespace
} // namespace lift

Port portPtx(const SourceFile& ptx, const std::stop_token& stop) {
  using namespace lift;
  const ptx::Module module = parsePtxSource(ptx);
  if (module.addressBits != 64)
    throw Error(ptx.path.string() + " has 32-bit addresses, and those of AMD GPUs have 64",
                "Compile it again for 64 bits, or add `.address_size 64` if it only lacks that line.");
  ModuleScope scope(module);
  std::vector<LiftedFunction> functions;
  for (const ptx::Function& function : module.functions) {
    if (stop.stop_requested()) throw Cancelled();
    if (!function.isDefined) continue;
    if (scope.findFunction(function.name)->function == &function)
      functions.push_back(liftFunction(function, scope));
    else
      functions.push_back({.remarks = {unsupported(function.line, Error(function.name + " is defined twice"))}});
  }

  Writer writer(ptx);
  const std::set<std::string> headers = addPrologue(writer, functions, scope);
  for (const LiftedFunction& function : functions)
    if (!function.prototype.empty()) writer.add({{0, function.prototype}});
  writer.endParagraph();
  for (const Global& global : scope.globals) {
    try {
      writer.add(defineGlobal(global, scope));
    } catch (const Error& error) {
      writer.add({}, {unsupported(global.variable->line, error)});
    }
  }
  for (const LiftedFunction& function : functions) {
    writer.endParagraph();
    writer.add(function.lines, function.remarks);
  }
  return std::move(writer).finish(headers);
}

} // namespace crosslane
