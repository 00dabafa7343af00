#include "core/port/ptx/file/function.h"

#include "core/base/symbols.h"
#include "core/port/ptx/file/calls.h"
#include "core/port/ptx/file/globals.h"
#include "core/port/ptx/file/struct_parameters.h"
#include "core/port/ptx/instructions/instructions.h"
#include "core/port/ptx/passes/fold.h"
#include "core/port/ptx/passes/hazards.h"
#include "core/port/ptx/passes/infer.h"
#include "core/port/ptx/passes/pins.h"

#include <fmt/format.h>

namespace crosslane::lift {
namespace {

using Role = Variable::Role;

/// The product of a directive such as `.maxntid 16, 16`, or 0.
unsigned threadsIn(const ptx::Function& function, std::string_view name) {
  const auto directive = std::ranges::find(function.directives, name, &ptx::Directive::name);
  if (directive == function.directives.end()) return 0;
  unsigned long long product = 1;
  for (const std::string& extent : directive->arguments)
    product = std::min(product * std::min(std::stoull(extent), 1024ULL), 1024ULL);
  return static_cast<unsigned>(product);
}

/// The names that instructions other than calls use as values rather than in brackets.
std::unordered_set<std::string> namesUsedAsValues(const ptx::Function& function) {
  std::unordered_set<std::string> names;
  for (const ptx::Statement& statement : function.body)
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content);
        instruction != nullptr && instruction->opcode != "call")
      for (const ptx::Operand& operand : instruction->operands)
        if (operand.kind == ptx::Operand::Kind::Name && !operand.name.starts_with('%')) names.insert(operand.name);
  return names;
}

/// A long head gets its parameters on lines of their own.
std::vector<std::string> wrapped(const std::string& head) {
  constexpr std::size_t longestLine = 116;
  if (head.size() <= longestLine) return {head};
  const std::size_t list = head.rfind('(') + 1;
  std::vector<std::string> lines{head.substr(0, list)};
  for (std::size_t at = list, end = 0; at < head.size(); at = end + 2) {
    end = head.size() - at <= longestLine ? head.size() : head.rfind(", ", at + longestLine);
    if (end < at || end == std::string::npos) end = head.size();
    lines.push_back(head.substr(at, end + 1 - at));
  }
  return lines;
}

class FunctionLifter : public Surroundings {
public:
  FunctionLifter(const ptx::Function& function, ModuleScope& scope)
      : function_(function), scope_(scope), own_(*scope.findFunction(function.name)),
        names_([&scope](const std::string& name) { return scope.names.isTaken(name); }) {}

  LiftedFunction run() {
    bindParameters();
    builder_.addStatements(function_.body);
    if (result_) builder_.returnValue(leave({.opcode = "ret"}));
    if (!formats_.empty() || scope_.findFunction("vprintf") != nullptr) {
      propagateCopies(routine_);
      unpackPrintfCalls(routine_, formats_);
    }
    fold(routine_);
    if (function_.isKernel) findFields();
    own_.hasBarrier = findHazards(routine_, barrierCalls_);
    inferScalars(routine_);
    inferPointers(routine_);
    style_.mayAlias = scope_.hasCalls || mixesTypesInMemory(routine_);
    settleArrays();
    settleSignature();
    addPins(routine_);
    return write();
  }

private:
  struct Parameter {
    const ptx::Variable* declaration;
    std::string name;
    VariableId variable;
    std::optional<Fields> fields;
  };

  struct Array {
    const ptx::Variable* declaration;
    VariableId variable;
    /// Null for one of the function's own.
    Global* global;
  };

  Symbol addStorage(std::string name, Space space, std::optional<Scalar> element) {
    return {Symbol::Kind::Address,
            {routine_.add(
                {std::move(name), Role::Storage, 64, {element.value_or(unsignedInt(8)), space}, element.has_value()})},
            space};
  }

  Symbol addAggregate(const std::string& name) {
    builder_.include(glueHeader);
    return addStorage(name + ".bytes", Space::Parameter, unsignedInt(8));
  }

  Symbol addGlobal(Global& global) {
    Symbol symbol = addStorage(global.name, global.variable->space, global.element);
    arrays_.push_back({global.variable, symbol.parts[0].variable(), &global});
    if (std::optional<std::string> text = stringIn(*global.variable))
      formats_[symbol.parts[0].variable()] = std::move(*text);
    return symbol;
  }

  void bindParameters() {
    const std::unordered_set<std::string> values = namesUsedAsValues(function_);
    for (const ptx::Variable& declaration : function_.parameters) {
      const std::size_t index = parameters_.size();
      const Passing& passing = own_.parameters[index];
      const bool isNumbered = declaration.name.ends_with(fmt::format("param_{}", index));
      const std::string name = names_.fresh(isNumbered ? fmt::format("arg{}", index) : declaration.name);
      const Scalar type = passing.type.scalar;
      const bool isRegister = declaration.space == Space::Register;
      Symbol symbol =
          !passing.aggregate.empty()
              ? addAggregate(name)
              : Symbol{isRegister ? Symbol::Kind::Register : Symbol::Kind::Parameter,
                       {routine_.add({name, Role::Parameter, type.bits, {type}, own_.isSettled || !type.isInteger()})},
                       declaration.space};
      parameters_.push_back({&declaration, name, symbol.parts[0].variable()});
      if (symbol.kind == Symbol::Kind::Parameter && values.contains(declaration.name)) {
        const Symbol copy = addOwnArray(declaration, name + "_copy");
        builder_.add(atAddress(Op::Load, type, Space::Parameter, copy.parts[0]), symbol.parts[0]);
        symbol = copy;
      }
      symbols_[declaration.name] = std::move(symbol);
    }
    if (function_.results.empty()) return;
    const ptx::Variable& result = function_.results[0];
    result_ = symbols_[result.name] = result.space == Space::Register
                                          ? Symbol{.parts = {routine_.addLocal("result", own_.result.type.scalar)}}
                                          : declare(result);
  }

  Symbol addOwnArray(const ptx::Variable& variable, const std::string& wish) {
    Symbol symbol = addStorage(names_.fresh(wish), variable.space, std::nullopt);
    arrays_.push_back({&variable, symbol.parts[0].variable(), nullptr});
    return symbol;
  }

  std::optional<Symbol> find(const std::string& name) override {
    if (const auto found = symbols_.find(name); found != symbols_.end()) return found->second;
    if (Global* global = scope_.findGlobal(name)) return symbols_[name] = addGlobal(*global);
    const Callee* callee = scope_.findFunction(name);
    if (callee == nullptr || callee->function->isKernel || !callee->function->isDefined) return std::nullopt;
    return Symbol{Symbol::Kind::Address, {text(callee->name, {Scalar::Kind::Opaque, 64})}, Space::Generic};
  }

  Symbol declare(const ptx::Variable& variable) override {
    if (variable.space == Space::Local) return addOwnArray(variable, "local");
    if (variable.space == Space::Shared && !variable.isExtern) return addOwnArray(variable, lastName(variable.name));
    if (variable.space != Space::Parameter) return addGlobal(scope_.addGlobal(variable));
    const std::string_view wish = variable.name.starts_with("func_retval") ? "result" : std::string_view(variable.name);
    const Passing passing = passingOf(variable);
    if (passing.aggregate.empty())
      return {Symbol::Kind::Parameter, {routine_.addLocal(std::string(wish), passing.type.scalar)}, Space::Parameter};
    const std::string name = names_.fresh(wish);
    aggregates_.push_back({1, fmt::format("{} {} = {{}};", passing.aggregate, name)});
    return addAggregate(name);
  }

  /// `tile`, from the mangled name of a function's static variable.
  static std::string lastName(const std::string& name) {
    const std::string plain = demangle(name);
    return plain.substr(plain.find_last_of(':') + 1);
  }

  Expression declareRegister(const std::string& name, Scalar type, bool /*isOutermost*/) override {
    return routine_.addLocal(name, type);
  }

  Expression carry() override {
    if (!carry_) carry_ = routine_.addLocal("carry", boolean);
    return *carry_;
  }

  void call(Builder& builder, const ptx::Instruction& instruction) override {
    const Callee* callee = addCall(builder, scope_, instruction);
    if (callee != nullptr && callee->hasBarrier) barrierCalls_.insert(callee->name);
  }

  std::optional<Expression> leave(const ptx::Instruction& instruction) override {
    if (instruction.opcode == "exit" && !function_.isKernel) throw exitRefusal();
    if (!result_) return std::nullopt;
    return result_->kind == Symbol::Kind::Address ? wholeAggregate(routine_, *result_) : result_->parts[0];
  }

  unsigned mostThreads() const override {
    return std::max(threadsIn(function_, "reqntid"), threadsIn(function_, "maxntid"));
  }

  void findFields() {
    for (Parameter& parameter : parameters_)
      if (routine_.variables[parameter.variable].role == Role::Storage)
        parameter.fields = splitIntoFields(routine_, parameter.variable, parameter.name, *parameter.declaration);
    if (std::ranges::any_of(parameters_, [](const Parameter& parameter) { return parameter.fields.has_value(); }))
      fold(routine_);
  }

  void settleArrays() {
    for (const auto& [declaration, id, global] : arrays_) {
      Variable& variable = routine_.variables[id];
      if (!variable.isTypeFixed) variable.type.scalar = elementFor(*declaration, variable.type.scalar);
      if (global == nullptr) continue;
      global->element = variable.type.scalar;
      global->mayAlias |= style_.mayAlias;
    }
  }

  void settleSignature() {
    for (std::size_t index = 0; index < parameters_.size(); ++index)
      if (own_.parameters[index].aggregate.empty())
        own_.parameters[index].type = routine_.variables[parameters_[index].variable].type;
    Scalar& type = own_.result.type.scalar;
    for (Block& block : routine_.blocks) {
      if (!block.result || !own_.result.aggregate.empty()) continue;
      const CppType natural = block.result->is(Op::Variable) ? routine_.variables[block.result->variable()].type
                                                             : CppType{block.result->type};
      if (!std::exchange(own_.isSettled, true) && !natural.pointsInto &&
          (natural.scalar.is(Scalar::Kind::Float) || natural.scalar.is(Scalar::Kind::Signed)))
        type = natural.scalar;
      block.result = argument(type, std::move(*block.result));
    }
    own_.isSettled = true;
  }

  /// Adds the structs that it needs to the lines.
  std::string signature(std::vector<Line>& lines) {
    std::vector<std::string> list;
    for (const auto& [declaration, name, id, fields] : parameters_) {
      std::string type = own_.parameters[list.size()].aggregate;
      if (fields) {
        type = scope_.names.fresh(fmt::format("Argument{}", list.size()));
        std::ranges::move(defineStruct(type, *fields, *declaration, routine_, style_), std::back_inserter(lines));
      }
      list.push_back(type.empty() ? declarator(style_, routine_.variables[id]) : fmt::format("{} {}", type, name));
    }
    const unsigned threads = mostThreads();
    const std::string head =
        function_.isKernel ? fmt::format("extern \"C\" __global__ void{}",
                                         threads > 0 ? fmt::format(" __launch_bounds__({})", threads) : "")
                           : "static __device__ " + (own_.result.aggregate.empty() ? own_.result.type.scalar.name()
                                                                                   : own_.result.aggregate);
    return fmt::format("{} {}({})", head, own_.name, fmt::join(list, ", "));
  }

  LiftedFunction write() {
    LiftedFunction lifted{.mayAlias = style_.mayAlias};
    std::vector<Line>& lines = lifted.lines;
    const std::string head = signature(lines);
    if (!function_.isKernel)
      lifted.prototype = head + ";";
    else if (own_.name != function_.name)
      lines.push_back({0, head + ModuleScope::labelFor(own_.name, function_.name) + ";", function_.line});
    if (const std::string plain = demangle(function_.name); plain != function_.name)
      lines.push_back({0, "// " + plain, function_.line});
    for (std::string& part : wrapped(head + " {"))
      lines.push_back({part.ends_with("(") || part == head + " {" ? 0U : 2U, std::move(part), function_.line});
    for (const auto& [declaration, id, global] : arrays_)
      if (const Variable& array = routine_.variables[id]; global == nullptr)
        lines.push_back({1, arrayDeclarator(*declaration, array.name, array.type.scalar, style_.mayAlias) + ";"});
    lines.insert(lines.end(), aggregates_.begin(), aggregates_.end());
    for (Line& line : print(routine_, names_, style_, true).lines)
      lines.push_back({line.depth + 1, std::move(line.text), line.origin});
    lines.push_back({0, "}"});
    lifted.remarks = std::move(routine_.remarks);
    lifted.headers = std::move(routine_.headers);
    return lifted;
  }

  const ptx::Function& function_;
  ModuleScope& scope_;
  Callee& own_;
  Names names_;
  Routine routine_;
  Builder builder_{routine_, *this};
  Style style_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::vector<Parameter> parameters_;
  std::vector<Array> arrays_;
  std::vector<Line> aggregates_;
  std::unordered_map<VariableId, std::string> formats_;
  std::set<std::string> barrierCalls_;
  std::optional<Symbol> result_;
  std::optional<Expression> carry_;
};

} // namespace

LiftedFunction liftFunction(const ptx::Function& function, ModuleScope& scope) {
  try {
    if (function.results.size() > 1) throw Error(function.name + " has several results, which is not ported");
    return FunctionLifter(function, scope).run();
  } catch (const Error& error) {
    return {.remarks = {unsupported(function.line, error)}};
  }
}

} // namespace crosslane::lift
