#include "core/source/outline.h"

namespace crosslane {
namespace {

bool isAttribute(const Token& token) {
  return token.is({"__launch_bounds__", "__attribute__", "__align__", "alignas", "decltype", "__declspec", "noexcept",
                   "throw", "__cluster_dims__", "__maxnreg__", "static_assert", "_Pragma", "sizeof", "requires"});
}

bool startsExpression(const Token& token) {
  return token.is({"return", "else", "do", "case", "throw", "new", "delete", "sizeof", "goto", "and", "or", "not"});
}

/// One declaration of a namespace or class, read up to its `;` or `{`.
struct Declaration {
  Function function;
  std::size_t end = 0;
  bool hasInitializer = false;
  bool opensScope = false;
};

Declaration readDeclaration(const Tokens& tokens, TokenRange rest) {
  Declaration result;
  bool isNamed = false;
  std::size_t at = rest.begin;
  for (; at < rest.end && tokens[at] != ";"; at = tokens.skip(at)) {
    const Token& token = tokens[at];
    if (token == "{") {
      const bool initializesMember = isNamed && tokens[at - 1].isIdentifier() && tokens[tokens.skip(at)].is({",", "{"});
      if (!initializesMember) break;
    } else if (token == "template" && afterTemplateArguments(tokens, at + 1) != noToken) {
      at = afterTemplateArguments(tokens, at + 1) - 1;
    } else if (token.is({"namespace", "struct", "class", "union", "extern"})) {
      result.opensScope = true;
      if (!isNamed) result.function = {};
    } else if (token == "=") {
      result.hasInitializer = true;
    } else if (token.is({":", "->"})) {
      isNamed = tokens[at - 1] == ")" || isNamed;
    } else if (token.isIdentifier() && !isNamed && !result.hasInitializer && !isAttribute(token)) {
      std::size_t open = tokens[at + 1] == "<" ? afterTemplateArguments(tokens, at + 1) : at + 1;
      if (token == "operator")
        for (open = tokens.skip(at + 1); open < rest.end && !tokens[open].is({"(", ";", "operator"});) ++open;
      if (tokens[open] != "(" || tokens[open].partner == noToken) continue;
      result.function = {at, {rest.begin, at}, tokens.inside(open), {}};
      at = open;
    }
  }
  result.end = at;
  return result;
}

Macro readMacro(const Tokens& tokens, TokenRange definition) {
  const std::size_t name = definition.begin;
  if (tokens[name + 1] != "(" || tokens[name + 1].range.begin != tokens[name].range.end)
    return {name, false, {}, {name + 1, definition.end}};
  return {name, true, tokens.inside(name + 1), {tokens.skip(name + 1), definition.end}};
}

} // namespace

Outline::Outline(const Tokens& tokens) {
  readScope(tokens, tokens.code());
  for (const Directive& directive : tokens.directives())
    if (directive.name == "define" && !directive.tokens.empty()) macros_.push_back(readMacro(tokens, directive.tokens));
}

void Outline::readScope(const Tokens& tokens, TokenRange scope) {
  for (std::size_t at = scope.begin; at < scope.end;) {
    auto [function, end, hasInitializer, opensScope] = readDeclaration(tokens, {at, scope.end});
    at = tokens.skip(end);
    const bool hasBraces = end < scope.end && tokens[end] == "{";
    if (function.name != noToken) {
      if (hasBraces && !hasInitializer) function.body = {end, at};
      functions_.push_back(function);
    } else if (hasBraces && opensScope && !hasInitializer) {
      readScope(tokens, tokens.inside(end));
    }
  }
}

const Function* Outline::functionAt(std::size_t index) const {
  const auto after = std::ranges::lower_bound(functions_, index, {}, &Function::name);
  if (after == functions_.begin()) return nullptr;
  const Function& function = after[-1];
  return index < std::max(function.parameters.end, function.body.end) ? &function : nullptr;
}

const Macro* Outline::macroAt(std::size_t index) const {
  const auto after = std::ranges::upper_bound(macros_, index, {}, &Macro::name);
  return after != macros_.begin() && index < after[-1].body.end ? &after[-1] : nullptr;
}

std::size_t afterTemplateArguments(const Tokens& tokens, std::size_t open) {
  constexpr int mostTokens = 256;
  if (tokens[open] != "<") return noToken;
  int depth = 0;
  std::size_t at = open;
  for (int count = 0; count < mostTokens; ++count, at = tokens.skip(at)) {
    const Token& token = tokens[at];
    if (token.isEnd() || token.is({";", "{", "}", ")", "]"})) break;
    if (token == "<") ++depth;
    if (token.is({">", ">>", ">>>"})) depth -= static_cast<int>(token.text.size());
    if (depth <= 0) return at + 1;
  }
  return noToken;
}

std::size_t argumentsOf(const Tokens& tokens, std::size_t name) {
  std::size_t at = tokens[name + 1] == "<" ? afterTemplateArguments(tokens, name + 1) : name + 1;
  if (tokens[at] == "<<<") {
    for (++at; !tokens[at].isEnd() && !tokens[at].is({">>>", "<<<", ";"});) at = tokens.skip(at);
    ++at;
  }
  return tokens[at] == "(" ? at : noToken;
}

bool isMember(const Tokens& tokens, std::size_t index) { return tokens[index - 1].is({".", "->"}); }

bool isQualified(const Tokens& tokens, std::size_t index) {
  const Token& scope = tokens[index - 2];
  return tokens[index - 1] == "::" && ((scope.isIdentifier() && !startsExpression(scope)) || scope == ">");
}

bool isDeclared(const Tokens& tokens, std::size_t index) {
  const Token& before = tokens[index - 1];
  if (!before.isIdentifier() || startsExpression(before)) return false;
  // In `#define NAME body`, NAME is no type.
  const Directive* directive = tokens.directiveOf(index);
  return directive == nullptr || (directive->name == "define" && index - 1 != directive->tokens.begin);
}

} // namespace crosslane
