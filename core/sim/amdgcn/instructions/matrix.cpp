// D = A * B + C across a whole wave, whatever EXEC holds: CDNA's MFMA and RDNA's WMMA. Each sum is made in f64 and
// rounded once, so its last bits may differ from the hardware's.
#include "core/base/text.h"
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/byte_floats.h"
#include "core/sim/amdgcn/instructions/floats.h"
#include "core/sim/fault.h"

#include <charconv>

namespace crosslane::sim::amdgcn {
namespace {

struct Element {
  enum class Kind : u32 { Float, Bfloat, Byte, Signed, Unsigned };

  Kind kind = Kind::Float;
  u32 bits = 32;
  ByteFloat format{};
};

/// It travels in the program's constants. A is size x depth, B is depth x size.
struct Product {
  u32 size = 0, depth = 0, blocks = 1;
  Element a, b, result;
  /// RDNA's layout, in which both halves of the wave hold all of A and B, and a 16-bit result takes half a register.
  u32 wmma = 0, resultHalf = 0;
};
using ProductWords = std::array<u32, sizeof(Product) / sizeof(u32)>;

/// The index counts elements through one lane's registers.
struct Slot {
  u32 lane, index;
};

Slot inputSlot(const Product& product, u32 block, u32 line, u32 k) {
  if (product.wmma != 0) return {line, k};
  const u32 lines = product.size * product.blocks;
  const u32 perLane = product.depth * lines / 64;
  return {k / perLane * lines + block * product.size + line, k % perLane};
}

Slot resultSlot(const Product& product, u32 block, u32 row, u32 column) {
  const u32 size = product.size;
  if (product.wmma != 0) return {row % 2 * size + column, row / 2 * (32 / product.result.bits) + product.resultHalf};
  // A lane holds runs of four rows, or of one for f64. Small blocks lie side by side.
  const u32 run = product.result.bits == 64 ? 1 : 4;
  const u32 runsAcross = 64 / size;
  const u32 blocksAcross = std::max(64 * run / (size * size), 1U);
  return {(row / run % runsAcross * blocksAcross + block % blocksAcross) * size + column,
          block / blocksAcross * (size * size * blocksAcross / 64) + row / (run * runsAcross) * run + row % run};
}

f64 readElement(const WaveState& wave, Place place, Element element, Slot slot) {
  // A constant stands for every element.
  const u32 position = place.isScalar ? 0 : slot.index * element.bits;
  const auto word = [&](u32 index) {
    return wave.laneValue({place.offset + index * (place.isScalar ? 1 : wave.laneCount), place.isScalar}, slot.lane);
  };
  const u32 bits = extractField(word(position / 32), position, element.bits);
  switch (element.kind) {
  case Element::Kind::Bfloat: return fromBfloat(bits);
  case Element::Kind::Byte: return fromByteFloat(bits, element.format);
  case Element::Kind::Signed: return extractField<i32>(bits, 0, element.bits);
  case Element::Kind::Unsigned: return bits;
  default: break;
  }
  if (element.bits == 64) return fromBits<f64>(join(bits, word(position / 32 + 1)));
  return element.bits == 32 ? fromBits<f32>(bits) : f32{fromBits<f16>(bits)};
}

void writeElement(const WaveState& wave, Place place, Element element, Slot slot, f64 value) {
  u32* const word = wave.row(place) + std::size_t{slot.index * element.bits / 32} * wave.laneCount + slot.lane;
  if (element.bits == 64) {
    word[0] = static_cast<u32>(toBits(value));
    word[wave.laneCount] = toBits(value) >> 32;
  } else if (element.bits == 32) {
    *word = element.kind == Element::Kind::Float ? toBits(static_cast<f32>(value)) : static_cast<i64>(value);
  } else {
    const u16 half =
        element.kind == Element::Kind::Float ? toBits(static_cast<f16>(value)) : nearestBfloat(static_cast<f32>(value));
    *word = slot.index % 2 == 0 ? packHalves(half, *word >> 16) : packHalves(*word, half);
  }
}

/// By block, then row of A or column of B, then k.
std::vector<f64> readInput(const WaveState& wave, Place place, const Product& product, Element element) {
  std::vector<f64> values;
  for (u32 line = 0; line < product.blocks * product.size; ++line) {
    for (u32 k = 0; k < product.depth; ++k) {
      const Slot slot = inputSlot(product, line / product.size, line % product.size, k);
      values.push_back(readElement(wave, place, element, slot));
      if (product.wmma != 0 &&
          toBits(values.back()) != toBits(readElement(wave, place, element, {slot.lane + 16, slot.index})))
        throw Fault(Fault::Kind::Unsupported, "the halves of the wave give a WMMA instruction different matrices",
                    "Give lanes 16 to 31 the same A and B as lanes 0 to 15.");
    }
  }
  return values;
}

void multiply(WaveState& wave, const Step& step) {
  wave.current = &step;
  ProductWords words;
  std::copy_n(wave.scalars + step.sources[3].offset, words.size(), words.begin());
  const auto product = std::bit_cast<Product>(words);
  const std::vector<f64> a = readInput(wave, step.sources[0], product, product.a);
  const std::vector<f64> b = readInput(wave, step.sources[1], product, product.b);

  std::vector<std::pair<Slot, f64>> results;
  for (u32 row = 0; row < product.blocks * product.size; ++row) {
    const u32 block = row / product.size;
    for (u32 column = 0; column < product.size; ++column) {
      const Slot slot = resultSlot(product, block, row % product.size, column);
      f64 sum = readElement(wave, step.sources[2], product.result, slot);
      for (u32 k = 0; k < product.depth; ++k)
        sum = std::fma(a[row * product.depth + k], b[(block * product.size + column) * product.depth + k], sum);
      results.emplace_back(slot, sum);
    }
  }
  for (const auto& [slot, value] : results) writeElement(wave, step.target, product.result, slot, value);
}

Element elementNamed(std::string_view name, const Architecture& architecture, bool isSigned = true) {
  using Kind = Element::Kind;
  const Kind chosen = isSigned ? Kind::Signed : Kind::Unsigned;
  const std::pair<std::string_view, Element> elements[] = {
      {"f64", {Kind::Float, 64}},
      {"f32", {Kind::Float, 32}},
      {"f16", {Kind::Float, 16}},
      {"bf16", {Kind::Bfloat, 16}},
      {"fp8", {Kind::Byte, 8, byteFloat(false, architecture.fnuz)}},
      {"bf8", {Kind::Byte, 8, byteFloat(true, architecture.fnuz)}},
      {"i32", {Kind::Signed, 32}},
      {"i8", {Kind::Signed, 8}},
      {"iu8", {chosen, 8}},
      {"iu4", {chosen, 4}}};
  for (const auto& [known, element] : elements)
    if (known == name) return element;
  throw NotImplemented{};
}

/// From a name such as v_mfma_f32_16x16x4_4b_f16, which gfx90a spells v_mfma_f32_16x16x4f16.
Product describe(Instruction& instruction, const Architecture& architecture) {
  std::vector<std::string_view> parts = split(instruction.mnemonic, '_');
  Product product{.wmma = architecture.rdna ? 1U : 0U};
  if (parts.size() < 4) throw NotImplemented{};
  product.result = elementNamed(parts[2], architecture);
  for (u32* extent : {&product.size, &product.size, &product.depth}) {
    std::string_view& shape = parts[3];
    if (shape.starts_with('x')) shape.remove_prefix(1);
    shape.remove_prefix(std::from_chars(shape.data(), shape.data() + shape.size(), *extent).ptr - shape.data());
  }
  if (product.size == 0) throw NotImplemented{};
  parts.erase(parts.begin(), parts.begin() + 3);
  std::erase_if(parts, [](std::string_view part) { return part.empty() || part.ends_with('b') || part == "1k"; });
  if (parts.empty()) throw NotImplemented{};

  const unsigned signs = parts[0].starts_with("iu") ? instruction.takeBits("neg_lo") : 0;
  product.a = elementNamed(parts.front(), architecture, (signs & 1) != 0);
  product.b = elementNamed(parts.back(), architecture, (signs & 2) != 0);
  if (!architecture.rdna)
    product.blocks = instruction.operands[0].count * 32 * 64 / (product.result.bits * product.size * product.size);
  else if (product.result.bits == 16)
    product.resultHalf = (instruction.takeBits("op_sel") >> 2) & 1;
  return product;
}

void translateProduct(Emitter& emitter, Instruction& instruction) {
  requireOperands(instruction, 4);
  const ProgramShape& shape = emitter.shape();
  if (shape.architecture.rdna && shape.laneCount != 32) throw NotImplemented{"the 64-lane form of"};
  const Product product = describe(instruction, shape.architecture);
  const std::vector<Operand>& operands = instruction.operands;
  const ValueType sumType{product.result.kind == Element::Kind::Signed ? ValueType::Kind::Signed
                                                                       : ValueType::Kind::Float,
                          static_cast<u8>(product.result.bits / 8)};
  if (product.result.kind == Element::Kind::Bfloat && operands[3].kind == Operand::Kind::Float)
    throw NotImplemented{"this form of"};
  emitter.emit(
      {.run = thenNext<multiply>,
       .target = emitter.vector(operands[0]),
       .sources = {emitter.vector(operands[1]), emitter.vector(operands[2]), emitter.source(operands[3], sumType),
                   emitter.constants(std::bit_cast<ProductWords>(product))}});
}

} // namespace

void addMatrixInstructions(InstructionSet& set) { set.add("v_mfma_* v_wmma_*", translateProduct); }

} // namespace crosslane::sim::amdgcn
