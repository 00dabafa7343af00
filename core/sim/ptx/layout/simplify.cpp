#include "core/sim/ptx/layout/draft.h"
#include "core/sim/ptx/operations/operations.h"
#include "core/sim/ptx/operations/row_access.h"
#include "core/sim/ptx/warp/special_registers.h"

#include <crosslane/ptx_base.h>

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

using enum Step::Role;

struct Usage {
  unsigned writes = 0;
  unsigned reads = 0;
  /// The reads by sums that could take the product's factors instead.
  unsigned fusableReads = 0;
  /// The constant that the register always holds.
  std::optional<Register> alias;
  /// The latest step so far to write it, and when that was.
  Step* writer = nullptr;
  std::size_t writeTime = 0;
  bool isInvariant = false;
};

/// A sum, and the products that give its two inputs.
struct Fusion {
  Step* sum;
  std::array<Step*, 2> products;
};

class Simplifier {
public:
  explicit Simplifier(Draft& draft) : draft_(draft), usage_(draft) {}

  void run() {
    forEachStep([&](Step& step) {
      for (const Register output : step.outputs) ++usage_[output].writes;
      forEachRead(step, [&](Register input) { ++usage_[input].reads; });
    });
    if (!draft_.isForStepping) forEachStep([&](Step& step) { noteAlias(step); });
    forEachStep(
        [&](Step& step) { forEachRead(step, [&](Register& input) { input = usage_[input].alias.value_or(input); }); });
    for (DraftBlock& block : draft_.blocks) simplify(block);
    if (draft_.isForStepping) return;
    for (DraftBlock& block : draft_.blocks) std::erase_if(block.steps, [&](const Step& step) { return hoist(step); });
  }

private:
  template <class Visit> void forEachStep(Visit visit) {
    for (DraftBlock& block : draft_.blocks)
      for (Step& step : block.steps) visit(step);
  }

  /// A kernel that reads the register before the move would read something undefined, which the constant may be.
  void noteAlias(Step& step) {
    if (step.role != Move || step.guard || usage_[step.outputs[0]].writes != 1) return;
    const Register source = usage_[step.inputs[0]].alias.value_or(step.inputs[0]);
    if (!draft_[source].constant) return;
    usage_[step.outputs[0]].alias = source;
    step.run = nullptr;
  }

  /// Takes a step that needs only the arguments and the thread's place in its block, such as an index of shared memory.
  bool hoist(const Step& step) {
    const auto isInvariant = [&](Register input) {
      return draft_[input].constant ? !blockIndexAxis(*draft_[input].constant) : usage_[input].isInvariant;
    };
    if (!step.isPure || step.guard || usage_[step.outputs[0]].writes != 1 ||
        !std::ranges::all_of(step.inputs, isInvariant))
      return false;
    usage_[step.outputs[0]].isInvariant = true;
    draft_.invariants.steps.push_back(step);
    return true;
  }

  void simplify(DraftBlock& block) {
    blockStart_ = ++time_;
    std::vector<Fusion> fusions;
    for (Step& step : block.steps) {
      if (step.role == Sum || step.role == Difference)
        fusions.push_back({&step, {productFor(step, 0), productFor(step, 1)}});
      if (step.role == GlobalLoad || step.role == GlobalStore) foldIndex(step);
      ++time_;
      for (const Register output : step.outputs) {
        usage_[output].writer = &step;
        usage_[output].writeTime = time_;
      }
    }
    for (const Fusion& fusion : fusions) fuse(fusion);
    std::erase_if(block.steps, [](const Step& step) { return step.role != Other && !step.run; });
  }

  /// The one step that gives the register its value, if that is earlier in this block and its inputs are still there.
  Step* definition(Register which, Step::Role role) {
    const Usage& usage = usage_[which];
    if (usage.writes != 1 || usage.writeTime < blockStart_ || usage.writer->role != role || usage.writer->guard)
      return nullptr;
    for (const Register input : usage.writer->inputs)
      if (usage_[input].writeTime >= usage.writeTime) return nullptr;
    return usage.writer;
  }

  /// One reader no longer needs the step. Returns whether it was the last.
  bool release(Step& step) {
    if (--usage_[step.outputs[0]].reads != 0) return false;
    step.run = nullptr;
    return true;
  }

  Step* productFor(const Step& sum, unsigned side) {
    Step* product = definition(sum.inputs[side], Product);
    if (!product || product->detail != sum.detail || product->immediate != sum.immediate) return nullptr;
    ++usage_[sum.inputs[side]].fusableReads;
    return product;
  }

  /// As ptxas does: the first input, and only a product that nothing but sums needs.
  void fuse(const Fusion& fusion) {
    Step& sum = *fusion.sum;
    for (const unsigned side : {0, 1}) {
      Step* product = fusion.products[side];
      if (!product || usage_[sum.inputs[side]].fusableReads != usage_[sum.inputs[side]].reads) continue;
      --usage_[sum.inputs[side]].fusableReads;
      release(*product);
      sum.run = multiplyAdd(sum.detail);
      if (sum.role == Difference) sum.immediate |= side == 0 ? ptx::negate_c : ptx::negate_product;
      sum.inputs = {product->inputs[0], product->inputs[1], sum.inputs[1 - side]};
      return;
    }
  }

  /// An access to `array[index]` does its own arithmetic, which for a row of indices it need do only once.
  void foldIndex(Step& access) {
    Step* sum = definition(access.inputs.back(), AddressSum);
    if (!sum || !draft_[sum->inputs[0]].constant) return;
    Step* signedScaling = definition(sum->inputs[1], SignedScaling);
    Step* scaling = signedScaling ? signedScaling : definition(sum->inputs[1], UnsignedScaling);
    const bool isWide = draft_[access.role == GlobalLoad ? access.outputs[0] : access.inputs[0]].isWide;
    if (!scaling || draft_[scaling->inputs[1]].constant != Constant{.value = isWide ? sizeof(Wide) : sizeof(Word)})
      return;
    access.run = indexedAccess(access.role == GlobalStore, isWide, signedScaling != nullptr);
    access.inputs.back() = scaling->inputs[0];
    access.inputs.push_back(sum->inputs[0]);
    if (release(*sum)) release(*scaling);
  }

  Draft& draft_;
  ByRegister<Usage> usage_;
  std::size_t time_ = 0;
  std::size_t blockStart_ = 0;
};

} // namespace

void simplify(Draft& draft) { Simplifier(draft).run(); }

} // namespace crosslane::sim::nvptx
