#pragma once

#include "core/run/programs/output.h"
#include "core/run/programs/recording.h"

// What a program leaves behind: its standard output, its standard error and its files.
namespace crosslane {

struct ProductComparison : OutputComparison {
  /// The difference may be a GPU runtime's own doing, or chance.
  bool isDoubtful = false;
  /// That both wrote.
  std::size_t files = 0;
};

/// To the byte.
bool haveSameProducts(const Recording& one, const Recording& other);

/// `second` is another run of the original, or the same. It takes the place of the allowances' own.
ProductComparison compareProducts(const Recording& original, const Recording& port, const Recording& second,
                                  OutputAllowances allowances);

} // namespace crosslane
