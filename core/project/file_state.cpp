#include "core/project/file_state.h"

#include <QHashFunctions>

namespace crosslane {
namespace {

std::size_t fingerprintOf(const Translation& translation, const std::string& portText,
                          const DocumentSettings& settings) {
  std::size_t hash = 0;
  const auto add = [&](std::string_view text) { hash = qHashMulti(0, hash, std::hash<std::string_view>()(text)); };
  add(translation.original);
  add(portText);
  for (const CompanionFile& companion : translation.companions) add(companion.text);
  const CompileFlags& flags = settings.portOptions.flags;
  for (const Path& folder : flags.includeFolders) add(folder.native());
  std::ranges::for_each(flags.defines, add);
  add(flags.standard);
  add(settings.portOptions.cudaArchitecture);
  add(settings.launchFile.native());
  return hash;
}

} // namespace

FileFacts factsOf(const PortComparison& port, const std::string* writtenBase, const DocumentSettings& settings) {
  // The port of a tree leaves plain C++ as it is.
  const Translation& translation = port.translation();
  const bool isPlainCopy = writtenBase != nullptr && *writtenBase == translation.original;
  const auto isOpen = [](const DocumentProblem& finding) { return !finding.dismissal && finding.side; };
  return {.isPorted = true,
          .hasConflicts = !port.conflicts().empty(),
          .findings = static_cast<int>(std::ranges::count_if(port.findings(), isOpen)),
          .isWrittenPortOld = writtenBase != nullptr && !isPlainCopy && *writtenBase != translation.port.hip.text,
          .fingerprint = fingerprintOf(translation, port.text(), settings)};
}

FileState stateOf(const FileFacts& facts, const std::optional<UserRecords::Verification>& verification) {
  if (facts.hasConflicts) return FileState::Conflicts;
  if (facts.findings != 0) return FileState::HasFindings;
  if (facts.compiles == false) return FileState::Fails;
  if (!facts.isPorted) return facts.compiles ? FileState::Compiles : FileState::Unchecked;
  const bool isJudged = verification && verification->fingerprint == facts.fingerprint;
  if (isJudged && !verification->agreed) return FileState::NotVerified;
  // The verdict is on the port of the present source, and a build would take the older one on disk.
  if (isJudged && (!facts.isWrittenPortOld || facts.isUnsaved)) return FileState::Verified;
  if (facts.isWrittenPortOld || (verification && verification->agreed)) return FileState::Stale;
  return facts.compiles ? FileState::Compiles : FileState::Ported;
}

} // namespace crosslane
