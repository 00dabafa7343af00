#include "core/port/ptx/inline/translate.h"

#include "core/port/ptx/inline/operand_facts.h"
#include "core/port/ptx/instructions/instructions.h"
#include "core/port/ptx/passes/fold.h"
#include "core/port/ptx/passes/hazards.h"
#include "core/port/ptx/passes/infer.h"
#include "core/source/conditions.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

using Role = Variable::Role;

bool isOutput(const AsmOperand& operand) { return operand.constraint.find_first_of("=+") != std::string::npos; }

bool changesVariable(const AsmOperand& operand) {
  return std::ranges::any_of(operand.pieces,
                             [](const Piece& piece) { return isOneOf(piece.text, {"++", "--", "=", "+=", "-="}); });
}

std::string lettersOf(const AsmOperand& operand) {
  std::string letters = operand.constraint;
  std::erase_if(letters, [](char c) { return c == '=' || c == '+' || c == '&'; });
  return letters;
}

/// nvcc insists that an operand has the size of its constraint, and is a float exactly where that is one.
Scalar typeOf(const std::string& letters) {
  constexpr std::pair<std::string_view, Scalar> types[] = {{"h", rawBits(16)},  {"r", rawBits(32)},
                                                           {"l", rawBits(64)},  {"q", rawBits(128)},
                                                           {"f", floating(32)}, {"d", floating(64)}};
  for (const auto& [letter, type] : types)
    if (letter == letters) return type;
  throw Error(fmt::format("the constraint \"{}\" is not ported", letters),
              "Use h, r, l, q, f, d or n, and at most one C.");
}

/// PTX reads every input before the statement and writes every output after it. Here that is spelled out as copies,
/// which folding then drops wherever it makes no difference.
class Translator : public Surroundings {
public:
  Translator(const AsmForm& form, const AsmStatement& statement, const SharedState& shared)
      : form_(form), statement_(statement), shared_(shared),
        names_([this](const std::string& name) { return isTaken(name); }) {
    for (const AsmOperand& operand : form.operands) facts_.push_back(factsAbout(operand, statement));
  }

  /// With `inputsMayMove`, even an input with side effects goes straight into the expression that uses it. The result
  /// is empty if that would not evaluate each exactly once.
  std::optional<Translation> run(const Style& style, bool inputsMayMove) {
    inputsMayMove_ = inputsMayMove;
    for (std::size_t index = 0; index < form_.operands.size(); ++index) bindOperand(index);
    builder_.addStatements(form_.statements);
    if (routine_.isBlocked()) return Translation{.remarks = routine_.remarks, .isBlocked = true};
    for (auto& [target, value] : results_) builder_.add(std::move(target), std::move(value));
    if (form_.clobbersMemory && form_.statements.empty())
      builder_.add({}, text(R"(asm volatile("" ::: "memory"))", {}, Effect::Ordered));

    const std::size_t operands = countUserCode();
    fold(routine_);
    if (inputsMayMove && countUserCode() != operands) return std::nullopt;
    findHazards(routine_, {});
    if (routine_.isBlocked()) return Translation{.remarks = routine_.remarks, .isBlocked = true};
    inferScalars(routine_);
    Translation result{print(routine_, names_, style, false), routine_.headers, routine_.remarks};
    result.code.lines.insert(result.code.lines.begin(), references_.begin(), references_.end());
    return result;
  }

private:
  /// The places where the user's expressions stand. A pattern that repeats one of them spoils the count.
  std::size_t countUserCode() {
    std::size_t count = 0;
    const auto isUserCode = [](const Expression& part) { return part.is(Op::Text) && part.effect == Effect::Reads; };
    for (Block& block : routine_.blocks)
      block.forExpressions([&](const Expression& whole) {
        whole.forEach([&](const Expression& part) {
          const bool repeats = part.is(Op::Pattern) && std::ranges::count(part.text, '$') > std::ssize(part.operands);
          count += isUserCode(part) ? 1 : repeats && part.any(isUserCode) ? form_.operands.size() + 1 : 0;
        });
      });
    return count;
  }

  bool isTaken(const std::string& name) const {
    const Program& program = statement_.rewriter->program;
    // A macro can bring any of the program's names into the statement.
    const bool hasMacros = statement_.rewriter->tokens.directiveOf(statement_.tokens.begin) != nullptr ||
                           std::ranges::any_of(facts_, &OperandFacts::mayHaveSideEffects);
    return name == shared_.carry ||
           (hasMacros ? program.mentions(name) : program.defines(name) || countMentions(name) > 0);
  }

  std::size_t countMentions(std::string_view name) const {
    return std::ranges::count_if(form_.operands, [&](const AsmOperand& operand) {
      return std::ranges::count(operand.pieces, name, &Piece::text) > 0;
    });
  }

  /// Whether the operand is a name that another output's place depends on, or whose address is taken.
  bool isEntangled(const AsmOperand& operand) const {
    const std::string& name = operand.expression;
    return std::ranges::any_of(form_.operands, [&](const AsmOperand& other) {
      return &other != &operand && std::ranges::count(other.pieces, name, &Piece::text) > 0 &&
             ((isOutput(other) && (isOutput(operand) || other.expression == name)) ||
              std::ranges::count(other.pieces, "&", &Piece::text) > 0);
    });
  }

  bool isWritten(std::size_t index) const {
    const std::string name = fmt::format("%{}", index);
    const auto isIt = [&](const ptx::Operand& operand) {
      return operand.kind == ptx::Operand::Kind::Name && operand.name == name;
    };
    return std::ranges::any_of(form_.statements, [&](const ptx::Statement& statement) {
      const auto* instruction = std::get_if<ptx::Instruction>(&statement.content);
      return instruction != nullptr && !instruction->operands.empty() &&
             (isIt(instruction->operands[0]) || std::ranges::any_of(instruction->operands[0].elements, isIt));
    });
  }

  Expression userVariable(const std::string& name, Scalar type) {
    const auto [entry, isNew] = userVariables_.try_emplace(name);
    if (isNew) entry->second = routine_.add({name, Role::User, type.bits, {type}, true});
    return entry->second;
  }

  Expression userCode(std::size_t index, Scalar type, Effect effect) const {
    const AsmOperand& operand = form_.operands[index];
    const bool hasComma = facts_[index].needsBrackets && std::ranges::count(operand.pieces, ",", &Piece::text) > 0;
    Expression code = text(hasComma ? "(" + operand.expression + ")" : operand.expression, type, effect);
    code.value = facts_[index].needsBrackets && !hasComma ? 1 : 0;
    return code;
  }

  void bindOperand(std::size_t index) {
    const AsmOperand& operand = form_.operands[index];
    const OperandFacts& facts = facts_[index];
    const std::string letters = lettersOf(operand);
    Symbol& symbol = operands_[fmt::format("%{}", index)];
    if (letters == "n" || letters == "i") {
      symbol = {Symbol::Kind::Constant,
                {facts.literal ? literal(*facts.literal, rawBits(64))
                               : userCode(index, {Scalar::Kind::Opaque, 64}, Effect::None)}};
      return;
    }
    Scalar type = typeOf(letters);
    if (type == rawBits(64) && facts.mayBePointer) type.kind = Scalar::Kind::Opaque;
    const bool isDirect =
        facts.isPlainLocal && !isEntangled(operand) && std::ranges::none_of(facts_, &OperandFacts::mayHaveSideEffects);
    if (isOutput(operand))
      symbol.parts = {isDirect && !type.is(Scalar::Kind::Opaque) ? userVariable(operand.expression, type)
                                                                 : bindOutput(index, type)};
    else if (isDirect && !isWritten(index))
      symbol.parts = {userVariable(operand.expression, type)};
    else if (facts.literal && type.isInteger())
      symbol.parts = {builder_.keep("in", literal(*facts.literal, type))};
    else
      symbol.parts = {builder_.keep(
          fmt::format("in{}", index),
          userCode(index, type, facts.mayHaveSideEffects && !inputsMayMove_ ? Effect::Ordered : Effect::Reads))};
  }

  Expression bindOutput(std::size_t index, Scalar type) {
    const AsmOperand& operand = form_.operands[index];
    const bool isRead = operand.constraint.find('+') != std::string::npos;
    if (isRead && changesVariable(operand))
      throw Error("nvcc evaluates a \"+\" operand twice, and this one has a side effect",
                  "Move the side effect out of the asm statement.");
    Expression place = userCode(index, type, Effect::Reads);
    const bool mayMove =
        operand.pieces.size() > 1 && std::ranges::any_of(form_.operands, [&](const AsmOperand& other) {
          return &other != &operand &&
                 (changesVariable(other) || (isOutput(other) && std::ranges::search(operand.pieces, other.pieces, {},
                                                                                    &Piece::text, &Piece::text)));
        });
    if (mayMove || (facts_[index].mayHaveSideEffects && isRead)) {
      const std::string name = names_.fresh(fmt::format("place{}", index));
      references_.push_back({0, fmt::format("auto& {} = {};", name, place.text)});
      place = text(name, type, Effect::Reads);
    }
    const std::string name = fmt::format("out{}", index);
    const Expression value = isRead ? builder_.keep(name, place)
                                    : routine_.addLocal(name, type.is(Scalar::Kind::Opaque) ? rawBits(64) : type);
    if (type.is(Scalar::Kind::Opaque)) builder_.include(glueHeader);
    results_.emplace_back(std::move(place), value);
    return value;
  }

  std::optional<Symbol> find(const std::string& name) override {
    if (const auto operand = operands_.find(name); operand != operands_.end()) return operand->second;
    const auto found = shared_.registers.find(name);
    if (found == shared_.registers.end()) return std::nullopt;
    return Symbol{.parts = {userVariable(found->second.variable, found->second.type)}};
  }

  Symbol declare(const ptx::Variable& variable) override {
    throw Error(fmt::format("the asm statement declares {} in memory, which is not ported", variable.name),
                "Declare it in C++, and pass its address as an operand.");
  }

  Expression declareRegister(const std::string& name, Scalar type, bool isOutermost) override {
    const auto found = shared_.registers.find(name);
    if (!isOutermost || found == shared_.registers.end()) return routine_.addLocal(name, type);
    if (found->second.type.bits != type.bits)
      throw Error(fmt::format("asm statements of this function give {} different types", name), "Rename one of them.");
    return userVariable(found->second.variable, found->second.type);
  }

  Expression carry() override {
    if (!shared_.carry.empty()) return userVariable(shared_.carry, boolean);
    if (!ownCarry_) ownCarry_ = routine_.addLocal("carry", boolean);
    return *ownCarry_;
  }

  void call(Builder& /*builder*/, const ptx::Instruction& /*instruction*/) override {
    throw Error("a call from an asm statement is not ported", "Call the function from C++.");
  }

  std::optional<Expression> leave(const ptx::Instruction& /*instruction*/) override {
    const Holder& holder = statement_.holder;
    const Tokens& tokens = statement_.rewriter->tokens;
    const auto mayStartLambda = [&](std::size_t at) {
      return tokens[at] == "]" && tokens[at + 1].is({"(", "{", "__device__"});
    };
    if (holder.isMacro || !isQualifiedWith(*statement_.rewriter, holder, {"__global__"}) ||
        std::ranges::any_of(holder.body.indices(), mayStartLambda))
      throw exitRefusal();
    builder_.add({}, text("return", {}, Effect::Ordered));
    return std::nullopt;
  }

  unsigned mostThreads() const override {
    const Tokens& tokens = statement_.rewriter->tokens;
    for (const std::size_t at : statement_.holder.head.indices())
      if (tokens[at] == "__launch_bounds__" && tokens[at + 3].is({",", ")"}))
        return static_cast<unsigned>(integerValue(tokens[at + 2].text).value_or(0));
    return 0;
  }

  const AsmForm& form_;
  const AsmStatement& statement_;
  const SharedState& shared_;
  std::vector<OperandFacts> facts_;
  bool inputsMayMove_ = false;
  Names names_;
  Routine routine_;
  Builder builder_{routine_, *this};
  std::map<std::string, Symbol> operands_;
  std::map<std::string, Expression> userVariables_;
  std::optional<Expression> ownCarry_;
  std::vector<Line> references_;
  /// Each output's place in the user's code, and the local that goes there.
  std::vector<std::pair<Expression, Expression>> results_;
};

} // namespace

Translation translate(const AsmForm& form, const AsmStatement& statement, const SharedState& shared,
                      const Style& style) {
  try {
    if (form.statements.size() == 1)
      if (std::optional<Translation> brief = Translator(form, statement, shared).run(style, true))
        return std::move(*brief);
    return *Translator(form, statement, shared).run(style, false);
  } catch (const Error& error) {
    return {.remarks = {unsupported(0, error)}, .isBlocked = true};
  }
}

} // namespace crosslane::lift
