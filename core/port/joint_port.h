#pragma once

#include "core/port/rewriter.h"
#include "core/port/source_set.h"

namespace crosslane {

/// A CUDA source, the headers that it reaches, and the neighbours that includes join to those, all ported together.
class JointPort {
public:
  /// Throws Error or Cancelled.
  JointPort(const SourceFile& cuda, PortOptions options, const std::stop_token& stop);
  JointPort(const JointPort&) = delete;
  JointPort& operator=(const JointPort&) = delete;

  const PortOptions& options() const { return options_; }
  bool has(const Path& file) const { return find(file) != nullptr; }
  /// The port of one of the files, with the headers that it reaches and the findings in all of those.
  Port of(const Path& file) const;

private:
  const Rewriter* find(const Path& file) const;

  PortOptions options_;
  SourceSet sources_;
  std::vector<Program> programs_;
  std::vector<Rewriter> rewriters_;
};

} // namespace crosslane
