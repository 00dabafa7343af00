#pragma once

#include "core/port/port.h"

// A whole program's source: a request for each file that is compiled.
namespace crosslane {

inline constexpr std::size_t maxProgramFiles = 5000;

/// A file, or those below a folder that no other includes, and any `others`. A `.cu` or `.cpp` file that is written
/// against HIP counts as HIP, and all the files have one language. Throws Error.
std::vector<CompileRequest> loadProgram(const Path& path, const CompileFlags& flags,
                                        const std::vector<Path>& others = {});

/// Whether a file is for the host's own C or C++ compiler.
bool isPlainC(const SourceFile& source);
bool isHostOnly(const SourceFile& source);

struct PortedProgram {
  /// `#line` directives make messages, `__FILE__` and `__LINE__` name the originals.
  std::vector<CompileRequest> units;
  std::vector<Finding> findings;
};

PortedProgram portProgram(const std::vector<CompileRequest>& cuda, std::stop_token stop = {});

/// `#line LINE "FILE"` and a line end.
std::string lineDirective(int line, const Path& file);

} // namespace crosslane
