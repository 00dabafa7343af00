#include "core/port/ptx/print/printer.h"

#include "core/port/ptx/passes/fold.h"
#include "core/port/ptx/print/structure.h"

#include <fmt/core.h>

#include <map>

namespace crosslane::lift {
namespace {

using Form = Construct::Kind;
using Sequence = std::vector<Construct>;

bool isLoop(const Construct& construct) {
  return construct.kind == Form::Forever || construct.kind == Form::While || construct.kind == Form::DoWhile;
}

/// Where each local is declared.
class Declarations {
public:
  Declarations(Routine& routine, const Sequence& code) : usage_(findUsage(routine)), firstUses_(usage_.size()) {
    scan(code, {}, false);
    for (VariableId id = 0; id < usage_.size(); ++id)
      if (routine.variables[id].role == Variable::Role::Local && firstUses_[id])
        place(id, usage_[id].isConstant || routine.variables[id].length > 0);
  }

  bool isUsed(VariableId id) const { return firstUses_[id].has_value(); }
  bool isConstant(VariableId id) const { return usage_[id].isConstant; }
  /// Whether the step declares the variable that it assigns.
  bool declares(const Construct& step) const { return declaring_.contains(&step); }
  std::span<const VariableId> before(const Construct& construct) const {
    const auto found = before_.find(&construct);
    return found == before_.end() ? std::span<const VariableId>() : found->second;
  }

private:
  struct Place {
    std::size_t scope = 0;
    std::size_t index = 0;
  };

  struct Scope {
    const Sequence* statements;
    Place parent;
    unsigned depth;
    bool isLoopBody;
    /// C++ lets no goto pass an initialisation, so none may stand between these two.
    std::size_t firstJump = SIZE_MAX;
    std::size_t lastLabel = 0;
  };

  /// Returns whether the statements hold a goto.
  bool scan(const Sequence& statements, Place parent, bool isLoopBody) {
    const std::size_t scope = scopes_.size();
    scopes_.push_back({&statements, parent, scope == 0 ? 0 : scopes_[parent.scope].depth + 1, isLoopBody});
    for (std::size_t index = 0; index < statements.size(); ++index) {
      const Construct& construct = statements[index];
      const Place place{scope, index};
      if (construct.value) note(*construct.value, place);
      if (construct.step != nullptr) note(construct.step->value, place);
      if (construct.step != nullptr && construct.step->target) note(*construct.step->target, place);
      bool jumps = construct.kind == Form::Goto || construct.kind == Form::Label;
      for (const Sequence* inner : {&construct.body, &construct.otherwise})
        if (!inner->empty()) jumps |= scan(*inner, place, isLoop(construct));
      if (jumps) scopes_[scope].firstJump = std::min(scopes_[scope].firstJump, index);
      if (construct.kind == Form::Label) scopes_[scope].lastLabel = index;
    }
    return scopes_[scope].firstJump != SIZE_MAX;
  }

  void note(const Expression& expression, Place place) {
    expression.forEach([&](const Expression& part) {
      if (!part.is(Op::Variable) && !part.is(Op::Output)) return;
      std::optional<Place>& first = firstUses_[part.variable()];
      if (!first) first = place;
      for (Place other = place; other.scope != first->scope;) {
        Place& deeper = scopes_[other.scope].depth > scopes_[first->scope].depth ? other : *first;
        deeper = scopes_[deeper.scope].parent;
      }
    });
  }

  const Construct& at(Place place) const { return (*scopes_[place.scope].statements)[place.index]; }
  bool isJumpedOver(Place place) const {
    return scopes_[place.scope].firstJump < place.index && place.index <= scopes_[place.scope].lastLabel;
  }

  void place(VariableId id, bool isSetEachRound) {
    Place place = *firstUses_[id];
    const Step* step = at(place).step;
    const auto readsIt = [&](const Expression& part) { return part.is(Op::Variable) && part.variable() == id; };
    if (step != nullptr && step->assigned() == id && !step->value.any(readsIt) && !isJumpedOver(place)) {
      declaring_.insert(&at(place));
      return;
    }
    // It may carry a value from one round of a loop to the next.
    for (std::size_t scope = place.scope; scope != 0 && !isSetEachRound; scope = scopes_[scope].parent.scope)
      if (scopes_[scope].isLoopBody) place = scopes_[scope].parent;
    const Scope& scope = scopes_[place.scope];
    if (scope.firstJump < place.index && place.index <= scope.lastLabel + 1 &&
        at({place.scope, scope.lastLabel}).kind == Form::Label)
      place.index = scope.firstJump;
    before_[&at(place)].push_back(id);
  }

  std::vector<Usage> usage_;
  std::vector<std::optional<Place>> firstUses_;
  std::vector<Scope> scopes_;
  std::unordered_set<const Construct*> declaring_;
  std::unordered_map<const Construct*, std::vector<VariableId>> before_;
};

class Printer {
public:
  Printer(Routine& routine, Names& names, const Style& style, const Sequence& code)
      : routine_(routine), names_(names), style_(style), speller_(routine.variables, style),
        declarations_(routine, code) {
    for (VariableId id = 0; id < routine.variables.size(); ++id)
      if (Variable& variable = routine.variables[id];
          variable.role == Variable::Role::Local && declarations_.isUsed(id))
        variable.name = names.fresh(variable.name);
    write(code, 0);
  }

  PrintedRoutine result;

private:
  void add(unsigned depth, std::string text, unsigned origin = 0) {
    result.lines.push_back({depth, std::move(text), origin});
  }

  const std::string& label(BlockId block) {
    std::string& name = labels_[block];
    if (name.empty())
      result.labels.push_back(name =
                                  names_.fresh(block == exitBlock ? "done" : fmt::format("label{}", labels_.size())));
    return name;
  }

  /// Variables of one type share a line. They start at zero, since C++ forbids reading what PTX leaves undefined.
  void declare(std::span<const VariableId> ids, unsigned depth) {
    constexpr std::size_t longestLine = 90;
    std::string line;
    const Variable* previous = nullptr;
    for (const VariableId id : ids) {
      const Variable& variable = routine_.variables[id];
      const bool isScalar = variable.length == 0 && !variable.type.pointsInto;
      if (isScalar && previous != nullptr && previous->type == variable.type && line.size() < longestLine) {
        line += ", " + variable.name;
      } else {
        if (!line.empty()) add(depth, line + ";");
        line = declarator(style_, variable);
      }
      line += variable.length > 0               ? " = {}"
              : variable.type.pointsInto        ? " = nullptr"
              : variable.type.scalar == boolean ? " = false"
                                                : " = 0";
      previous = isScalar ? &variable : nullptr;
    }
    if (!line.empty()) add(depth, line + ";");
  }

  /// Empty for a statement that holds others.
  std::string simple(const Construct& construct) {
    switch (construct.kind) {
    case Form::Step: {
      const Step& step = *construct.step;
      if (!declarations_.declares(construct)) return speller_.statement(step) + ";";
      const Variable& variable = routine_.variables[*step.assigned()];
      return fmt::format("{} = {};", declarator(style_, variable, declarations_.isConstant(*step.assigned())),
                         speller_.valueFor(step.value, variable.type));
    }
    case Form::Break: return "break;";
    case Form::Continue: return "continue;";
    case Form::Return:
      return construct.value ? fmt::format("return {};", speller_.valueFor(*construct.value, {})) : "return;";
    case Form::Goto: return fmt::format("goto {};", label(construct.block));
    case Form::Label: return label(construct.block) + ":;";
    default: return {};
    }
  }

  std::string condition(const Construct& construct) const { return speller_.valueFor(*construct.value, {boolean}); }

  bool isAlone(const Sequence& sequence) const {
    return sequence.size() == 1 && declarations_.before(sequence[0]).empty() && !declarations_.declares(sequence[0]);
  }

  void writeIf(const Construct& first, unsigned depth) {
    if (first.otherwise.empty() && isAlone(first.body) && first.body[0].body.empty() && !first.body[0].value)
      if (const std::string only = simple(first.body[0]); !only.empty())
        return add(depth, fmt::format("if ({}) {}", condition(first), only), first.body[0].line);
    const Construct* branch = &first;
    for (;; branch = branch->otherwise.data()) {
      add(depth, fmt::format("{}if ({}) {{", branch == &first ? "" : "} else ", condition(*branch)), branch->line);
      write(branch->body, depth + 1);
      if (!isAlone(branch->otherwise) || branch->otherwise[0].kind != Form::If) break;
    }
    if (!branch->otherwise.empty()) add(depth, "} else {");
    write(branch->otherwise, depth + 1);
    add(depth, "}");
  }

  void writeLoop(const Construct& loop, unsigned depth) {
    if (routine_.blocks[loop.block].forbidsUnrolling) add(depth, "#pragma nounroll");
    if (loop.isPinned)
      add(depth, "for (; ptx::pin_loop(); ptx::pin_loop()) {");
    else if (loop.kind == Form::While)
      add(depth, fmt::format("while ({}) {{", condition(loop)), loop.line);
    else
      add(depth, loop.kind == Form::DoWhile ? "do {" : "while (true) {");
    write(loop.body, depth + 1);
    if (loop.kind == Form::DoWhile)
      add(depth, fmt::format("}} while ({});", condition(loop)), loop.line);
    else
      add(depth, "}");
  }

  void write(const Sequence& statements, unsigned depth) {
    for (const Construct& construct : statements) {
      declare(declarations_.before(construct), depth);
      if (construct.kind == Form::If)
        writeIf(construct, depth);
      else if (isLoop(construct))
        writeLoop(construct, depth);
      else
        add(depth, simple(construct), construct.line);
    }
  }

  Routine& routine_;
  Names& names_;
  const Style& style_;
  Speller speller_;
  Declarations declarations_;
  std::map<BlockId, std::string> labels_;
};

} // namespace

PrintedRoutine print(Routine& routine, Names& names, const Style& style, bool mayReturn) {
  return Printer(routine, names, style, structure(routine, mayReturn)).result;
}

} // namespace crosslane::lift
