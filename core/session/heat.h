#pragma once

#include "core/listing/listing.h"
#include "core/run/profile/profile.h"

#include <map>

namespace crosslane {

/// By line of the file with that name, summed over all kernels.
std::map<int, Work> workOfLines(const ProfileReport& report, const std::string& fileName);

/// Gives each kernel of a PTX file that file's own lines, in place of those that its `.loc` directives name.
void creditPtxLines(ProfileReport& report, const SourceFile& ptx);

/// By index into Listing::lines. A function has counts only where the simulator ran exactly its instructions, in their
/// order, so a listing that was compiled otherwise gets none.
std::map<int, Work> workOfListing(const ProfileReport& report, const Listing& listing);

/// For such a listing, and for SASS, which the simulator never runs: each instruction has all the counts of its line
/// in the file with that name.
std::map<int, Work> workOfSourceLines(const ProfileReport& report, const Listing& listing, const std::string& fileName);

} // namespace crosslane
