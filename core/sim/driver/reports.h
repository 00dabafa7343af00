#pragma once

#include "core/base/error.h"

// What the simulator tells the user of a program, on standard error.
namespace crosslane::sim {

/// The program is at fault.
void reportDefect(const Error& defect);

/// Each ends the program, with the exit status that Crosslane gives such a thing.
[[noreturn]] void stopForDefect(const Error& defect);
[[noreturn]] void stopAsUnsupported(const Error& gap);

/// Whether abi::simulatorJournalVariable names a file.
bool keepsJournal();
void addToJournal(const std::string& line);

} // namespace crosslane::sim
