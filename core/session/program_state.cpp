#include "core/session/program_state.h"

#include "core/base/paths.h"

namespace crosslane {

ProgramState ProgramState::of(const Workspace& workspace, const Path& file, const RunChoices& choices) {
  ProgramState state;
  const auto add = [&](const Path& each) { state.fingerprints[each] = workspace.fingerprintOf(each); };
  add(file);
  const Path& folder = choices.programFolder;
  for (const std::string& name : choices.otherFiles) add((choices.folder(file) / name).lexically_normal());
  if (folder.empty() || kindOf(file) == FileKind::Ptx) return state;
  for (const Path& each : workspace.files())
    if (kindOf(each) != FileKind::Text && isInside(each, folder)) add(each);
  return state;
}

bool ProgramState::holdsIn(const Workspace& workspace) const {
  return std::ranges::all_of(files, [&](const Path& file) { return fingerprints.contains(file); }) &&
         std::ranges::all_of(fingerprints, [&](const auto& entry) {
           return entry.second != 0 && workspace.fingerprintOf(entry.first) == entry.second;
         });
}

bool ProgramState::notesChange(const Workspace& workspace, const Path& file) {
  if (!fingerprints.contains(file) && !has(file)) return false;
  const OpenDocument* open = workspace.find(file);
  const std::size_t now = workspace.fingerprintOf(file);
  // It is being ported.
  if (now == 0 && open != nullptr) return false;
  const std::size_t before = std::exchange(fingerprints[file], now);
  return before != now && (before != 0 || (open != nullptr && open->isModified()));
}

} // namespace crosslane
