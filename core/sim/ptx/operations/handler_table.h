#pragma once

#include "core/ptx/type.h"
#include "core/sim/ptx/operations/lanewise.h"

#include <unordered_map>

namespace crosslane::sim::nvptx {

template <class T> constexpr ptx::Type typeOf() {
  using namespace ptx;
  using Kind = Type::Kind;
  if constexpr (isPair<T>)
    return {typeOf<typename T::Element>().kind, width<T>, true};
  else if (isOneOf<T, pred>)
    return predicateType;
  else if (isOneOf<T, f16, f32, f64>)
    return {Kind::Float, width<T>};
  else if (isOneOf<T, bf16, tf32>)
    return {isOneOf<T, bf16> ? Kind::BrainFloat : Kind::TensorFloat, width<T>};
  else if (isOneOf<T, e4m3, e5m2>)
    return {isOneOf<T, e4m3> ? Kind::E4M3 : Kind::E5M2, width<T>};
  else
    return {isSigned<T> ? Kind::Signed : Kind::Unsigned, width<T>};
}

/// Calls `visit.operator()<T>()` for each type.
template <class... Types, class Visit> void forTypes(Visit visit) { (visit.template operator()<Types>(), ...); }

/// Handlers by a function's name, template arguments and number of inputs. `.b32` counts as `.u32`.
class HandlerTable {
public:
  /// Adds the instances of functions for some template arguments.
  template <class... Types> struct Entries {
    /// For any modifiers.
    template <auto function> const Entries& any(std::string_view name) const {
      return add<function>(name, ~std::uint64_t{0}, &Lanewise<function>::oneByOne);
    }
    /// Vectorised, for no other modifiers than `modes`. The first entry that fits is used.
    template <auto function, std::uint64_t modes = 0> const Entries& fast(std::string_view name) const {
      return add<function>(name, modes, inVectors<function, modes>());
    }
    template <auto function> const Entries& add(std::string_view name, std::uint64_t modes, Handler handler) const {
      static constexpr ptx::Type types[] = {typeOf<Types>()...};
      table.add(name, types, Lanewise<function>::inputCount, modes, handler);
      return *this;
    }

    HandlerTable& table;
  };

  template <class... Types> Entries<Types...> of() { return {*this}; }
  void add(std::string_view name, std::span<const ptx::Type> types, std::size_t inputs, std::uint64_t modes,
           Handler handler);
  Handler find(std::string_view name, std::span<const ptx::Type> types, std::size_t inputs, std::uint64_t modes) const;

private:
  std::unordered_map<std::string, std::vector<std::pair<std::uint64_t, Handler>>> entries_;
};

/// The name under which a function's carry is entered.
std::string carryOf(std::string_view name);

void addIntegerOperations(HandlerTable& table);
void addBitOperations(HandlerTable& table);
void addVideoOperations(HandlerTable& table);
void addFloatOperations(HandlerTable& table);
void addComparisons(HandlerTable& table);
void addConversions(HandlerTable& table);

} // namespace crosslane::sim::nvptx
