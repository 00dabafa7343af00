#pragma once

#include "core/run/verify.h"
#include "tests/support/command_line.h"

#include <gmock/gmock.h>

namespace crosslane::test {

/// A request for a CUDA text on the simulator, saved in the folder as kernels.cu.
VerifyRequest requestFor(const ScratchFolder& folder, std::string_view cuda);

/// Gives the request, as its hand-edited port, the automatic port of another CUDA text.
void usePortOf(std::string_view cuda, VerifyRequest& request);

/// For a program in which PLANTED is true only in the port.
VerifyRequest plantedRequest(const ScratchFolder& folder, const std::string& text);

/// Fails the test where the report has no such kernel.
KernelVerdict verdictOn(const VerifyReport& report, std::string_view kernel);

/// The cause and the cure of the Error that a call throws; empty where it throws none.
std::string errorOf(const std::function<void()>& call);

} // namespace crosslane::test
