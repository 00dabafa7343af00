#include "core/analysis/calls.h"

#include "core/base/text.h"

#include <set>

namespace crosslane {
namespace {

using RegisterNames = std::set<std::string>;

/// What a function does to the registers, its own callees included.
struct Footprint {
  RegisterNames named;
  /// Read before they are written: arguments, and what it saves for its caller.
  RegisterNames incoming;
  RegisterNames written;
  int peak = 0;
};

bool isCall(const CodeInstruction& instruction) {
  return instruction.flow == Flow::Next &&
         isOneOf(instruction.opcode, {"CALL", "CAL", "JCAL", "s_swappc_b64", "s_call_b64"});
}

bool feeds(const CodeInstruction& earlier, const CodeInstruction& call) {
  return std::ranges::any_of(earlier.uses, [&](const RegisterUse& write) {
    return write.isWrite &&
           std::ranges::any_of(call.uses, [&](const RegisterUse& use) { return !use.isWrite && use.id == write.id; });
  });
}

class CallAnalyser {
public:
  explicit CallAnalyser(const Listing& listing) : listing_(listing) {}

  Liveness analyse(FunctionCode& code, const ControlFlow& flow) {
    std::map<int, const Footprint*> calls;
    for (int index = 0; index < std::ssize(code.instructions); ++index)
      if (const Footprint* callee = isCall(code.instructions[index]) ? footprintOf(calleeAt(code, index)) : nullptr)
        calls[index] = callee;
    if (calls.empty()) return findLiveness(code, flow);

    const std::vector<bool> isSetHere = writtenRegisters(code);
    for (const auto& [index, callee] : calls)
      for (int id = 0; id < std::ssize(code.registers); ++id) {
        CodeInstruction& call = code.instructions[index];
        const bool isIncoming = callee->incoming.contains(code.registers[id].name);
        if (isIncoming ? isSetHere[id] : callee->written.contains(code.registers[id].name))
          call.uses.push_back({id, {call.place.line}, !isIncoming});
      }
    Liveness liveness = findLiveness(code, flow);
    // The call names all of the callee's registers that this function knows, so the rest of its count is kept across
    // it.
    for (const auto& [index, callee] : calls) {
      std::set<int> shared;
      for (const RegisterUse& use : code.instructions[index].uses)
        if (const Register& each = code.registers[use.id];
            each.file == RegisterFile::Vector && callee->named.contains(each.name))
          shared.insert(use.id);
      liveness.counts[index].vector += callee->peak - std::min<int>(std::ssize(shared), liveness.counts[index].vector);
    }
    liveness.findPeak();
    return liveness;
  }

private:
  static std::vector<bool> writtenRegisters(const FunctionCode& code) {
    std::vector<bool> isWritten(code.registers.size());
    for (const CodeInstruction& instruction : code.instructions)
      for (const RegisterUse& use : instruction.uses) isWritten[use.id] = isWritten[use.id] || use.isWrite;
    return isWritten;
  }

  const std::vector<int>& linesOf(int function) {
    if (lines_.empty()) lines_ = linesByFunction(listing_);
    return lines_[function];
  }

  /// The callee whose heading a line repeats, or -1. Of `f` and `f2`, the longer is meant.
  int functionNamedIn(const ListingLine& line) {
    int found = -1;
    std::size_t longest = 0;
    for (const int callee : listing_.functions[line.function].callees) {
      const std::vector<int>& lines = linesOf(callee);
      const auto start = std::ranges::find(lines, ListingLine::Kind::FunctionStart,
                                           [&](int each) { return listing_.lines[each].kind; });
      if (start == lines.end()) continue;
      const std::string_view heading = listing_.lines[*start].text;
      const std::string_view name = trim(heading.substr(0, heading.rfind(':')));
      if (name.size() <= longest || !contains(line.text, name)) continue;
      found = callee;
      longest = name.size();
    }
    return found;
  }

  /// AMD's code works the address out first, in the registers that the call reads.
  int calleeAt(const FunctionCode& code, int call) {
    const auto named = [&](int index) { return functionNamedIn(listing_.lines[code.instructions[index].place.line]); };
    if (code.instructions[call].opcode != "s_swappc_b64") return named(call);
    for (int index = call - 1; index >= 0; --index)
      if (feeds(code.instructions[index], code.instructions[call])) return named(index);
    return -1;
  }

  /// Null for no function, and for one that is being analysed.
  const Footprint* footprintOf(int function) {
    constexpr int deepest = 200;
    if (function < 0 || depth_ == deepest) return nullptr;
    const auto [entry, isNew] = footprints_.try_emplace(function);
    if (isNew) {
      ++depth_;
      entry->second = measure(decodeFunction(listing_, linesOf(function)));
      --depth_;
    }
    return entry->second ? &*entry->second : nullptr;
  }

  Footprint measure(FunctionCode code) {
    const Liveness liveness = analyse(code, findControlFlow(code));
    Footprint footprint{.peak = liveness.peak < 0 ? 0 : liveness.counts[liveness.peak].vector};
    const std::vector<bool> isWritten = writtenRegisters(code);
    for (int id = 0; id < std::ssize(code.registers); ++id) {
      footprint.named.insert(code.registers[id].name);
      if (isWritten[id]) footprint.written.insert(code.registers[id].name);
    }
    for (const int id : liveness.incoming) footprint.incoming.insert(code.registers[id].name);
    return footprint;
  }

  const Listing& listing_;
  std::vector<std::vector<int>> lines_;
  std::map<int, std::optional<Footprint>> footprints_;
  int depth_ = 0;
};

} // namespace

Liveness findLivenessWithCalls(const Listing& listing, FunctionCode& code, const ControlFlow& flow) {
  return CallAnalyser(listing).analyse(code, flow);
}

} // namespace crosslane
