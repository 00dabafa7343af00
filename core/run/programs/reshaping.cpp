#include "core/run/programs/reshaping.h"

#include "core/run/compare/mismatch.h"
#include "core/run/programs/pointers.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

std::string describeShape(const TraceShape& shape) {
  return fmt::format("grid {}x{}x{}, block {}x{}x{} and {} shared bytes", shape.grid.x, shape.grid.y, shape.grid.z,
                     shape.block.x, shape.block.y, shape.block.z, shape.sharedBytes);
}

} // namespace

std::string describeReshaping(const KernelInfo& kernel, const TraceReader& original, const TracedLaunch& ours,
                              const TracedLaunch& theirs, bool rounded) {
  if (ours.shape != theirs.shape)
    return fmt::format("{} in the original and {} in the port", describeShape(ours.shape), describeShape(theirs.shape));
  const std::vector<std::size_t> offsets = argumentOffsets(kernel);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const ParameterInfo& parameter = kernel.parameters[i];
    const auto argument = [&](const TracedLaunch& launch) {
      return std::string_view(launch.arguments).substr(offsets[i], parameter.layout.size);
    };
    for (const Mismatch& value : findMismatches(parameter.layout, argument(ours), argument(theirs)))
      if (value.field->type != Scalar::Pointer && !original.resolve(value.expected).allocation &&
          !(value.isFloat() && rounded))
        return fmt::format("{}{} = {} in the original and {} in the port", parameter.name, value.field->path,
                           formatValue(value.field->type, value.expected),
                           formatValue(value.field->type, value.actual));
  }
  return "";
}

} // namespace crosslane
