// `int base; if (lane == 0) base = atomicAdd(...); base = broadcast(base);` works under nvcc. clang assumes that no
// unset value is ever passed or returned, and so lets every lane into the `if`.
#include "core/port/routines.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"

namespace crosslane {
namespace {

/// Whether a local variable is declared here without a value, where it can be given one.
bool declaresUnset(const Tokens& tokens, std::size_t name) {
  const std::size_t block = tokens[name].parent;
  if (!tokens[name + 1].is({";", ","}) || tokens[block] != "{") return false;
  const bool isPointer = tokens[name - 1] == "*" && isDeclared(tokens, name - 1) &&
                         tokens[name - 3].is({";", "{", "}", "const", "unsigned"});
  if (!isDeclared(tokens, name) && !isPointer && !isLaterDeclarator(tokens, name)) return false;
  std::size_t begin = name;
  while (!tokens[begin - 1].isEnd() && !tokens[begin - 1].is({";", "{", "}"})) --begin;
  // A jump may not cross an initializer.
  const bool isInSwitch = tokens[block - 1] == ")" && tokens[tokens[block - 1].partner - 1] == "switch";
  return !isInSwitch && !tokens.contains({block - 2, block}, {"struct", "union", "class"}) &&
         !tokens.contains({begin, name}, {"__shared__", "static", "extern", "typedef", "using"});
}

bool isHandedOver(const Tokens& tokens, std::size_t name) {
  if (tokens[name - 1] == "return") return tokens[name + 1] == ";";
  const Token& callee = tokens[tokens[name].parent - 1];
  return tokens[name - 1].is({"(", ","}) && tokens[name + 1].is({",", ")"}) && tokens[tokens[name].parent] == "(" &&
         (callee == ">" || (callee.isIdentifier() && !callee.is({"if", "while", "switch", "sizeof"})));
}

struct Unset {
  std::size_t declaration;
  /// The end of the first `if` without an `else` that sets it.
  std::size_t maybeSetFrom = noToken;
};

/// False where the assignment certainly sets the variable.
bool noteAssignment(std::span<const Branch> branches, std::size_t name, Unset& variable) {
  bool isConditional = false;
  for (auto branch = std::ranges::upper_bound(branches, variable.declaration, {}, &Branch::keyword);
       branch != branches.end() && branch->keyword < name; ++branch) {
    if (!branch->body.contains(name) && !branch->otherwise.contains(name)) continue;
    isConditional = true;
    if (branch->otherwise.empty()) variable.maybeSetFrom = std::min(variable.maybeSetFrom, branch->whole.end);
  }
  return isConditional;
}

void setVariablesIn(Rewriter& rewriter, TokenRange body) {
  const Tokens& tokens = rewriter.tokens;
  std::vector<Branch> branches = branchesIn(tokens, body);
  std::erase_if(branches, [&](const Branch& branch) { return tokens[branch.keyword] != "if"; });
  std::unordered_map<std::string_view, Unset> variables;
  for (const std::size_t index : body.indices()) {
    if (!tokens[index].isIdentifier() || isMember(tokens, index)) continue;
    if (declaresUnset(tokens, index)) {
      variables[tokens[index].text] = {index};
      continue;
    }
    const auto found = variables.find(tokens[index].text);
    if (found == variables.end()) continue;
    Unset& variable = found->second;
    const bool isInScope = index < tokens[tokens[variable.declaration].parent].partner;
    const bool needsValue = isInScope && index >= variable.maybeSetFrom && isHandedOver(tokens, index);
    const bool isSet = tokens[index + 1] == "=" && !noteAssignment(branches, index, variable) &&
                       !tokens.contains(expressionFrom(tokens, index + 2), {tokens[index].text});
    if (needsValue) {
      const std::size_t end = tokens[variable.declaration].range.end;
      rewriter.replace({end, end}, "{}", "clang would assume that the branch which sets this is always taken.");
    }
    if (!isInScope || needsValue || isSet) variables.erase(found);
  }
}

} // namespace

void portUnsetVariables(Rewriter& rewriter) {
  for (const Function* function : deviceFunctionsIn(rewriter.program, rewriter.file))
    if (!rewriter.tokens.contains(function->body, {"goto"})) setVariablesIn(rewriter, function->body);
}

} // namespace crosslane
