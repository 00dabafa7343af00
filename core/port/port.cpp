#include "core/port/port.h"

#include "core/port/joint_port.h"
#include "core/port/ptx/file/port_ptx.h"
#include "core/port/support_headers.h"

namespace crosslane {

Port port(const SourceFile& cuda, const PortOptions& options, std::stop_token stop) {
  cudaArchitectureNumber(options.cudaArchitecture);
  if (cuda.language == Language::Ptx) return portPtx(cuda, stop);
  return JointPort(cuda, options, stop).of(cuda.path);
}

} // namespace crosslane
