#include "core/port/joint_port.h"

#include "core/base/error.h"
#include "core/port/port_program.h"
#include "core/port/support_headers.h"

namespace crosslane {

JointPort::JointPort(const SourceFile& cuda, PortOptions options, const std::stop_token& stop)
    : options_(std::move(options)), sources_(options_.root.empty() ? cuda.path.parent_path() : options_.root) {
  cudaArchitectureNumber(options_.cudaArchitecture);
  sources_.searchAmong(options_.neighbours);
  ProgramFile& main = sources_.add(cuda, options_);
  if (options_.root.empty()) {
    main.output = cuda.path.filename();
    if (!isHeaderPath(main.output) && !options_.keepsNames) main.output.replace_extension(".hip");
  }
  for (const Path& neighbour : options_.neighbours) {
    if (stop.stop_requested()) throw Cancelled();
    try {
      if (!sources_.has(neighbour)) sources_.add(loadSource(neighbour), options_);
    } catch (const Error&) {
      // Its own port reports that.
      continue;
    }
  }
  programs_ = sources_.programs();
  const auto holdsMain = [&](const Program& program) { return program.files().front() == &main; };
  rewriters_ = portProgram(*std::ranges::find_if(programs_, holdsMain), options_, stop);
}

const Rewriter* JointPort::find(const Path& file) const {
  const auto found =
      std::ranges::find_if(rewriters_, [&](const Rewriter& each) { return each.file.source.path == file; });
  return found != rewriters_.end() ? &*found : nullptr;
}

Port JointPort::of(const Path& file) const {
  const Rewriter& own = *find(file);
  const SourceFile& cuda = own.file.source;
  const Path& output = own.file.output;
  Port result{.hip = {cuda.path.parent_path() / output.filename(), portedText(own), Language::Hip},
              .originalLines = originalLines(cuda.text, own.edits()),
              .changes = locateEdits(cuda.text, own.edits())};
  std::set<std::string> headers;
  for (const ProgramFile* reached : reachedFrom(own.file)) {
    const Rewriter* rewriter =
        &*std::ranges::find(rewriters_, reached, [](const Rewriter& each) { return &each.file; });
    result.sources.push_back(rewriter->file.source.path);
    headers.merge(rewriter->supportNeeded());
    std::ranges::copy(rewriter->findings(), std::back_inserter(result.findings));
    if (rewriter != &own) result.companions.push_back({rewriter->file.output, portedText(*rewriter)});
  }
  std::ranges::move(supportHeaders(headers), std::back_inserter(result.companions));
  for (CompanionFile& companion : result.companions)
    companion.path = ("/" / companion.path).lexically_relative(("/" / output).parent_path());
  sortFindings(result.findings);
  return result;
}

} // namespace crosslane
