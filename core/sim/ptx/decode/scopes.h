#pragma once

#include "core/ptx/syntax.h"
#include "core/sim/ptx/layout/draft.h"

#include <unordered_map>

namespace crosslane::sim::nvptx {

struct Symbol {
  const ptx::Variable* variable = nullptr;
  /// In the frame, for a `.local` or `.param` variable; in the arguments, for a kernel's parameter.
  std::uint64_t offset = 0;
  bool isKernelParameter = false;
};

/// The names in force at one place in a function.
class Scopes {
public:
  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }
  void declare(const Symbol& symbol);
  void declareLabel(const std::string& name, std::uint32_t label) { scopes_.back().labels[name] = label; }

  /// These look from the innermost scope outwards.
  const Symbol* find(const std::string& name) const;
  std::optional<std::uint32_t> label(const std::string& name) const;
  /// Makes it on first use. A vector has one register for each element.
  Register registerOf(const Symbol& symbol, const std::string& name, unsigned element, Draft& draft);

private:
  struct Scope {
    std::unordered_map<std::string, Symbol> names;
    /// `%r<5>`, by `%r`.
    std::unordered_map<std::string, Symbol> numberedNames;
    std::unordered_map<std::string, std::uint32_t> labels;
  };

  std::vector<Scope> scopes_;
  std::unordered_map<const ptx::Variable*, std::unordered_map<std::string, Register>> registers_;
};

} // namespace crosslane::sim::nvptx
