#include "core/port/rules/names.h"

#include "core/port/rules/rules.h"
#include "core/port/support_headers.h"
#include "core/source/conditions.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

bool declaresVariable(const Tokens& tokens, std::size_t index) {
  if (isLaterDeclarator(tokens, index)) return true;
  const bool followsQualifier = tokens[index - 1].is(
      {"const", "volatile", "struct", "enum", "class", "union", "typename", "typedef", "using", "namespace", "public"});
  return isDeclared(tokens, index) && !followsQualifier && tokens[index + 1].is({"=", ";", ",", ")", "[", "{", ">"});
}

bool isMacroName(const ProgramFile& file, std::size_t index) {
  const Macro* macro = file.outline.macroAt(index);
  return macro != nullptr && macro->name == index;
}

/// A global that is named as CUDA names something stands in for it in an `#if` branch for builds without CUDA.
std::size_t endOfBranch(const Tokens& tokens, std::size_t index) {
  int depth = 0;
  for (const Directive& directive : tokens.directives()) {
    if (directive.range.begin < tokens[index].range.begin) continue;
    if (directive.name.starts_with("if")) ++depth;
    if (depth > 0 && directive.name == "endif") {
      --depth;
    } else if (depth == 0 && (directive.name == "endif" || directive.name.starts_with("el"))) {
      while (index < tokens.code().end && tokens[index].range.begin < directive.range.begin) ++index;
      return index < tokens.code().end ? index : tokens.all().end;
    }
  }
  return tokens.all().end;
}

/// Where a variable that is declared at this token hides CUDA's name.
TokenRange scopeOf(const ProgramFile& file, std::size_t index) {
  const Tokens& tokens = file.tokens;
  std::size_t open = tokens[index].parent;
  if (tokens[open] == "(") {
    // A parameter, or a loop's variable.
    std::size_t at = tokens.skip(open);
    while (!tokens[at].isEnd() && !tokens[at].is({"{", ";"})) at = tokens.skip(at);
    return {index, tokens.skip(at)};
  }
  if (const Macro* macro = file.outline.macroAt(index)) return {index, macro->body.end};
  if (tokens[index + 1] == ">" || tokens[index - 2] == "<") {
    // A template's parameter.
    for (open = index; !tokens[open].isEnd() && !tokens[open].is({"{", ";"});) open = tokens.skip(open);
    return {index, tokens.skip(open)};
  }
  if (open == noToken) return {index, endOfBranch(tokens, index)};
  // A member is visible before its declaration too.
  return {file.outline.functionAt(index) != nullptr ? index : open, tokens.skip(open)};
}

/// Whether a class of that name has a member variable so named.
bool hasMemberVariable(const Program& program, std::string_view type, std::string_view member) {
  return std::ranges::any_of(program.files(), [&](const ProgramFile* file) {
    const Tokens& tokens = file->tokens;
    for (const std::size_t keyword : tokens.code().indices()) {
      if (tokens[keyword + 1] != type || !tokens[keyword].is({"struct", "class"})) continue;
      std::size_t open = keyword;
      while (!tokens[open].isEnd() && !tokens[open].is({"{", ";"})) ++open;
      for (std::size_t at = open + 1; at < tokens.inside(open).end; at = tokens.skip(at))
        if (tokens[at] == member && declaresVariable(tokens, at)) return true;
    }
    return false;
  });
}

/// Whether the name stands in a member function that is defined outside its class, and means a member of that.
bool isOwnMember(const Program& program, const ProgramFile& file, std::size_t index) {
  const Function* function = file.outline.functionAt(index);
  if (function == nullptr || file.tokens[function->name - 1] != "::") return false;
  std::size_t type = function->name - 2;
  if (file.tokens[type] == ">")
    while (type > function->head.begin && file.tokens[type + 1] != "<") --type;
  return hasMemberVariable(program, file.tokens[type].text, file.tokens[index].text);
}

/// The user's variables, members and macro parameters that are spelled as CUDA's names.
class OwnVariables {
public:
  OwnVariables(const ProgramFile& file, std::span<const std::size_t> candidates) : file_(file) {
    for (const std::size_t index : candidates)
      if (declaresVariable(file.tokens, index)) scopes_[file.tokens[index].text].push_back(scopeOf(file, index));
    for (auto& [name, scopes] : scopes_) {
      std::ranges::sort(scopes, {}, &TokenRange::begin);
      for (std::size_t i = 1; i < scopes.size(); ++i) scopes[i].end = std::max(scopes[i].end, scopes[i - 1].end);
    }
  }

  bool hide(std::size_t index) const {
    const std::string_view name = file_.tokens[index].text;
    const Macro* macro = file_.outline.macroAt(index);
    if (macro != nullptr && file_.tokens.contains(macro->parameters, {name})) return true;
    const auto found = scopes_.find(name);
    if (found == scopes_.end()) return false;
    const auto after = std::ranges::upper_bound(found->second, index, {}, &TokenRange::begin);
    return after != found->second.begin() && index < after[-1].end;
  }

private:
  const ProgramFile& file_;
  std::unordered_map<std::string_view, std::vector<TokenRange>> scopes_;
};

/// A value that HIP lacks never occurs, so its label can go.
bool dropsCase(Rewriter& rewriter, std::size_t index, const NameEntry& entry) {
  const Tokens& tokens = rewriter.tokens;
  if (!entry.group->problem || entry.group->problem->id != "no-counterpart" || tokens[index - 1] != "case" ||
      tokens[index + 1] != ":")
    return false;
  rewriter.replace(tokens.bytes({index - 1, index + 2}), fmt::format("/* case {}: */", entry.name),
                   "HIP has no such value, so this case cannot occur.");
  return true;
}

const NameEntry& entryAt(const Tokens& tokens, std::size_t index) {
  const NameEntry* tag =
      tokens[index - 1].is({"struct", "enum"}) ? cudaNames().find(fmt::format("tag:{}", tokens[index].text)) : nullptr;
  return tag != nullptr ? *tag : *cudaNames().find(tokens[index].text);
}

} // namespace

bool isLaterDeclarator(const Tokens& tokens, std::size_t index) {
  constexpr int farthest = 64;
  if (tokens[index - 1] != "," || !tokens[index + 1].is({"=", ";", ",", "["})) return false;
  std::size_t at = index - 2;
  for (int steps = 0; steps < farthest; ++steps, at = std::min(at, tokens[at].partner) - 1) {
    if (tokens[at].isEnd() || tokens[at].is({";", "{", "(", "[", "<", "<<<"})) break;
    if (tokens[at].isIdentifier() && isDeclared(tokens, at)) return !tokens.contains({at - 3, at}, {"<"});
  }
  return false;
}

bool hasAllBitsSet(const Program& program, const Tokens& tokens, TokenRange constant, bool followsMacros) {
  const Token& first = tokens[constant.begin];
  if (first == "(" && tokens.skip(constant.begin) == constant.end)
    return hasAllBitsSet(program, tokens, tokens.inside(constant.begin), followsMacros);
  if (constant.size() == 2 && first.is({"~", "-"}))
    return integerValue(tokens[constant.begin + 1].text) == (first == "~" ? 0 : 1);
  if (constant.size() != 1) return false;
  const auto macros = program.macrosNamed(first.text);
  return first.is({"UINT_MAX", "UINT32_MAX", "ULLONG_MAX", "UINT64_MAX"}) ||
         (first.kind == Token::Kind::Number && integerValue(first.text) == 0xffffffff) ||
         (followsMacros && !macros.empty() && std::ranges::all_of(macros, [&](const auto& macro) {
            return hasAllBitsSet(program, macro.file->tokens, macro.item->body, false);
          }));
}

std::vector<std::size_t> portableIdentifiers(const Tokens& tokens) {
  std::vector<std::size_t> identifiers;
  const auto add = [&](TokenRange range) {
    for (const std::size_t index : range.indices())
      if (tokens[index].isIdentifier()) identifiers.push_back(index);
  };
  add(tokens.code());
  for (const Directive& directive : tokens.directives())
    if (!isOneOf(directive.name, {"error", "warning", "pragma", "include"}) ||
        tokens[directive.tokens.begin] == "unroll")
      add(directive.tokens);
  return identifiers;
}

std::string portedName(Rewriter& rewriter, std::string_view name, const NameEntry& entry) {
  const Program& program = rewriter.program;
  const std::string_view unqualified = entry.replacement.substr(entry.replacement.rfind(':') + 1);
  // A qualified name can be neither overloaded by the user's declaration nor be the name of a macro.
  if (entry.isHelper() && (program.defines(name) || !program.macrosNamed(unqualified).empty())) {
    rewriter.include(name == "warpSize" ? entry.group->header : overloadableHeader(name));
    return "crosslane_" + std::string(unqualified);
  }
  if (!entry.group->header.empty()) rewriter.include(entry.group->header);
  return std::string(entry.replacement);
}

void portNames(Rewriter& rewriter) {
  const Tokens& tokens = rewriter.tokens;
  std::vector<std::size_t> candidates = portableIdentifiers(tokens);
  std::erase_if(candidates, [&](std::size_t index) { return cudaNames().find(tokens[index].text) == nullptr; });
  const OwnVariables ownVariables(rewriter.file, candidates);
  for (const std::size_t index : candidates) {
    const std::string_view name = tokens[index].text;
    const NameEntry& entry = entryAt(tokens, index);
    // The user's own function of the same name is renamed everywhere alike, since its calls cannot be told from CUDA's.
    const bool isUsers = rewriter.program.defines(name);
    const bool isScoped = isMember(tokens, index) || isQualified(tokens, index);
    if (name == "warpSize" && (isScoped || tokens[index + 1] == "(") && !isMacroName(rewriter.file, index)) continue;
    if (name == "warpSize" && isOwnMember(rewriter.program, rewriter.file, index)) continue;
    if (isPasted(tokens, index) || ownVariables.hide(index) || (isScoped && !isUsers)) continue;
    if (!isUsers && dropsCase(rewriter, index, entry)) continue;
    if (entry.group->problem && !isUsers) rewriter.reportOnce(index, entry.group->problemFor(name));
    if (entry.replacement.empty() && isUsers) continue;
    if (std::string ported = portedName(rewriter, name, entry); ported != name)
      rewriter.replaceToken(index, std::move(ported), entry.group->reason);
  }
}

} // namespace crosslane
