// What nvcc declares in every file by itself, and HIP only after an #include.
#include "core/base/text.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"

namespace crosslane {
namespace {

struct Needs {
  std::set<const NameGroup*> groups;
  std::set<std::string_view> included;
};

/// The 16-bit `atomicCAS` is the only one that HIP lacks.
bool hasItAlready(const Program& program, const Token& name) {
  return name == "atomicCAS" && !program.mentions("short") && !program.mentions("ushort") &&
         !program.mentions("uint16_t");
}

/// `pow(x, 2)`
bool isWholePower(const Tokens& tokens, std::size_t name) {
  if (tokens[name] != "pow" || tokens[name + 1] != "(") return false;
  const std::size_t last = tokens.inside(name + 1).end - 1;
  return tokens[last].isIdentifier() || (tokens[last].kind == Token::Kind::Number && !contains(tokens[last].text, "."));
}

Needs needsOf(const Program& program, const ProgramFile& file) {
  const Tokens& tokens = file.tokens;
  Needs needs;
  for (const std::size_t index : portableIdentifiers(tokens)) {
    if (tokens[index - 1] == "::" && tokens[index - 2] == "thrust") {
      if (const NameEntry* entry = implicitNames().find("thrust::" + std::string(tokens[index].text)))
        if (!file.isSkipped(index)) needs.groups.insert(entry->group);
      continue;
    }
    // It is declared beside the other overloads that HIP lacks.
    if (isWholePower(tokens, index)) needs.groups.insert(implicitNames().find("rsqrt")->group);
    const NameEntry* entry = implicitNames().find(tokens[index].text);
    if (entry == nullptr || isMember(tokens, index) || isQualified(tokens, index) || isDeclared(tokens, index) ||
        hasItAlready(program, tokens[index]))
      continue;
    const bool mayBeVariable = tokens[index].is({"min", "max", "time", "umin", "umax"}) && tokens[index + 1] != "(" &&
                               file.outline.macroAt(index) == nullptr && !tokens[index + 1].is({",", ")"});
    if (!mayBeVariable) needs.groups.insert(entry->group);
  }
  for (const Directive& directive : tokens.directives()) {
    const Token& name = tokens[directive.tokens.begin];
    if (name.kind == Token::Kind::HeaderName && name.text.size() > 2 && !file.isSkipped(directive.tokens.begin))
      needs.included.insert(name.text.substr(1, name.text.size() - 2));
  }
  return needs;
}

} // namespace

void addImplicitHeaders(std::span<Rewriter> files) {
  const Program& program = files.front().program;
  std::unordered_map<const ProgramFile*, Needs> needs;
  for (const Rewriter& rewriter : files) needs[&rewriter.file] = needsOf(program, rewriter.file);
  for (Rewriter& rewriter : files) {
    if (!rewriter.file.holdsKernels()) continue;
    Needs all;
    for (const ProgramFile* file : reachedFrom(rewriter.file)) {
      all.groups.insert(needs[file].groups.begin(), needs[file].groups.end());
      all.included.insert(needs[file].included.begin(), needs[file].included.end());
    }
    for (const NameGroup* group : all.groups)
      if (std::ranges::none_of(split(group->reason, ' '),
                               [&](std::string_view header) { return all.included.contains(header); }))
        rewriter.include(group->header);
    // It has the comparisons and the atomicAdd of halves, which no name gives away.
    if (all.included.contains("cuda_fp16.h")) rewriter.include("crosslane/half.h");
  }
}

} // namespace crosslane
