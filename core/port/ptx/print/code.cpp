#include "core/port/ptx/print/code.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;

Code floatFromBits(const std::string& bits, Scalar type) {
  return {fmt::format("{}({})", type.bits == 32 ? "__uint_as_float" : "__longlong_as_double", bits), {type}};
}

Code floatLiteral(std::uint64_t bits, Scalar type) {
  const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double value = type.bits == 32 ? single : std::bit_cast<double>(bits);
  if (!std::isfinite(value)) return floatFromBits(fmt::format("{:#x}", bits), type);
  std::string digits = type.bits == 32 ? fmt::to_string(single) : fmt::to_string(value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return {digits + (type.bits == 32 ? "f" : ""), {type}, std::signbit(value) ? Binding::Prefix : Binding::Name};
}

Code integerLiteral(std::uint64_t bits, Scalar type) {
  const std::int64_t value = literal(bits, type).signedValue();
  if (type.is(Kind::Signed) && value < 0) {
    if (type.bits >= 32 && bits == std::uint64_t{1} << (type.bits - 1))
      return {fmt::format("INT{}_MIN", type.bits), {type}};
    return {fmt::to_string(value), {type}, Binding::Prefix};
  }
  const bool isDecimal = bits <= 0x2000 || (value > 0 && (type.is(Kind::Signed) || bits % 100 == 0));
  return {isDecimal ? fmt::to_string(bits) : fmt::format("{:#x}", bits), {type}};
}

Code addressOf(const Code& pointer, unsigned bits, std::string_view ptxPrefix) {
  if (!isWindow(*pointer.type.pointsInto))
    return castTo(unsignedInt(bits), bits == 64 ? pointer : castTo(unsignedInt(64), pointer));
  const Code offset{fmt::format("{}{}_address({})", ptxPrefix,
                                pointer.type.pointsInto == Space::Shared ? "shared" : "local", pointer.text),
                    {unsignedInt(32)}};
  return bits == 32 ? offset : castTo(unsignedInt(bits), offset);
}

} // namespace

Code literalCode(std::uint64_t bits, Scalar type) {
  bits = literal(bits, type).value;
  Code code = type == boolean        ? Code{bits != 0 ? "true" : "false", {type}}
              : type.is(Kind::Float) ? floatLiteral(bits, type)
                                     : integerLiteral(bits, type);
  code.literal = bits;
  return code;
}

Code castTo(Scalar type, const Code& code) { return {fmt::format("{}({})", type.name(), code.text), {type}}; }

Code reinterpret(const Code& code, Scalar type, std::string_view ptxPrefix) {
  if (type.is(Kind::None) || code.type == CppType{type}) return code;
  if (code.literal) return literalCode(*code.literal, type);
  if (code.type.pointsInto) return reinterpret(addressOf(code, type.bits, ptxPrefix), type, ptxPrefix);
  if (type.is(Kind::Float)) return floatFromBits(reinterpret(code, rawBits(type.bits), ptxPrefix).text, type);
  if (code.is(Kind::Float)) {
    const Code bits = type.bits == 32 ? Code{fmt::format("__float_as_uint({})", code.text), {unsignedInt(32)}}
                                      : Code{fmt::format("__double_as_longlong({})", code.text), {signedInt(64)}};
    return reinterpret(bits, type, ptxPrefix);
  }
  if (!type.is(Kind::Bits)) return castTo(type, code);
  return code.type.scalar.isInteger() ? code : castTo(unsignedInt(type.bits), code);
}

} // namespace crosslane::lift
