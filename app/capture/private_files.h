#pragma once

#include <string>

// What a program writes goes to its job's folder, where it can be compared, and the user's own files are only read.
// All that is known lies in that folder, so the processes that a program starts see the same. Each function takes a
// path and the descriptor of the folder that it is relative to, and gives the path to use in its place.
namespace crosslane::capture {

std::string pathToRead(int folder, const char* path);

/// Without `keepsContents`, a file of the user's is not copied.
std::string pathToWrite(int folder, const char* path, bool keepsContents);

/// Has a file or folder of the user's count as gone. False where there was none.
bool hideUsersFile(int folder, const char* path);
/// It may not exist.
std::string privatePath(int folder, const char* path);

} // namespace crosslane::capture
