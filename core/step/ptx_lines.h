#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crosslane {

/// For each instruction that the simulator lists for a kernel of a PTX file, its line in that file, or 0. The kernel
/// goes by its short name.
std::vector<int> linesInPtx(const std::vector<std::string_view>& instructions, std::string_view kernel,
                            std::string_view ptx);

} // namespace crosslane
