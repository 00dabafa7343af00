#include "core/base/text.h"
#include "core/ptx/parser.h"
#include "core/run/kernels/ptx_flow.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdlib>

namespace crosslane {
namespace {

using Facts = std::map<Origin, OriginFacts>;

Scalar scalarOf(std::optional<ptx::Type> whole) {
  if (!whole) return Scalar::U32;
  const ptx::Type type = whole->element();
  if (type.kind == ptx::Type::Kind::BrainFloat) return Scalar::BF16;
  if (type.isFloat()) return scalarNamed(fmt::format("f{}", type.bits)).value_or(Scalar::U8);
  return integerOfSize(std::min(type.bytes(), 8U), type.kind == ptx::Type::Kind::Signed);
}

void addUse(ValueUse& into, const ValueUse& use) {
  into = {into.asIndex || use.asIndex, into.asBound || use.asBound, into.asDivisor || use.asDivisor,
          into.asShift || use.asShift};
}

ParameterInfo describeParameter(const ptx::Variable& declared, std::size_t index, const Facts& facts) {
  ParameterInfo parameter{.name = fmt::format("arg{}", index), .layout = {.size = declared.bytes()}};
  std::vector<Field>& fields = parameter.layout.fields;
  for (auto entry = facts.lower_bound({declared.name}); entry != facts.end() && entry->first.name == declared.name;
       ++entry) {
    const auto& [origin, found] = *entry;
    addUse(origin.isPointedTo ? parameter.pointed : parameter.own, found.use);
    if (origin.isPointedTo) {
      parameter.isOnlyWritten = !found.isLoaded && declared.bytes() == sizeOf(Scalar::Pointer);
      if (!fields.empty() && fields.back().offset == origin.offset)
        fields.back().pointee = std::make_shared<Layout>(Layout::of(scalarOf(found.type)));
      continue;
    }
    Field field{origin.offset, found.isBase ? Scalar::Pointer : scalarOf(found.type)};
    if (declared.arrayLength > 1) field.path = fmt::format("+{}", origin.offset);
    if (origin.offset < declared.bytes() && sizeOf(field.type) <= declared.bytes() - origin.offset)
      fields.push_back(std::move(field));
  }
  parameter.usage = parameter.layout;
  return parameter;
}

class HabitReader {
public:
  HabitReader(const ptx::Module& module, const ptx::Function& kernel) {
    for (const ptx::Variable& variable : module.variables) variables_[variable.name] = &variable;
    for (const ptx::Function& function : module.functions)
      if (function.isDefined && !function.isKernel) uncalled_[function.name] = &function;
    for (pending_ = {&kernel}; !pending_.empty();) {
      const ptx::Function& function = *pending_.back();
      pending_.pop_back();
      for (const ptx::Statement& statement : function.body) {
        if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content)) read(*instruction);
        if (const auto* variable = std::get_if<ptx::Variable>(&statement.content)) read(*variable);
      }
    }
  }

  KernelHabits habits;

private:
  void read(const ptx::Variable& variable) {
    if (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant)
      habits.variables.insert(variable.name);
    if (variable.space != ptx::Space::Shared) return;
    habits.cooperates = true;
    habits.usesDynamicShared |= variable.bytes() == 0;
    habits.sharedElements =
        std::max(habits.sharedElements, variable.bytes() / std::clamp<std::uint64_t>(variable.alignment, 1, 8));
  }

  void read(const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    const std::string mnemonic = instruction.mnemonic();
    const bool approximate = contains(mnemonic, ".approx") || contains(mnemonic, ".full");
    habits.usesAtomics |= opcode == "atom" || opcode == "red";
    // Through these, threads affect each other even if none knows its own index.
    constexpr std::array<std::string_view, 8> amongThreads{"atom", "red",   "vote",  "activemask",
                                                           "shfl", "match", "redux", "elect"};
    if (std::ranges::count(amongThreads, opcode) != 0 || (opcode.starts_with("bar") && instruction.has("red")))
      habits.blockDimensions = std::max(habits.blockDimensions, 1);
    habits.cooperates |= opcode == "bar" || opcode == "barrier";
    habits.choosesSignOfZero |= approximate || contains(mnemonic, ".sat") || contains(mnemonic, ".relu") ||
                                ((opcode == "min" || opcode == "max") && contains(mnemonic, "f"));
    habits.forbidsFusing |= (opcode == "mul" || opcode == "add" || opcode == "sub") && contains(mnemonic, ".rn");
    habits.approximates |= approximate || opcode.ends_with("mma");
    // A polynomial is how sinf, logf and their like look once they are inlined. Each vendor's errs its own way.
    constexpr std::size_t constantsOfPolynomial = 6;
    habits.approximates |= opcode == "fma" && floatLiterals_.size() >= constantsOfPolynomial;
    habits.needsModerateFloats |=
        opcode.ends_with("mma") || (approximate && (opcode == "sin" || opcode == "cos" || opcode == "div"));
    for (const ptx::Operand& operand : instruction.operands) {
      readName(operand);
      if (operand.isLiteral() && operand.kind != ptx::Operand::Kind::Integer) floatLiterals_.insert(operand.value);
      if (opcode != "setp" || !operand.isLiteral()) continue;
      if (operand.kind == ptx::Operand::Kind::Integer)
        habits.constants.insert(static_cast<double>(static_cast<std::int64_t>(operand.value)));
      else if (const double value =
                   toDouble(operand.kind == ptx::Operand::Kind::Float32 ? Scalar::F32 : Scalar::F64, operand.value);
               std::isfinite(value))
        habits.constants.insert(value);
    }
  }

  void readName(const ptx::Operand& operand) {
    const int dimension = operand.selector.size() == 1 ? std::clamp(operand.selector[0] - 'x' + 1, 0, 3) : 0;
    habits.prints |= operand.name == "vprintf";
    if (operand.name == "%tid") habits.blockDimensions = std::max(habits.blockDimensions, dimension);
    if (operand.name == "%laneid" || operand.name == "%warpid" || operand.name == "%ntid" ||
        operand.name.starts_with("%lanemask_"))
      habits.blockDimensions = std::max(habits.blockDimensions, 1);
    if (operand.name == "%nctaid") habits.gridDimensions = std::max(habits.gridDimensions, 1);
    if (operand.name == "%ctaid") habits.gridDimensions = std::max(habits.gridDimensions, dimension);
    if (const auto variable = variables_.find(operand.name); variable != variables_.end()) read(*variable->second);
    if (const auto callee = uncalled_.extract(operand.name)) pending_.push_back(callee.mapped());
  }

  std::map<std::string, const ptx::Variable*> variables_;
  std::map<std::string, const ptx::Function*> uncalled_;
  std::vector<const ptx::Function*> pending_;
  std::set<std::uint64_t> floatLiterals_;
};

KernelInfo describeKernel(const ptx::Function& function, const ptx::Module& module, const Facts& facts) {
  KernelInfo kernel{.symbol = function.name, .habits = HabitReader(module, function).habits};
  for (const ptx::Variable& parameter : function.parameters)
    kernel.parameters.push_back(describeParameter(parameter, kernel.parameters.size(), facts));
  for (const ptx::Directive& directive : function.directives) {
    std::vector<std::uint32_t> sizes;
    std::uint32_t threads = 1;
    for (const std::string& argument : directive.arguments)
      threads *= sizes.emplace_back(std::clamp(std::strtoul(argument.c_str(), nullptr, 0), 1UL, 1024UL));
    if (directive.name.ends_with("maxntid")) kernel.maxBlockThreads = threads;
    if (directive.name.ends_with("reqntid")) kernel.habits.requiredBlock = sizes;
  }
  return kernel;
}

} // namespace

Inventory inventoryOfPtx(std::string_view text) {
  const ptx::Module module = ptx::parseModule(text);
  Inventory inventory;
  for (const ptx::Variable& variable : module.variables)
    if ((variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant) && variable.type &&
        !variable.isExtern)
      inventory.variables.push_back({.symbol = variable.name,
                                     .size = variable.bytes(),
                                     .layout = Layout::of(scalarOf(variable.type)),
                                     .hasInitialiser = !variable.initialiser.empty()});
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Statement& statement : function.body)
      if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content)) {
        inventory.essence += instruction->mnemonic();
        for (const ptx::Operand& operand : instruction->operands)
          inventory.essence += operand.name.starts_with('%') ? operand.name : std::to_string(operand.value);
      }
    if (!function.isKernel || !function.isDefined) continue;
    const Facts facts = traceOrigins(function, module);
    inventory.kernels.push_back(describeKernel(function, module, facts));
    for (VariableInfo& variable : inventory.variables)
      if (const auto found = facts.find({variable.symbol, 0, true}); found != facts.end()) {
        addUse(variable.use, found->second.use);
        variable.layout = Layout::of(scalarOf(found->second.type));
        if (variable.size % variable.layout.size != 0) variable.layout = Layout::of(Scalar::U8);
      }
  }
  return inventory;
}

} // namespace crosslane
