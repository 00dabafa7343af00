#include "core/explain/notes.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/resource.h"

#include <fmt/core.h>

#include <map>

namespace crosslane {
namespace {

/// Longer words are no mnemonics, and would only make patterns backtrack.
constexpr std::size_t longestName = 64;

struct Entry {
  std::vector<std::string_view> patterns;
  std::vector<std::string_view> fields;
  Category category = Category::Other;
};

/// What each placeholder of a pattern stood for.
using Bindings = std::vector<std::pair<std::string_view, std::string_view>>;

class NoteFile {
public:
  explicit NoteFile(View view) : text_(readResource(fmt::format("notes/{}.txt", viewName(view)))) {
    std::string_view section;
    for (const std::string_view line : split(text_, '\n')) {
      if (line.starts_with('['))
        section = line.substr(1, line.size() - 2);
      else if (!line.empty() && !line.starts_with("# "))
        add(section, line);
    }
  }

  /// The first entry that matches is the one.
  std::optional<Note> find(std::string_view section, std::string_view name, std::string_view opcode = {}) const {
    const auto entries = sections_.find(section);
    if (entries == sections_.end() || name.size() > longestName) return std::nullopt;
    for (const Entry& entry : entries->second)
      for (std::string_view pattern : entry.patterns) {
        if (const std::size_t colon = pattern.find(':'); colon != std::string_view::npos && pattern[colon + 1] != ':') {
          if (std::ranges::count(split(pattern.substr(0, colon), ','), opcode) == 0) continue;
          pattern.remove_prefix(colon + 1);
        }
        if (Bindings bindings; matches(pattern, name, bindings)) return noteOf(entry, name, bindings);
      }
    return std::nullopt;
  }

private:
  void add(std::string_view section, std::string_view line) {
    std::vector<std::string_view> fields = split(line, '|');
    std::ranges::transform(fields, fields.begin(), trim);
    Entry entry{split(fields[0], ' '), {fields.begin() + 1, fields.end()}};
    const auto* category = std::ranges::find(categoryNames, section);
    const bool isInstruction = category != categoryNames.end();
    if (entry.fields.size() > (isInstruction ? 3 : 1)) throw Error(fmt::format("a note has too many fields: {}", line));
    entry.fields.resize(isInstruction ? 3 : 1);
    if (isInstruction) entry.category = static_cast<Category>(category - categoryNames.begin());
    sections_[isInstruction ? "instructions" : section.substr(section.find(' ') + 1)].push_back(std::move(entry));
  }

  bool matches(std::string_view pattern, std::string_view name, Bindings& bindings) const {
    if (pattern.empty()) return name.empty();
    if (pattern[0] == '{') return matchesWord(pattern, name, bindings);
    if (pattern[0] != '*' && pattern[0] != '#')
      return name.starts_with(pattern[0]) && matches(pattern.substr(1), name.substr(1), bindings);
    const std::size_t most =
        pattern[0] == '*' ? name.size() : std::min(name.find_first_not_of("0123456789"), name.size());
    for (std::size_t taken = pattern[0] == '*' ? 0 : 1; taken <= most; ++taken)
      if (matches(pattern.substr(1), name.substr(taken), bindings)) return true;
    return false;
  }

  bool matchesWord(std::string_view pattern, std::string_view name, Bindings& bindings) const {
    const std::string_view placeholder = pattern.substr(0, pattern.find('}') + 1);
    for (const Entry& entry : sections_.at(placeholder.substr(1, placeholder.find_first_of("2}") - 1))) {
      const std::string_view word = entry.patterns[0] == "-" ? "" : entry.patterns[0];
      if (!name.starts_with(word) || !matches(pattern.substr(placeholder.size()), name.substr(word.size()), bindings))
        continue;
      bindings.emplace_back(placeholder, entry.fields[0]);
      return true;
    }
    return false;
  }

  static Remark remarkOf(std::string_view field, const Bindings& bindings) {
    std::string text(field.substr(field.starts_with('~') ? 1 : 0));
    for (const auto& [placeholder, meaning] : bindings) replaceAll(text, placeholder, meaning);
    // Those that only the entry's other patterns have.
    for (std::size_t open = 0; (open = text.find('{')) != std::string::npos;)
      text.erase(open, text.find('}') - open + 1);
    return {std::string(trim(text)), field.starts_with('~')};
  }

  static Note noteOf(const Entry& entry, std::string_view name, const Bindings& bindings) {
    if (entry.fields.size() == 1) return {std::string(name), remarkOf(entry.fields[0], bindings)};
    return {std::string(name), remarkOf(entry.fields[1], bindings), remarkOf(entry.fields[0], bindings),
            std::string(entry.fields[2]), entry.category};
  }

  const std::string text_;
  /// Lists of words go by their own names.
  std::map<std::string_view, std::vector<Entry>> sections_;
};

const NoteFile& notesOf(View view) {
  static const std::array<NoteFile, 4> files{NoteFile(View::Ptx), NoteFile(View::Sass), NoteFile(View::Amdgcn),
                                             NoteFile(View::Host)};
  return files[static_cast<int>(view)];
}

} // namespace

std::optional<Note> instructionNote(View view, std::string_view opcode) {
  return notesOf(view).find("instructions", opcode);
}

std::optional<Note> modifierNote(View view, std::string_view opcode, std::string_view modifier) {
  return notesOf(view).find("modifiers", modifier, opcode);
}

std::optional<Note> registerNote(View view, std::string_view name) { return notesOf(view).find("registers", name); }

} // namespace crosslane
