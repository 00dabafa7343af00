#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/operations/lanewise.h"

#include <crosslane/ptx_dot.h>

#include <algorithm>
#include <cstring>

namespace crosslane::sim::nvptx {
namespace {

using ptx::Element;
using ptx::Holder;
using ptx::Matrix;
using ptx::MatrixOperation;

void requireWholeWarp(Warp& /*warp*/, const Op& /*op*/, Lanes lanes) {
  if (lanes != allLanes)
    throw Fault(Fault::Kind::Trap, "a matrix instruction was reached by only part of a warp",
                "Let all 32 lanes reach it together.")
        .inLane(std::countr_zero(lanes));
}

/// Some of an op's slots, as elements of one width.
struct Elements {
  Wide get(Holder holder) const {
    if (bits == 64) return warp.at<Wide>(slots[holder.index])[holder.lane];
    return warp.at(slots[holder.index * bits / 32])[holder.lane] >> holder.index * bits % 32;
  }

  void set(Holder holder, Wide value) const {
    if (bits == 64)
      warp.at<Wide>(slots[holder.index])[holder.lane] = value;
    else
      std::memcpy(reinterpret_cast<std::byte*>(&warp.at(slots[holder.index * bits / 32])[holder.lane]) +
                      holder.index * bits % 32 / 8,
                  &value, bits / 8);
  }

  Warp& warp;
  const Slot* slots;
  unsigned bits;
};

struct ProductStep {
  ptx::MatrixProduct product;
  /// Where the slots of A, B and C start.
  std::array<std::size_t, 3> firstSlots;
};

void multiply(Warp& warp, const Op& op, Lanes /*lanes*/) {
  const auto& [product, firstSlots] = kept<ProductStep>(op.immediate);
  constexpr unsigned mostFactors = 16 * 256, mostResults = 8;
  ptx::Factor rows[mostFactors], columns[mostFactors];
  const auto gather = [&](Matrix matrix, Element element, unsigned lines, unsigned lane, ptx::Factor* factors) {
    const Elements registers{warp, op.slots + firstSlots[static_cast<int>(matrix)], widthOf(element)};
    for (unsigned line = 0; line < lines; ++line)
      for (unsigned depth = 0; depth < product.k; ++depth)
        *factors++ = factorOf(element, registers.get(product.holderOf(matrix, lane, line, depth)));
  };
  const Elements addends{warp, op.slots + firstSlots[2], widthOf(product.c)},
      outputs{warp, op.slots, widthOf(product.d)};
  Wide results[laneCount][mostResults];
  for (unsigned lane = 0; lane < laneCount; ++lane) {
    if (lane == 0 || product.isInQuadPairs()) {
      gather(Matrix::A, product.a, product.m, lane, rows);
      gather(Matrix::B, product.b, product.n, lane, columns);
    }
    for (unsigned index = 0; index < product.resultCount(); ++index) {
      const ptx::Place place = product.placeOfResult({lane, index});
      const ptx::Factor *row = rows + place.row * product.k, *column = columns + place.column * product.k;
      results[lane][index] = product.result([=](unsigned i) { return row[i]; }, [=](unsigned i) { return column[i]; },
                                            addends.get({lane, index}));
    }
  }
  for (unsigned lane = 0; lane < laneCount; ++lane)
    for (unsigned index = 0; index < product.resultCount(); ++index) outputs.set({lane, index}, results[lane][index]);
}

/// Where a 16-bit element of the output comes from, with `tiles` tiles in play.
using Rearrangement = Holder (*)(Holder to, unsigned tiles, ptx::Mode mode);

/// Lane 8i + j holds row j of tile i.
Holder fromRows(Holder to, unsigned /*tiles*/, ptx::Mode mode) {
  const ptx::Place place = placeInTile({to.lane, to.index % 2}, mode);
  return {to.index / 2 * 8 + place.row, place.column};
}

Holder toRows(Holder to, unsigned tiles, ptx::Mode mode) {
  const Holder from = holderInTile({to.lane % 8, to.index}, mode);
  return {from.lane, to.lane / 8 % tiles * 2 + from.index};
}

Holder transposed(Holder to, unsigned /*tiles*/, ptx::Mode /*mode*/) {
  return holderInTile(placeInTile(to, ptx::none), ptx::trans);
}

/// `detail` is the number of tiles.
template <Rearrangement source> void rearrange(Warp& warp, const Op& op, Lanes /*lanes*/) {
  const unsigned outputCount = source == toRows ? 4 : op.detail;
  const Elements inputs{warp, op.slots + outputCount, 16};
  const auto half = [&](Holder to) {
    return inputs.get(source(to, op.detail, static_cast<ptx::Mode>(op.immediate))) & 0xffff;
  };
  for (unsigned i = 0; i < outputCount; ++i)
    warp.write<Word>(op.slots[i], allLanes,
                     [&](unsigned lane) { return half({lane, 2 * i}) | half({lane, 2 * i + 1}) << 16; });
}

/// Lanes that have no row of their own repeat another's. `immediate` is the number of rows.
template <class Lane> void repeatRows(Warp& warp, const Op& op, Lanes lanes) {
  warp.write<Lane>(op.slots[0], lanes,
                   [&](unsigned lane) { return warp.at<Lane>(op.slots[1])[lane & (op.immediate - 1)]; });
}

struct FragmentStep {
  ptx::Fragment fragment;
  bool isColumnMajor;
};

/// The address of element number `detail`. Inputs: the matrix's address, and its stride.
template <class Lane> void locate(Warp& warp, const Op& op, Lanes lanes) {
  const FragmentStep& step = kept<FragmentStep>(op.immediate);
  warp.write<Lane>(op.slots[0], lanes, [&](unsigned lane) {
    return warp.at<Lane>(op.slots[1])[lane] +
           step.fragment.offsetOf({lane, op.detail}, step.isColumnMajor, warp.at(op.slots[2])[lane]) / 8;
  });
}

Word withPart(Word low, Word part, Word shift) { return low | part << shift; }
Word partAt(Word word, Word shift) { return word >> shift; }

Element elementOf(ptx::Type type) {
  constexpr std::array names{"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2", "s32", "s8", "u8", "s4", "u4", "b1"};
  return static_cast<Element>(std::ranges::find(names, type.name()) - names.begin());
}

class MatrixDecoder {
public:
  MatrixDecoder(Emitter& emitter, const MatrixOperation& operation) : emitter_(emitter), operation_(operation) {}

  void decode() {
    using enum MatrixOperation::Kind;
    emitWarpBarrier(emitter_, emitter_.constant(allLanes));
    emitter_.emit(requireWholeWarp, {}, {});
    for (const MatrixOperation::Registers& input : operation_.inputs)
      for (const ptx::Operand& operand : input.operands) inputs_.push_back(emitter_.read(operand, input.type));
    for (const ptx::Operand& operand : operation_.output.operands)
      outputs_.push_back(emitter_.write(operand, operation_.output.type));
    switch (operation_.kind) {
    case Product: return emitProduct();
    case Transpose: return void(emitter_.emit(rearrange<transposed>, outputs_, inputs_, 0, 1));
    case LoadFragment:
    case StoreFragment: moveFragment(); break;
    case LoadTiles:
    case StoreTiles: moveTiles(); break;
    }
    // The warp touches memory as one, so what a lane does next does not race with it.
    emitWarpBarrier(emitter_, emitter_.constant(allLanes));
  }

private:
  void emitProduct() {
    const auto& [m, n, k] = operation_.shape;
    const auto& factors = operation_.inputs;
    const std::size_t a = outputs_.size(), b = a + factors[0].operands.size(), c = b + factors[1].operands.size();
    const ProductStep step{{m, n, k, elementOf(operation_.output.element), elementOf(factors[0].element),
                            elementOf(factors[1].element), elementOf(factors[2].element),
                            static_cast<ptx::Mode>(operation_.modeBits)},
                           {a, b, c}};
    emitter_.emit(vectorised<&multiply>(), outputs_, inputs_, emitter_.linker.keep(step));
  }

  void moveTiles() {
    const unsigned tiles = outputs_.size() + inputs_.size();
    Address address = emitter_.address(*operation_.address, operation_.space);
    const bool isWide = emitter_.linker.draft[address.base].isWide;
    const Register given = std::exchange(address.base, emitter_.temporary(isWide));
    emitter_.emit(isWide ? repeatRows<Wide> : repeatRows<Word>, {address.base}, {given}, 8 * tiles);
    const std::vector row{emitter_.temporary(), emitter_.temporary(), emitter_.temporary(), emitter_.temporary()};
    if (inputs_.empty()) {
      emitLoad(emitter_, address, wordType, row);
      emitter_.emit(rearrange<fromRows>, outputs_, row, operation_.modeBits, tiles);
    } else {
      emitter_.emit(rearrange<toRows>, row, inputs_, operation_.modeBits, tiles);
      emitStore(emitter_, address, wordType, row);
    }
  }

  void moveFragment() {
    const bool isLoad = inputs_.empty(), isColumnMajor = (operation_.modeBits & ptx::col) != 0;
    const auto& [m, n, k] = operation_.shape;
    const ptx::Fragment fragment{m, n, k, static_cast<Matrix>(operation_.matrix - 'A'),
                                 (isLoad ? operation_.output : operation_.inputs[0]).element.bits};
    const std::uint64_t step = emitter_.linker.keep(FragmentStep{fragment, isColumnMajor});
    const Address matrix = emitter_.address(*operation_.address, operation_.space);
    const Register stride = emitter_.read(*operation_.stride, wordType);
    const bool isWide = emitter_.linker.draft[matrix.base].isWide;
    const unsigned adjacent = fragment.adjacentCount(isColumnMajor),
                   count = (outputs_.size() + inputs_.size()) * fragment.perRegister();
    const ptx::Type part = ptx::unsignedType(adjacent * fragment.bits);

    // The address and the stride may be among the outputs, so those are written last.
    std::vector<Register> words;
    for (unsigned index = 0; index < count; index += adjacent) {
      const Address at{matrix.space, emitter_.temporary(isWide), matrix.offset};
      emitter_.emit(isWide ? locate<Wide> : locate<Word>, {at.base}, {matrix.base, stride}, step, index);
      const unsigned shift = index % fragment.perRegister() * fragment.bits;
      const Register value = emitter_.temporary(part.bits == 64);
      if (isLoad) {
        emitLoad(emitter_, at, part, {value});
        if (shift == 0)
          words.push_back(value);
        else
          emitter_.emit(inVectors<&withPart>(), {words.back()}, {words.back(), value, emitter_.constant(shift)});
      } else {
        const Register word = inputs_[index / fragment.perRegister()];
        if (shift != 0) emitter_.emit(inVectors<&partAt>(), {value}, {word, emitter_.constant(shift)});
        emitStore(emitter_, at, part, {shift == 0 ? word : value});
      }
    }
    for (std::size_t i = 0; i < words.size(); ++i) emitter_.move(outputs_[i], words[i]);
  }

  Emitter& emitter_;
  const MatrixOperation& operation_;
  std::vector<Register> inputs_;
  std::vector<Register> outputs_;
};

} // namespace

void decodeMatrixOperation(Emitter& emitter, const MatrixOperation& operation) {
  MatrixDecoder(emitter, operation).decode();
}

} // namespace crosslane::sim::nvptx
