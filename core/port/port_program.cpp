#include "core/port/port_program.h"

#include "core/base/error.h"
#include "core/port/ptx/inline/asm_rule.h"
#include "core/port/rules/rules.h"

namespace crosslane {

std::vector<Rewriter> portProgram(const Program& program, const PortOptions& options, const std::stop_token& stop) {
  std::vector<Rewriter> rewriters;
  rewriters.reserve(program.files().size());
  for (const ProgramFile* file : program.files()) rewriters.emplace_back(*file, program, options);

  const auto onEachFile = [&](void (*rule)(Rewriter&)) {
    for (Rewriter& rewriter : rewriters) {
      if (stop.stop_requested()) throw Cancelled();
      rule(rewriter);
      rewriter.finishRule();
    }
  };
  const auto onAllFiles = [&](void (*rule)(std::span<Rewriter>)) {
    if (stop.stop_requested()) throw Cancelled();
    rule(rewriters);
    for (Rewriter& rewriter : rewriters) rewriter.finishRule();
  };

  // Of two edits to the same bytes the earlier wins, so the name tables come after the rules that know more.
  for (const auto rule : {portFloatCasts, portVectorTypes, portHostView, portLibraries, checkDivergentMeetings,
                          checkSpinWaits, addImplicitHeaders})
    onAllFiles(rule);
  for (const auto rule : {portIncludes, portNames, portPastedNames, portArchitectureGuards, portLaunches, portDialect,
                          portShifts, portHalfCasts, portUnsetVariables, portNativeWarps, portStrings})
    onEachFile(rule);
  onAllFiles(portInlineAsm);
  onAllFiles(addIncludes);
  return rewriters;
}

std::string portedText(const Rewriter& rewriter) {
  const std::string& text = rewriter.file.source.text;
  return applyEdits(text, {0, text.size()}, rewriter.edits());
}

void sortFindings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {},
                    [](const Finding& each) { return std::tie(each.file, each.line, each.column, each.id); });
}

} // namespace crosslane
