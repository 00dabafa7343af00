#pragma once

#include <dlfcn.h>

namespace crosslane::capture {

/// Calls the C or C++ library's function that this library stands in front of.
template <class Result = int, class... Arguments> Result callLibrary(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace crosslane::capture
