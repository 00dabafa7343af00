// HIP's vector types are classes with constructors and operators, and some are aligned otherwise than CUDA's plain
// structs. Where the program could tell, it gets plain structs.
#include "core/port/routines.h"
#include "core/port/rules/names.h"
#include "core/port/rules/plain_types.h"
#include "core/port/rules/rules.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

/// The vector type that one of CUDA's functions returns; empty if none.
std::string_view resultTypeOf(const Token& name) {
  if (!name.text.starts_with("cu") && !name.text.starts_with("make_cu") && !name.text.ends_with("float2")) return {};
  if (name.is({"__half22float2", "__bfloat1622float2", "curand_normal2", "curand_log_normal2", "make_cuComplex",
               "make_cuFloatComplex", "cuCaddf", "cuCsubf", "cuCmulf", "cuCdivf", "cuConjf", "cuCfmaf",
               "cuComplexDoubleToFloat"}))
    return "float2";
  if (name.is({"curand_normal2_double", "curand_uniform2_double", "make_cuDoubleComplex", "cuCadd", "cuCsub", "cuCmul",
               "cuCdiv", "cuConj", "cuCfma", "cuComplexFloatToDouble"}))
    return "double2";
  if (name.is({"curand_uniform4", "curand_normal4", "curand_log_normal4"})) return "float4";
  if (name.is({"curand_uniform4_double", "curand_normal4_double"})) return "double4";
  return name.is({"curand4", "curand_poisson4"}) ? "uint4" : "";
}

const std::string plainReason = "CUDA's vector is a plain struct. HIP's has operators and constructors of its own, and "
                                "may be aligned otherwise.";

/// Whether `##` builds the name of a vector type from pieces that are none.
bool pastesVectorType(const Rewriter& rewriter, const VectorTypes& types, const Macro& macro, std::size_t first) {
  return std::ranges::any_of(pastedUses(rewriter.program, rewriter.file, macro, first), [&](const Pieces& use) {
    return types.contains(vectorTypeOf(joined(use))) && vectorTypeOf(use.back()).empty();
  });
}

void portPastes(Rewriter& rewriter, const VectorTypes& plain) {
  forEachPaste(rewriter.file, [&](const Macro& macro, std::size_t first) {
    if (!pastesVectorType(rewriter, plain, macro, first)) return;
    const std::string_view start = rewriter.tokens[first].text;
    rewriter.include("crosslane/vectors.h");
    rewriter.replaceToken(first,
                          start.starts_with("make_") ? fmt::format("make_plain_{}", start.substr(5))
                                                     : fmt::format("plain_##{}", start),
                          plainReason);
  });
}

/// Whether it is a function of cuFFT, cuBLAS, cuSPARSE or cuSOLVER for complex numbers.
bool takesComplexNumbers(std::string_view name) {
  if (name.starts_with("cufftExec")) return true;
  if (name.ends_with("_t")) return false;
  for (const std::string_view library : {"cublas", "cusparse", "cusolverDn", "cusolverSp"}) {
    if (!name.starts_with(library) || name.size() < library.size() + 3) continue;
    const std::string_view rest = name.substr(library.size());
    if (rest.starts_with("Create") ||
        (library == "cusparse" && isOneOf(rest.substr(0, 3), {"Csr", "Csc", "Coo", "Con"})))
      break;
    return rest[0] == 'C' || rest[0] == 'Z' || isOneOf(rest.substr(0, 3), {"Ica", "Iza", "Scn", "Dzn", "Dza"}) ||
           rest.starts_with("Scasum");
  }
  return false;
}

void portLibraryCalls(Rewriter& rewriter, const VectorTypes& plain) {
  if (!plain.contains("float2") && !plain.contains("double2")) return;
  const Tokens& tokens = rewriter.tokens;
  for (const std::size_t index : portableIdentifiers(tokens)) {
    const std::string_view name = tokens[index].text;
    if (!name.starts_with("cu") || cudaNames().find(name) == nullptr) continue;
    if (name.starts_with("cufftCallback") && (name.ends_with('C') || name.ends_with('Z')))
      rewriter.reportOnce(index, {"no-counterpart", Finding::Severity::BlocksBuild,
                                  "hipFFT's callbacks take HIP's complex type, and this program needs plain structs",
                                  "Give the callback hipfftComplex in the port, and convert inside it."});
    if (tokens[index + 1] != "(" || isPasted(tokens, index) || !takesComplexNumbers(name) ||
        rewriter.program.defines(name))
      continue;
    rewriter.include("crosslane/vectors.h");
    rewriter.wrap({index, index + 1}, "crosslane::taking_plain(", ")", plainReason);
  }
}

/// The program's own `typedef ... uint4` or `struct float3`, for builds without CUDA, is renamed with its uses.
void portTypes(Rewriter& rewriter, const VectorTypes& plain) {
  const Tokens& tokens = rewriter.tokens;
  for (const std::size_t index : portableIdentifiers(tokens)) {
    const Token& token = tokens[index];
    if (isPasted(tokens, index)) continue;
    const std::string_view complex = complexTypeOf(token);
    // A cast to a library's pointer type is for that library.
    const bool isForLibrary =
        token.text.starts_with("cufft") && tokens[index + 1] == "*" && tokens[index + 2].is({")", ">"});
    const std::string_view type = complex.empty() || isForLibrary ? vectorTypeOf(token.text) : complex;
    const TokenRange call{index, tokens.skip(index + 1)};
    if (plain.contains(type))
      rewriter.replaceToken(index, fmt::format("{}plain_{}", token.text.starts_with("make_") ? "make_" : "", type),
                            plainReason);
    else if (plain.contains(resultTypeOf(token)) && tokens[index + 1] == "(" && !isDeclared(tokens, index))
      rewriter.wrap(call, "crosslane::plain(", ")", plainReason);
    else
      continue;
    rewriter.include("crosslane/vectors.h");
  }
}

/// HIP's `threadIdx` converts to dim3 alone.
void portIndexVariables(Rewriter& rewriter, const VectorTypes& plain) {
  const Tokens& tokens = rewriter.tokens;
  for (const std::size_t index : portableIdentifiers(tokens)) {
    const Token& token = tokens[index];
    if (!token.is({"threadIdx", "blockIdx", "blockDim", "gridDim"}) || isMember(tokens, index) ||
        !tokens[index + 1].is({";", ",", ")"}) || !tokens[index - 1].is({"=", "(", ",", "return"}))
      continue;
    const Function* function = rewriter.file.outline.functionAt(index);
    if (function == nullptr || !runsOnDevice(rewriter.program, rewriter.file, *function) ||
        tokens.contains(function->parameters, {token.text}) || tokens.contains({index - 3, index}, {"dim3"}) ||
        (token.text.ends_with("Dim") && !tokens.contains({index - 3, index}, {"uint3"})))
      continue;
    const bool isPlain = plain.contains("uint3") || !tokens.contains({index - 3, index}, {"uint3"});
    if (isPlain) rewriter.include("crosslane/vectors.h");
    rewriter.replaceToken(index, fmt::format("make_{0}uint3({1}.x, {1}.y, {1}.z)", isPlain ? "plain_" : "", token.text),
                          "In CUDA this is a uint3; in HIP it only has the members of one.");
  }
}

} // namespace

void portVectorTypes(std::span<Rewriter> files) {
  VectorTypes plain = findPlainTypes(files.front().program);
  // One macro builds the names of many types, and so they all change or none does.
  for (const Rewriter& rewriter : files)
    forEachPaste(rewriter.file, [&](const Macro& macro, std::size_t first) {
      if (pastesVectorType(rewriter, plain, macro, first)) plain = vectorTypes();
    });
  for (Rewriter& rewriter : files) {
    portTypes(rewriter, plain);
    portLibraryCalls(rewriter, plain);
    portPastes(rewriter, plain);
    portIndexVariables(rewriter, plain);
  }
}

} // namespace crosslane
