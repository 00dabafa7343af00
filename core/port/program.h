#pragma once

#include "core/port/port.h"
#include "core/source/file_kind.h"
#include "core/source/parsed_file.h"

#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace crosslane {

/// One of the user's files in a port.
struct ProgramFile : ParsedFile {
  ProgramFile(SourceFile file, const PortOptions& options);

  /// Whether the token is in an `#if` branch that both the host's pass and the device's certainly leave out.
  bool isSkipped(std::size_t index) const;
  bool isSkippedOnDevice(std::size_t index) const;

  /// Whether nvcc would compile it as CUDA, and not pass it to the host's compiler.
  bool holdsKernels() const;
  /// How its port names another file of the output in an `#include`.
  std::string includeOf(const Path& target) const;

  /// Where its port goes, relative to the output folder.
  Path output;
  /// The user's file that each `#include` names, by the index of the header name's token.
  std::map<std::size_t, const ProgramFile*> includes;
  /// Those of them that several files of the tree could be. Their paths stay, for the build's include folders to
  /// settle.
  std::set<std::size_t> ambiguousIncludes;
  /// Why a header that was found could not be read.
  std::map<std::size_t, std::string> unreadableIncludes;

private:
  std::vector<ByteRange> skippedOnHost_;
  std::vector<ByteRange> skippedOnDevice_;
};

/// A file, then the user's headers that it includes directly or not, the nearest first.
std::vector<const ProgramFile*> reachedFrom(const ProgramFile& unit);

/// Files that are ported together, since they share declarations: a source and the user's headers that it reaches.
class Program {
public:
  template <class Item> struct Definition {
    const ProgramFile* file;
    const Item* item;
  };

  /// A name that round brackets follow, other than in its own definition.
  struct Call {
    const ProgramFile* file;
    std::size_t name;

    std::vector<TokenRange> arguments() const;
  };

  /// The files must outlive the program.
  explicit Program(std::vector<const ProgramFile*> files);

  const std::vector<const ProgramFile*>& files() const { return files_; }
  /// Declarations too, of any namespace or class.
  std::span<const Definition<Function>> functionsNamed(std::string_view name) const;
  std::span<const Definition<Macro>> macrosNamed(std::string_view name) const;
  bool defines(std::string_view name) const { return functions_.contains(name) || macros_.contains(name); }
  /// The calls and launches of one of the program's own functions or macros.
  std::span<const Call> callsOf(std::string_view name) const;
  /// Whether the identifier occurs anywhere.
  bool mentions(std::string_view name) const { return identifiers_.contains(name); }
  /// Whether the tokens hold one of the words, written out or through macros.
  bool expandsTo(const Tokens& tokens, TokenRange range, std::initializer_list<std::string_view> words) const;

private:
  void addUses(const ProgramFile& file);

  std::vector<const ProgramFile*> files_;
  std::unordered_set<std::string_view> identifiers_;
  std::unordered_map<std::string_view, std::vector<Call>> calls_;
  std::unordered_map<std::string_view, std::vector<Definition<Function>>> functions_;
  std::unordered_map<std::string_view, std::vector<Definition<Macro>>> macros_;
};

} // namespace crosslane
