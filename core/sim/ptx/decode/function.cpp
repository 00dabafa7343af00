#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/warp/warp.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

constexpr std::pair<std::string_view, Decoder*> decoders[] = {
    {"mov", decodeMove},
    {"ld", decodeLoad},
    {"st", decodeStore},
    {"bra", decodeBranch},
    {"cvta", decodeAddressConversion},
    {"isspacep", decodeSpaceTest},
    {"ldu", decodeLoad},
    {"cp", decodeAsyncCopy},
    {"membar", decodeFence},
    {"fence", decodeFence},
    {"prefetch", decodeCacheHint},
    {"prefetchu", decodeCacheHint},
    {"applypriority", decodeCacheHint},
    {"discard", decodeCacheHint},
    {"griddepcontrol", decodeCacheHint},
    {"pmevent", decodeCacheHint},
    {"createpolicy", decodeCachePolicy},
    {"atom", decodeAtomic},
    {"red", decodeAtomic},
    {"mbarrier", decodeMemoryBarrier},
    {"brx", decodeIndexedBranch},
    {"exit", decodeExit},
    {"trap", decodeTrap},
    {"brkpt", decodeTrap},
    {"nanosleep", decodeSleep},
    {"bar", decodeBarrier},
    {"barrier", decodeBarrier},
    {"call", decodeCall},
    {"ret", decodeReturn},
    {"shfl", decodeShuffle},
    {"vote", decodeVote},
    {"match", decodeMatch},
    {"redux", decodeReduction},
    {"activemask", decodeActiveMask},
    {"elect", decodeElection},
};

void refuse(Warp& /*warp*/, const Op& op, Lanes lanes) {
  throw Fault(Fault::Kind::Unsupported, kept<std::string>(op.immediate),
              "Check it against the table in docs/ptx.md, or run this kernel on a GPU.")
      .inLane(std::countr_zero(lanes));
}

class FunctionDecoder {
public:
  FunctionDecoder(Linker& linker, const ptx::Function& function)
      : linker_(linker), draft_(linker.draft), emitter_(linker, function) {}

  void decode() {
    const ptx::Function& function = emitter_.function();
    emitter_.scopes.open();
    survey(declareParameters(emitter_));
    draft_.functions.push_back(
        {linker_.program.addressOf(function), static_cast<std::uint32_t>(draft_.blocks.size()), emitter_.frameBytes});
    linker_.sourceLines.startFunction();
    emitter_.startBlock();
    emitPrologue(emitter_);
    openScope();
    for (const ptx::Statement& statement : function.body) {
      statement_ = &statement;
      std::visit([&](const auto& content) { add(content); }, statement.content);
    }
    emitReturn(emitter_);
    draft_.blocks.pop_back();
  }

private:
  /// Finds what is used before it is declared: each scope's labels, and the size of the frame.
  void survey(std::uint64_t parameterBytes) {
    struct OpenScope {
      std::size_t number;
      std::uint64_t frameEnd;
    };
    std::vector<OpenScope> open{{0, parameterBytes}};
    std::uint64_t frameBytes = parameterBytes;
    labels_.emplace_back();
    for (const ptx::Statement& statement : emitter_.function().body) {
      if (std::holds_alternative<ptx::ScopeBegin>(statement.content)) {
        open.push_back({labels_.size(), open.back().frameEnd});
        labels_.emplace_back();
      } else if (std::holds_alternative<ptx::ScopeEnd>(statement.content)) {
        open.pop_back();
      } else if (const auto* label = std::get_if<ptx::Label>(&statement.content)) {
        labels_[open.back().number].push_back(label);
      } else if (const auto* variable = std::get_if<ptx::Variable>(&statement.content);
                 variable && (variable->space == ptx::Space::Local || variable->space == ptx::Space::Parameter)) {
        frameOffsets_[variable] = alignedUp(open.back().frameEnd, std::max(variable->alignment, frameItemAlignment));
        open.back().frameEnd = frameOffsets_[variable] + variable->bytes();
        frameBytes = std::max(frameBytes, open.back().frameEnd);
      }
    }
    if (frameBytes > PrivateMemory::mostBytes)
      throw Fault(Fault::Kind::BadModule, fmt::format("{} needs {} bytes of local memory, and a thread has {}",
                                                      emitter_.function().name, frameBytes, PrivateMemory::mostBytes));
    emitter_.frameBytes = alignedUp(frameBytes, PrivateMemory::frameAlignment);
  }

  void openScope() {
    emitter_.scopes.open();
    for (const ptx::Label* label : labels_[scopesOpened_++]) {
      emitter_.scopes.declareLabel(label->name, draft_.blockOfLabel.size());
      draft_.blockOfLabel.push_back(draft_.functions.back().entryBlock);
    }
  }

  void add(const ptx::ScopeBegin& /*begin*/) { openScope(); }
  void add(const ptx::ScopeEnd& /*end*/) { emitter_.scopes.close(); }
  void add(const ptx::Variable& variable) { emitter_.scopes.declare({&variable, frameOffsets_[&variable]}); }

  void startBlockUnlessEmpty() {
    const DraftBlock& last = draft_.blocks.back();
    if (!last.steps.empty() || last.endInstruction != last.firstInstruction) emitter_.startBlock();
  }

  void add(const ptx::Label& label) {
    startBlockUnlessEmpty();
    latestLabel_ = emitter_.scopes.label(label.name);
    draft_.blockOfLabel[*latestLabel_] = draft_.blocks.size() - 1;
  }

  void add(const ptx::Directive& directive) {
    if (directive.name == "loc") linker_.sourceLines.read(directive);
    if (directive.name == "branchtargets" && latestLabel_) emitter_.branchTargets[*latestLabel_] = &directive.arguments;
  }

  void add(const ptx::Instruction& instruction) {
    if (draft_.isForStepping) startBlockUnlessEmpty();
    linker_.texts.push_back(linker_.program.line(statement_->line));
    linker_.sourceLines.addInstruction();
    ++draft_.blocks.back().endInstruction;
    const std::size_t block = draft_.blocks.size() - 1, firstStep = draft_.blocks.back().steps.size();
    try {
      emitter_.begin(instruction);
      decodeInstruction(instruction);
    } catch (const Fault&) {
      throw;
    } catch (const Error& error) {
      const std::uint64_t cause = linker_.keep(fmt::format("the simulator cannot run {} on line {} of the PTX: {}",
                                                           instruction.mnemonic(), statement_->line, error.what()));
      // It goes before any steps that were made for the instruction.
      Step refusal = emitter_.emit(refuse, {}, {}, cause);
      draft_.blocks.back().steps.pop_back();
      refusal.guard.reset();
      std::vector<Step>& steps = draft_.blocks[block].steps;
      steps.insert(steps.begin() + firstStep, std::move(refusal));
    }
    emitter_.end();
  }

  void decodeInstruction(const ptx::Instruction& instruction) {
    if (const auto operation = ptx::describe(instruction)) return decodeOperation(emitter_, *operation);
    if (const auto operation = ptx::describeMatrix(instruction)) return decodeMatrixOperation(emitter_, *operation);
    const auto* decoder =
        std::ranges::find(decoders, instruction.opcode, [](const auto& entry) { return entry.first; });
    if (decoder == std::end(decoders)) throw Error("it is an unknown or unsupported instruction");
    Modifiers modifiers(instruction);
    decoder->second(emitter_, modifiers);
    modifiers.finish();
  }

  Linker& linker_;
  Draft& draft_;
  Emitter emitter_;
  /// By scope, in the order in which they open.
  std::vector<std::vector<const ptx::Label*>> labels_;
  std::size_t scopesOpened_ = 0;
  std::unordered_map<const ptx::Variable*, std::uint64_t> frameOffsets_;
  const ptx::Statement* statement_ = nullptr;
  std::optional<std::uint32_t> latestLabel_;
};

} // namespace

void decodeFunction(Linker& linker, const ptx::Function& function) { FunctionDecoder(linker, function).decode(); }

} // namespace crosslane::sim::nvptx
