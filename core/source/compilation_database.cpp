#include "core/source/compilation_database.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/text_file.h"

#include <fmt/core.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <nlohmann/json.hpp>

#include <set>

namespace crosslane {
namespace {

using Words = std::vector<std::string>;

constexpr std::uint64_t maxDatabaseBytes = 256 << 20;
constexpr std::uint64_t maxOptionsFileBytes = 1 << 20;
constexpr std::size_t maxCommandWords = 10'000;
constexpr const char* databaseCure =
    "Configure the build with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or give -I and -D instead.";

Words splitCommand(const std::string& command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

/// Takes `-Ix`, `-I x` and `-std=x` alike.
std::optional<std::string> takeValue(const Words& words, std::size_t& index,
                                     std::initializer_list<std::string_view> names) {
  const std::string_view word = words[index];
  for (const std::string_view name : names) {
    if (word == name && index + 1 < words.size()) return words[++index];
    if (word.size() > name.size() && word.starts_with(name))
      return std::string(word.substr(name.size() + (word[name.size()] == '=' ? 1 : 0)));
  }
  return std::nullopt;
}

/// CMake moves nvcc's include folders into an options file. What is read comes off `bytesLeft`.
Words withOptionsFiles(const Words& words, const Path& folder, std::int64_t& bytesLeft) {
  Words all;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto file = takeValue(words, i, {"--options-file", "-optf", "@"});
    const std::string text = file ? readText(folder / *file, maxOptionsFileBytes) : "";
    const Words more = file ? splitCommand(text) : Words{words[i]};
    all.insert(all.end(), more.begin(), more.end());
    bytesLeft -= std::ssize(text);
    if (bytesLeft < 0 || all.size() > maxCommandWords)
      throw Error(fmt::format("a compilation database may have {} words in a command, and {} MiB of options files",
                              maxCommandWords, maxDatabaseBytes >> 20),
                  databaseCure);
  }
  return all;
}

CompileFlags allowedFlags(const Words& words, const Path& folder) {
  CompileFlags flags;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (const auto path = takeValue(words, i, {"-I", "--include-path", "-isystem", "-iquote"})) {
      flags.includeFolders.push_back((folder / *path).lexically_normal());
    } else if (const auto macro = takeValue(words, i, {"-D", "--define-macro"})) {
      flags.defines.push_back(*macro);
    } else if (const auto name = takeValue(words, i, {"-U", "--undefine-macro"})) {
      std::erase_if(flags.defines,
                    [&](const std::string& define) { return define.substr(0, define.find('=')) == *name; });
    } else if (const auto standard = takeValue(words, i, {"-std", "--std"})) {
      flags.standard = *standard;
      replaceAll(flags.standard, "gnu++", "c++");
    }
  }
  return flags;
}

/// The include folders of any file, and the macros of all.
class SharedFlags {
public:
  void add(const CompileFlags& other) {
    if (!flags_) flags_ = {.defines = other.defines, .standard = other.standard};
    for (const Path& folder : other.includeFolders)
      if (folders_.insert(folder).second) flags_->includeFolders.push_back(folder);
    const std::set defines(other.defines.begin(), other.defines.end());
    std::erase_if(flags_->defines, [&](const std::string& define) { return !defines.contains(define); });
  }

  CompileFlags flags() const { return flags_.value_or(CompileFlags()); }

private:
  std::optional<CompileFlags> flags_;
  std::set<Path> folders_;
};

struct DatabaseEntry {
  Path folder;
  Path file;
  /// One of the two is given.
  Words arguments;
  std::string command;
};

std::vector<DatabaseEntry> readDatabase(const Path& buildFolder) {
  const Path database = std::filesystem::absolute(buildFolder) / databaseName;
  std::vector<DatabaseEntry> entries;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(readJsonText(database, maxDatabaseBytes))) {
      const Path folder = database.parent_path() / entry.at("directory").get<std::string>();
      entries.push_back({folder, folder / entry.at("file").get<std::string>(), entry.value("arguments", Words()),
                         entry.value("command", "")});
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is not a compilation database: {}", database.string(), error.what()), databaseCure);
  }
  return entries;
}

} // namespace

std::vector<Path> filesInDatabase(const Path& buildFolder) {
  std::vector<Path> files;
  for (const DatabaseEntry& entry : readDatabase(buildFolder)) files.push_back(entry.file.lexically_normal());
  return files;
}

CompileFlags flagsFromDatabase(const Path& buildFolder, const Path& source) {
  const bool isTree = std::filesystem::is_directory(source);
  SharedFlags shared;
  std::int64_t bytesLeft = maxDatabaseBytes;
  for (const DatabaseEntry& entry : readDatabase(buildFolder)) {
    if (std::error_code missing; !isTree && !std::filesystem::equivalent(entry.file, source, missing)) continue;
    const Words words = entry.arguments.empty() ? splitCommand(entry.command) : entry.arguments;
    CompileFlags flags = allowedFlags(withOptionsFiles(words, entry.folder, bytesLeft), entry.folder);
    if (!isTree) return flags;
    shared.add(flags);
  }
  if (isTree) return shared.flags();
  throw Error(fmt::format("{} has no command for {}", (buildFolder / databaseName).string(), source.string()),
              databaseCure);
}

} // namespace crosslane
