#include "core/analysis/recipe.h"

#include "core/base/text.h"
#include "core/listing/open_listing.h"
#include "core/port/port.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

void setView(ListingRecipe& recipe, View view) {
  if (view != recipe.view && !(isNvidia(view) && isNvidia(recipe.view))) recipe.request.architecture.clear();
  recipe.view = view;
}

bool apply(ListingRecipe& recipe, std::string_view word) {
  for (const View view : {View::Ptx, View::Sass, View::Amdgcn, View::Host})
    if (word == viewName(view)) {
      setView(recipe, view);
      return true;
    }
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word.size() == 2 && word[0] == 'O' && word[1] >= '0' && word[1] <= '3') {
    recipe.request.optimization = word[1] - '0';
    return true;
  }
  if (contains(word, ".") || contains(word, "/") || (!word.starts_with("sm_") && !word.starts_with("gfx")))
    return false;
  setView(recipe, word.starts_with("gfx") ? View::Amdgcn : isNvidia(recipe.view) ? recipe.view : View::Sass);
  recipe.request.architecture = word;
  return true;
}

PresentPort automaticPortFor(const ListingRecipe& recipe, const std::stop_token& stop) {
  Port ported = port(recipe.request.source, {recipe.request.flags, recipe.cudaArchitecture}, stop);
  return {{.source = std::move(ported.hip), .companions = std::move(ported.companions)},
          std::move(ported.originalLines)};
}

Listing compile(const Workbench& workbench, const ListingRecipe& recipe, std::stop_token stop) {
  CompileRequest request = recipe.request;
  const bool needsPort = recipe.view == View::Amdgcn || (recipe.view == View::Host && recipe.ofPort);
  // clang's precompiled headers outlast a command, which a waiting nvcc does not.
  request.isBeingEdited |= needsPort || request.source.language == Language::Hip;
  if (!needsPort || request.source.language == Language::Hip) return workbench.listing(recipe.view, request, stop);

  PresentPort ported = recipe.port ? *recipe.port : automaticPortFor(recipe, stop);
  request.source = std::move(ported.request.source);
  request.companions = std::move(ported.request.companions);
  Listing listing = workbench.listing(recipe.view, request, stop);
  for (ListingLine& line : listing.lines) {
    for (int& number : line.sourceLines)
      number = number <= std::ssize(ported.originalLines) ? ported.originalLines[number - 1] : 0;
    std::erase(line.sourceLines, 0);
  }
  return listing;
}

} // namespace

ListingRecipe recipeFor(const Path& path, const CompileFlags& flags) {
  if (isListingFile(path)) return {.request = {.source = {.path = path}}, .isSaved = true};
  return {.request = {.source = loadSource(path), .flags = flags}};
}

ListingRecipe withVariant(ListingRecipe recipe, const std::string& variant) {
  ListingRecipe changed = recipe;
  if (std::ranges::all_of(split(variant, ':'), [&](std::string_view word) { return apply(changed, word); })) {
    if (recipe.isSaved && !variant.empty())
      throw Error(fmt::format("{} is a listing already, so it cannot be compiled for {}",
                              recipe.request.source.path.string(), variant),
                  "Start from the source file, and name the listing as the variant.");
    return changed;
  }
  if (std::error_code ignored; !std::filesystem::exists(variant, ignored))
    throw Error(
        fmt::format("{} is neither a file nor a variant", variant),
        "A variant is an architecture, a level or a view, or several of them: sm_80, gfx1100, O1, ptx:sm_80:O1.");
  ListingRecipe other = recipeFor(variant, recipe.request.flags);
  recipe.request.source = std::move(other.request.source);
  recipe.isSaved = other.isSaved;
  recipe.port.reset();
  return recipe;
}

NamedListing makeListing(const Workbench& workbench, const ListingRecipe& recipe, std::stop_token stop) {
  const SourceFile& source = recipe.request.source;
  if (recipe.isSaved) return {source.path.filename(), openListing(source.path, workbench.toolchain(), stop), source};
  Listing listing = compile(workbench, recipe, std::move(stop));
  std::string name = (recipe.view == View::Ptx ? "PTX " : "") + listing.architecture;
  if (recipe.request.optimization != 3) name += fmt::format(" -O{}", recipe.request.optimization);
  return {std::move(name), std::move(listing), source};
}

} // namespace crosslane
