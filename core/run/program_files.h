#pragma once

#include "core/source/compile_flags.h"
#include "core/source/source_file.h"

#include <map>

namespace crosslane {

/// What a program has beside its first file.
struct RestOfProgram {
  /// Those that are compiled.
  std::vector<SourceFile> files;
  /// Searched before those of the flags.
  std::vector<Path> includeFolders;
  /// Headers that are not on disk, by the path of the file that they go with. Others take the first file's.
  std::map<Path, std::vector<CompanionFile>> companions;
};

struct ProgramFiles {
  /// The one with `main`, if any has it.
  SourceFile first;
  RestOfProgram rest;

  void moveTo(SourceFile& firstFile, RestOfProgram& restOfProgram) && {
    firstFile = std::move(first);
    restOfProgram = std::move(rest);
  }
};

/// A file, or the sources below a folder, and any `others`. Throws Error.
ProgramFiles loadProgramFiles(const Path& path, const std::vector<std::string>& others = {});

bool definesMain(const SourceFile& source);

/// The flags for a file of that program.
CompileFlags flagsFor(const RestOfProgram& rest, CompileFlags flags);

} // namespace crosslane
