#pragma once

#include "core/source/compile_flags.h"

namespace crosslane {

inline constexpr const char* databaseName = "compile_commands.json";

/// What BUILD/compile_commands.json compiles. Throws Error.
std::vector<Path> filesInDatabase(const Path& buildFolder);

/// The include folders, macros and standard that BUILD/compile_commands.json gives a file. Nothing else of its command
/// is used, and none of it is run. A folder gets the include folders of all files, and the macros that they share.
/// Throws Error.
CompileFlags flagsFromDatabase(const Path& buildFolder, const Path& source);

} // namespace crosslane
