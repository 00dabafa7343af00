#pragma once

#include "core/port/rewriter.h"

namespace crosslane {

// Each rule reads one file and adds edits and findings. core/port/port_program.cpp runs them in order.

void portIncludes(Rewriter& rewriter);
void portNames(Rewriter& rewriter);
void portPastedNames(Rewriter& rewriter);
void portArchitectureGuards(Rewriter& rewriter);
void portLaunches(Rewriter& rewriter);
void portDialect(Rewriter& rewriter);
void portShifts(Rewriter& rewriter);
void portHalfCasts(Rewriter& rewriter);
void portUnsetVariables(Rewriter& rewriter);
void portNativeWarps(Rewriter& rewriter);
void portStrings(Rewriter& rewriter);

// These see all the files of a program at once.

void portVectorTypes(std::span<Rewriter> files);
void portFloatCasts(std::span<Rewriter> files);
void portHostView(std::span<Rewriter> files);
void portLibraries(std::span<Rewriter> files);
void checkDivergentMeetings(std::span<Rewriter> files);
void checkSpinWaits(std::span<Rewriter> files);
void addImplicitHeaders(std::span<Rewriter> files);

/// Adds the `#include` lines that the other rules asked for.
void addIncludes(std::span<Rewriter> files);

} // namespace crosslane
