// v_cmp and v_cmpx.
#include "core/sim/amdgcn/instructions/floats.h"
#include "core/sim/amdgcn/instructions/vector_table.h"

namespace crosslane::sim::amdgcn {
namespace {

/// Defines the comparisons of one type.
class Comparisons {
public:
  Comparisons(InstructionSet& set, std::string type) : set_(set), type_(std::move(type)) {}

  /// `mirror` is the comparison that gives the same with its sources exchanged.
  template <bool common, class Definition>
  void add(const std::string& name, const std::string& mirror, Definition definition) {
    VectorTable(set_).addAs<common>(operation(name), definition);
    if (!mirror.empty()) addForms(mirror, {.operation = operation(name), .reversed = true});
    addForms(name, {.operation = operation(name)});
  }

private:
  std::string operation(const std::string& name) const { return "v_cmp_" + name + "_" + type_; }

  void addForms(const std::string& name, VectorForm form) {
    for (const std::string prefix : {"v_cmp_", "v_cmpx_"}) {
      form.writesExec = prefix == "v_cmpx_";
      set_.add(prefix + name + "_" + type_,
               [form](Emitter& emitter, Instruction& instruction) { translateVector(emitter, instruction, form); });
    }
  }

  InstructionSet& set_;
  std::string type_;
};

template <class T> void addOrdering(Comparisons& table) {
  constexpr bool common = sizeof(T) > 2;
  table.add<common>("lt", "gt", [](T a, T b) { return a < b; });
  table.add<common>("le", "ge", [](T a, T b) { return a <= b; });
  table.add<common>("eq", "", [](T a, T b) { return a == b; });
}

template <class T> void addIntegers(Comparisons table) {
  addOrdering<T>(table);
  table.add<(sizeof(T) > 2)>("ne", "", [](T a, T b) { return a != b; });
}

/// The bit of v_cmp_class's mask that stands for the value.
template <class T> u32 classOf(T value) {
  if (isNan(value)) return isSignalling(value) ? 0 : 1;
  const u32 size = isInfinite(value) ? 3 : exponentField(value) != 0 ? 2 : magnitudeBits(value) != 0 ? 1 : 0;
  return isNegative(value) ? 5 - size : 6 + size;
}

template <class T> void addFloats(Comparisons table) {
  constexpr bool common = sizeof(T) > 2;
  addOrdering<T>(table);
  table.add<common>("nlt", "ngt", [](T a, T b) { return !(a < b); });
  table.add<common>("nle", "nge", [](T a, T b) { return !(a <= b); });
  table.add<common>("neq", "", [](T a, T b) { return a != b; });
  table.add<false>("lg", "", [](T a, T b) { return a < b || a > b; });
  table.add<false>("nlg", "", [](T a, T b) { return !(a < b || a > b); });
  table.add<false>("o", "", [](T a, T b) { return !isNan(a) && !isNan(b); });
  table.add<false>("u", "", [](T a, T b) { return isNan(a) || isNan(b); });
  // It takes bits, since it sees denormals whatever MODE says.
  using Mask = std::conditional_t<common, u32, u16>;
  table.add<common>("class", "", [](BitsOf<T> a, Mask classes) { return hasBit(classes, classOf(fromBits<T>(a))); });
}

} // namespace

void addCompareInstructions(InstructionSet& set) {
  addIntegers<i16>({set, "i16"});
  addIntegers<u16>({set, "u16"});
  addIntegers<i32>({set, "i32"});
  addIntegers<u32>({set, "u32"});
  addIntegers<i64>({set, "i64"});
  addIntegers<u64>({set, "u64"});
  addFloats<f16>({set, "f16"});
  addFloats<f32>({set, "f32"});
  addFloats<f64>({set, "f64"});
}

} // namespace crosslane::sim::amdgcn
