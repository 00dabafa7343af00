#include "core/port/rules/number_names.h"

#include "core/base/text.h"
#include "core/source/statements.h"

namespace crosslane {
namespace {

using NumberKind = NumberNames::Kind;

NumberKind kindOfBuiltin(std::string_view word) {
  static const auto kinds = [] {
    std::unordered_map<std::string_view, NumberKind> all;
    const auto add = [&](NumberKind kind, std::string_view words) {
      for (const std::string_view each : split(words, ' ')) all[each] = kind;
    };
    add(NumberKind::Float, "float double float2 float3 float4 double2 double3 double4 half __half half2 __half2 "
                           "nv_bfloat16 __nv_bfloat16 __nv_bfloat162");
    add(NumberKind::Word, "int unsigned signed uint int32_t uint32_t bool int2 int3 int4 uint2 uint3 uint4 dim3");
    add(NumberKind::OtherInteger, "char short long uchar ushort ulong int8_t uint8_t int16_t uint16_t int64_t uint64_t "
                                  "size_t uchar2 uchar3 uchar4 ushort2 ushort3 ushort4");
    return all;
  }();
  const auto found = kinds.find(word);
  return found == kinds.end() ? NumberKind::Other : found->second;
}

bool isTypeQualifier(const Token& token) { return token.is({"const", "volatile", "std", "::"}); }

} // namespace

NumberNames::NumberNames(const Program& program) : program_(program) {
  for (const ProgramFile* file : program.files()) {
    const Tokens& tokens = file->tokens;
    const auto addAlias = [&](std::size_t name, TokenRange type) {
      if (const Kind kind = kindOfType(tokens, type); kind != Kind::Other) aliases_[tokens[name].text] = kind;
    };
    for (const Macro& macro : file->outline.macros()) addAlias(macro.name, macro.body);
    for (const std::size_t at : tokens.code().indices()) {
      if (!tokens[at].is({"typedef", "using"})) continue;
      const std::size_t end = expressionFrom(tokens, at + 1).end;
      tokens[at] == "using" ? addAlias(at + 1, {at + 3, end}) : addAlias(end - 1, {at + 1, end - 1});
    }
  }
  for (const ProgramFile* file : program.files()) {
    const Tokens& tokens = file->tokens;
    for (std::size_t at = 0; at < tokens.code().end;) {
      const Function* function = tokens[at].is({"(", "{"}) ? file->outline.functionAt(at + 1) : nullptr;
      at = function != nullptr ? tokens.skip(at) : declare(tokens, at, outer_);
    }
  }
}

void NumberNames::enter(const Tokens& tokens, TokenRange function) {
  locals_.clear();
  for (std::size_t at = function.begin; at < function.end; at = declare(tokens, at, locals_))
    if (tokens[at] == "auto" && tokens[at + 2] == "=" && holdsFloat(tokens, expressionFrom(tokens, at + 3)))
      addLocalFloat(tokens[at + 1].text);
}

std::size_t NumberNames::declare(const Tokens& tokens, std::size_t start, Variables& variables) const {
  if (!tokens[start].isIdentifier() || kindOfWord(tokens[start].text) == Kind::Other) return start + 1;
  std::size_t end = start + 1;
  while (kindOfBuiltin(tokens[end].text) != Kind::Other && kindOfBuiltin(tokens[end - 1].text) != Kind::Float) ++end;
  const Kind kind = kindOfType(tokens, {start, end});
  // `float a = 0, *b;`
  for (std::size_t from = end;;) {
    std::size_t name = from;
    while (tokens[name].is({"*", "&", "const", "__restrict__", "__restrict"})) ++name;
    if (!tokens[name].isIdentifier() || !tokens[name + 1].is({"=", ",", ";", "[", ")", "{"})) return end;
    const Variable variable{kind, tokens[name + 1] == "[" || tokens.contains({from, name}, {"*"})};
    // A name with several meanings may be a float if it is a local, and otherwise tells nothing.
    const auto [entry, isNew] = variables.try_emplace(tokens[name].text, variable);
    if (!isNew && entry->second != variable) {
      if (&variables == &outer_)
        entry->second = {};
      else if (entry->second.kind != Kind::Float)
        entry->second = kind == Kind::Float ? variable : Variable();
    }
    from = expressionFrom(tokens, name).end + 1;
    if (tokens[from - 1] != ",") return end;
  }
}

NumberKind NumberNames::kindOfWord(std::string_view word) const {
  const auto alias = aliases_.find(word);
  return alias != aliases_.end() ? alias->second : kindOfBuiltin(word);
}

NumberKind NumberNames::kindOfType(const Tokens& tokens, TokenRange type) const {
  Kind kind = Kind::Other;
  for (const std::size_t at : type.indices()) {
    if (isTypeQualifier(tokens[at])) continue;
    const Kind part = kindOfWord(tokens[at].text);
    if (part == Kind::Other) return part;
    if (kind == Kind::Other || part != Kind::Word) kind = part;
  }
  return kind;
}

NumberKind NumberNames::kindOfResult(std::string_view function) const {
  const auto definitions = program_.functionsNamed(function);
  if (definitions.empty()) return Kind::Other;
  const auto resultOf = [&](const auto& each) { return kindOfWord(each.file->tokens[each.item->name - 1].text); };
  const Kind kind = resultOf(definitions.front());
  return std::ranges::all_of(definitions, [&](const auto& each) { return resultOf(each) == kind; }) ? kind
                                                                                                    : Kind::Other;
}

NumberKind NumberNames::kindOfPlace(const Tokens& tokens, TokenRange operand) const {
  if (tokens[operand.begin].is({"threadIdx", "blockIdx", "blockDim", "gridDim"})) return Kind::Word;
  // The members of a vector are of its kind, so the first name that is known decides.
  for (std::size_t at = operand.begin; at < operand.end; at = tokens.skip(at)) {
    if (!tokens[at].isIdentifier()) continue;
    const bool isLocal = !isMember(tokens, at) && locals_.contains(tokens[at].text);
    const Variables& scope = isLocal ? locals_ : outer_;
    const auto found = scope.find(tokens[at].text);
    // An outer name may be hidden by one of an unknown type, which must not be taken for an integer.
    if (found == scope.end() || (!isLocal && found->second.kind != Kind::Float)) continue;
    const bool isElement = tokens[at + 1].is({"[", "->"}) || tokens[operand.begin - 1] == "*";
    return isElement || !found->second.isIndexed ? found->second.kind : Kind::Other;
  }
  return Kind::Other;
}

bool NumberNames::holdsFloat(const Tokens& tokens, TokenRange expression) const {
  for (std::size_t at = expression.begin; at < expression.end;) {
    const Token& token = tokens[at];
    if (token.text.starts_with("__") && contains(token.text, "_as_")) return false;
    if (token.kind == Token::Kind::Number && contains(token.text, ".")) return true;
    if (token.is({"float", "double"}) && tokens[at + 1].is({"(", ")", ">"})) return true;
    if (!token.isIdentifier()) {
      at = token == "[" ? tokens.skip(at) : at + 1;
    } else if (tokens[at + 1] != "(") {
      const TokenRange operand = operandFrom(tokens, at, expression.end);
      if (kindOfPlace(tokens, operand) == Kind::Float) return true;
      // `std::floor(x)` goes on in its arguments.
      at = tokens[at + 1] == "::" ? at + 2 : operand.end;
    } else if (const Kind result = token == "sizeof" ? Kind::Word : kindOfResult(token.text); result == Kind::Float) {
      return true;
    } else {
      at = result == Kind::Other ? at + 1 : tokens.skip(at + 1);
    }
  }
  return false;
}

} // namespace crosslane
