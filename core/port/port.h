#pragma once

#include "core/port/finding.h"
#include "core/toolchain/target.h"

#include <stop_token>
#include <vector>

namespace crosslane {

struct PortOptions {
  CompileFlags flags;
  /// The port takes the `__CUDA_ARCH__` branches that the original takes on this architecture.
  std::string cudaArchitecture = defaultCudaArchitecture;
  /// Warp functions use the whole wave, of 32 or 64 lanes, in place of CUDA's 32.
  bool nativeWarps = false;
  /// CUDA inside string literals is ported too, and not only reported.
  bool portStrings = false;
  /// `x.cu` stays `x.cu`, for a port in place.
  bool keepsNames = false;
  /// The project's folder. Companions then lie around the port as they do in a port of that whole folder, and so
  /// their paths may start with `..`.
  Path root;
  /// Further files of that project. How a header is ported depends on all that use it, so those that includes join to
  /// the source are ported with it, as in a port of the whole folder. They do not become companions.
  std::vector<Path> neighbours;

  bool operator==(const PortOptions&) const = default;
};

struct Port {
  /// Its path is the original's with the extension `.hip`; a header keeps its name, and in a project so does C++.
  SourceFile hip;
  /// The support headers that it needs, and ports of the user's own headers.
  std::vector<CompanionFile> companions;
  std::vector<Finding> findings;
  /// For each line of the port (index 0 is line 1), the line of the original that it comes from, or 0.
  std::vector<int> originalLines;
  /// Each edit's bytes in the original and in `hip`, with its reason, in the order of the text.
  std::vector<Change> changes;
  /// The files that were read: the original and the user's headers.
  std::vector<Path> sources;
};

/// Ports half-typed code too, and needs no toolchain. May be called from any thread.
Port port(const SourceFile& cuda, const PortOptions& options, std::stop_token stop = {});

} // namespace crosslane
