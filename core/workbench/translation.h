#pragma once

#include "core/workbench/document_problem.h"
#include "core/workbench/document_settings.h"

namespace crosslane {

/// An automatic port, with what the port folder adds to it.
struct Translation {
  /// The text that was ported.
  std::string original;
  Port port;
  /// The port's companions, with the hand edits that the port folder holds for them.
  std::vector<CompanionFile> companions;
  /// The port's findings, with those that were dismissed marked so.
  std::vector<DocumentProblem> findings;
  /// As PortOptions has them.
  std::vector<Path> neighbours;
};

/// The settings' own, with the source's neighbours.
PortOptions portOptionsFor(const SourceFile& source, const DocumentSettings& settings,
                           const std::stop_token& stop = {});

/// Adds what the port folder and the project say to a port that was made with these neighbours.
Translation translationOf(Port port, std::vector<Path> neighbours, const SourceFile& source,
                          const DocumentSettings& settings);

Translation translate(const SourceFile& source, const DocumentSettings& settings, std::stop_token stop = {});

/// Where the port of a file is kept.
Path portPathOf(const Path& source, const DocumentSettings& settings);

/// What the compilers are given for the port, with this as its text.
CompileRequest portRequest(const Translation& translation, std::string text, const DocumentSettings& settings);

} // namespace crosslane
