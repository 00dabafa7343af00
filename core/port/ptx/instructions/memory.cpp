#include "core/port/ptx/instructions/instructions.h"

#include "core/source/tokens.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

/// What `.acquire`, `.release` and a scope ask of an access.
class Ordering {
public:
  Ordering(Builder& builder, Modifiers& modifiers)
      : builder_(builder), order_(modifiers.takeName("weak volatile relaxed acquire release acq_rel")),
        scope_(modifiers.takeName("cta gpu sys")) {}

  bool isStrong() const { return !order_.empty() && order_ != "weak"; }
  void before() const { fenceFor("release"); }
  void after() const { fenceFor("acquire"); }

private:
  void fenceFor(std::string_view order) const {
    if (order_ == order || order_ == "acq_rel") builder_.add({}, fence(scope_));
  }

  Builder& builder_;
  std::string_view order_;
  std::string_view scope_;
};

/// A parameter that is kept as a register is, or empty.
std::optional<Expression> scalarParameter(Builder& builder, const ptx::Operand& address) {
  if (address.kind != ptx::Operand::Kind::Address || address.name.empty()) return std::nullopt;
  const Symbol symbol = builder.require(address.name);
  return symbol.kind == Symbol::Kind::Parameter ? std::optional(symbol.parts[0]) : std::nullopt;
}

Expression partOf(Expression parameter, std::uint64_t offset, Scalar type) {
  const Scalar whole = unsignedInt(parameter.type.bits);
  if (offset > whole.bytes() || offset + type.bytes() > whole.bytes())
    throw Error("this reads past the end of a parameter");
  if (offset > 0)
    parameter = binary(Op::Shift, ">>", whole, std::move(parameter), literal(8 * offset, unsignedInt(32)));
  return convert(rawBits(type.bits), whole, std::move(parameter));
}

class Transfer {
public:
  Transfer(Builder& builder, const ptx::Instruction& instruction)
      : builder_(builder), modifiers_(instruction), ordering_(builder, modifiers_) {
    const bool isStore = instruction.opcode == "st";
    // These loads must see other blocks' stores, which a plain one may miss in AMD's first cache.
    const bool skipsCache = !isStore && modifiers_.take("cg cv");
    isVolatile_ = modifiers_.take("mmio") || ordering_.isStrong() || skipsCache;
    modifiers_.take(isStore ? "wb cg cs wt" : "ca cs lu");
    modifiers_.take("nc");
    space_ = modifiers_.takeSpace();
    length_ = modifiers_.takeVectorLength();
    type_ = Scalar::of(modifiers_.takeType());
    modifiers_.finish(2 + modifiers_.takeCacheHints());
    if (type_.bits < 8) throw Error(instruction.mnemonic() + " moves less than a byte");
    address_ = instruction.operands[isStore ? 0 : 1];
    values_ = builder.elementsOf(instruction.operands[isStore ? 1 : 0], length_);
  }

  void load() {
    const std::optional<Expression> parameter = scalarParameter(builder_, address_);
    std::vector<Expression> loaded;
    if (length_ == 1 || space_ == Space::Parameter) {
      for (unsigned index = 0; index < length_; ++index) {
        Expression value =
            parameter ? partOf(*parameter, address_.value + index * type_.bytes(), type_) : access(index, 1);
        loaded.push_back(length_ == 1 ? std::move(value) : builder_.keep(values_[index].name, std::move(value)));
      }
    } else {
      const Expression vector = builder_.routine.addLocal("v", type_);
      builder_.routine.variables.back().length = length_;
      builder_.routine.variables.back().isVector = true;
      builder_.add(vector, access(0, length_));
      for (unsigned index = 0; index < length_; ++index) loaded.push_back(element(vector, index));
    }
    for (unsigned index = 0; index < length_; ++index) builder_.write(values_[index], type_, std::move(loaded[index]));
    ordering_.after();
  }

  void store() {
    std::vector<Expression> stored;
    stored.reserve(values_.size());
    for (const ptx::Operand& value : values_) stored.push_back(builder_.read(value, type_, true));
    ordering_.before();
    if (const std::optional<Expression> parameter = scalarParameter(builder_, address_)) {
      if (address_.value != 0 || length_ > 1 || type_.bits > parameter->type.bits)
        throw Error("a store to part of a scalar parameter is not ported");
      return builder_.add(parameter, convert(unsignedInt(parameter->type.bits), unsignedInt(type_.bits), stored[0]));
    }
    if (length_ == 1 || space_ == Space::Parameter) {
      for (unsigned index = 0; index < length_; ++index) builder_.add(access(index, 1), std::move(stored[index]));
      return;
    }
    if (type_.isInteger()) type_.kind = Scalar::Kind::Bits;
    Expression vector = list(type_, std::move(stored));
    vector.value = 1;
    builder_.add(access(0, length_), std::move(vector));
  }

private:
  Expression access(unsigned index, unsigned length) {
    Expression result =
        atAddress(Op::Load, type_, space_, plus(builder_.address(address_, space_), index * type_.bytes()));
    result.value = length;
    if (isVolatile_) {
      result.text = "volatile";
      result.effect = Effect::Ordered;
    }
    return result;
  }

  Builder& builder_;
  Modifiers modifiers_;
  Ordering ordering_;
  bool isVolatile_ = false;
  Space space_ = Space::Generic;
  unsigned length_ = 1;
  Scalar type_;
  ptx::Operand address_;
  std::vector<ptx::Operand> values_;
};

void addAtomic(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const Ordering ordering(builder, modifiers);
  const Space space = modifiers.takeSpace();
  const std::string_view operation = modifiers.require("add min max inc dec and or xor exch cas");
  modifiers.take("noftz");
  const ptx::Type type = modifiers.takeType();
  const std::size_t address = instruction.opcode == "atom" ? 1 : 0, values = operation == "cas" ? 2 : 1;
  modifiers.finish(address + 1 + values + modifiers.takeCacheHints());
  if (type.bits < 16 || type.bits > 64 || (type.isFloat() && operation != "add") ||
      (isOneOf(operation, {"inc", "dec"}) && type != ptx::unsignedType(32)))
    throw Error(instruction.mnemonic() + " is not a supported form of " + instruction.opcode);

  const Scalar scalar = Scalar::of(type);
  std::vector<Expression> arguments{pointerArgument(builder, instruction.operands[address], space, scalar)};
  for (const ptx::Operand& value : std::span(instruction.operands).subspan(address + 1, values))
    arguments.push_back(argument(scalar, builder.read(value, scalar)));
  builder.include("crosslane/ptx_atomic.h");
  Expression old =
      orderedCall(fmt::format("ptx::atom_{}<ptx::{}>", operation, type.name()), scalar, std::move(arguments));
  ordering.before();
  if (address == 1)
    builder.write(instruction.operands[0], scalar, std::move(old));
  else
    builder.add({}, std::move(old));
  ordering.after();
}

void addAddressConversion(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const Op op = modifiers.take("to") ? Op::FromGeneric : Op::ToGeneric;
  const Space space = modifiers.takeSpace();
  modifiers.require("u64");
  modifiers.finish(2);
  const Scalar type = unsignedInt(64);
  builder.write(instruction.operands[0], type, atAddress(op, type, space, builder.read(instruction.operands[1], type)));
}

void addSpaceTest(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const std::string_view space = modifiers.require("global shared shared::cta local");
  modifiers.finish(2);
  Expression pointer =
      atAddress(Op::Pointer, unsignedInt(8), Space::Generic, builder.read(instruction.operands[1], unsignedInt(64)));
  builder.write(instruction.operands[0], boolean,
                call(fmt::format("ptx::is_{}", space.substr(0, space.find(':'))), boolean, {std::move(pointer)}));
}

void addAsynchronousCopy(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  modifiers.require("async");
  const std::string_view kind = modifiers.require("ca cg commit_group wait_group wait_all");
  // The copy is made at once, which leaves nothing to commit or wait for.
  if (kind.size() > 2) return modifiers.finish(kind == "wait_group" ? 1 : 0);
  modifiers.require("shared shared::cta");
  modifiers.require("global");
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::size_t policies = modifiers.takeCacheHints();
  const bool hasSourceSize = operands.size() == 4 + policies;
  modifiers.finish((hasSourceSize ? 4 : 3) + policies);

  const Scalar word = unsignedInt(32);
  const Expression size = builder.read(operands[2], word);
  Expression sourceSize = !hasSourceSize ? size
                          : builder.widthOf(operands[3]) == 1
                              ? select(word, builder.read(operands[3], boolean), literal(0, word), size)
                              : builder.read(operands[3], word);
  builder.include("crosslane/ptx_memory.h");
  builder.add({}, orderedCall("ptx::cp_async", {},
                              {pointerArgument(builder, operands[0], Space::Shared, unsignedInt(8)),
                               pointerArgument(builder, operands[1], Space::Global, unsignedInt(8)),
                               argument(word, size), argument(word, std::move(sourceSize))}));
}

} // namespace

bool addMemorySteps(Builder& builder, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "ld" || opcode == "ldu")
    Transfer(builder, instruction).load();
  else if (opcode == "st")
    Transfer(builder, instruction).store();
  else if (opcode == "atom" || opcode == "red")
    addAtomic(builder, instruction);
  else if (opcode == "cvta")
    addAddressConversion(builder, instruction);
  else if (opcode == "isspacep")
    addSpaceTest(builder, instruction);
  else if (opcode == "cp")
    addAsynchronousCopy(builder, instruction);
  // These only advise NVIDIA's caches.
  else if (opcode == "createpolicy" && !instruction.operands.empty())
    builder.write(instruction.operands[0], rawBits(64), literal(0, rawBits(64)));
  else if (!isOneOf(opcode, {"prefetch", "prefetchu", "applypriority", "discard"}))
    return false;
  builder.include(glueHeader);
  return true;
}

} // namespace crosslane::lift
