#pragma once

#include "core/workbench/workbench.h"

namespace crosslane {

/// These two views share an architecture.
inline bool isNvidia(View view) { return view == View::Ptx || view == View::Sass; }

/// A port as it stands, hand edits and all.
struct PresentPort {
  CompileRequest request;
  /// For each of its lines, that of the original, or 0.
  std::vector<int> originalLines;

  bool operator==(const PresentPort&) const = default;
};

/// How to get one listing of a file, porting it first where the view needs that.
struct ListingRecipe {
  /// Of a saved listing, a cubin or a code object, only the path is needed, and the rest has no meaning.
  CompileRequest request;
  View view = View::Sass;
  bool isSaved = false;
  /// The port takes this architecture's `__CUDA_ARCH__` branches.
  std::string cudaArchitecture = defaultCudaArchitecture;
  /// For the host view.
  bool ofPort = false;
  /// In place of the automatic port.
  std::optional<PresentPort> port;
};

/// Reads a source file, or notes the path of a listing. Throws Error.
ListingRecipe recipeFor(const Path& path, const CompileFlags& flags);

/// A variant is a file, or any of a view, an architecture and a level joined by colons: `sm_52`, `O1`, `ptx:sm_80`.
/// What it leaves out stays as it is. Throws Error.
ListingRecipe withVariant(ListingRecipe recipe, const std::string& variant);

/// A listing with what tells it from others.
struct NamedListing {
  /// Such as `sm_52`, `PTX sm_90 -O1` or a file's name.
  std::string name;
  Listing listing;
  /// What its source lines count in.
  SourceFile source;
};

/// Its source lines are those of the recipe's file, also where that had to be ported first.
NamedListing makeListing(const Workbench& workbench, const ListingRecipe& recipe, std::stop_token stop = {});

} // namespace crosslane
