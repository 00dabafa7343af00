#include "app/commands/asm_output.h"
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/toolchain/compiler_messages.h"

#include <fmt/format.h>

#include <future>

namespace crosslane::cli {
namespace {

constexpr std::array views{View::Ptx, View::Sass, View::Amdgcn, View::Host};

struct AsmArguments {
  std::string view;
  std::string architecture;
  std::string cudaArchitecture;
  int optimization = 3;
  bool ofPort = false;
  ListingDetails details;
  bool analyses = false;
  bool drawsGraph = false;
  std::string against;
  bool inFull = false;
  bool inOrder = false;
  std::string matrix;
  std::string opcodes;
};

std::vector<std::string> splitList(std::string_view list) {
  const std::vector<std::string_view> words = split(list, ',');
  return {words.begin(), words.end()};
}

/// Those of the listings that are to be shown.
std::vector<ListingRecipe> chooseRecipes(const CommonOptions& common, const AsmArguments& arguments) {
  ListingRecipe recipe = recipeFor(common.path, common.flags);
  if (arguments.view.empty() && arguments.matrix.empty() && !recipe.isSaved)
    throw Error("--view is required", "Choose one of: ptx, sass, amdgcn, host.");
  if (!arguments.matrix.empty() && (!arguments.against.empty() || arguments.drawsGraph))
    throw Error("--matrix goes with neither --against nor --graph", "Name all the listings in --matrix.");
  if (arguments.details.shape.threads < 1 || arguments.details.shape.threads > 1024 ||
      arguments.details.shape.dynamicSharedBytes < 0)
    throw Error("no block has that size", "A block has 1 to 1024 threads, and 0 or more bytes of shared memory.");
  if (!arguments.view.empty()) recipe.view = *std::ranges::find(views, arguments.view, viewName);
  const std::string& nvidia = common.project.portOptions.cudaArchitecture;
  recipe.request.architecture =
      recipe.view == View::Host
          ? arguments.architecture
          : givenOr(arguments.architecture, recipe.view == View::Amdgcn ? common.project.hipArchitecture : nvidia);
  recipe.request.optimization = arguments.optimization;
  recipe.cudaArchitecture = givenOr(arguments.cudaArchitecture, nvidia);
  recipe.ofPort = arguments.ofPort;

  std::vector<ListingRecipe> recipes;
  for (const std::string& variant : splitList(arguments.matrix)) recipes.push_back(withVariant(recipe, variant));
  if (recipes.empty()) recipes.push_back(recipe);
  if (!arguments.against.empty()) recipes.push_back(withVariant(recipe, arguments.against));
  return recipes;
}

void requireKernel(const CommonOptions& common, std::span<const NamedListing> listings, const ListingFilter& filter) {
  if (std::ranges::any_of(listings, [&](const auto& named) { return !visibleLines(named.listing, filter).empty(); }))
    return;
  const std::vector<std::string> kernels = listings[0].listing.kernelNames();
  if (!filter.kernel.empty())
    throw Error(fmt::format("{} has no kernel {}", common.path.string(), filter.kernel),
                kernels.empty() ? "It has no kernel at all."
                                : fmt::format("Choose one of: {}.", fmt::join(kernels, ", ")));
  fmt::print(stderr, "The compiler emitted no function. A template gives code only where it is instantiated.\n");
}

ExitStatus runAsm(const CommonOptions& common, const AsmArguments& arguments) {
  const Workbench workbench(common.toolchain());
  std::vector<std::future<NamedListing>> compiles;
  for (const ListingRecipe& recipe : chooseRecipes(common, arguments))
    compiles.push_back(std::async(std::launch::async, [&, recipe] { return makeListing(workbench, recipe); }));
  std::vector<NamedListing> listings;
  std::ranges::transform(compiles, std::back_inserter(listings), [](auto& compile) { return compile.get(); });
  for (const Diagnostic& warning : listings[0].listing.warnings) fmt::print(stderr, "{}\n", formatDiagnostic(warning));
  const ListingDetails& details = arguments.details;
  const std::string& kernel = details.filter.kernel;
  requireKernel(common, listings, details.filter);

  if (arguments.analyses)
    (common.json ? printListingsAsJson : printFigures)(listings, details);
  else if (!arguments.matrix.empty())
    (common.json ? printMatrixAsJson : printMatrix)(countOpcodes(listings, kernel), splitList(arguments.opcodes));
  else if (!arguments.against.empty())
    (common.json ? printComparisonAsJson : printComparison)(
        listings, compareListings(listings[0], listings[1], {kernel, arguments.inFull, !arguments.inOrder}));
  else if (common.json)
    printListingsAsJson(listings, details);
  else if (arguments.drawsGraph)
    printFlowGraphs(listings[0].listing, kernel);
  else
    printListing(listings[0].listing, details);
  return ExitStatus::Yes;
}

} // namespace

Command asmCommand() {
  const auto arguments = std::make_shared<AsmArguments>();
  ListingDetails& details = arguments->details;
  std::vector<std::string> viewNames(views.size());
  std::ranges::transform(views, viewNames.begin(), viewName);
  return {
      .name = "asm",
      .description = "Print, explain, analyse or compare what the compilers emit for a file",
      .options =
          {{"--view", "The assembly to print; a saved listing, cubin or code object needs none", &arguments->view,
            viewNames},
           {"--arch", "The architecture; sm_90, gfx942 or x86-64 by default", &arguments->architecture},
           {"--kernel", "Print only this kernel and what it calls", &details.filter.kernel},
           {"-O", "The optimisation level; 3 by default", &arguments->optimization, {"0", "1", "2", "3"}},
           {"--directives", "Keep directives, comments and unused labels", &details.filter.showDirectives},
           {"--of-port", "For the host view, compile the port in place of the original", &arguments->ofPort},
           {"--cuda-arch", "The NVIDIA architecture whose __CUDA_ARCH__ branches a port takes",
            &arguments->cudaArchitecture},
           {"--explain", "Say what each instruction does", &details.explains},
           {"--encodings", "Show each instruction's bytes, and the scheduling bits of SASS", &details.showsEncodings},
           {"--live", "Show how many registers are live at each instruction", &details.showsLiveRegisters},
           {"--analyse,--analyze", "Print resources, occupancy and the instruction mix", &arguments->analyses},
           {"--block-size", "The threads in a block, for occupancy; 256 by default", &details.shape.threads},
           {"--dynamic-shared", "The bytes of dynamic shared memory, for occupancy", &details.shape.dynamicSharedBytes},
           {"--graph", "Print the control-flow graphs, for Graphviz", &arguments->drawsGraph},
           {"--against", "Compare with a variant: a file, or such as sm_80, gfx942, O1 or ptx:sm_80",
            &arguments->against},
           {"--full", "Compare operands too", &arguments->inFull},
           {"--in-order", "Compare in the listings' order, not line by line of the source", &arguments->inOrder},
           {"--matrix", "Count each kernel's opcodes in these variants, separated by commas", &arguments->matrix},
           {"--opcodes", "Count only the opcodes that hold one of these words, separated by commas",
            &arguments->opcodes}},
      .run = [arguments](const CommonOptions& common) { return runAsm(common, *arguments); }};
}

} // namespace crosslane::cli
