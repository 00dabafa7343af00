#include "core/port/project/tree.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/port/name_table.h"
#include "core/port/port_program.h"
#include "core/port/project/build_files.h"
#include "core/port/source_set.h"
#include "core/port/support_headers.h"
#include "core/source/compilation_database.h"
#include "core/source/text_file.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

bool isSourcePath(const Path& path) {
  return !isSupportPath(path) && (isHeaderPath(path) || kindOf(path) == FileKind::Cuda);
}

/// In order, so that every run gives the same port.
std::vector<Path> filesBelow(const Path& root, const Path& outputFolder) {
  std::vector<Path> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
      const Path& path = entry->path();
      if (entry->is_symlink() || entry->is_regular_file())
        files.push_back(path);
      else if (path == outputFolder || path.filename().native().starts_with('.') || fs::exists(path / "CMakeCache.txt"))
        entry.disable_recursion_pending();
      if (files.size() > maxTreeFiles)
        throw Error(fmt::format("{} holds more than {} files", root.string(), maxTreeFiles),
                    "Port its folders one by one.");
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", error.path1().empty() ? root.string() : error.path1().string(),
                            error.code().message()),
                "Make all of the folder readable.");
  }
  std::ranges::sort(files);
  return files;
}

void addDatabaseFolders(const Path& root, CompileFlags& flags) {
  for (const Path& folder : {root, root / "build"}) {
    if (!flags.includeFolders.empty() || !fs::exists(folder / databaseName)) continue;
    flags.includeFolders = flagsFromDatabase(folder, root).includeFolders;
  }
}

/// Plain C++ may have a `float4` or a `warpSize` of its own.
bool usesCuda(const Program& program) {
  return program.mentions("__device__") || program.mentions("__global__") ||
         std::ranges::any_of(program.files(), [](const ProgramFile* file) {
           const Tokens& tokens = file->tokens;
           return file->holdsKernels() || std::ranges::any_of(tokens.all().indices(), [&](std::size_t at) {
                    const std::string_view text = tokens[at].text;
                    if (tokens[at].kind == Token::Kind::String)
                      return text.find("__global__") != std::string_view::npos;
                    if (tokens[at].kind == Token::Kind::HeaderName)
                      return findCudaHeader(text.substr(1, text.size() - 2)) != nullptr;
                    return (text.starts_with("cuda") || text.starts_with("__")) && cudaNames().find(text) != nullptr;
                  });
         });
}

class TreePorter {
public:
  TreePorter(const Path& root, const PortOptions& options) : root_(root), options_(options), sources_(root) {}

  void searchAmong(std::span<const Path> files) { sources_.searchAmong(files); }

  void read(const Path& path) {
    std::error_code ignored;
    if (fs::is_symlink(path)) checkLink(path);
    if (!fs::is_regular_file(path, ignored) || !(isSourcePath(path) || isBuildFile(path)) ||
        (options_.keepsNames && fs::is_symlink(path)))
      return others_.push_back(path);
    try {
      if (isSourcePath(path)) {
        if (!sources_.has(path)) sources_.add(loadSource(path), options_);
        return;
      }
      auto [text, findings] = portBuildFile(path, readText(path, maxBuildFileBytes), options_.keepsNames);
      output_.files.push_back({path.lexically_relative(root_), std::move(text)});
      output_.sources.push_back(path);
      output_.originals[output_.files.back().path] = path;
      std::ranges::move(findings, std::back_inserter(output_.findings));
    } catch (const Error& error) {
      others_.push_back(path);
      output_.findings.push_back({"unreadable-source", Finding::Severity::MayChangeResults, path, 1, 1,
                                  fmt::format("it is copied and not ported: {}", error.what()), error.cure()});
    }
  }

  std::vector<Program> programs() const { return sources_.programs(); }

  void port(const Program& program, const std::stop_token& stop) {
    for (const ProgramFile* file : program.files()) output_.originals[file->output] = file->source.path;
    if (!usesCuda(program)) {
      for (const ProgramFile* file : program.files()) output_.files.push_back({file->output, file->source.text});
      return;
    }
    for (const Rewriter& rewriter : portProgram(program, options_, stop)) {
      output_.files.push_back({rewriter.file.output, portedText(rewriter)});
      output_.changeCount += rewriter.edits().size();
      headers_.merge(rewriter.supportNeeded());
      std::ranges::copy(rewriter.findings(), std::back_inserter(output_.findings));
    }
  }

  Output finish() {
    // A file of any name may have been included.
    for (const Path& path : others_)
      if (!sources_.has(path)) output_.copies.push_back({path, path.lexically_relative(root_), linkTarget(path)});
    std::ranges::move(sources_.paths(), std::back_inserter(output_.sources));
    std::ranges::move(supportHeaders(headers_), std::back_inserter(output_.files));
    sortFindings(output_.findings);
    return std::move(output_);
  }

private:
  static Path behind(const Path& link) {
    std::error_code code;
    const Path target = fs::weakly_canonical(link, code);
    return code ? link : target;
  }

  /// Where the copy of a link must lead: to the port of what is inside the tree, and to the original of all else.
  Path linkTarget(const Path& path) const {
    if (!fs::is_symlink(path)) return {};
    const Path target = behind(path);
    return isInside(target, root_) ? target.lexically_relative(path.parent_path()) : target;
  }

  void checkLink(const Path& link) {
    std::error_code ignored;
    const bool isPassedOver = fs::is_directory(link, ignored) || (options_.keepsNames && isSourcePath(link));
    if (!isPassedOver || isInside(behind(link), root_)) return;
    output_.findings.push_back(
        {"unreadable-source", Finding::Severity::MayChangeResults, link, 1, 1,
         "this link leads out of the tree, and of what is there only included headers are ported",
         fmt::format("Port {} too, or a folder that holds both.", behind(link).string())});
  }

  const Path& root_;
  const PortOptions& options_;
  SourceSet sources_;
  std::vector<Path> others_;
  std::set<std::string> headers_;
  Output output_;
};

} // namespace

Output portTree(const Path& root, const Path& outputFolder, PortOptions options, const Progress& progress,
                const std::stop_token& stop) {
  cudaArchitectureNumber(options.cudaArchitecture);
  const Path canonicalRoot = fs::canonical(root);
  addDatabaseFolders(canonicalRoot, options.flags);
  const std::vector<Path> files =
      filesBelow(canonicalRoot, fs::weakly_canonical(fs::absolute(outputFolder) / "file").parent_path());

  // Each file is read and then ported.
  std::size_t done = 0;
  const auto advance = [&](std::size_t steps) {
    if (stop.stop_requested()) throw Cancelled();
    if (progress) progress(std::min(done += steps, 2 * files.size()), 2 * files.size());
  };
  TreePorter porter(canonicalRoot, options);
  porter.searchAmong(files);
  for (const Path& path : files) {
    porter.read(path);
    advance(1);
  }
  for (const Program& program : porter.programs()) {
    porter.port(program, stop);
    advance(program.files().size());
  }
  advance(files.size());
  return porter.finish();
}

} // namespace crosslane
