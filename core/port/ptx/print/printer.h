#pragma once

#include "core/port/ptx/print/speller.h"

namespace crosslane::lift {

struct Line {
  /// In levels of nesting.
  unsigned depth = 0;
  std::string text;
  /// The line of PTX that it comes from, or 0.
  unsigned origin = 0;
};

struct PrintedRoutine {
  std::vector<Line> lines;
  std::vector<std::string> labels;
};

/// The statements of a folded routine whose types are inferred. Each local gets a name from `names`, and is declared
/// in the narrowest scope that serves.
PrintedRoutine print(Routine& routine, Names& names, const Style& style, bool mayReturn);

} // namespace crosslane::lift
