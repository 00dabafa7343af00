#pragma once

#include "core/source/diagnostic.h"
#include "core/toolchain/target.h"

// Originals that were written for an older CUDA than the one installed.
namespace crosslane {

/// Whether nvcc refused a name that an older CUDA or architecture had, such as `cudaThreadSynchronize` or `__shfl`.
bool missesRemovedName(const CompileError& error);

/// With a header that supplies them. Every line keeps its number.
CompileRequest withRemovedNames(CompileRequest request);
/// All of a program's files get it, since it lengthens `cudaDeviceProp`.
std::vector<CompileRequest> withRemovedNames(std::vector<CompileRequest> units);

/// Code that compiles as it is stays as it is.
template <class Requests> auto compileOfAnyAge(const Requests& requests, const auto& compile) {
  try {
    return compile(requests);
  } catch (const CompileError& error) {
    if (!missesRemovedName(error)) throw;
  }
  return compile(withRemovedNames(requests));
}

} // namespace crosslane
