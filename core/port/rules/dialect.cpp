// Code that nvcc and CUDA's headers take, and clang or HIP's headers refuse or read otherwise.
#include "core/port/routines.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"

namespace crosslane {
namespace {

bool isTemplate(const Tokens& tokens, const Function& function) { return tokens.contains(function.head, {"template"}); }

/// CUDA has no `atomicMax(float*, float)`, so programs bring their own.
void preferOwnAtomic(Rewriter& rewriter, const Function& function) {
  const Tokens& tokens = rewriter.tokens;
  const Token& name = tokens[function.name];
  if (!name.is({"atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor", "atomicCAS",
                "atomicExch", "safeAtomicAdd", "unsafeAtomicAdd", "__lane_id"}) ||
      name.parent != noToken || isQualified(tokens, function.name) || isTemplate(tokens, function) ||
      tokens.contains(function.parameters, {"half", "__half", "half2", "__half2"}) ||
      !tokens[function.parameters.end + 1].is({"{", ";"}))
    return;
  const std::size_t end = tokens[function.parameters.end].range.end;
  rewriter.replace({end, end}, R"( __attribute__((enable_if(true, ""))))",
                   "HIP has more overloads of this than CUDA. The attribute lets yours stand beside them, and win.");
}

/// A template loses the tie with the overload for the runtime's errors.
void separateDriverOverload(Rewriter& rewriter, const Function& function) {
  const Tokens& tokens = rewriter.tokens;
  if (!tokens.contains(function.parameters, {"CUresult"}) || isTemplate(tokens, function) ||
      tokens.contains(function.head, {"extern"}) || function.body.empty())
    return;
  const bool hasTwin =
      std::ranges::any_of(rewriter.program.functionsNamed(tokens[function.name].text), [&](auto other) {
        return other.file == &rewriter.file && other.item != &function &&
               tokens.contains(other.item->parameters, {"cudaError_t", "cudaError"});
      });
  if (!hasTwin) return;
  const std::size_t begin = tokens[function.head.begin].range.begin;
  rewriter.replace({begin, begin}, "template <class = void> ",
                   "In HIP, the driver's errors and the runtime's are one type.");
}

/// nvcc finds out by itself that `Traits<T>::make<4>()` names a template.
void markMemberTemplates(Rewriter& rewriter, const Function& function) {
  const Tokens& tokens = rewriter.tokens;
  if (!isTemplate(tokens, function) && tokens[function.name].parent == noToken) return;
  for (const std::size_t at : function.body.indices()) {
    const bool mayDepend = (tokens[at - 1] == "::" && tokens[at - 2].is({">", ">>"})) ||
                           (isMember(tokens, at) && isTemplate(tokens, function));
    if (tokens[at + 1] != "<" || !mayDepend || argumentsOf(tokens, at) == noToken) continue;
    if (std::ranges::any_of(rewriter.program.functionsNamed(tokens[at].text),
                            [](auto member) { return isTemplate(member.file->tokens, *member.item); }))
      rewriter.replace({tokens[at].range.begin, tokens[at].range.begin}, "template ",
                       "clang must be told that a dependent member is a template.");
  }
}

/// Under nvcc the caller gets garbage that it ignores. clang takes the call to be unreachable.
void checkReturn(Rewriter& rewriter, const Function& function) {
  const Tokens& tokens = rewriter.tokens;
  const Token& type = tokens[function.name - 1];
  if (function.body.empty() || tokens[function.name].is({"main", "operator"}) ||
      !type.is({"int", "unsigned", "long", "bool", "float", "double", "cudaError_t", "*"}))
    return;
  const auto leaves = [](const Tokens& in, TokenRange range) {
    return in.contains(range, {"return", "throw", "exit", "abort", "__trap", "__builtin_unreachable", "while"});
  };
  const bool mayLeave =
      leaves(tokens, function.body) || std::ranges::any_of(function.body.indices(), [&](std::size_t at) {
        // A statement that starts in capitals is a macro, which may return.
        return tokens[at].isIdentifier() && tokens[at].text.size() > 3 && tokens[at - 1].is({";", "{", "}"}) &&
               !hasLowerCase(tokens[at].text);
      });
  if (mayLeave || rewriter.program.callsOf(tokens[function.name].text).empty()) return;
  rewriter.report(function.name, {"missing-return", Finding::Severity::MayChangeResults,
                                  "this function returns no value, so clang may drop the code that calls it",
                                  "Return a value, or make it void."});
}

/// `CUdeviceptr` is an integer, and HIP's is a `void*`.
void portDriverTypes(Rewriter& rewriter) {
  if (!rewriter.program.mentions("CUdeviceptr")) return;
  const Tokens& tokens = rewriter.tokens;
  std::unordered_set<std::string_view> addresses;
  for (const std::size_t index : tokens.code().indices()) {
    const Token& token = tokens[index];
    if (token == "requestedHandleTypes" && isMember(tokens, index))
      rewriter.replaceToken(index, "requestedHandleType", "HIP's name for it.");
    if (!token.isIdentifier() || isMember(tokens, index)) continue;
    if (tokens[index - 1] == "CUdeviceptr") {
      addresses.insert(token.text);
    } else if (isDeclared(tokens, index) || (tokens[index - 1] == "*" && isDeclared(tokens, index - 1))) {
      addresses.erase(token.text);
    } else if (addresses.contains(token.text) && tokens[index + 1].is({"+", "-"}) && tokens[index - 1] != ")") {
      rewriter.wrap({index, index + 1}, "static_cast<char*>(", ")", "HIP's device pointer is a void*, not an integer.");
    }
  }
}

/// GCC, which nvcc hands host code to, evaluates arguments from the right.
void checkArgumentOrder(Rewriter& rewriter, std::size_t open) {
  const Tokens& tokens = rewriter.tokens;
  const Token& callee = tokens[open - 1];
  if (!callee.isIdentifier() || !rewriter.program.macrosNamed(callee.text).empty()) return;
  const auto draws = [&](TokenRange argument) {
    return tokens.contains(argument, {"rand", "random", "drand48", "lrand48"});
  };
  if (std::ranges::count_if(tokens.split(tokens.inside(open)), draws) < 2) return;
  rewriter.reportOnce(open - 1, {"argument-order", Finding::Severity::MayChangeResults,
                                 "several arguments draw random numbers; GCC draws the last first, and clang the first",
                                 "Draw them in statements of their own."});
}

} // namespace

void portDialect(Rewriter& rewriter) {
  const Tokens& tokens = rewriter.tokens;
  for (const Function& function : rewriter.file.outline.functions()) {
    preferOwnAtomic(rewriter, function);
    separateDriverOverload(rewriter, function);
    checkReturn(rewriter, function);
  }
  for (const Function* function : deviceFunctionsIn(rewriter.program, rewriter.file)) {
    markMemberTemplates(rewriter, *function);
    if (tokens.contains(function->body, {"cudaGetErrorString"})) rewriter.include("crosslane/overloads.h");
  }
  portDriverTypes(rewriter);
  std::set<std::size_t> calls;
  for (const std::size_t index : tokens.all().indices()) {
    if (tokens[index + 1] != "(" || !tokens[index].is({"rand", "random", "drand48", "lrand48"})) continue;
    for (std::size_t open = tokens[index].parent; tokens[open] == "(" && calls.insert(open).second;
         open = tokens[open].parent)
      checkArgumentOrder(rewriter, open);
  }
}

} // namespace crosslane
