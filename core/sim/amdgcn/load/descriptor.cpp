#include "core/sim/amdgcn/decode/program.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include <cstring>

namespace crosslane::sim::amdgcn {

KernelDescriptor readDescriptor(const CodeObject& object, const KernelMetadata& kernel) {
  namespace hsa = llvm::amdhsa;
  hsa::kernel_descriptor_t raw{};
  const std::optional<Allocation> bytes = object.variable(kernel.descriptorSymbol);
  if (!bytes || bytes->size != sizeof raw) throwMalformed("it has no descriptor for " + kernel.name);
  std::memcpy(&raw, hostPointer(bytes->address), sizeof raw);

  const u32 properties = raw.kernel_code_properties;
  const u32 threadDimensions =
      1 + AMDHSA_BITS_GET(raw.compute_pgm_rsrc2, hsa::COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  KernelDescriptor descriptor{
      .entry = bytes->address + raw.kernel_code_entry_byte_offset,
      .sharedBytes = raw.group_segment_fixed_size,
      .privateBytes = raw.private_segment_fixed_size,
      .dynamicStack = (properties & hsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0,
      .waveSize = (properties & hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0 ? 32U : 64U,
      .floatMode = (raw.compute_pgm_rsrc1 >> hsa::COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT) & 0xff,
      .ieeeMode = (raw.compute_pgm_rsrc1 & hsa::COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) != 0,
      .userScalars = properties,
      .threadIndexMask = static_cast<u32>(firstLanes(10 * threadDimensions))};
  u32 next = AMDHSA_BITS_GET(raw.compute_pgm_rsrc2, hsa::COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const bool wanted = (raw.compute_pgm_rsrc2 & (hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << axis)) != 0;
    descriptor.blockIndexScalars[axis] = wanted ? next++ : Discard;
  }
  if ((raw.compute_pgm_rsrc2 & hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO) != 0) ++next;
  if ((properties & hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER) != 0)
    descriptor.stackOffsetScalar = next;
  return descriptor;
}

} // namespace crosslane::sim::amdgcn
