// Floats that become integers. Out of range, C++ leaves the result undefined, but CUDA programs rely on NVIDIA's GPUs
// saturating it. AMD's do so only for 32 bits.
#include "core/port/routines.h"
#include "core/port/rules/number_names.h"
#include "core/port/rules/rules.h"

namespace crosslane {
namespace {

class FloatCasts {
public:
  FloatCasts(Rewriter& rewriter, const NumberNames& names)
      : rewriter_(rewriter), tokens_(rewriter.tokens), names_(names) {}

  /// `resultType` is that of the function, if any.
  void port(TokenRange body, TokenRange resultType = {}) {
    for (const std::size_t at : body.indices()) {
      const Token& token = tokens_[at];
      if (token == "(") portBracketedCast(at);
      if (!token.isIdentifier() || isMember(tokens_, at)) continue;
      if (token == "static_cast")
        portStaticCast(at);
      else if (token == "return" && needsSaturation(resultType))
        portConversion(expressionFrom(tokens_, at + 1));
      else if (tokens_[at + 1] == "(")
        portCall(at);
      else if (tokens_[at + 1].is({"=", "[", ".", "->"}))
        portAssignment(operandFrom(tokens_, at));
    }
  }

private:
  static constexpr const char* reason =
      "NVIDIA's GPUs saturate a float that is out of range, and AMD's do not for this type.";

  bool needsSaturation(TokenRange type) const {
    return names_.kindOfType(tokens_, type) == NumberNames::Kind::OtherInteger;
  }

  bool isCastOfFloat(TokenRange type, TokenRange operand) {
    if (!needsSaturation(type) || !names_.holdsFloat(tokens_, operand)) return false;
    rewriter_.include("crosslane/casts.h");
    return true;
  }

  void portStaticCast(std::size_t keyword) {
    const std::size_t open = afterTemplateArguments(tokens_, keyword + 1);
    if (open != noToken && isCastOfFloat({keyword + 2, open - 1}, tokens_.inside(open)))
      rewriter_.replaceToken(keyword, "crosslane::truncated", reason);
  }

  /// `(uint8_t)x`
  void portBracketedCast(std::size_t open) {
    const std::size_t after = tokens_.skip(open);
    if (!needsSaturation(tokens_.inside(open))) return;
    const bool isOperand = tokens_[after] == "(" || (tokens_[after].isIdentifier() && tokens_[after + 1] != "<");
    const bool isCall =
        tokens_[open - 1].is({">", "]"}) || (tokens_[open - 1].isIdentifier() && tokens_[open - 1] != "return");
    const TokenRange operand = operandFrom(tokens_, after);
    const Token& next = tokens_[operand.end];
    const bool goesOn = next.isIdentifier() || next.kind == Token::Kind::Number || next.is({"++", "--"});
    // In `(long)(float)-x`, the second bracket is no operand.
    const bool isCastAgain =
        tokens_[after] == "(" && names_.kindOfType(tokens_, tokens_.inside(after)) != NumberNames::Kind::Other;
    if (!isOperand || isCall || goesOn || isCastAgain || !isCastOfFloat(tokens_.inside(open), operand)) return;
    rewriter_.replaceToken(open, "crosslane::truncated<", reason);
    rewriter_.replaceToken(after - 1, ">", reason);
    if (tokens_[after] != "(" || tokens_.skip(after) != operand.end) rewriter_.wrap(operand, "(", ")", reason);
  }

  /// `uint8_t(x)` and `make_uchar4(x, y, z, w)`
  void portCall(std::size_t name) {
    const TokenRange inside = tokens_.inside(name + 1);
    if (tokens_[name].text.starts_with("make_uchar") || tokens_[name].text.starts_with("make_ushort")) {
      for (const TokenRange argument : tokens_.split(inside)) portConversion(argument);
      return;
    }
    const TokenRange type{tokens_[name - 1] == "::" && tokens_[name - 2] == "std" ? name - 2 : name, name + 1};
    const bool isExpression = !isDeclared(tokens_, type.begin) && tokens_[type.begin - 1] != "::" &&
                              !(tokens_[inside.begin + 1].isIdentifier() && isDeclared(tokens_, inside.begin + 1));
    if (isExpression && isCastOfFloat(type, inside) && tokens_.split(inside).size() == 1)
      rewriter_.wrap(type, "crosslane::truncated<", ">", reason);
  }

  void portAssignment(TokenRange place) {
    if (tokens_[place.end] == "=" && names_.kindOfPlace(tokens_, place) == NumberNames::Kind::OtherInteger &&
        !(tokens_[place.begin - 1] == "*" && isDeclared(tokens_, place.begin - 1)))
      portConversion(expressionFrom(tokens_, place.end + 1));
  }

  /// A value that its destination converts. One that compares, or converts by itself, is taken to be an integer.
  void portConversion(TokenRange value) {
    const auto givesInteger = [&](std::size_t at) {
      const NumberNames::Kind type = names_.kindOfType(tokens_, {at, at + 1});
      return (type != NumberNames::Kind::Other && type != NumberNames::Kind::Float) ||
             tokens_[at].text.starts_with("make_") || tokens_[at].text.starts_with("__float2") ||
             tokens_[at].is({"<", ">", "<=", ">=", "==", "!=", "<<", ">>", "&", "%", "{", "=", "crosslane"});
    };
    const bool isLiteral = value.size() == 1 && !tokens_[value.begin].isIdentifier();
    if (isLiteral || !names_.holdsFloat(tokens_, value) || std::ranges::any_of(value.indices(), givesInteger)) return;
    rewriter_.include("crosslane/casts.h");
    rewriter_.wrap(value, "crosslane::saturating(", ")", reason);
  }

  Rewriter& rewriter_;
  const Tokens& tokens_;
  const NumberNames& names_;
};

/// Takes the macro's parameters for floats where a device function passes it one.
void enterMacro(NumberNames& names, const Rewriter& rewriter, const Macro& macro) {
  constexpr std::size_t mostCalls = 8;
  const std::span<const Program::Call> calls = rewriter.program.callsOf(rewriter.tokens[macro.name].text);
  const bool getsFloat = std::ranges::any_of(calls.first(std::min(calls.size(), mostCalls)), [&](const auto& call) {
    const Tokens& tokens = call.file->tokens;
    const Function* caller = call.file->outline.functionAt(call.name);
    names.enter(tokens, caller != nullptr ? TokenRange{caller->name, call.name} : TokenRange());
    return names.holdsFloat(tokens, tokens.inside(call.name + 1));
  });
  names.enter(rewriter.tokens, macro.body);
  if (getsFloat)
    for (const std::size_t parameter : macro.parameters.indices()) names.addLocalFloat(rewriter.tokens[parameter].text);
}

} // namespace

void portFloatCasts(std::span<Rewriter> files) {
  const Program& program = files.front().program;
  if (!program.mentions("__global__") && !program.mentions("__device__")) return;
  NumberNames names(program);
  for (Rewriter& rewriter : files) {
    FloatCasts casts(rewriter, names);
    for (const Function* function : deviceFunctionsIn(program, rewriter.file)) {
      names.enter(rewriter.tokens, {function->name, function->body.end});
      // A lambda's `return` has a type of its own.
      const bool hasLambda = std::ranges::any_of(function->body.indices(), [&](std::size_t at) {
        return rewriter.tokens[at] == "]" && rewriter.tokens[at + 1].is({"(", "{"});
      });
      casts.port(function->body, hasLambda ? TokenRange() : TokenRange{function->name - 1, function->name});
    }
    for (const Macro* macro : deviceMacrosIn(program, rewriter.file, {"("})) {
      enterMacro(names, rewriter, *macro);
      casts.port(macro->body);
    }
  }
}

} // namespace crosslane
